package movement_test

import (
	"testing"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim"
	"tasidecar/timing"
)

func TestWorldsDeathAndModes(t *testing.T) {
	onVersions(t, oldest, newest, func(s *script) {
		s.server(sim.GameMode(s.v, timing.Creative))
		s.server(s.packet(protocol.GameEvent, 7, 0, 0, 0, 0)) // rain
		s.want("mode 1")

		s.mount()
		s.server(sim.Respawn(s.v, timing.Overworld, timing.Survival))
		s.want("respawned, mode 0")
		s.server(sim.Respawn(s.v, "minecraft:the_end", timing.Survival))
		s.teleport(2, 0)
		s.want("respawned, world minecraft:the_end, teleported")

		s.server(sim.JoinGame(s.v, self+1, "minecraft:the_end", timing.Adventure))
		s.server(s.packet(protocol.Velocity, self))
		s.want("world minecraft:the_end, mode 2")
		s.server(s.packet(protocol.Velocity, self+1))
		s.want("pushed")
	})
}

func TestFlight(t *testing.T) {
	onVersions(t, oldest, newest, func(s *script) {
		s.server(s.packet(protocol.Abilities, 4))
		s.want("") // may fly
		s.client(s.packet(protocol.ClientAbilities, 2))
		s.server(s.packet(protocol.Abilities, 6))
		s.server(s.packet(protocol.Abilities, 0))
		s.want("flight true, flight false")
	})
}

func TestGliding(t *testing.T) {
	onVersions(t, protocol.V1_9, newest, func(s *script) {
		open := s.packet(protocol.PlayerCommand, self, 8, 0)
		if s.v.Protocol >= protocol.V1_21_6 {
			open = s.packet(protocol.PlayerCommand, self, 6, 0)
		}
		land := sim.Move(s.v, protocol.MovePos, protocol.Move{Pos: at(1), Ground: true})
		s.client(s.packet(protocol.PlayerCommand, self, 1, 0))
		s.server(s.packet(protocol.EntityData, self+1, 0, 0, 0x80, 0xFF))
		s.want("")

		s.client(open, land)
		s.want("gliding true, move 1, gliding false")

		s.client(open)
		s.server(s.packet(protocol.EntityData, self, 0, 0, 0x88, 0xFF))
		s.server(s.packet(protocol.EntityData, self, 1, 1, 0, 0xFF))
		s.client(land)
		s.want("gliding true, move 1") // a bounce
		s.server(s.packet(protocol.EntityData, self, 0, 0, 0x08, 0xFF))
		s.want("gliding false")
	})
}

func TestOnlyMovementEffectsCount(t *testing.T) {
	onVersions(t, oldest, newest, func(s *script) {
		var speed, jumpBoost, nightVision byte = 1, 8, 16
		if s.v.Protocol >= protocol.V1_20_2 {
			speed, jumpBoost, nightVision = 0, 7, 15
		}
		s.server(s.packet(protocol.AddEffect, self, nightVision))
		s.server(s.packet(protocol.AddEffect, self+1, speed))
		s.want("")
		s.server(s.packet(protocol.AddEffect, self, speed))
		s.server(s.packet(protocol.AddEffect, self, jumpBoost))
		s.server(s.packet(protocol.RemoveEffect, self, speed))
		s.want("effects true")
		s.server(s.packet(protocol.RemoveEffect, self, jumpBoost))
		s.want("effects false")
	})
}

func TestExplosionsAndTickRate(t *testing.T) {
	onVersions(t, oldest, newest, func(s *script) {
		s.server(s.packet(protocol.Explosion, make([]byte, 60)...))
		s.want("") // too far away to push
	})
	onVersions(t, protocol.V1_21_4, protocol.V1_21_4, func(s *script) {
		s.server(s.packet(protocol.Explosion, append(make([]byte, 24), 1)...))
		s.server(append(protocol.AppendFloat32(s.packet(protocol.TickRate), 7.5), 0))
		s.want("pushed, rate 7.5")
	})
}

func TestTranslators(t *testing.T) {
	v, _ := protocol.Lookup(protocol.V1_21_4)
	for _, c := range []struct{ channel, data, want string }{
		{"minecraft:brand", "\x07vanilla", ""},
		{"minecraft:brand", "\x06Geyser", ", translated"},
		{"MC|Brand", "\x06Geyser", ", translated"},
		{"vv:proxy_details", `{"version":769,"versionName":"1.21.4"}`, ""},
		{"vv:proxy_details", `{"version":47}`, ", translated"},
		{"vv:app_details", `{"version":770}`, ", translated"},
		{"vv:mod_details", `?`, ", translated"},
		{"other:channel", "Geyser", ""},
	} {
		body := append(protocol.AppendString(nil, c.channel), c.data...)
		join := sim.JoinGame(v, self, timing.Overworld, timing.Survival)

		early := newScript(t, v)
		if _, err := early.FromClient(early.now, protocol.ConfigurationPluginMessage, body); err != nil {
			t.Fatal(err)
		}
		early.server(join)
		early.want("joined minecraft:overworld" + c.want)

		late := newScript(t, v)
		late.server(join)
		late.client(late.packet(protocol.PluginMessage, body...), late.packet(protocol.PluginMessage, body...))
		late.want("joined minecraft:overworld" + c.want)
	}
}

func TestFlightThatTheServerOverruledEndsOnTheGround(t *testing.T) {
	onVersions(t, oldest, newest, func(s *script) {
		land := sim.Move(s.v, protocol.MovePos, protocol.Move{Pos: at(1), Ground: true})
		// The two packets cross, and neither side sends another.
		s.server(s.packet(protocol.Abilities, 0))
		s.client(s.packet(protocol.ClientAbilities, 2), land)
		s.want("flight true, move 1, flight false")

		s.server(s.packet(protocol.Abilities, 6))
		s.client(land) // made before the client knew
		s.want("flight true, move 1")
	})
}

func TestAGlideOutlastsARespawn(t *testing.T) {
	onVersions(t, protocol.V1_9, newest, func(s *script) {
		s.server(s.packet(protocol.EntityData, self, 0, 0, 0x80, 0xFF))
		s.server(sim.Respawn(s.v, timing.Overworld, timing.Survival))
		s.want("gliding true, respawned, gliding true")
		s.client(sim.Move(s.v, protocol.MovePos, protocol.Move{Pos: at(1), Ground: true}))
		s.want("move 1, gliding false")
	})
}

func TestARespawnThereAndBackMayBeADeath(t *testing.T) {
	onVersions(t, oldest, newest, func(s *script) {
		s.server(sim.Respawn(s.v, "minecraft:the_nether", timing.Survival))
		s.server(sim.Respawn(s.v, timing.Overworld, timing.Survival))
		s.teleport(2, 5)
		s.want("respawned, respawned unsure, teleported")

		s.server(sim.Respawn(s.v, "minecraft:the_nether", timing.Survival))
		s.server(sim.Respawn(s.v, "minecraft:the_end", timing.Survival))
		s.want("respawned, world minecraft:the_end")

		s.server(sim.Respawn(s.v, timing.Overworld, timing.Survival))
		s.server(s.packet(protocol.Abilities, 6))
		s.teleport(3, 5)
		s.want("respawned, flight true, world minecraft:overworld, flight true, teleported")
	})
}
