package scene

import (
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/session"
	"tasidecar/timing"
)

// Of gives the connection's scene.
func Of(s *session.Session) *Scene {
	sc := session.State[Scene](s)
	if sc.groups == nil {
		*sc = Scene{version: s.Conn.Version, queue: s.Conn.Decorate, groups: map[any]*group{}}
	}
	return sc
}

// Feature sends the scenes. It goes after the features that show things in them.
func Feature() session.Feature {
	return session.Feature{
		Left: func(s *session.Session, _ time.Time) { empty(s) },
		Failed: func(s *session.Session) {
			Of(s).failed = true
			empty(s)
		},
		FromServer: func(s *session.Session, _ time.Time, kind protocol.Kind, body []byte) {
			switch kind {
			case protocol.ServerPluginMessage, protocol.ConfigurationServerMessage:
				session.State[mods](s).fromServer(body)
				review(s)
			case protocol.Respawn:
				// The client keeps its entities only if the world is the same, which it alone is sure of.
				Of(s).resend(func(_, _ int32) bool { return true })
			case protocol.Chunk, protocol.ChunkBulk:
				// Before 1.14 a client stops drawing an entity when a chunk arrives under it.
				Of(s).resend(func(x, z int32) bool { return protocol.MayHoldChunk(kind, body, x, z) })
			}
		},
		FromClient: func(s *session.Session, _ time.Time, kind protocol.Kind, body []byte) bool {
			if kind == protocol.PluginMessage || kind == protocol.ConfigurationPluginMessage {
				session.State[mods](s).fromClient(body)
			}
			// A vanilla client cannot aim at a marker, but a bot or a mod can.
			id, named := protocol.NamedEntity(kind, body)
			return named && Of(s).owns(id)
		},
		Interval: func(s *session.Session, _ time.Time) time.Duration {
			sc := Of(s)
			if len(sc.groups) > 0 { // Most scenes are empty, and this runs at every write.
				review(s)
			}
			if sc.upToDate() {
				return 0
			}
			return timing.Tick
		},
		Update: func(s *session.Session, _ time.Time) { Of(s).sendChanges() },
	}
}

// empty is for when no Update will follow.
func empty(s *session.Session) {
	sc := Of(s)
	if sc.hideAll(); len(sc.unwanted) > 0 {
		sc.sendRemovals()
		s.Conn.Flush()
	}
}
