package sidecar

import (
	"testing"

	"tasidecar/internal/sim"
	"tasidecar/timing"
)

// bukkitRespawn is what Spigot and Paper send before 1.16, both after a death
// and for a move to another overworld.
func (r runner) bukkitRespawn(x float64) {
	r.w.t.Helper()
	player := r.w.server.Player(r.Name)
	must(r.w.t, player.Send(sim.Respawn(player.Version, "minecraft:the_nether", timing.Survival)))
	must(r.w.t, player.Respawn(timing.Overworld, at(x)))
	must(r.w.t, r.AwaitPosition(r.w.ctx, at(x)))
}

func TestADeathOnOldSpigotKeepsTheRunAndTheWorld(t *testing.T) {
	w := newWorld(t, admins+dash+"world = \"Parkour\"\n")
	alice := w.join("Alice", v1_8)
	must(t, w.server.Player("Alice").Tell(token+" world Parkour"))
	alice.teleport(1)
	alice.strides(3, 12, 20)
	alice.hears("Go!")
	alice.bukkitRespawn(12)
	alice.strides(21, 29, 38, 40.5)
	alice.hears("Finished Dash")
}

func TestAllowedTeleportsDoNotLeadIntoALookalikeWorld(t *testing.T) {
	w := newWorld(t, dash+"teleports = \"allow\"\n")
	alice := w.join("Alice", v1_8)
	alice.strides(3, 12)
	alice.hears("Go!")
	alice.bukkitRespawn(38)
	alice.strides(40.5)
	w.awaitLog("reason=world_change")
	alice.neverHeard("Finished")
}
