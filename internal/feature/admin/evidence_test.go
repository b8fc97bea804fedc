package admin_test

import (
	"testing"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim"
	"tasidecar/internal/sim/playtest"
)

func TestExplainSetsARunsSpeedAndAidsBesideTheNextBest(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Admins+playtest.Dash+"forbid = []\n")
	alice := w.Finisher("Alice", 140)
	give := func(r playtest.Runner, kind protocol.Kind, body ...byte) {
		playtest.Must(t, w.Server.Player(r.Name).Send(append(r.Version.AppendID(nil, kind), body...)))
		r.Teleport(0.6)
	}

	bob := w.Join("Bob", playtest.V1_8)
	give(bob, protocol.AddEffect, sim.PlayerEntity, byte(protocol.Speed), 1, 0xff, 0x7f, 0)
	bob.Hears(bob.Dash(100))
	give(bob, protocol.RemoveEffect, sim.PlayerEntity, byte(protocol.Speed))

	carol := w.Join("Carol", playtest.V1_8)
	carol.Strides(2, 3, 4)
	carol.Hears("Go!")
	for _, vehicle := range []byte{7, 0xff} { // on, and off again
		attach := append(carol.Version.AppendID(nil, protocol.AttachEntity), 0, 0, 0, sim.PlayerEntity, vehicle, vehicle, vehicle, vehicle, 0)
		playtest.Must(t, w.Server.Player("Carol").Send(attach))
	}
	carol.Teleport(4.25)
	for x := 4.25; x < 41; x += 0.125 {
		carol.Strides(x)
	}
	carol.Hears("Finished")

	bot := w.Join("Bot", playtest.V1_8)
	for x := 1.5; x < 42; x += 1.4 {
		bot.Strides(x)
	}
	bot.Hears("New course record")
	alice.Ask("/ta admin explain Bot dash", "this run (00:01.350): 28.0 blocks a second; no effect or vehicle")
	// Their last stride, into the finish, is a long one.
	alice.Hears("rank 2, Bob (00:05.000): 11.0 blocks a second; speed 2")
	alice.Hears("rank 3, Alice (00:07.000): 9.0 blocks a second; no effect or vehicle")
	alice.Hears("blocks a second; vehicle")
}
