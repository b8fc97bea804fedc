package messages_test

import (
	"strings"
	"testing"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim"
	"tasidecar/internal/sim/playtest"
	"tasidecar/timing"
)

func TestARuleThatKeepsARunFromStartingIsToldOnce(t *testing.T) {
	w := playtest.NewWorld(t, "[course_defaults]\nforbid = ['flight', 'gliding', 'riding', 'effects']\n"+playtest.Dash)
	alice := w.Join("Alice", playtest.V1_8)
	player := w.Server.Player("Alice")
	speed := func(kind protocol.Kind, rest ...byte) {
		effect := append(player.Version.AppendID(nil, kind), sim.PlayerEntity, byte(protocol.Speed))
		playtest.Must(t, player.Send(append(effect, rest...)))
		playtest.Must(t, player.Tell("sent"))
		alice.Hears("sent")
	}
	const why = "did not start on Dash: potion effects"

	speed(protocol.AddEffect, 1, 100, 0)
	alice.Strides(2, 4, 2, 4, 2, 4, 1)
	alice.Hears(why)
	alice.NeverHeard("Go!")
	if n := strings.Count(strings.Join(alice.Messages(), "\n"), why); n != 1 {
		t.Errorf("told %d times, want once", n)
	}

	speed(protocol.RemoveEffect)
	alice.Hears("Finished Dash in " + alice.Dash(40))

	alice.Teleport(1)
	speed(protocol.AddEffect, 1, 100, 0)
	alice.Strides(2, 4, 2)
	alice.Hears(why)

	playtest.Must(t, player.SetGameMode(timing.Creative))
	alice.Teleport(1)
	alice.Strides(2, 4)
	alice.Hears("did not start on Dash: switch from creative")
}

func TestNoRuleIsToldWhenAnotherCourseTakesTheStart(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash+strings.Replace(playtest.Dash, `"dash"`, `"boats"`, 1)+"forbid = ['walking']\n")
	alice := w.Join("Alice", playtest.V1_8)
	alice.Strides(2, 4)
	alice.Hears("Go!")
	alice.NeverHeard("did not start")
}
