package scene

import (
	"bytes"
	"log/slog"
	"regexp"
	"sync"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/session"
)

// Mods add fields to entities, which moves an armour stand's own. A client that gets a field of the wrong type
// shows a solid stand, and from 1.20.5 hangs up. Such a mod must be on both ends, so a vanilla client is safe anywhere.

var (
	// Servers that mix mods and plugins have brands of their own.
	moddedBrand = regexp.MustCompile(`(?i)forge|fml|fabric|quilt|mohist|youer|arclight|magma|catserver|banner|ketting`)
	// A mod can change the brand, but not the loader's channels.
	moddedChannel = regexp.MustCompile(`(?:^|\x00)(?:(?:neoforge|forge|fml|fabric[\w-]*|quilt\w*):|FML\b|FORGE\b)`)
)

// mods is what a connection's plugin messages have shown.
type mods struct{ moddedServer, vanillaClient bool }

func isBrand(channel []byte) bool {
	return string(channel) == "minecraft:brand" || string(channel) == "MC|Brand"
}

func (m *mods) fromServer(body []byte) {
	switch channel, data, err := protocol.ReadPluginMessage(body); {
	case err != nil || m.moddedServer:
	case isBrand(channel):
		m.moddedServer = moddedBrand.Match(data)
	case string(channel) == "minecraft:register" || string(channel) == "REGISTER":
		m.moddedServer = moddedChannel.Match(data)
	default:
		m.moddedServer = moddedChannel.Match(channel)
	}
}

func (m *mods) fromClient(body []byte) {
	if channel, data, err := protocol.ReadPluginMessage(body); err == nil && isBrand(channel) {
		m.vanillaClient = bytes.Equal(data, protocol.AppendString(nil, "vanilla"))
	}
}

// Modded reports whether the player is shown no entities, because mods could break them.
func Modded(s *session.Session) bool {
	m := session.State[mods](s)
	return m.moddedServer && !m.vanillaClient
}

var toldOwner sync.Once

// review withholds the entities from a client that they could disconnect.
func review(s *session.Session) {
	sc := Of(s)
	sc.withhold(Modded(s) || !s.Conn.Takes(protocol.OwnEntities))
	if len(sc.groups) > 0 && Modded(s) {
		toldOwner.Do(func() {
			slog.Warn("the server has mods, so holograms and ghosts are shown only to vanilla clients: they could disconnect the others")
		})
	}
}
