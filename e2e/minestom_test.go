//go:build minestom

package e2e

import (
	"crypto/cipher"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tasidecar/e2e/rig"
	"tasidecar/internal/minecraft/auth"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim"
)

// minecraft-protocol does not speak the version that Minestom does, so the client here is our own.
const (
	minestomProtocol = protocol.V26_2

	minestomKnownPacksRequest      = 0x0E
	minestomKnownPacksAnswer       = 0x07
	minestomChat                   = 0x09
	minestomConfigurationKeepAlive = 0x04
	minestomKeepAliveRequest       = 0x2C
	minestomKeepAliveAnswer        = 0x1C
)

func TestMinestomAcceptsForwarding(t *testing.T) {
	libraries := minestomLibraries(t)
	sessions := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"id":%q,"name":"Alex","properties":[{"name":"textures","value":"skin","signature":"signed"}]}`, loginUUID)
	}))
	defer sessions.Close()
	online := fmt.Sprintf("mode = \"online\"\nsession_server = %q\nproxy_protocol_from = [\"127.0.0.1\"]", sessions.URL)

	for _, forwarding := range []string{"velocity", "bungeecord"} {
		t.Run(forwarding, func(t *testing.T) {
			backend := fmt.Sprintf("address = %q\nforwarding = %q\n", minestomStart(t, libraries, forwarding, "right"), forwarding)
			sidecar, _ := loginSidecar(t, backend+`secret = "wrong"`, online)
			if _, err := minestomLogIn(t, sidecar.Addr); err == nil {
				t.Error("Minestom accepted the wrong secret")
			}

			sidecar, scores := loginSidecar(t, backend+`secret = "right"`, online)
			client, err := minestomLogIn(t, sidecar.Addr)
			if err != nil {
				t.Fatal(err, sidecar.Log())
			}
			client.spawn()
			// The footprint last touches the start at x = 3.25, and first touches the finish at 19.75.
			const ticks = 66
			for x := 0.75; x <= 20.5; x += 0.25 {
				move := protocol.Move{Pos: protocol.Position{X: x, Y: 64, Z: 0.5}, Ground: true}
				client.send(sim.Move(client.v, protocol.MovePos, move), client.v.AppendID(nil, protocol.TickEnd))
				time.Sleep(50 * time.Millisecond)
			}
			want := "you are " + loginUUID + " skin 192.0.2.7 at x=20.5 hello"
			if got := client.ask("hello"); got != want {
				t.Errorf("Minestom said %q, want %q", got, want)
			}
			rig.Eventually(t, "a score", func() bool { _, ok := scores.Score("Alex", "ta.runs.dash"); return ok })
			if score, _ := scores.Score("Alex", "ta.last.dash"); score != ticks*50 {
				t.Errorf("the score is %d, want %d", score, ticks*50)
			}
		})
	}
}

func minestomLibraries(t *testing.T) string {
	libraries := t.TempDir()
	maven := exec.Command("mvn", "-q", "-B", "-f", "minestom/pom.xml", "dependency:copy-dependencies", "-DoutputDirectory="+libraries)
	if output, err := maven.CombinedOutput(); err != nil {
		t.Fatalf("fetching Minestom needs Maven: %v\n%s", err, output)
	}
	return libraries
}

func minestomJava() string {
	if installed, _ := filepath.Glob("/usr/lib/jvm/*25*/bin/java"); len(installed) > 0 {
		return installed[0]
	}
	return "java"
}

func minestomStart(t *testing.T, libraries, forwarding, secret string) (address string) {
	address = loginFreeAddress(t)
	_, port, _ := net.SplitHostPort(address)
	server := exec.CommandContext(t.Context(), minestomJava(), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", filepath.Join(libraries, "*"), "minestom/Server.java", forwarding, secret, port)
	server.Stdout, server.Stderr = t.Output(), t.Output()
	if err := server.Start(); err != nil {
		t.Fatalf("Minestom needs JDK 25, in /usr/lib/jvm or on the PATH: %v", err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	// Compiling and starting it can take minutes on a busy machine.
	for range 300 {
		time.Sleep(time.Second)
		if conn, err := net.Dial("tcp", address); err == nil {
			conn.Close()
			return address
		}
	}
	t.Fatal("Minestom did not start; it needs JDK 25, in /usr/lib/jvm or on the PATH")
	return ""
}

type minestomClient struct {
	t         *testing.T
	v         *protocol.Version
	in        io.Reader
	out       io.Writer
	threshold int
}

func minestomLogIn(t *testing.T, address string) (*minestomClient, error) {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(rig.WaitLimit))
	v, _ := protocol.Lookup(minestomProtocol)
	c := &minestomClient{t: t, v: v, in: conn, out: conn, threshold: protocol.NoCompression}
	// The header gives the player an address that Minestom can learn only by forwarding.
	fmt.Fprint(conn, "PROXY TCP4 192.0.2.7 127.0.0.1 1234 25565\r\n")
	c.send(protocol.Handshake{Protocol: v.Protocol, Host: "localhost", Intent: protocol.IntentLogin}.Append(nil),
		protocol.LoginStart{Name: "Alex"}.Append(nil, v.Protocol))
	for {
		switch id, body := c.read(); id {
		case protocol.EncryptionRequestID:
			request, _ := protocol.ParseEncryptionRequest(body)
			response, secret, _ := auth.Respond(request)
			c.send(response.Append(nil, v.Protocol))
			encrypt, decrypt := secret.Streams()
			c.in, c.out = cipher.StreamReader{S: decrypt, R: conn}, cipher.StreamWriter{S: encrypt, W: conn}
		case protocol.SetCompressionID:
			r := protocol.NewReader(body)
			c.threshold = int(r.VarInt())
		case protocol.LoginSuccessID:
			c.send([]byte{protocol.LoginAcknowledgedID})
			return c, nil
		default:
			return nil, fmt.Errorf("login packet %d: %q", id, body)
		}
	}
}

// spawn goes through configuration, and waits until the player stands in the world.
func (c *minestomClient) spawn() {
	for id := int32(-1); id != c.v.ID(protocol.FinishConfiguration); {
		var body []byte
		switch id, body = c.read(); id {
		case minestomKnownPacksRequest:
			c.send([]byte{minestomKnownPacksAnswer, 0})
		case minestomConfigurationKeepAlive:
			c.send(append([]byte{minestomConfigurationKeepAlive}, body...))
		case c.v.ID(protocol.ConfigurationDisconnect):
			c.t.Fatalf("kicked: %q", body)
		}
	}
	c.send(c.v.AppendID(nil, protocol.AcknowledgeFinish))
	c.await(protocol.Teleport)
	c.send(c.v.AppendID(nil, protocol.PlayerLoaded))
	c.ask("anyone there?") // Minestom places a player more than once
}

// ask chats, and returns Minestom's answer.
func (c *minestomClient) ask(text string) string {
	const unsignedChatFields = 8 + 8 + 1 + 1 + 3 + 1
	c.send(append(protocol.AppendString([]byte{minestomChat}, text), make([]byte, unsignedChatFields)...))
	for {
		if message, _ := c.v.ReadMessage(c.await(protocol.SystemChat)); strings.HasPrefix(message.Text, "you are") {
			return message.Text
		}
	}
}

// await answers teleports and keep-alives while it waits.
func (c *minestomClient) await(kind protocol.Kind) []byte {
	for {
		id, body := c.read()
		switch id {
		case minestomKeepAliveRequest:
			c.send(append([]byte{minestomKeepAliveAnswer}, body...))
		case c.v.ID(protocol.Disconnect):
			c.t.Fatalf("kicked: %q", body)
		case c.v.ID(protocol.Teleport):
			target, err := c.v.ReadTeleport(body)
			if err != nil {
				c.t.Fatal(err)
			}
			c.send(sim.TeleportAnswer(c.v, target.ID, target.Pos)...)
		}
		if id == c.v.ID(kind) {
			return body
		}
	}
}

func (c *minestomClient) read() (id int32, body []byte) {
	payload, err := protocol.ReadPayload(c.in, c.threshold, protocol.MaxInflated)
	if err != nil {
		c.t.Fatal(err)
	}
	return protocol.SplitPayload(payload)
}

func (c *minestomClient) send(payloads ...[]byte) {
	for _, payload := range payloads {
		if _, err := c.out.Write(protocol.AppendFrame(nil, payload, c.threshold)); err != nil {
			c.t.Fatal(err)
		}
	}
}
