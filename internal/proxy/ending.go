package proxy

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// lingerTime is how long one side may stay after the other has gone, to read its last words.
const lingerTime = 3 * time.Second

var errServerHungUp = refuse("server_down", errors.New(
	"the server closed a login without a reason; see its log, and check that backend.forwarding matches its settings"))

// kick shows the player a refusal after the frame in progress, and ends the
// connection. Any goroutine may call it.
func (c *Conn) kick(r *refusal) {
	if !c.farewell.CompareAndSwap(nil, r) {
		return
	}
	c.login.server.logRefusal(r, c.login.start.Name, c.login.from)
	c.linger()
	c.wake()
}

func (c *Conn) kickForBadPacket(err error) {
	c.toServer.ended = true
	c.kick(refuse("bad_packet", fmt.Errorf("the client broke the protocol: %w", err)))
}

// sayFarewell must be called between two of the server's frames.
func (c *Conn) sayFarewell(at time.Time, r *refusal) {
	if c.keepingUp(at) {
		c.watcher.caughtUp(at)
	}
	c.watcher.close(at) // its last messages go before ours
	if state := c.toClient.state; state != nil {
		state.disconnect(c.login.server.word(r))
	}
	c.toClient.ended, c.toServer.ended = true, true
	c.wake()
}

// clientClosed does not tell the server until all that it has sent has been read. Told at
// once, it would discard what it has queued, which may reject a finish.
func (c *Conn) clientClosed() {
	c.clientLeft = true
	c.linger()
	if c.watcher.observer == nil {
		c.releaseServer(time.Time{})
	} else {
		c.CatchUp()
	}
}

// releaseServer passes on that the client has left.
func (c *Conn) releaseServer(at time.Time) {
	c.watcher.caughtUp(at)
	c.watcher.close(at)
	c.toServer.ended = true
	c.wake()
}

func (c *Conn) serverClosed(at time.Time) {
	s := &c.toClient
	c.linger()
	if login, ok := s.state.(*loginState); ok && !login.refused && !c.clientLeft {
		c.kick(errServerHungUp)
	}
	// A server that crashes loses what it had queued. One that kicks has sent it all.
	if c.keepingUp(at) || !c.play.joined {
		c.watcher.caughtUp(at)
	}
	c.watcher.close(at)
	if r := c.farewell.Load(); r != nil && s.passing == 0 && !s.ended {
		c.sayFarewell(at, r)
	}
	s.ended = true
}

// linger closes both sockets soon, if they have not closed by then. Closing at
// once on unread data would reset the connection, which can discard a kick's message.
func (c *Conn) linger() {
	c.lingering.Do(func() {
		timer := time.AfterFunc(lingerTime, c.login.hangUp)
		context.AfterFunc(c.login.sockets, func() { timer.Stop() })
	})
}

// close is the driver's last call.
func (c *Conn) close(at time.Time) {
	c.watcher.close(at)
	c.outbox.close()
	c.login.end()
}
