package session_test

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim"
	"tasidecar/internal/sim/playtest"
	"tasidecar/timing"
)

// patient is a client that handles nothing more once it has been sent a certain kind of packet.
type patient struct {
	playtest.Runner
	choked chan struct{}
	got    *atomic.Int32
}

// joinPatient hangs up at that packet if it is fatal, as the game does.
func joinPatient(w *playtest.World, name string, version int32, kind protocol.Kind, fatal bool) patient {
	w.T.Helper()
	v, _ := protocol.Lookup(version)
	p := patient{choked: make(chan struct{}), got: new(atomic.Int32)}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	playtest.Must(w.T, err)
	defer listener.Close()
	address := w.Sidecar.Addr().String()
	go func() {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		defer client.Close()
		server, err := net.Dial("tcp", address)
		if err != nil {
			return
		}
		defer server.Close()
		go func() {
			_, _ = io.Copy(server, client)
			server.Close()
		}()
		threshold, playing := protocol.NoCompression, false
		for in := bufio.NewReader(server); ; {
			var frame bytes.Buffer
			payload, err := protocol.ReadPayload(io.TeeReader(in, &frame), threshold, protocol.MaxInflated)
			if err != nil {
				return
			}
			id, body := protocol.SplitPayload(payload)
			if r := protocol.NewReader(body); threshold == protocol.NoCompression {
				threshold = int(r.VarInt())
			}
			if playing && id == v.ID(kind) && p.got.Add(1) == 1 {
				if close(p.choked); fatal {
					return
				}
			}
			if playing = playing || id == v.ID(protocol.JoinGame); p.got.Load() == 0 {
				_, _ = frame.WriteTo(client)
			}
		}
	}()
	client, err := sim.Dial(w.Ctx, listener.Addr().String(), name, version)
	playtest.Must(w.T, err)
	w.T.Cleanup(client.Close)
	p.Runner = playtest.Runner{Client: client, World: w}
	_ = p.Step(playtest.At(0.5)) // it may have choked already
	return p
}

func (p patient) awaitChoking() {
	p.World.T.Helper()
	select {
	case <-p.choked:
	case <-p.World.Ctx.Done():
		p.World.T.Fatalf("%s was never sent the packet", p.Name)
	}
}

func (p patient) awaitGone() {
	p.World.T.Helper()
	playtest.Must(p.World.T, p.World.Server.AwaitGone(p.World.Ctx, p.Name))
}

func TestAPacketThatEndsConnectionsIsStopped(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash+playtest.DashHologram)
	bystander := w.JoinViewer("Bystander")
	for n, name := range []string{"Alice", "Bob", "Carol"} {
		bystander.Sees("Dash", "No times yet")
		for range 3 {
			p := joinPatient(w, name, playtest.V1_21, protocol.SpawnEntity, true)
			p.awaitChoking()
			p.awaitGone()
		}
		w.AwaitLog("player=" + name + ` kind="holograms and ghosts"`)
		if n == 0 {
			p := joinPatient(w, name, playtest.V1_21, protocol.SpawnEntity, true)
			time.Sleep(1200 * time.Millisecond) // two rounds of the holograms
			p.Ask("/ta help", "Time attack")
		}
	}
	w.AwaitLog("nobody gets it")
	bystander.NeverHeard("nothing") // for a write
	bystander.Sees()
	if n := strings.Count(w.Logged(), "kind="); n != 4 {
		t.Errorf("%d kinds were stopped, want one for each player and one for all", n)
	}
}

func TestOnlyEndingsInARowCount(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash)
	for range 2 {
		for range 2 {
			p := joinPatient(w, "Alice", playtest.V1_21, protocol.SystemChat, true)
			playtest.Must(t, p.Type("/ta help"))
			p.awaitChoking()
			p.awaitGone()
		}
		alice := w.Join("Alice", playtest.V1_21)
		alice.Ask("/ta help", "Time attack")
		alice.Teleport(1) // so the probe behind the help has been answered
		alice.Quit()
	}
	if strings.Contains(w.Logged(), "kind=") {
		t.Error("a kind of packet was stopped")
	}
}

func TestOrdinaryEndingsStopNothing(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash+playtest.DashHologram)
	for range 3 {
		alice := w.JoinViewer("Quitter")
		alice.Sees("Dash", "No times yet")
		alice.SetsOff()
		w.Eventually("the live timer", func() bool { return len(alice.ActionBars()) > 0 })
		alice.Teleport(3.5)
		alice.Quit()
	}
	// These end while our first chat message is still unanswered.
	v, _ := protocol.Lookup(playtest.V1_21)
	for i, end := range []func(patient){
		func(p patient) { playtest.Must(t, w.Server.Player(p.Name).Kick("Bye")) },
		func(patient) {
			w.Server.Stop()
			playtest.Must(t, w.Server.Resume())
		},
		func(p patient) {
			playtest.Must(t, w.Server.Player(p.Name).Send(append(protocol.AppendString(v.AppendID(nil, protocol.ServerPluginMessage), "bungeecord:main"), "\x00\x07Connect"...)))
			p.Close()
		},
		func(p patient) {
			playtest.Must(t, w.Server.Player(p.Name).Send(v.AppendID(nil, protocol.Transfer)))
			p.Close()
		},
	} {
		for range 3 {
			p := joinPatient(w, fmt.Sprint("Ended", i), playtest.V1_21, protocol.SystemChat, false)
			playtest.Must(t, p.Type("/ta help"))
			p.awaitChoking()
			end(p)
			w.Eventually("the end", func() bool { return w.Sidecar.Online() == 0 })
		}
	}
	if strings.Contains(w.Logged(), "kind=") {
		t.Error("a kind of packet was stopped")
	}
}

func TestWithoutProbesATimeIsNoFaster(t *testing.T) {
	const v1_12 = 340
	w := playtest.NewWorld(t, playtest.Dash)
	for range 3 {
		p := joinPatient(w, "Alice", v1_12, protocol.Probe, true)
		p.awaitChoking()
		p.awaitGone()
	}
	w.AwaitLog("kind=probes")

	alice := joinPatient(w, "Alice", v1_12, protocol.Probe, true)
	alice.Strides(2, 3, 12)
	time.Sleep(20 * timing.Tick) // a stop, in which this client sends nothing
	alice.Strides(20, 29, 38, 40.5)
	alice.Hears("Finished Dash")
	if best, err := w.Records().Bests(w.Ctx, w.PlayerID("Alice"), "dash"); err != nil || best[0].Time < 20*timing.Tick {
		t.Errorf("the best times are %+v (%v)", best, err)
	}
}
