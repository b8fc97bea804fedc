package sim_test

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim"
	"tasidecar/internal/sim/model"
	"tasidecar/timing"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startServer(t *testing.T, options sim.ServerOptions) *sim.Server {
	server, err := sim.StartServer(options)
	check(t, err)
	t.Cleanup(server.Close)
	return server
}

func dial(t *testing.T, server *sim.Server, number int32) *sim.Client {
	client, err := sim.Dial(t.Context(), server.Addr(), "Steve", number)
	check(t, err)
	t.Cleanup(client.Close)
	return client
}

func TestAVisitOnEveryVersion(t *testing.T) {
	t.Parallel()
	server := startServer(t, sim.ServerOptions{})
	for _, v := range protocol.Versions() {
		t.Run(v.Name, func(t *testing.T) {
			client := dial(t, server, v.Protocol)
			player := server.Player("Steve")

			server.Console.Run("execute at Steve run tp Steve 5 70 -3.5 90 0")
			check(t, client.AwaitPosition(t.Context(), timing.Vec{X: 5, Y: 70, Z: -3.5}))
			check(t, player.Respawn("minecraft:the_end", timing.Vec{X: 1}))
			check(t, client.AwaitPosition(t.Context(), timing.Vec{X: 1}))
			if ticks, err := client.Walk(timing.Vec{X: 3}); err != nil || ticks != 8 || client.Position().X != 3 {
				t.Errorf("two blocks took %d ticks: %v", ticks, err)
			}
			if v.Has(protocol.StartConfiguration) {
				check(t, player.Reconfigure())
				check(t, client.AwaitPosition(t.Context(), model.Spawn.Pos))
			}
			check(t, player.Send(v.AppendProbe(nil, -4)))
			check(t, player.Tell(strings.Repeat("compressed ", 50)+"こんにちは"))
			_, err := client.Await(t.Context(), "こんにちは")
			check(t, err)
			check(t, client.Type("/spawn"))
			client.Close()

			check(t, server.AwaitGone(t.Context(), "Steve"))
			if got := player.Commands(); !slices.Equal(got, []string{"spawn"}) {
				t.Errorf("the server got the commands %q", got)
			}
			if got := player.ProbeAnswers(); !slices.Equal(got, []int32{-4}) {
				t.Errorf("the server got the answers %v", got)
			}
		})
	}
}

func TestKickStopAndResume(t *testing.T) {
	t.Parallel()
	server := startServer(t, sim.ServerOptions{NoCompression: true})
	client := dial(t, server, protocol.V26_3)
	check(t, server.Player("Steve").Kick("bye"))
	<-client.Done()
	if !errors.Is(client.Err(), sim.Kicked{Reason: "bye"}) {
		t.Errorf("the client ended with %v", client.Err())
	}

	client = dial(t, server, protocol.V1_8)
	server.Stop()
	<-client.Done()
	if _, err := sim.Dial(t.Context(), server.Addr(), "Alex", protocol.V1_8); err == nil {
		t.Fatal("a stopped server took a login")
	}
	check(t, server.Resume())
	dial(t, server, protocol.V1_8)
}

func TestARunnerKnowsItsTrueTime(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	var ticks int
	server := startServer(t, sim.ServerOptions{OnPacket: func(p *sim.Player, payload []byte) {
		id, body := protocol.SplitPayload(payload)
		kind := p.Version.Serverbound(id)
		move, err := p.Version.ReadMove(kind, body)
		mu.Lock()
		defer mu.Unlock()
		if err == nil && move.Pos.X > 3.3 && move.Pos.X <= 9.7 { // between the start and the finish
			ticks++
		}
	}})
	client := dial(t, server, protocol.V1_8)
	result, err := client.Run(t.Context(), 1, model.Plan{Length: 10}, model.HeldStart)
	check(t, err)
	client.Close()
	check(t, server.AwaitGone(t.Context(), "Steve"))

	mu.Lock()
	defer mu.Unlock()
	if want := time.Duration(ticks+1) * timing.Tick; result.True != want {
		t.Errorf("the true time is %v, but the server saw %v", result.True, want)
	}
	if result.WallClock > result.True-400*time.Millisecond {
		t.Errorf("a held start left the wall clock at %v of %v", result.WallClock, result.True)
	}
}
