package session_test

import (
	"testing"

	"tasidecar/internal/sim"
	"tasidecar/internal/sim/playtest"
	"tasidecar/timing"
)

// bukkitRespawn is what Spigot and Paper send before 1.16, both after a death
// and for a move to another overworld.
func bukkitRespawn(r playtest.Runner, x float64) {
	r.World.T.Helper()
	player := r.World.Server.Player(r.Name)
	playtest.Must(r.World.T, player.Send(sim.Respawn(player.Version, "minecraft:the_nether", timing.Survival)))
	playtest.Must(r.World.T, player.Respawn(timing.Overworld, playtest.At(x)))
	playtest.Must(r.World.T, r.AwaitPosition(r.World.Ctx, playtest.At(x)))
}

func TestADeathOnOldSpigotKeepsTheRunAndTheWorld(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Admins+playtest.Dash+"world = \"Parkour\"\n")
	alice := w.Join("Alice", playtest.V1_8)
	playtest.Must(t, w.Server.Player("Alice").Tell(playtest.Token+" world Parkour"))
	alice.Teleport(1)
	alice.Strides(3, 12, 20)
	alice.Hears("Go!")
	bukkitRespawn(alice, 12)
	alice.Strides(21, 29, 38, 40.5)
	alice.Hears("Finished Dash")
}

func TestAllowedTeleportsDoNotLeadIntoALookalikeWorld(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash+"teleports = \"allow\"\n")
	alice := w.Join("Alice", playtest.V1_8)
	alice.Strides(3, 12)
	alice.Hears("Go!")
	bukkitRespawn(alice, 38)
	alice.Strides(40.5)
	w.AwaitLog("reason=world_change")
	alice.NeverHeard("Finished")
}
