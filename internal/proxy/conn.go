package proxy

import (
	"context"
	"errors"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/chat"
	"tasidecar/internal/protocol"
)

// lingerTime is how long one side may stay after the other has gone, to read its last words.
const lingerTime = 3 * time.Second

// Conn is one player's connection. Its exported fields are set before Join and
// never change. Its methods never block, and may be called from any goroutine,
// including from inside the Observer.
type Conn struct {
	// UUID and Name are the verified account's in online mode, whatever the
	// forwarding. Otherwise they are what the server took the player to be.
	UUID    uuid.UUID
	Name    string
	Version *protocol.Version
	// Addr is the player's address, or that of the proxy in front in upstream mode.
	Addr netip.AddrPort

	login   *login
	watcher watcher
	outbox  outbox
	// toServer and toClient lock before watcher, which locks before outbox.
	toServer serverbound
	toClient clientbound

	threshold atomic.Int32
	// loggedIn is set before Login Success is forwarded. It publishes the
	// exported fields and foreignUUID to the serverbound stream.
	loggedIn atomic.Bool
	// modAsked is set once the server has put a login question to the client's mods.
	modAsked atomic.Bool
	// foreignUUID is set if the server knows a verified player by another UUID.
	foreignUUID bool
	// farewell is why the sidecar is ending the connection.
	farewell   atomic.Pointer[refusal]
	clientLeft atomic.Bool

	flushFunc      func() // flush, bound once so that starting it allocates nothing
	stopLoginWatch func() bool
	lingering      sync.Once
}

func newConn(l *login) *Conn {
	c := &Conn{Addr: l.from, login: l, watcher: watcher{server: l.server}}
	c.Version, _ = protocol.Lookup(l.handshake.Protocol)
	c.threshold.Store(protocol.NoCompression)
	c.toServer.stream = stream{conn: c, rules: &c.toServer, to: l.backend, limit: maxClientPacket}
	c.toClient.stream = stream{conn: c, rules: &c.toClient, to: l.client, limit: maxServerPacket}
	c.flushFunc = c.toClient.flush
	return c
}

// Send copies a play packet's payload into the outbox, and asks for a write.
// It is held while the client is not in play or is inside a bundle. Send
// returns false if the outbox is full or the connection has ended.
func (c *Conn) Send(payload []byte) bool {
	queued := c.Queue(payload)
	if queued {
		c.Flush()
	}
	return queued
}

// Queue is like Send, but the packet waits for a write that happens anyway.
func (c *Conn) Queue(payload []byte) bool { return c.outbox.add(payload) }

// Flush asks for a write soon, and so for a call to the Observer's Writing.
func (c *Conn) Flush() {
	if c.outbox.hurry() {
		go c.flushFunc()
	}
}

// start relays on new goroutines, whose stacks the login has not grown.
func (c *Conn) start() {
	l := c.login
	c.stopLoginWatch = context.AfterFunc(l.ticket.login, func() {
		if r, ok := errors.AsType[*refusal](l.whyAborted()); ok {
			c.kick(r)
		}
	})
	stopShutdownWatch := context.AfterFunc(l.server.stopping, func() { c.kick(errStopping) })
	var directions atomic.Int32
	directions.Store(2)
	ended := func() {
		c.watcher.close()
		if directions.Add(-1) == 0 {
			c.stopLoginWatch()
			stopShutdownWatch()
			c.outbox.close()
			l.end()
		}
	}
	go func() {
		defer ended()
		defer l.server.survive(l.hangUp)
		l.client.receive(smallRead, c.toServer.relay)
		c.clientLeft.Store(true)
		l.backend.endWrites()
		c.linger()
	}()
	go func() {
		defer ended()
		defer l.server.survive(l.hangUp)
		if l.unread != nil {
			c.toClient.relay(protocol.AppendFrame(nil, l.unread, protocol.NoCompression))
		}
		l.backend.receive(largeRead, c.toClient.relay)
		c.linger()
		c.toClient.serverLeft()
	}()
}

// kick shows the player a refusal after the frame in progress, and ends the connection.
func (c *Conn) kick(r *refusal) {
	if !c.farewell.CompareAndSwap(nil, r) {
		return
	}
	c.login.server.logRefusal(r, c.login.start.Name, c.Addr)
	c.linger()
	go c.flushFunc()
}

// linger closes both sockets soon, if they have not closed by then. Closing at
// once on unread data would reset the connection, which can discard a kick's message.
func (c *Conn) linger() {
	c.lingering.Do(func() {
		timer := time.AfterFunc(lingerTime, c.login.hangUp)
		context.AfterFunc(c.login.sockets, func() { timer.Stop() })
	})
}

func (c *Conn) refusalText(r *refusal) chat.Text { return c.login.server.options.Refusal(r.shown) }
