package sidecar_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pires/go-proxyproto"

	"tasidecar/internal/minecraft/auth"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim/playtest"
)

// door is a sidecar in front of a server that only notes who knocks. Players' addresses come in PROXY headers.
type door struct {
	*playtest.World
	server *net.TCPListener
}

func newDoor(t *testing.T, backend, authLines string) door {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	playtest.Must(t, err)
	t.Cleanup(func() { listener.Close() })
	d := door{playtest.NewWorld(t, ""), listener}
	d.restart(backend, authLines)
	return d
}

func (d door) restart(backend, authLines string) {
	d.Stop()
	d.configure(backend, authLines)
	d.Start()
}

func (d door) configure(backend, authLines string) {
	write(d.World, "sidecar.toml", fmt.Sprintf("listen = '127.0.0.1:0'\n[rcon]\naddress = %q\npassword = 'rcon-secret'\n"+
		"[backend]\naddress = %q\nserver_dir = '.'\n%s\n[auth]\nproxy_protocol_from = '127.0.0.1'\n%s\n", d.Server.Console.Addr(), d.server.Addr(), backend, authLines))
}

func write(w *playtest.World, name, content string) {
	playtest.Must(w.T, os.WriteFile(filepath.Join(filepath.Dir(w.Path), name), []byte(content), 0o600))
}

func (d door) knock(from string, version int32) net.Conn {
	client, err := net.Dial("tcp", d.Sidecar.Addr().String())
	playtest.Must(d.T, err)
	d.T.Cleanup(func() { client.Close() })
	_ = client.SetDeadline(time.Now().Add(playtest.WaitLimit))
	source := net.TCPAddrFromAddrPort(netip.AddrPortFrom(netip.MustParseAddr(from), 1234))
	data, err := proxyproto.HeaderProxyFromAddrs(2, source, source).Format()
	playtest.Must(d.T, err)
	data = protocol.AppendBytes(data, protocol.Handshake{Protocol: version, Host: "example.org", Intent: protocol.IntentLogin}.Append(nil))
	_, err = client.Write(protocol.AppendBytes(data, protocol.LoginStart{Name: "Alice"}.Append(nil, version)))
	playtest.Must(d.T, err)
	return client
}

func (d door) accept() net.Conn {
	d.T.Helper()
	_ = d.server.SetDeadline(time.Now().Add(playtest.WaitLimit))
	conn, err := d.server.Accept()
	playtest.Must(d.T, err)
	d.T.Cleanup(func() { conn.Close() })
	return conn
}

// seenAs gives the address at which the server sees a player.
func (d door) seenAs(from string) string {
	d.T.Helper()
	defer d.knock(from, playtest.V1_8).Close()
	conn := d.accept()
	defer conn.Close()
	return conn.RemoteAddr().(*net.TCPAddr).IP.String()
}

func (d door) expectRefusal(client net.Conn, want ...string) {
	d.T.Helper()
	defer client.Close()
	payload, err := protocol.ReadPayload(client, protocol.NoCompression, 1<<16)
	for _, part := range want {
		if err != nil || !strings.Contains(string(payload), part) {
			d.T.Fatalf("the player was told %q (%v), not %q", payload, err, part)
		}
	}
}

const offline = "mode = 'offline'"

func TestTheServerSeesEachAddressAtOneOfItsOwn(t *testing.T) {
	d := newDoor(t, "", offline)
	seen, owners := map[string]string{}, map[string]string{}
	for _, from := range []string{"192.0.2.7", "192.0.2.8", "2001:db8::1", "2001:db8::2", "::1", "127.0.0.1", "127.5.6.7"} {
		as := d.seenAs(from)
		if other, shared := owners[as]; shared || strings.HasPrefix(from, "127.") && as != from {
			t.Fatalf("%s is seen as %s, and so is %q", from, as, other)
		}
		seen[from], owners[as] = as, from
	}
	d.restart("", offline)
	for from, want := range seen {
		if got := d.seenAs(from); got != want {
			t.Errorf("after a restart %s is seen as %s, not %s", from, got, want)
		}
	}
	if newDoor(t, "", offline).seenAs("192.0.2.7") == seen["192.0.2.7"] {
		t.Error("anyone with a sidecar could work out a player's address")
	}
	// These tell the server themselves, and Spigot lets only 127.0.0.1 connect often.
	for _, c := range [][2]string{{"forwarding = 'bungeecord'", offline}, {"", "mode = 'upstream'\nupstreams = '192.0.2.7'"}} {
		if d.restart(c[0], c[1]); d.seenAs("192.0.2.7") != "127.0.0.1" {
			t.Errorf("%q has a loopback address for the player", c)
		}
	}
}

func ban(ip, expires string) string {
	return fmt.Sprintf(`{"ip":%q,"created":"2020-01-02 03:04:05 +0900","source":"Server","expires":%q,"reason":"Griefing &k"}`, ip, expires)
}

func TestBannedAddressesStayOut(t *testing.T) {
	d := newDoor(t, "", offline)
	byName := d.seenAs("198.51.100.1") // what /ban-ip NAME writes
	write(d.World, "banned-ips.json", "\uFEFF["+strings.Join([]string{
		ban("192.0.2.7", "forever"), ban("2001:db8:0:0:0:0:0:1%2", "forever"), ban(byName, "forever"), ban("<unknown>", "forever"),
		ban("192.0.2.8", "2999-01-02 03:04:05 +0900"), ban("192.0.2.9", "2020-01-03 03:04:05 +0900"),
	}, ",\r\n")+"]")
	for _, forwarding := range []string{"", "forwarding = 'bungeecord'"} {
		d.restart(forwarding, offline)
		for _, from := range []string{"192.0.2.7", "2001:db8::1", "198.51.100.1"} {
			d.expectRefusal(d.knock(from, playtest.V1_8), "is banned", "Griefing")
		}
		d.expectRefusal(d.knock("192.0.2.8", playtest.V1_8), "2999-01-02 03:04 +09:00")
		for _, from := range []string{"192.0.2.9", "198.51.100.2", "2001:db8::2"} {
			d.seenAs(from)
		}
	}
}

func TestABanTakesHoldAtOnceAndOutlastsADamagedFile(t *testing.T) {
	d := newDoor(t, "", offline)
	mallory, server := d.knock("192.0.2.7", playtest.V1_8), d.accept()
	bob, bobsServer := d.knock("192.0.2.8", playtest.V1_8), d.accept()
	defer server.Close()
	write(d.World, "banned-ips.json", "["+ban("192.0.2.7", "forever")+"]")
	d.expectRefusal(mallory, "is banned")
	_, err := bobsServer.Write(protocol.AppendBytes(nil, []byte("\x00the server's own words")))
	playtest.Must(t, err)
	d.expectRefusal(bob, "the server's own words")

	write(d.World, "banned-ips.json", "[{")
	d.AwaitLog("banned-ips.json is damaged")
	d.expectRefusal(d.knock("192.0.2.7", playtest.V1_8), "is banned")

	// Bob's ban shows when the pardon has been read.
	bob = d.knock("192.0.2.8", playtest.V1_8)
	d.accept()
	write(d.World, "banned-ips.json", "["+ban("192.0.2.8", "forever")+"]")
	d.expectRefusal(bob, "is banned")
	d.seenAs("192.0.2.7")
}

func TestPreventProxyConnectionsIsPassedOn(t *testing.T) {
	asked := make(chan string, 1)
	sessions := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked <- r.FormValue("ip")
		w.WriteHeader(http.StatusNoContent)
	}))
	defer sessions.Close()
	online := fmt.Sprintf("mode = 'online'\nsession_server = %q", sessions.URL)
	d := newDoor(t, "", online)
	for _, c := range [][3]string{{"false", "192.0.2.7", ""}, {"true", "192.0.2.7", "192.0.2.7"}, {"TRUE", "2001:db8::1", "2001:db8:0:0:0:0:0:1"}} {
		write(d.World, "server.properties", "prevent-proxy-connections="+c[0]+"\r\n")
		d.restart("", online)
		client := d.knock(c[1], playtest.V1_8)
		payload, err := protocol.ReadPayload(client, protocol.NoCompression, 1<<16)
		playtest.Must(t, err)
		request, err := protocol.ParseEncryptionRequest(payload[1:])
		playtest.Must(t, err)
		response, _, err := auth.Respond(request)
		playtest.Must(t, err)
		_, err = client.Write(protocol.AppendBytes(nil, response.Append(nil, playtest.V1_8)))
		playtest.Must(t, err)
		if got := <-asked; got != c[2] {
			t.Errorf("with %s the session server was given %q, not %q", c[0], got, c[2])
		}
		client.Close()
	}
}

func TestAScriptTokenKeepsUnknownVersionsOut(t *testing.T) {
	const future, token = 9000, offline + "\n[chat]\nscript_token = '" + playtest.Token + "'"
	d := newDoor(t, "", offline)
	early := d.knock("192.0.2.7", future)
	d.accept()
	d.configure("", token)
	playtest.Must(t, d.Sidecar.Reload())
	d.expectRefusal(early, "version")
	d.expectRefusal(d.knock("192.0.2.7", future), "version")

	for _, c := range [][2]string{{"", offline}, {"unknown_versions = 'relay'", token}} {
		d.configure(c[0], c[1])
		playtest.Must(t, d.Sidecar.Reload())
		client := d.knock("192.0.2.7", future)
		d.accept().Close()
		client.Close()
	}
	if strings.Contains(d.Logged(), "only on a restart") {
		t.Error("the log asks for a restart")
	}
}
