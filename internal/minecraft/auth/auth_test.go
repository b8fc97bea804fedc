package auth

import (
	"bytes"
	"context"
	"crypto"
	"crypto/rsa"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	"tasidecar/internal/minecraft/protocol"
)

func TestKnownValues(t *testing.T) {
	for name, want := range map[string]string{
		"Notch": "4ed1f46bbe04bc756bcb17c0c7ce3e4632f06a48",
		"jeb_":  "-7c9d5b0044c130109a5d7b5fb5c317c02b4e28c1",
		"simon": "88e16a1019277b15d58faf0541e11910eb756f6",
	} {
		if got := signedHex(sha1.Sum([]byte(name))); got != want {
			t.Errorf("%s: %s", name, got)
		}
	}
	if got := OfflineProfile("Notch").UUID.String(); got != "b50ad385-829d-3141-a216-7e7d7539ba7f" {
		t.Error(got)
	}
}

func TestAResponseAnswersOnlyItsOwnRequest(t *testing.T) {
	key, _ := NewKey()
	request, another := key.Request(), key.Request()
	response, secret, err := Respond(request)
	if err != nil || key.Secret(response) != secret || !key.Answers(request, response, nil) || key.Answers(another, response, nil) {
		t.Error("a returned token was misjudged", err)
	}

	player, _ := NewKey()
	digest := sha256.Sum256(protocol.AppendInt64(bytes.Clone(request.Token), 9))
	signed := protocol.EncryptionResponse{Salt: 9}
	signed.Signature, _ = rsa.SignPKCS1v15(nil, player.private, crypto.SHA256, digest[:])
	public := &protocol.PlayerKey{DER: player.der}
	if !key.Answers(request, signed, public) || key.Answers(another, signed, public) ||
		key.Answers(request, signed, nil) || key.Answers(request, signed, &protocol.PlayerKey{}) {
		t.Error("a signed token was misjudged")
	}
}

func TestHasJoinedEscapesTheNameAndGivesUp(t *testing.T) {
	ctx, giveUp := context.WithCancel(t.Context())
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.FormValue("username") != "a&serverId=1#" || r.FormValue("serverId") != "-abc" {
			t.Errorf("asked %s", r.URL)
		}
		giveUp()
		<-r.Context().Done()
	}))
	defer server.Close()
	if _, err := HasJoined(ctx, server.URL+"/", "a&serverId=1#", "-abc", netip.Addr{}); !errors.Is(err, context.Canceled) || strings.Contains(err.Error(), "abc") {
		t.Error(err)
	}
}

func TestVelocityLayouts(t *testing.T) {
	profile := Profile{Name: "A", Properties: []Property{{"t", "v", "s"}, {"u", "w", ""}}}
	key := &protocol.PlayerKey{ExpiresAtMillis: 7, DER: []byte{0xD0}, Signature: []byte{0x51}}
	noUUID := strings.Repeat("00", 16)
	common, keyed := "033a3a31"+noUUID+"0141"+"02"+"01740176010173"+"0175017700", "000000000000000701d00151"
	for _, c := range []struct {
		request  []byte
		protocol int32
		want     string
	}{
		{nil, protocol.V1_21, "01" + common},
		{[]byte{4}, protocol.V1_13, "01" + common},
		{[]byte{4}, protocol.V1_19, "02" + common + keyed},
		{[]byte{2}, protocol.V1_19_1, "01" + common},
		{[]byte{4}, protocol.V1_19_1, "03" + common + keyed + "01" + noUUID},
		{[]byte{9}, protocol.V1_21, "04" + common},
	} {
		answer := VelocityAnswer(c.request, c.protocol, netip.MustParseAddr("::1%lo"), profile, key, "secret")
		if got := hex.EncodeToString(answer[sha256.Size:]); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestSessionServer(t *testing.T) {
	real := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, DiscoveryPath) {
			fmt.Fprint(w, `{"discovery":{"session":{"endpoints":{"join":{"uri":"kept"},"verify":{"uri":"real"}}}}}`)
			return
		}
		fmt.Fprint(w, r.URL.Path)
	}))
	defer real.Close()
	sessions, err := NewSessionServer(Hosts{real.URL + "/session", real.URL + "/services", real.URL + "/account", real.URL})
	if err != nil {
		t.Fatal(err)
	}
	alex := OfflineProfile("Alex")
	sessions.Expect("once", alex)
	sessions.Expect("misnamed", alex)
	sessions.Expect("forgotten", alex)()
	for _, c := range [][3]string{
		{"GET", hasJoinedPath + "?username=Alex&serverId=once", `200 {"id":"` + alex.undashedUUID() + `","name":"Alex","properties":[]}`},
		{"GET", hasJoinedPath + "?username=Alex&serverId=once", "204"},
		{"GET", hasJoinedPath + "?username=Sam&serverId=misnamed", "204"},
		{"GET", hasJoinedPath + "?username=Alex&serverId=forgotten", "204"},
		{"GET", "/publickeys", "200 /services/publickeys"},
		{"POST", "/profiles/minecraft", "200 /account/profiles/minecraft"},
		{"GET", "/session/minecraft/profile/1", "200 /session/session/minecraft/profile/1"},
		{"GET", "/anything/else", "404 404 page not found"},
		{"GET", DiscoveryPath, `200 {"discovery":{"session":{"endpoints":{"join":{"uri":"kept"},"verify":{"uri":"http://127.0.0.1:1` + hasJoinedPath + `"}}}}}`},
	} {
		recorder := httptest.NewRecorder()
		sessions.ServeHTTP(recorder, httptest.NewRequest(c[0], "http://127.0.0.1:1"+c[1], nil))
		body, _ := io.ReadAll(recorder.Body)
		if got := strings.TrimSpace(fmt.Sprintf("%d %s", recorder.Code, body)); got != c[2] {
			t.Errorf("%s: got %s", c[1], got)
		}
	}
}
