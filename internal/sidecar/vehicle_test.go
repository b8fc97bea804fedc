package sidecar

import (
	"fmt"
	"testing"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim"
)

const cart = 9

// seats puts the runner in the cart or takes them out, and then teleports them as a server does.
func (r runner) seats(aboard bool, x float64) {
	r.w.t.Helper()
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
	must(r.w.t, r.w.server.Player(r.Name).Send(packet))
	r.teleport(x)
}

// rolls runs 100 ticks in the cart, which the server moves along x by so many quarters of a block on each.
func (r runner) rolls(quarters byte) {
	r.w.t.Helper()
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
	r.neverHeard("is over") // so that the answer to getting on has passed
	for range 100 {
		must(r.w.t, r.w.server.Player(r.Name).Send(step))
		must(r.w.t, r.Send(sim.Move(v, protocol.MoveRot, protocol.Move{})))
	}
	r.neverHeard("is over")
}

func TestARideCountsAsFarAsTheServerMovedTheVehicle(t *testing.T) {
	w := newWorld(t, dash+"forbid = []\n")
	for _, version := range []int32{v1_8, 340, v1_21, protocol.V26_3} {
		alice := w.join(fmt.Sprint("Alice", version), version)
		for _, quarters := range []byte{1, 0} {
			alice.teleport(1.5)
			alice.walkTo(6)
			alice.hears("Go!")
			alice.seats(true, 9)
			alice.rolls(quarters)
			alice.seats(false, 35)
			alice.walkTo(41)
			alice.hears([]string{"you were teleported", "Finished Dash"}[quarters])
		}
	}
}
