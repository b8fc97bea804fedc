package proxy

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"tasidecar/internal/minecraft/auth"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/minecraft/text"
)

// other is a packet that no version gives a Kind, with a body that does not compress.
func other(size int) []byte {
	body := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(body)
	return append(protocol.AppendVarInt(nil, 250), body...)
}

func TestEveryVersionIsRelayedAndObserved(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{})
	for i, v := range protocol.Versions() {
		client, server, player := r.play(v, []int{-1, 0, 256}[i%3])
		if player.UUID != auth.OfflineProfile("Alex").UUID || player.Name != "Alex" || player.Version != v {
			t.Fatalf("%s: joined as %v %s", v.Name, player.UUID, player.Name)
		}
		pass(client, server, other(10))
		client.send(packet(v, protocol.MovePos, "drop"), packet(v, protocol.Command, "grow"))
		server.expect(packet(v, protocol.Command, string(make([]byte, 1000))))
		pass(server, client, packet(v, protocol.Teleport, string(other(5000))))
		for _, want := range []protocol.Kind{protocol.MovePos, protocol.Command, protocol.Teleport} {
			if got := await(t, player.seen); got != want {
				t.Fatalf("%s: saw kind %d, want %d", v.Name, got, want)
			}
		}
		player.Send(other(300))
		client.expect(other(300))
		client.Close()
		server.expectEnd()
		await(t, player.closed)
	}
}

func TestOwnPacketsWaitForASafePlace(t *testing.T) {
	t.Parallel()
	v := version(protocol.V1_21_4)
	client, server, player := newRig(t, Options{}).play(v, 256)
	ours := packet(v, protocol.SystemChat, "ours")

	pass(server, client, packet(v, protocol.BundleDelimiter, ""))
	player.Send(ours)
	pass(server, client, other(1))
	pass(server, client, packet(v, protocol.BundleDelimiter, ""))
	client.expect(ours)

	chunk := protocol.AppendFrame(nil, other(100_000), 256)
	server.raw(chunk[:5000])
	client.expectRaw(chunk[:5000])
	player.Send(ours)
	server.raw(slices.Concat(chunk[5000:], chunk[:5000]))
	client.expectRaw(chunk[5000:])
	client.expect(ours)
	server.raw(chunk[5000:])
	client.expectRaw(chunk)

	pass(server, client, packet(v, protocol.StartConfiguration, ""))
	player.Send(ours)
	pass(client, server, packet(v, protocol.AcknowledgeConfiguration, ""))
	pass(server, client, packet(v, protocol.FinishConfiguration, ""))
	pass(client, server, packet(v, protocol.AcknowledgeFinish, ""))
	pass(server, client, packet(v, protocol.JoinGame, ""))
	client.expect(ours)

	player.Queue(ours)
	pass(server, client, other(1))
	client.expect(ours)
}

func TestTheBeginningOfAChunkIsShownOnce(t *testing.T) {
	t.Parallel()
	v, r := version(340), newRig(t, Options{})
	for _, threshold := range []int{-1, 256} {
		client, server, player := r.play(v, threshold)
		for _, size := range []int{10, 2000, 300_000} {
			body := "xxxxzzzz" + string(other(size))
			pass(server, client, packet(v, protocol.Chunk, body))
			if head := await(t, player.chunks); len(head) < 8 || !strings.HasPrefix(body, head) || len(player.chunks) > 0 {
				t.Errorf("%d bytes at threshold %d: shown %q, and %d more", size, threshold, head, len(player.chunks))
			}
		}
	}
}

func TestAPanicOrAnUnreadablePacketKeepsTheConnection(t *testing.T) {
	t.Parallel()
	v := version(protocol.V1_8)
	client, server, player := newRig(t, Options{}).play(v, 256)
	pass(client, server, packet(v, protocol.MovePos, "panic"))
	if err := await(t, player.faults); !strings.Contains(err.Error(), "a bug") {
		t.Error(err)
	}
	pass(client, server, packet(v, protocol.Command, string(other(maxClientPacket+1))))
	if err := await(t, player.faults); !errors.Is(err, protocol.ErrTooLarge) {
		t.Error(err)
	}
	beyondTheGame := []byte{0xFF, 0xFF, 0xFF, 0x01, 1, 2, 3}
	player.lastWords.Store(new(other(5)))
	server.raw(beyondTheGame)
	client.expect(other(5))
	client.expectRaw(beyondTheGame)
	await(t, player.closed)
	pass(client, server, other(1))
}

func TestAClientPastTheSizeLimitsIsKicked(t *testing.T) {
	t.Parallel()
	v := version(protocol.V1_8)
	for _, frame := range [][]byte{
		{0xFF, 0xFF, 0xFF, 0x01},
		protocol.AppendBytes(nil, append(protocol.AppendVarInt(nil, protocol.MaxInflated+1), 0x78, 0x9C)),
	} {
		client, server, _ := newRig(t, Options{}).play(v, 256)
		client.raw(frame)
		client.expect(v.AppendDisconnect(nil, text.Literal(string("bad_packet"))))
		client.expectEnd()
		server.expectEnd()
	}
}

func TestAKickArrivesBeforeTheClose(t *testing.T) {
	t.Parallel()
	v := version(protocol.V1_8)
	client, server, player := newRig(t, Options{}).play(v, 256)
	kick := packet(v, protocol.Disconnect, "bye")
	server.send(other(50_000), kick)
	server.Close()
	await(t, player.closed)
	for range 20 {
		client.send(other(10))
	}
	client.expect(other(50_000))
	client.expect(kick)
	client.expectEnd()
}

// fill sends uncompressed frames until the proxy takes no more. It returns how
// much went, and what is missing of the last frame.
func (e *end) fill() (sent int, missing []byte) {
	chunk := protocol.AppendFrame(nil, other(1<<20), -1)
	for {
		_ = e.SetWriteDeadline(time.Now().Add(300 * time.Millisecond))
		n, err := e.Write(chunk)
		if sent += n; errors.Is(err, os.ErrDeadlineExceeded) {
			_ = e.SetWriteDeadline(time.Now().Add(timeout))
			return sent, chunk[n:]
		} else if err != nil || sent > 100<<20 {
			e.t.Fatalf("the proxy took %d bytes that nobody read (%v)", sent, err)
		}
	}
}

func TestASlowReaderSlowsOnlyItself(t *testing.T) {
	t.Parallel()
	v, r := version(protocol.V1_8), newRig(t, Options{})
	slow, slowServer, slowPlayer := r.play(v, -1)
	sent, _ := slowServer.fill()
	for queued := 0; slowPlayer.Send(other(1000)); queued++ {
		if queued > 100_000 {
			t.Fatal("the outbox has no bound")
		}
	}
	pass(slow, slowServer, other(1))
	client, server, _ := r.play(v, -1)
	pass(server, client, other(1))
	if _, err := io.CopyN(io.Discard, slow, int64(sent)); err != nil {
		t.Errorf("the slow reader lost data: %v", err)
	}
}

func TestAFloodFromOneClientDoesNotStarveADownload(t *testing.T) {
	v, r := version(protocol.V1_8), newOnlineRig(t, Options{}, 0)
	var clients, servers [2]*end
	for i := range clients {
		clients[i], servers[i] = r.logIn(v.Protocol, true), r.accept()
		servers[i].greeted()
		r.finishLogin(v, -1, clients[i], servers[i], alex)
	}
	flood := protocol.AppendFrame(protocol.AppendFrame(nil, other(50), -1), packet(v, protocol.MovePos, "slow"), -1)
	go func() { _, _ = clients[0].out.Write(bytes.Repeat(flood, 50_000)) }()
	go func() { _, _ = io.Copy(io.Discard, servers[0]) }()
	chunk := other(2_000_000)
	go func() { _, _ = servers[1].Write(protocol.AppendFrame(nil, chunk, -1)) }()
	clients[1].expect(chunk)
}

// Large and small writes of many players are encrypted together and in steps.
func TestManyEncryptedStreamsArriveWhole(t *testing.T) {
	t.Parallel()
	v, r := version(protocol.V1_16), newOnlineRig(t, Options{Forwarding: Session}, 0)
	var all sync.WaitGroup
	defer all.Wait()
	for i := range uint64(12) {
		client, server := r.logIn(v.Protocol, true), r.accept()
		server.exchangeKeys(v.Protocol)
		player := r.finishLogin(v, -1, client, server, alex)
		for _, direction := range [][2]*end{{server, client}, {client, server}} {
			random, from, to := rand.New(rand.NewPCG(i, 0)), direction[0], direction[1]
			var sent [][]byte
			for range 30 {
				sent = append(sent, other(2+random.IntN(1<<random.IntN(18))))
			}
			all.Go(func() {
				for _, payload := range sent {
					from.send(payload)
					player.Send(other(1))
				}
			})
			all.Go(func() {
				for rest := sent; len(rest) > 0; {
					got, err := protocol.ReadPayload(to.in, -1, protocol.MaxFrame)
					if bytes.Equal(got, rest[0]) {
						rest = rest[1:]
					} else if to != client || !bytes.Equal(got, other(1)) {
						t.Errorf("player %d got %.40q (%v), want %.40q", i, got, err, rest[0])
						return
					}
				}
			})
		}
	}
}

func TestShutdownTellsPlayersInEveryState(t *testing.T) {
	t.Parallel()
	v, r := version(protocol.V1_21_4), newRig(t, Options{})
	message := text.Literal(string("restarting"))
	playing, server, player := r.play(v, 256)
	pass(server, playing, packet(v, protocol.BundleDelimiter, ""))
	configuring, server, _ := r.play(v, 256)
	pass(server, configuring, packet(v, protocol.StartConfiguration, ""))
	loggingIn := r.dial().hello(v.Protocol, "example.org", "Sam")
	r.accept().greeted()

	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan struct{})
	go func() {
		r.Shutdown(ctx)
		close(done)
	}()
	playing.expect(packet(v, protocol.BundleDelimiter, ""))
	playing.expect(v.AppendDisconnect(nil, message))
	configuring.expect(v.AppendConfigurationDisconnect(nil, message))
	loggingIn.expectRefusal("restarting")
	cancel()
	await(t, done)
	await(t, player.closed)
}

func TestAPeerThatNeverPausesCannotHoldUpAShutdown(t *testing.T) {
	t.Parallel()
	v, r := version(protocol.V1_8), newOnlineRig(t, Options{}, 0)
	client, server := r.logIn(v.Protocol, true), r.accept()
	server.greeted()
	r.finishLogin(v, -1, client, server, alex)
	// Sending bytes as they are is far quicker than decrypting them, so the socket stays full.
	sending, plenty := make(chan error, 1), make([]byte, 8<<20)
	must(client.Write(plenty[:1<<20]))
	go func() {
		var err error
		for err == nil {
			_, err = client.Write(plenty)
		}
		sending <- err
	}()
	soon, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	r.Shutdown(soon)
	if err := await(t, sending); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Error("the shutdown waited until the peer gave up")
	}
}

func TestDecorationLeavesSpaceForChat(t *testing.T) {
	c, decorations := detached(version(protocol.V1_8), -1), 0
	for c.Decorate(other(100)) {
		decorations++
	}
	if decorations < 300 || !c.Queue(other(30_000)) {
		t.Errorf("%d decorations fitted, and then chat did not", decorations)
	}
}

// detached is a player in play with no driver and no Observer.
func detached(v *protocol.Version, threshold int) *Conn {
	server := &Server{options: Options{logger: slog.New(slog.DiscardHandler)}.withDefaults()}
	c := newConn(&login{server: server, handshake: handshake(v.Protocol, "")})
	c.threshold, c.toClient.state, c.play.joined = threshold, &c.play, true
	return c
}

// FuzzRelay checks that what a server sends comes out the same, however reads divide it.
func FuzzRelay(f *testing.F) {
	v := version(protocol.V1_21_4)
	var seed []byte
	for _, payload := range [][]byte{other(3), other(3000), packet(v, protocol.Teleport, string(other(2000))), packet(v, protocol.BundleDelimiter, "")} {
		seed = protocol.AppendFrame(seed, payload, 64)
	}
	for _, step := range []uint16{0, 6, 1100, 9000} {
		f.Add(seed, step)
	}
	f.Fuzz(func(t *testing.T, sent []byte, step uint16) {
		s := &detached(v, 64).toClient
		var got []byte
		for read := range slices.Chunk(sent, int(step)+1) {
			s.receive(time.Time{}, read)
			if out, _ := s.take(); out != nil {
				got = append(got, out.bytes...)
				out.release()
			}
		}
		if s.held != nil {
			got = append(got, s.held.bytes...)
		}
		if !bytes.Equal(got, sent) {
			t.Fatalf("got %x, want %x", got, sent)
		}
	})
}
