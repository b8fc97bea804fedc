package proxy

import (
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/minecraft/text"
)

// state holds the rules of one state of the protocol. Each direction moves to
// the next state at a packet of its own, so the two can be in different ones.
type state interface {
	// needsWhole is given each packet's id and first bytes. It reports whether the whole packet must
	// go to fromClient or fromServer. If the first bytes are enough, it shows them to the Observer itself.
	needsWhole(at time.Time, from side, id int32, head []byte) bool
	fromClient(at time.Time, id int32, body []byte) Verdict
	fromServer(at time.Time, id int32, body []byte) Verdict
	// unreadable is told of a packet that cannot be unpacked. The packet is
	// relayed unless this ends the stream.
	unreadable(from side, err error)
	// takesOwnPackets reports whether the client may now be sent the outbox.
	takesOwnPackets() bool
	// disconnect sends the client the reason why the sidecar is ending the connection.
	disconnect(reason text.Text)
}

// configurationState, from 1.20.2, comes before play and may interrupt it.
type configurationState struct{ conn *Conn }

func (s configurationState) needsWhole(_ time.Time, from side, id int32, _ []byte) bool {
	if from == clientSide {
		return s.conn.Version.ConfigurationServerbound(id) != protocol.Other
	}
	return s.conn.Version.ConfigurationClientbound(id) != protocol.Other
}

func (s configurationState) fromClient(at time.Time, id int32, body []byte) Verdict {
	c := s.conn
	kind := c.Version.ConfigurationServerbound(id)
	if kind == protocol.AcknowledgeFinish {
		c.toServer.state = &c.play
	}
	return c.watcher.fromClient(at, kind, body)
}

func (s configurationState) fromServer(at time.Time, id int32, body []byte) Verdict {
	c := s.conn
	kind := c.Version.ConfigurationClientbound(id)
	if kind == protocol.FinishConfiguration {
		c.toClient.state = &c.play
	}
	return c.watcher.fromServer(at, kind, body)
}

func (s configurationState) unreadable(_ side, err error) { s.conn.watcher.fault(err) }

func (configurationState) takesOwnPackets() bool { return false }

func (s configurationState) disconnect(reason text.Text) {
	s.conn.toClient.emitPacket(s.conn.Version.AppendConfigurationDisconnect(nil, reason))
}
