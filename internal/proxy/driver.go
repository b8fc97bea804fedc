package proxy

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"tasidecar/internal/minecraft/protocol"
)

const (
	// writeTime is how long a peer may take over one write. It is above any
	// server's own timeout, and only frees what the server has given up on.
	writeTime = 90 * time.Second
	// pollTime is how often a driver looks at the server's socket while a Conn is catching up.
	pollTime = 20 * time.Millisecond
)

// driver moves bytes between the sockets of each Conn and its streams. It does
// not read from one side while a write to the other is unfinished, so a slow
// reader slows only its own peer. After a failed write it goes on reading,
// since what arrives may hold a finish.
type driver interface {
	// drive takes over a connection, and sets its wake. When both sides have
	// closed, or the login's sockets context ends, it calls the Conn's close.
	drive(c *Conn) error
	// stop is called when every connection has closed.
	stop()
}

// newDriver is a variable so that tests can choose the other driver.
var newDriver = newSystemDriver

func (s *Server) logCannotRelay(err error) {
	s.logLimited(slog.LevelError, "cannot relay a connection", "error", err)
}

// startRelay hands a login to the driver, with what has been read ahead.
func (l *login) startRelay() error {
	c, now := newConn(l), time.Now()
	if l.unread != nil {
		c.toClient.receive(now, protocol.AppendFrame(nil, l.unread, protocol.NoCompression))
	}
	c.toClient.receive(now, l.backend.takeBuffered())
	c.toServer.receive(now, l.client.takeBuffered())
	if err := l.server.driver.drive(c); err != nil {
		c.watcher.close(now)
		return err
	}
	context.AfterFunc(l.ticket.login, func() {
		if r, ok := errors.AsType[*refusal](l.whyAborted()); ok {
			c.kick(r)
		}
	})
	stopWatching := context.AfterFunc(l.server.stopping, func() { c.kick(errStopping) })
	l.server.track(c)
	context.AfterFunc(l.sockets, func() {
		stopWatching()
		l.server.untrack(c)
	})
	return nil
}
