package proxy

import (
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/minecraft/text"
)

// playState is the game itself.
type playState struct {
	conn *Conn
	// identity decides what becomes of the player's chat key.
	identity identity
	// joined is set while the client has a world, and inBundle between a bundle's delimiters.
	joined, inBundle bool
}

// identity is what the sidecar knows of a player's account.
type identity uint8

const (
	unchecked identity = iota // the sidecar is not in online mode
	realUUID                  // verified, and the server knows the account's UUID
	otherUUID                 // verified, but the server made up a UUID
)

func (s *playState) needsWhole(at time.Time, from side, id int32, head []byte) bool {
	if from == clientSide {
		return s.conn.Version.Serverbound(id) != protocol.Other
	}
	if kind := s.conn.Version.Peeked(id); kind != protocol.Other {
		s.conn.watcher.fromServer(at, kind, head)
		return false
	}
	return s.clientbound(id) != protocol.Other
}

func (s *playState) clientbound(id int32) protocol.Kind {
	kind := s.conn.Version.Clientbound(id)
	if kind == protocol.Other && s.conn.entityMoves.Load() {
		return s.conn.Version.EntityMove(id)
	}
	return kind
}

func (s *playState) fromClient(at time.Time, id int32, body []byte) Verdict {
	c := s.conn
	kind := c.Version.Serverbound(id)
	switch kind {
	case protocol.AcknowledgeConfiguration:
		c.toServer.state = configurationState{c}
	case protocol.ChatSessionUpdate:
		// The chat key is signed for the real UUID, so this server would kick the player for it.
		if s.identity == otherUUID {
			return Verdict{Drop: true}
		}
	}
	return c.watcher.fromClient(at, kind, body)
}

func (s *playState) fromServer(at time.Time, id int32, body []byte) Verdict {
	c := s.conn
	kind := s.clientbound(id)
	switch kind {
	case protocol.Other: // an entity's move, which is no longer wanted
		return Verdict{}
	case protocol.StartConfiguration:
		c.toClient.state, s.joined = configurationState{c}, false
	case protocol.JoinGame:
		s.joined = true
	case protocol.Disconnect:
		s.joined = false
	case protocol.BundleDelimiter:
		s.inBundle = !s.inBundle
	case protocol.PlayCompression:
		c.setCompression(body)
	}
	verdict := c.watcher.fromServer(at, kind, body)
	if kind == protocol.JoinGame && s.identity == realUUID {
		// The server takes itself to be offline, but Paper still demands the
		// chat key, which the client sends only to a server that is online.
		verdict.Replace = c.Version.JoinGameOnline(body)
	}
	return verdict
}

func (s *playState) unreadable(_ side, err error) { s.conn.watcher.fault(err) }

func (s *playState) takesOwnPackets() bool { return s.joined && !s.inBundle }

func (s *playState) disconnect(reason text.Text) {
	c := s.conn
	if s.inBundle {
		c.toClient.emitPacket(c.Version.AppendID(nil, protocol.BundleDelimiter))
	}
	if s.joined {
		c.outbox.drain(&c.toClient)
	}
	c.toClient.emitPacket(c.Version.AppendDisconnect(nil, reason))
}
