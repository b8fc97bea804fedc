package protocol

import (
	"bytes"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/google/uuid"
)

// reencodeLogin parses a payload as the packet that a fixture's name begins with, and encodes it again.
func reencodeLogin(name string, protocol int32, payload []byte) (parsed any, encoded []byte, err error) {
	_, body := SplitPayload(payload)
	switch name, _, _ = strings.Cut(name, "-"); name {
	case "handshake":
		p, err := ParseHandshake(payload)
		return p, p.Append(nil), err
	case "start":
		p, err := ParseLoginStart(protocol, body)
		return p, p.Append(nil, protocol), err
	case "request":
		p, err := ParseEncryptionRequest(body)
		return p, p.Append(nil, protocol), err
	case "response":
		p, err := ParseEncryptionResponse(protocol, body)
		return p, p.Append(nil, protocol), err
	}
	p, err := ParseLoginSuccess(protocol, body)
	return p, p.Append(nil, protocol), err
}

func eachLoginFixture(t testing.TB, use func(protocol int32, name string, payload []byte)) {
	text, err := os.ReadFile("testdata/login.hex")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(text)), "\n")[1:] {
		var protocol int32
		var name string
		var payload []byte
		if _, err := fmt.Sscanf(line, "%d %s %x", &protocol, &name, &payload); err != nil {
			t.Fatal(line, err)
		}
		use(protocol, name, payload)
	}
}

func TestLoginFixtures(t *testing.T) {
	id := uuid.MustParse("11111111-2222-4333-8444-555555555555")
	eachLoginFixture(t, func(protocol int32, name string, payload []byte) {
		claimed := id
		if protocol < V1_19_1 {
			claimed = uuid.Nil
		}
		want := map[string]any{
			"handshake":       Handshake{protocol, "example.org", 65000, IntentLogin},
			"start":           LoginStart{Name: "Alex", UUID: claimed},
			"start-bare":      LoginStart{Name: "Alex"},
			"start-keyed":     LoginStart{"Alex", &PlayerKey{7, []byte("der"), []byte("mojang")}, claimed},
			"request":         EncryptionRequest{"id", []byte("der"), []byte("tokn")},
			"response":        EncryptionResponse{Secret: []byte("secret"), Token: []byte("tokn")},
			"response-signed": EncryptionResponse{Secret: []byte("secret"), Salt: 9, Signature: []byte("player")},
			"success":         LoginSuccess{id, "Alex"},
		}[name]
		got, encoded, err := reencodeLogin(name, protocol, payload)
		if err != nil || !reflect.DeepEqual(got, want) || !bytes.Equal(encoded, payload) {
			t.Errorf("%d %s: got %+v (%v), encoded as %x; want %+v, %x", protocol, name, got, err, encoded, want, payload)
		}
		if _, _, err := reencodeLogin(name, protocol, payload[:4]); err == nil {
			t.Errorf("%d %s: a cut packet was accepted", protocol, name)
		}
	})
}

func FuzzLogin(f *testing.F) {
	eachLoginFixture(f, func(protocol int32, name string, payload []byte) { f.Add(protocol, name, payload) })
	f.Fuzz(func(t *testing.T, protocol int32, name string, payload []byte) {
		_, _ = ParsePluginRequest(payload)
		first, encoded, err := reencodeLogin(name, protocol, payload)
		if err != nil {
			return
		}
		if second, _, err := reencodeLogin(name, protocol, encoded); err != nil || !reflect.DeepEqual(first, second) {
			t.Fatalf("%+v became %+v (%v)", first, second, err)
		}
	})
}
