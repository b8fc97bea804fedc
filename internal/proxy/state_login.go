package proxy

import (
	"errors"
	"fmt"
	"log/slog"
	"time"

	"tasidecar/internal/minecraft/auth"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/minecraft/text"
)

// maxModAnswer is enough for the 1 MiB that the game lets a mod answer with during
// a login. Only a client that was asked may use it.
const maxModAnswer = 1<<20 + 1<<10

// loginState is the rest of a login, once the server has been told who is coming.
type loginState struct {
	conn *Conn
	// velocityAsked is set once the server has asked who the player is.
	velocityAsked bool
	// refused and succeeded are the server's two answers.
	refused, succeeded bool
}

// needsWhole lets nothing pass unread.
func (*loginState) needsWhole(time.Time, side, int32, []byte) bool { return true }

func (s *loginState) fromClient(_ time.Time, id int32, _ []byte) Verdict {
	c := s.conn
	switch {
	case id == protocol.LoginAcknowledgedID && s.succeeded:
		c.toServer.state, c.toServer.limit = configurationState{c}, maxClientPacket
	case id == protocol.LoginStartID, id == protocol.EncryptionResponseID:
		// A second name must never reach a server that trusts us.
		s.unreadable(clientSide, errors.New("it began its login again"))
	}
	return Verdict{}
}

func (s *loginState) fromServer(_ time.Time, id int32, body []byte) Verdict {
	c, l := s.conn, s.conn.login
	options := &l.server.options
	switch id {
	case protocol.LoginDisconnectID:
		s.refused = true
		if l.forget != nil && l.forget() {
			l.server.logLimited(slog.LevelWarn, "the server refused a verified player without asking the sidecar; "+
				"start it with the -Dminecraft.api flags in docs/reference/setup.md, and after the sidecar", "player", l.profile.Name)
		}
	case protocol.SetCompressionID:
		c.setCompression(body)
	case protocol.EncryptionRequestID:
		c.kick(errServerOnline)
		return Verdict{Drop: true}
	case protocol.PluginRequestID:
		request, err := protocol.ParsePluginRequest(body)
		if err == nil && request.Channel == auth.VelocityChannel && options.Forwarding == Velocity {
			s.velocityAsked = true
			data := auth.VelocityAnswer(request.Data, l.handshake.Protocol, l.from.Addr(), l.profile, l.start.Key, options.Secret)
			c.toServer.emitPacket(request.AppendAnswer(nil, data))
			c.wake()
			return Verdict{Drop: true}
		}
		c.toServer.limit = maxModAnswer
	case protocol.LoginSuccessID:
		if options.Forwarding == Velocity && !s.velocityAsked {
			c.kick(errVelocityOff)
			return Verdict{Drop: true}
		}
		s.succeed(body)
	}
	return Verdict{}
}

func (s *loginState) succeed(body []byte) {
	c, l := s.conn, s.conn.login
	server := l.server
	success, err := protocol.ParseLoginSuccess(l.handshake.Protocol, body)
	if err != nil && c.Version != nil {
		s.unreadable(serverSide, err)
		return
	}
	s.succeeded = true
	server.gate.loggedIn(l.ticket)
	c.UUID, c.Name, c.ServerUUID = success.UUID, success.Name, success.UUID
	if server.options.Mode == Online {
		c.UUID, c.Name, c.play.identity = l.profile.UUID, l.profile.Name, realUUID
		if success.UUID != l.profile.UUID {
			c.play.identity = otherUUID
		}
	}
	if c.play.identity == otherUUID && err == nil && server.options.Forwarding != None {
		server.logLimited(slog.LevelWarn, "the server ignored the forwarded UUID; check that backend.forwarding matches its settings", "player", c.Name)
	}
	l.profile.Properties = nil // a skin is large, and has been passed on

	switch {
	case c.Version == nil:
		c.toClient.state, c.toServer.state, c.toServer.awaited = nil, nil, 0
		server.logLimited(slog.LevelInfo, "unknown game version; the player is relayed but not timed",
			"player", l.start.Name, "protocol", l.handshake.Protocol)
		return
	case c.Version.Protocol >= protocol.V1_20_2:
		c.toClient.state = configurationState{c} // the client follows when it acknowledges
	default:
		c.toClient.state, c.toServer.state, c.toServer.limit = &c.play, &c.play, maxClientPacket
	}
	c.watcher.join(c)
}

func (s *loginState) unreadable(from side, err error) {
	c := s.conn
	if from == clientSide {
		c.kickForBadPacket(err)
		return
	}
	c.kick(refuse("login_failed", fmt.Errorf("backend.address does not answer as a Minecraft server: %w", err)))
	c.sayFarewell(time.Time{}, c.farewell.Load())
}

func (*loginState) takesOwnPackets() bool { return false }

func (s *loginState) disconnect(reason text.Text) {
	s.conn.toClient.emitPacket(protocol.AppendLoginDisconnect(nil, reason))
}
