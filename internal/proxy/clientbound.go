package proxy

import (
	"errors"
	"fmt"
	"log/slog"
	"time"

	"tasidecar/internal/auth"
	"tasidecar/internal/chat"
	"tasidecar/internal/protocol"
)

var errServerHungUp = refuse(chat.ServerDown, errors.New(
	"the server closed a login without a reason; see its log, and check that backend.forwarding matches its settings"))

// clientbound is the stream from the server to the client, which also carries our own packets.
type clientbound struct {
	stream
	// Play packets may be added only while joined and not inBundle.
	joined, inBundle bool
	// overdue is set when a write could not carry the outbox, so that the first place that can will.
	overdue bool
	// velocityAsked is set once the server has asked who the player is.
	velocityAsked bool
	// dismissed is set once the server has refused the login.
	dismissed bool
}

func (s *clientbound) between(at time.Time, last bool) {
	if r := s.conn.farewell.Load(); r != nil && s.phase != ended {
		s.sayFarewell(r)
		return
	}
	if !last && !s.overdue {
		return
	}
	if s.overdue = !s.open(); s.overdue {
		return
	}
	s.conn.watcher.call(func(o Observer) { o.Writing(at) })
	s.out.bytes = s.conn.outbox.drain(s.out.bytes, s.threshold())
}

// open reports whether a play packet may be added between two frames.
func (s *clientbound) open() bool { return s.phase == playing && s.joined && !s.inBundle }

// flush writes what is urgent without waiting for the server to send something.
func (s *clientbound) flush() {
	defer s.conn.login.server.survive(s.conn.login.hangUp)
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.conn.outbox.isUrgent() && s.conn.farewell.Load() == nil {
		return // it rode on another write
	}
	if s.passing > 0 {
		s.overdue = true
		return
	}
	at := time.Now()
	s.out = borrow(0)
	s.between(at, true)
	s.write(at)
}

func (s *clientbound) sayFarewell(r *refusal) {
	c := s.conn
	c.watcher.close() // its last messages go before ours
	switch text := c.refusalText(r); s.phase {
	case loggingIn:
		s.emitPacket(protocol.AppendLoginDisconnect(nil, text))
	case configuring:
		s.emitPacket(c.Version.AppendConfigurationDisconnect(nil, text))
	case playing:
		if s.inBundle {
			s.emitPacket(c.Version.AppendID(nil, protocol.BundleDelimiter))
		}
		if s.joined {
			s.out.bytes = c.outbox.drain(s.out.bytes, s.threshold())
		}
		s.emitPacket(c.Version.AppendDisconnect(nil, text))
	}
	s.phase = ended
	c.login.backend.endWrites()
}

// serverLeft ends the stream once the server has nothing more to send.
func (s *clientbound) serverLeft() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.phase == loggingIn && !s.dismissed && !s.conn.clientLeft.Load() {
		s.conn.kick(errServerHungUp)
	}
	s.out = borrow(0)
	if r := s.conn.farewell.Load(); r != nil && s.passing == 0 {
		s.sayFarewell(r)
	}
	s.phase = ended
	s.write(time.Now())
}

func (s *clientbound) kind(id int32) protocol.Kind {
	if s.phase == configuring {
		return s.conn.Version.ConfigurationClientbound(id)
	}
	return s.conn.Version.Clientbound(id)
}

func (s *clientbound) packet(at time.Time, kind protocol.Kind, body []byte) Verdict {
	switch kind {
	case protocol.FinishConfiguration:
		s.phase = playing
	case protocol.StartConfiguration:
		s.phase, s.joined = configuring, false
	case protocol.JoinGame:
		s.joined = true
	case protocol.Disconnect:
		s.joined = false
	case protocol.BundleDelimiter:
		s.inBundle = !s.inBundle
	case protocol.PlayCompression:
		s.setCompression(body)
	}
	return s.conn.watcher.ask(func(o Observer) Verdict { return o.FromServer(at, kind, body) })
}

// broken gives up reading but keeps the player connected: a modded server and
// its clients may have agreed on larger packets than the game allows.
func (s *clientbound) broken(err error) {
	if s.phase == loggingIn {
		s.conn.kick(refuse(chat.LoginFailed, fmt.Errorf("backend.address does not answer as a Minecraft server: %w", err)))
		s.sayFarewell(s.conn.farewell.Load())
		return
	}
	s.phase = opaque
	s.conn.watcher.fault(err)
	s.conn.watcher.close() // without the server's teleports no time could be trusted
	s.conn.login.server.logLimited(slog.LevelWarn, "cannot follow the server's packets; the player stays but is not timed",
		"player", s.conn.Name, "error", err)
}

func (s *clientbound) setCompression(body []byte) {
	r := protocol.NewReader(body)
	if threshold := r.VarInt(); r.Err() == nil {
		s.conn.threshold.Store(threshold)
	}
}

func (s *clientbound) loginPacket(id int32, body []byte) Verdict {
	l := s.conn.login
	options := &l.server.options
	switch id {
	case protocol.LoginDisconnectID:
		s.dismissed = true
		if l.forget != nil && l.forget() {
			l.server.logLimited(slog.LevelWarn, "the server refused a verified player without asking the sidecar; "+
				"start it with the -Dminecraft.api flags in docs/setup.md, and after the sidecar", "player", l.profile.Name)
		}
	case protocol.SetCompressionID:
		s.setCompression(body)
	case protocol.EncryptionRequestID:
		s.conn.kick(errServerOnline)
		return Verdict{Drop: true}
	case protocol.PluginRequestID:
		request, err := protocol.ParsePluginRequest(body)
		if err == nil && request.Channel == auth.VelocityChannel && options.Forwarding == Velocity {
			s.velocityAsked = true
			data := auth.VelocityAnswer(request.Data, l.handshake.Protocol, l.from.Addr(), l.profile, l.start.Key, options.Secret)
			s.conn.toServer.answer(request.AppendAnswer(nil, data))
			return Verdict{Drop: true}
		}
		s.conn.modAsked.Store(true)
	case protocol.LoginSuccessID:
		if options.Forwarding == Velocity && !s.velocityAsked {
			s.conn.kick(errVelocityOff)
			return Verdict{Drop: true}
		}
		return s.loginSucceeded(body)
	}
	return Verdict{}
}

func (s *clientbound) loginSucceeded(body []byte) Verdict {
	c, l := s.conn, s.conn.login
	server := l.server
	success, err := protocol.ParseLoginSuccess(l.handshake.Protocol, body)
	if err != nil && c.Version != nil {
		s.broken(err)
		return Verdict{}
	}
	c.stopLoginWatch()
	server.gate.loggedIn(l.ticket)
	c.UUID, c.Name = success.UUID, success.Name
	if server.options.Mode == Online {
		c.UUID, c.Name, c.foreignUUID = l.profile.UUID, l.profile.Name, success.UUID != l.profile.UUID
	}
	if c.foreignUUID && err == nil && server.options.Forwarding != None {
		server.logLimited(slog.LevelWarn, "the server ignored the forwarded UUID; check that backend.forwarding matches its settings", "player", c.Name)
	}
	l.profile.Properties = nil // a skin is large, and has been passed on

	switch {
	case c.Version == nil:
		s.phase = opaque
		server.logLimited(slog.LevelInfo, "unknown game version; the player is relayed but not timed",
			"player", l.start.Name, "protocol", l.handshake.Protocol)
	case c.Version.Protocol >= protocol.V1_20_2:
		s.phase = configuring
	default:
		s.phase = playing
	}
	if c.Version != nil {
		c.watcher.join(c)
	}
	c.loggedIn.Store(true)
	return Verdict{}
}
