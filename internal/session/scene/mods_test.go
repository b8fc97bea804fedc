package scene_test

import (
	"testing"
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim/playtest"
	"tasidecar/internal/sim/scenetest"
)

func TestModdedClientsOfAModdedServerGetNoEntity(t *testing.T) {
	v, _ := protocol.Lookup(scenetest.Protocol)
	message := func(kind protocol.Kind, channel string, data []byte) []byte {
		return append(protocol.AppendString(v.AppendID(nil, kind), channel), data...)
	}
	brand := func(name string) []byte { return protocol.AppendString(nil, name) }
	w := playtest.NewWorld(t, playtest.Dash+"[[hologram]]\ncourse = 'dash'\nat = [200, 68, 5]\n")
	w.Finisher("Alice", 70)
	for name, c := range map[string]struct {
		channel string
		data    []byte
		client  string
		shown   bool
	}{
		"NeoForge":    {"minecraft:brand", brand("neoforge"), "neoforge", false},
		"Hybrid":      {"minecraft:brand", brand("Youer"), "neoforge", false},
		"Rebranded":   {"minecraft:register", []byte("a:b\x00fabric:registry/sync"), "fabric", false},
		"VanillaUser": {"minecraft:brand", brand("fabric"), "vanilla", true},
		"OnPaper":     {"minecraft:brand", brand("Paper"), "fabric", true},
	} {
		bob := w.JoinViewer(name)
		playtest.Must(t, w.Server.Player(name).Send(message(protocol.ServerPluginMessage, c.channel, c.data)))
		playtest.Must(t, bob.Send(message(protocol.PluginMessage, "minecraft:brand", brand(c.client))))
		bob.Teleport(1)
		bob.Ask("/ta ghost record", "ghost of the record")
		if bob.SetsOff(); c.shown {
			bob.Sees("Alice 00:03.500")
			bob.Teleport(200)
			bob.Sees("Dash", "1. Alice 00:03.500", "You have no time here yet")
			continue
		}
		bob.Hears("You cannot see holograms or ghosts")
		bob.Hears("Go!")
		time.Sleep(300 * time.Millisecond)
		bob.Teleport(200)
		time.Sleep(1200 * time.Millisecond) // two rounds of the holograms
		if seen := bob.Look(); seen.Spawns > 0 {
			t.Errorf("%s was sent %+v", name, seen)
		}
	}
	w.AwaitLog("the server has mods")
}
