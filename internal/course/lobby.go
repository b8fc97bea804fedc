package course

import (
	"cmp"
	"fmt"
	"strings"

	"tasidecar/internal/i18n"
	"tasidecar/internal/i18n/input/setting"
	"tasidecar/timing"
)

// LobbyKey is the rule that an admin sets by standing there.
const LobbyKey = "lobby"

// Lobby is where players go when they leave a course.
type Lobby struct {
	Spawn
	// World is as anvil.Name gives it, or empty for the course's own.
	World string
}

// lobby is a position, or a table with one and a world. It takes false for none, so that a course can switch off a default.
var lobby = kind[*Lobby]{
	Typing: Typing{Takes: "here | " + None},
	read:   readLobby,
	plain: func(l *Lobby) any {
		if l == nil {
			return false
		}
		at := []float64{l.X, l.Y, l.Z}
		if l.Facing {
			at = append(at, l.Yaw, l.Pitch)
		}
		if l.World == "" {
			return at
		}
		return map[string]any{"at": at, worldKey: l.World}
	},
	describe: func(l *Lobby) string {
		if l == nil {
			return ""
		}
		return strings.TrimSpace(fmt.Sprintf("%.1f %.1f %.1f %s", l.X, l.Y, l.Z, l.World))
	},
	typed: func(words []string, _ any) any { return map[string]any{None: false}[strings.Join(words, " ")] },
}

func readLobby(v setting.Value) *Lobby {
	if v.Raw == false {
		return nil
	}
	at, world := readInWorld(v, i18n.T("lobby_needs_at"))
	if spawn := ReadSpawn(at); spawn != nil {
		return &Lobby{*spawn, world}
	}
	return nil
}

// readInWorld takes a place out of { at, world }. Any other value is the place itself.
func readInWorld(v setting.Value, needsAt i18n.Phrase) (at setting.Value, world string) {
	if _, isTable := v.Raw.(map[string]any); !isTable {
		return v, ""
	}
	t, _ := v.Table()
	if named := t.Get(worldKey); named.IsSet() {
		world = readWorld(named)
	}
	at = t.Get("at")
	t.Require("at", needsAt)
	return at, world
}

// withLobbyWorld keeps a default lobby in one world. In a course's own, the same numbers could be rock or lava.
func withLobbyWorld(defaults Rules) Rules {
	lobby, _ := defaults[LobbyKey].(*Lobby)
	if lobby == nil || lobby.World != "" {
		return defaults
	}
	world, _ := defaults[worldKey].(string)
	return Rules{LobbyKey: &Lobby{lobby.Spawn, cmp.Or(world, timing.Overworld)}}.Over(defaults)
}
