package session_test

import (
	"fmt"
	"testing"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim"
	"tasidecar/internal/sim/playtest"
)

const cart = 9

// seats puts the runner in the cart or takes them out, and then teleports them as a server does.
func seats(r playtest.Runner, aboard bool, x float64) {
	r.World.T.Helper()
	v := r.Version
	var packet []byte
	switch {
	case v.Has(protocol.Passengers) && aboard:
		packet = append(v.AppendID(nil, protocol.Passengers), cart, 1, sim.PlayerEntity)
	case v.Has(protocol.Passengers):
		packet = append(v.AppendID(nil, protocol.Passengers), cart, 0)
	case aboard:
		packet = append(v.AppendID(nil, protocol.AttachEntity), 0, 0, 0, sim.PlayerEntity, 0, 0, 0, cart, 0)
	default:
		packet = append(v.AppendID(nil, protocol.AttachEntity), 0, 0, 0, sim.PlayerEntity, 255, 255, 255, 255, 0)
	}
	playtest.Must(r.World.T, r.World.Server.Player(r.Name).Send(packet))
	r.Teleport(x)
}

// rolls runs 100 ticks in the cart, which the server moves along x by so many quarters of a block on each.
func rolls(r playtest.Runner, quarters byte) {
	r.World.T.Helper()
	v := r.Version
	step := append(v.AppendID(nil, protocol.EntityStep), cart)
	switch {
	case v.Protocol == protocol.V1_8:
		step = append(step, 8*quarters, 0, 0, 1)
	case v.Protocol < protocol.V26_3:
		step = append(step, 4*quarters, 0, 0, 0, 0, 0, 1)
	default:
		step = append(step, 1, 4*quarters, 0, 0, 0, 0, 0)
	}
	r.NeverHeard("is over") // so that the answer to getting on has passed
	for range 100 {
		playtest.Must(r.World.T, r.World.Server.Player(r.Name).Send(step))
		playtest.Must(r.World.T, r.Send(sim.Move(v, protocol.MoveRot, protocol.Move{})))
	}
	r.NeverHeard("is over")
}

func TestARideCountsAsFarAsTheServerMovedTheVehicle(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash+"forbid = []\n")
	for _, version := range []int32{playtest.V1_8, 340, playtest.V1_21, protocol.V26_3} {
		alice := w.Join(fmt.Sprint("Alice", version), version)
		for _, quarters := range []byte{1, 0} {
			alice.Teleport(1.5)
			alice.WalkTo(6)
			alice.Hears("Go!")
			seats(alice, true, 9)
			rolls(alice, quarters)
			seats(alice, false, 35)
			alice.WalkTo(41)
			alice.Hears([]string{"you were teleported", "Finished Dash"}[quarters])
		}
	}
}
