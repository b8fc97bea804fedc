package proxy

import (
	"errors"
	"fmt"
	"time"

	"tasidecar/internal/chat"
	"tasidecar/internal/protocol"
)

// maxModAnswer has room for the 1 MiB that the game lets a mod answer with during
// a login. Only a client that was asked may use it.
const maxModAnswer = 1<<20 + 1<<10

// serverbound is the stream from the client to the server.
type serverbound struct{ stream }

func (s *serverbound) between(time.Time, bool) {
	c := s.conn
	switch {
	case c.farewell.Load() != nil:
		s.phase = ended
	case s.phase != loggingIn:
	case !c.loggedIn.Load():
		if c.modAsked.Load() {
			s.limit = maxModAnswer
		}
	case c.Version == nil:
		s.phase = opaque
	case c.Version.Protocol < protocol.V1_20_2:
		s.phase, s.limit = playing, maxClientPacket // later versions acknowledge the login first
	}
}

func (s *serverbound) kind(id int32) protocol.Kind {
	if s.phase == configuring {
		return s.conn.Version.ConfigurationServerbound(id)
	}
	return s.conn.Version.Serverbound(id)
}

func (s *serverbound) loginPacket(id int32, _ []byte) Verdict {
	switch {
	case id == protocol.LoginAcknowledgedID && s.conn.Version != nil && s.conn.loggedIn.Load():
		s.phase, s.limit = configuring, maxClientPacket
	case id == protocol.LoginStartID, id == protocol.EncryptionResponseID:
		// A second name must never reach a server that trusts us.
		s.broken(errors.New("it began its login again"))
	}
	return Verdict{}
}

func (s *serverbound) packet(at time.Time, kind protocol.Kind, body []byte) Verdict {
	switch kind {
	case protocol.AcknowledgeFinish:
		s.phase = playing
	case protocol.AcknowledgeConfiguration:
		s.phase = configuring
	case protocol.ChatSessionUpdate:
		// The chat key is signed for the real UUID, so this server would kick the player for it.
		if s.conn.foreignUUID {
			return Verdict{Drop: true}
		}
	}
	return s.conn.watcher.ask(func(o Observer) Verdict { return o.FromClient(at, kind, body) })
}

func (s *serverbound) broken(err error) {
	s.phase = ended
	s.conn.kick(refuse(chat.BadPacket, fmt.Errorf("the client broke the protocol: %w", err)))
}

// answer sends the server a login packet of our own.
func (s *serverbound) answer(payload []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.out = borrow(0)
	s.emitPacket(payload)
	s.write(time.Now())
}
