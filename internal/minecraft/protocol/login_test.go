package protocol_test

import (
	"bytes"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/google/uuid"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim"
)

// reencodeLogin parses a payload as the packet that a fixture's name begins with, and encodes it again.
func reencodeLogin(name string, number int32, payload []byte) (parsed any, encoded []byte, err error) {
	_, body := protocol.SplitPayload(payload)
	switch name, _, _ = strings.Cut(name, "-"); name {
	case "handshake":
		p, err := protocol.ParseHandshake(payload)
		return p, p.Append(nil), err
	case "start":
		p, err := protocol.ParseLoginStart(number, body)
		return p, p.Append(nil, number), err
	case "request":
		p, err := protocol.ParseEncryptionRequest(body)
		return p, p.Append(nil, number), err
	case "response":
		p, err := protocol.ParseEncryptionResponse(number, body)
		return p, p.Append(nil, number), err
	}
	p, err := protocol.ParseLoginSuccess(number, body)
	return p, sim.LoginSuccess(number, p.UUID, p.Name), err
}

func eachLoginFixture(t testing.TB, use func(number int32, name string, payload []byte)) {
	text, err := os.ReadFile("testdata/login.hex")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(text)), "\n")[1:] {
		var number int32
		var name string
		var payload []byte
		if _, err := fmt.Sscanf(line, "%d %s %x", &number, &name, &payload); err != nil {
			t.Fatal(line, err)
		}
		use(number, name, payload)
	}
}

func TestLoginFixtures(t *testing.T) {
	id := uuid.MustParse("11111111-2222-4333-8444-555555555555")
	eachLoginFixture(t, func(number int32, name string, payload []byte) {
		claimed := id
		if number < protocol.V1_19_1 {
			claimed = uuid.Nil
		}
		want := map[string]any{
			"handshake":       protocol.Handshake{Protocol: number, Host: "example.org", Port: 65000, Intent: protocol.IntentLogin},
			"start":           protocol.LoginStart{Name: "Alex", UUID: claimed},
			"start-bare":      protocol.LoginStart{Name: "Alex"},
			"start-keyed":     protocol.LoginStart{Name: "Alex", Key: &protocol.PlayerKey{ExpiresAtMillis: 7, DER: []byte("der"), Signature: []byte("mojang")}, UUID: claimed},
			"request":         protocol.EncryptionRequest{ServerID: "id", PublicKey: []byte("der"), Token: []byte("tokn")},
			"response":        protocol.EncryptionResponse{Secret: []byte("secret"), Token: []byte("tokn")},
			"response-signed": protocol.EncryptionResponse{Secret: []byte("secret"), Salt: 9, Signature: []byte("player")},
			"success":         protocol.LoginSuccess{UUID: id, Name: "Alex"},
		}[name]
		got, encoded, err := reencodeLogin(name, number, payload)
		if err != nil || !reflect.DeepEqual(got, want) || !bytes.Equal(encoded, payload) {
			t.Errorf("%d %s: got %+v (%v), encoded as %x; want %+v, %x", number, name, got, err, encoded, want, payload)
		}
		if _, _, err := reencodeLogin(name, number, payload[:4]); err == nil {
			t.Errorf("%d %s: a cut packet was accepted", number, name)
		}
	})
}

func FuzzLogin(f *testing.F) {
	eachLoginFixture(f, func(number int32, name string, payload []byte) { f.Add(number, name, payload) })
	f.Fuzz(func(t *testing.T, number int32, name string, payload []byte) {
		_, _ = protocol.ParsePluginRequest(payload)
		first, encoded, err := reencodeLogin(name, number, payload)
		if err != nil {
			return
		}
		if second, _, err := reencodeLogin(name, number, encoded); err != nil || !reflect.DeepEqual(first, second) {
			t.Fatalf("%+v became %+v (%v)", first, second, err)
		}
	})
}
