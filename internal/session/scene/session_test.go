package scene_test

import (
	"bytes"
	"slices"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim"
	"tasidecar/internal/sim/playtest"
	"tasidecar/timing"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestTheServerGetsNotOneByteMoreAndTheTimeIsTheSame(t *testing.T) {
	play := func(config string, withScene bool) (received [][]byte) {
		w := playtest.NewWorld(t, config)
		w.Finisher("Alice", 70)
		w.Stop()
		var mu sync.Mutex
		server, err := sim.StartServer(sim.ServerOptions{OnPacket: func(_ *sim.Player, payload []byte) {
			mu.Lock()
			defer mu.Unlock()
			received = append(received, bytes.Clone(payload))
		}})
		playtest.Must(t, err)
		defer server.Close()
		w.Server = server
		w.Configure(config)
		w.Start()

		bob := w.JoinViewer("Bob")
		act := func(id int32) {
			for _, kind := range []protocol.Kind{protocol.Interact, protocol.PickEntity} {
				playtest.Must(t, bob.Send(append(protocol.AppendVarInt(bob.Version.AppendID(nil, kind), id), 1, 0)))
			}
		}
		if withScene {
			bob.Ask("/ta ghost record", "ghost of the record")
			bob.Sees("Dash", "1. Alice 00:03.500", "You have no time here yet")
		}
		bob.Strides(2, 3)
		for i := 1; i < 60; i++ {
			bob.Strides(3.5 + float64(i)*0.6)
		}
		if withScene {
			for _, e := range bob.Sees("Dash", "1. Alice 00:03.500", "You have no time here yet", "Alice 00:03.500").Entities {
				act(e.ID)
			}
		}
		act(42) // one of the server's
		bob.Strides(40.5)
		bob.Hears("Finished Dash in 00:03.000")
		bob.Close()
		playtest.Must(t, server.AwaitGone(w.Ctx, "Bob"))
		w.Stop()
		return received
	}
	plain, full := play(playtest.Dash, false), play(playtest.Dash+playtest.DashHologram+"[scene]\nsounds = true\ntitles = true\n", true)
	if len(plain) < 120 || !slices.EqualFunc(plain, full, bytes.Equal) {
		t.Errorf("the server got\n%x\nand with the scene\n%x", plain, full)
	}
}

func TestTheSceneComesBack(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash+playtest.DashHologram)
	bob := w.JoinViewer("Bob")
	player := w.Server.Player("Bob")
	seen := bob.Sees("Dash", "No times yet")

	playtest.Must(t, player.Respawn(timing.Overworld, playtest.At(-1)))
	seen = bob.SeesAgain(seen)

	playtest.Must(t, player.Reconfigure())
	seen = bob.SeesAgain(seen)

	bob.Forget()
	playtest.Must(t, player.Send(append(bob.Version.AppendID(nil, protocol.Chunk), make([]byte, 50_000)...)))
	seen = bob.SeesAgain(seen)

	playtest.Must(t, player.Respawn("minecraft:the_nether", playtest.At(-2)))
	bob.Sees()
	playtest.Must(t, player.Respawn(timing.Overworld, playtest.At(-3)))
	seen = bob.SeesAgain(seen)

	bob.Teleport(-60)
	bob.Sees()
	bob.Teleport(-45)
	if seen = bob.SeesAgain(seen); len(seen.Faults) > 0 {
		t.Error(seen.Faults)
	}
}
