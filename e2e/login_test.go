package e2e

import (
	"fmt"
	"net"
	"strings"
	"testing"

	"tasidecar/e2e/rig"
	"tasidecar/internal/minecraft/auth"
	"tasidecar/internal/sim/console"
)

const loginUUID = "11111111-2222-4333-8444-555555555555"

// loginSidecar starts a sidecar with one course, and the given lines in [backend] and [auth].
func loginSidecar(t *testing.T, backend, authLines string) (*rig.Sidecar, *console.Server) {
	scores, err := console.Start(console.Options{Password: "secret"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(scores.Close)
	return rig.StartSidecar(t, rig.WriteConfig(t, fmt.Sprintf(`
listen = "127.0.0.1:0"
data_dir = "data"
[backend]
%s
[auth]
%s
[rcon]
address = %q
password = "secret"
[[course]]
id = "dash"
start = { from = [0, 64, -2], to = [2, 67, 2] }
finish = { from = [20, 64, -2], to = [21, 67, 2] }
`, backend, authLines, scores.Addr()))), scores
}

func loginFreeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

func TestLoginOnlineWithEachForwarding(t *testing.T) {
	peers := rig.StartNode(t, "login-peers.js", map[string]any{})
	online := fmt.Sprintf("mode = \"online\"\nsession_server = %q", peers.Await("sessions", nil)["url"])
	for _, version := range []string{"1.8.8", "1.12.2", "1.19", "1.19.2", "1.20.4", "26.1"} {
		for _, forwarding := range []string{"none", "bungeecord", "session"} {
			name := version + " " + forwarding
			backend, ownSessions := fmt.Sprintf("forwarding = %q\n", forwarding), ""
			if forwarding == "session" {
				address := loginFreeAddress(t)
				backend, ownSessions = backend+fmt.Sprintf("session_listen = %q\n", address), "http://"+address
			}
			peers.Order("serve", map[string]any{"version": version, "ownSessions": ownSessions})
			sidecar, _ := loginSidecar(t, backend+fmt.Sprintf("address = %q", peers.Await("serving", nil)["address"]), online)
			join := func(accessToken string) (reason string) {
				peers.Order("join", map[string]any{"version": version, "address": sidecar.Addr, "accessToken": accessToken})
				return peers.Await("left", nil)["reason"].(string)
			}

			if reason := join("Impostor"); !strings.Contains(reason, "could not be verified") || peers.Take("connection", nil) != nil {
				t.Fatalf("%s: the impostor was told %s, or reached the server", name, reason)
			}
			if reason := join("Alex"); !strings.Contains(reason, "goodbye") {
				t.Fatalf("%s: Alex was told %s\n%s", name, reason, sidecar.Log())
			}
			peers.Await("connection", nil)
			want := rig.Event{"event": "heard", "message": "hello", "uuid": loginUUID, "skin": "skin", "chatSession": version == "1.20.4" || version == "26.1"}
			if forwarding == "none" {
				want["uuid"], want["skin"], want["chatSession"] = auth.OfflineProfile("Alex").UUID.String(), "", false
			}
			if got := peers.Await("heard", nil); fmt.Sprint(got) != fmt.Sprint(want) {
				t.Errorf("%s: the server got %v, want %v", name, got, want)
			}
		}
	}
}
