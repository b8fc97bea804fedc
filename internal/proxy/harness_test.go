package proxy

import (
	"bytes"
	"cmp"
	"context"
	"crypto/cipher"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/auth"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/sim"
)

const timeout = 30 * time.Second

func TestMain(m *testing.M) { goleak.VerifyTestMain(bothDrivers{m}) }

// bothDrivers runs every test with the system's driver, and again with the portable one.
type bothDrivers struct{ *testing.M }

func (m bothDrivers) Run() int {
	if code := m.M.Run(); code != 0 || flag.Lookup("test.fuzz").Value.String() != "" {
		return code
	}
	fmt.Println("Again, with the goroutine driver:")
	newDriver = newGoroutineDriver
	return m.M.Run()
}

// rig is a proxy whose client and server the test plays, packet by packet.
type rig struct {
	*Server
	t       *testing.T
	backend *net.TCPListener
	joined  chan *spy
	log     lockedBuffer
}

type lockedBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

// spy is an Observer that records, and does what a packet's body says.
type spy struct {
	*Conn
	seen     chan protocol.Kind
	faults   chan error
	chunks   chan string
	caughtUp chan time.Time
	closed   chan struct{}
	// lastWords is queued by Closed.
	lastWords atomic.Pointer[[]byte]
}

func (s *spy) FromClient(_ time.Time, kind protocol.Kind, body []byte) Verdict {
	select {
	case s.seen <- kind:
	default:
	}
	switch string(body) {
	case "drop":
		return Verdict{Drop: true}
	case "grow":
		return Verdict{Replace: append(s.Version.AppendID(nil, kind), make([]byte, 1000)...)}
	case "slow":
		time.Sleep(time.Millisecond)
	case "panic":
		panic("a bug")
	}
	return Verdict{}
}

func (s *spy) FromServer(at time.Time, kind protocol.Kind, body []byte) Verdict {
	if kind == protocol.Chunk {
		s.chunks <- string(body)
	}
	return s.FromClient(at, kind, body)
}
func (s *spy) Writing(time.Time)     {}
func (s *spy) CaughtUp(at time.Time) { s.caughtUp <- at }
func (s *spy) Fault(err error) {
	select {
	case s.faults <- err:
	default:
	}
}
func (s *spy) Closed(time.Time) {
	if last := s.lastWords.Load(); last != nil {
		s.Queue(*last)
	}
	close(s.closed)
}

func newSpy(c *Conn) *spy {
	return &spy{Conn: c, seen: make(chan protocol.Kind, 100), faults: make(chan error, 10), chunks: make(chan string, 10), caughtUp: make(chan time.Time, 10), closed: make(chan struct{})}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func await[T any](t *testing.T, from chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(timeout):
		t.Fatal("nothing came")
	}
	return value
}

func newRig(t *testing.T, options Options) *rig {
	r := &rig{t: t, backend: must(net.Listen("tcp", "127.0.0.1:0")).(*net.TCPListener), joined: make(chan *spy, 10)}
	options.Listen, options.Backend, options.SessionListen = "127.0.0.1:0", r.backend.Addr().String(), "127.0.0.1:0"
	options.Mode, options.Forwarding = cmp.Or(options.Mode, Offline), cmp.Or(options.Forwarding, None)
	limits := &options.Limits
	limits.Connections, limits.LoginsPerAddress = cmp.Or(limits.Connections, 1000), cmp.Or(limits.LoginsPerAddress, 1000)
	limits.LoginsPerMinute, limits.Spare = cmp.Or(limits.LoginsPerMinute, 1000), cmp.Or(limits.Spare, 256)
	options.logger = slog.New(slog.NewTextHandler(&r.log, nil))
	options.Refusal = func(key i18n.Key) text.Text { return text.Literal(string(key)) }
	options.Join = func(c *Conn) Observer {
		s := newSpy(c)
		r.joined <- s
		return s
	}
	r.Server = must(Listen(options))
	go r.Serve()
	t.Cleanup(func() {
		now, cancel := context.WithCancel(context.Background())
		cancel()
		r.Shutdown(now)
		r.backend.Close()
	})
	return r
}

// end is the test's side of one socket.
type end struct {
	*net.TCPConn
	t         *testing.T
	in        io.Reader
	out       io.Writer
	threshold int
}

func (r *rig) wrap(socket net.Conn) *end {
	r.t.Cleanup(func() { socket.Close() })
	_ = socket.SetDeadline(time.Now().Add(timeout))
	return &end{TCPConn: socket.(*net.TCPConn), t: r.t, in: socket, out: socket, threshold: protocol.NoCompression}
}

func (r *rig) dial() *end { return r.wrap(must(net.Dial("tcp", r.Addr().String()))) }

func (r *rig) accept() *end {
	_ = r.backend.SetDeadline(time.Now().Add(timeout))
	return r.wrap(must(r.backend.Accept()))
}

// expectServerUntouched must follow something that shows the proxy has finished with a client.
func (r *rig) expectServerUntouched() {
	r.t.Helper()
	marker := r.wrap(must(net.Dial("tcp", r.backend.Addr().String())))
	if first := r.accept(); first.RemoteAddr().String() != marker.LocalAddr().String() {
		r.t.Error("the proxy connected to the server")
	}
}

func (r *rig) expectLog(text string) {
	r.t.Helper()
	if !strings.Contains(r.log.String(), text) {
		r.t.Errorf("the log lacks %q:\n%s", text, r.log.String())
	}
}

func handshake(number int32, host string) protocol.Handshake {
	return protocol.Handshake{Protocol: number, Host: host, Port: 25565, Intent: protocol.IntentLogin}
}

func (e *end) hello(number int32, host, name string) *end {
	e.send(handshake(number, host).Append(nil), protocol.LoginStart{Name: name}.Append(nil, number))
	return e
}

// greeted reads the server's side of hello.
func (e *end) greeted() (protocol.Handshake, protocol.LoginStart) {
	h := must(protocol.ParseHandshake(e.read()))
	return h, must(protocol.ParseLoginStart(h.Protocol, e.body(protocol.LoginStartID)))
}

// play logs a player in offline, and takes them to Join Game.
func (r *rig) play(v *protocol.Version, threshold int) (client, server *end, player *spy) {
	client = r.dial().hello(v.Protocol, "example.org", "Alex")
	server = r.accept()
	server.greeted()
	return client, server, r.finishLogin(v, threshold, client, server, auth.OfflineProfile("Alex"))
}

func (r *rig) finishLogin(v *protocol.Version, threshold int, client, server *end, as auth.Profile) *spy {
	pass(server, client, protocol.AppendVarInt([]byte{protocol.SetCompressionID}, int32(threshold)))
	client.threshold, server.threshold = threshold, threshold
	pass(server, client, sim.LoginSuccess(v.Protocol, as.UUID, as.Name))
	if v.Protocol >= protocol.V1_20_2 {
		pass(client, server, []byte{protocol.LoginAcknowledgedID})
		pass(server, client, packet(v, protocol.FinishConfiguration, ""))
		pass(client, server, packet(v, protocol.AcknowledgeFinish, ""))
	}
	pass(server, client, packet(v, protocol.JoinGame, ""))
	player := await(r.t, r.joined)
	for await(r.t, player.seen) != protocol.JoinGame {
	}
	return player
}

func version(number int32) *protocol.Version {
	v, _ := protocol.Lookup(number)
	return v
}

func packet(v *protocol.Version, kind protocol.Kind, body string) []byte {
	return append(v.AppendID(nil, kind), body...)
}

func pass(from, to *end, payload []byte) {
	from.t.Helper()
	from.send(payload)
	to.expect(payload)
}

func (e *end) encrypt(secret auth.Secret) {
	encrypt, decrypt := secret.Streams()
	e.in, e.out = cipher.StreamReader{S: decrypt, R: e.TCPConn}, cipher.StreamWriter{S: encrypt, W: e.TCPConn}
}

func (e *end) raw(data []byte) { must(e.out.Write(data)) }

func (e *end) send(payloads ...[]byte) {
	var frames []byte
	for _, p := range payloads {
		frames = protocol.AppendFrame(frames, p, e.threshold)
	}
	e.raw(frames)
}

func (e *end) read() []byte {
	e.t.Helper()
	payload, err := protocol.ReadPayload(e.in, e.threshold, protocol.MaxInflated)
	if err != nil {
		e.t.Fatalf("reading a packet: %v", err)
	}
	return payload
}

func (e *end) body(want int32) []byte {
	e.t.Helper()
	id, body := protocol.SplitPayload(e.read())
	if id != want {
		e.t.Fatalf("got packet %d %q, want %d", id, body, want)
	}
	return body
}

func (e *end) expect(want []byte) {
	e.t.Helper()
	if got := e.read(); !bytes.Equal(got, want) {
		e.t.Fatalf("got %.80q, want %.80q", got, want)
	}
}

func (e *end) expectRaw(want []byte) {
	e.t.Helper()
	got := make([]byte, len(want))
	if _, err := io.ReadFull(e.in, got); err != nil || !bytes.Equal(got, want) {
		e.t.Fatalf("got %.80q (%v), want %.80q", got, err, want)
	}
}

func (e *end) expectEnd() {
	e.t.Helper()
	if rest, err := io.ReadAll(e.in); err != nil || len(rest) > 0 {
		e.t.Fatalf("got %.80q (%v), want the end", rest, err)
	}
	e.Close()
}

func (e *end) expectRefusal(key i18n.Key) {
	e.t.Helper()
	e.expect(protocol.AppendLoginDisconnect(nil, text.Literal(string(key))))
	e.expectEnd()
}
