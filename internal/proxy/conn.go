package proxy

import (
	"log/slog"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/minecraft/protocol"
)

// refillTime is how long a server that we kept waiting may take to send what it
// had queued. Until then an empty socket does not show that it has no more.
const refillTime = 200 * time.Millisecond

// Conn is one player's connection. Its exported fields are set before Join and
// never change. Its exported methods never block, and may be called from any
// goroutine, including from inside the Observer.
type Conn struct {
	// UUID and Name are the verified account's in online mode, whatever the
	// forwarding. Otherwise they are what the server took the player to be.
	UUID uuid.UUID
	Name string
	// ServerUUID is what the server's files know the player by.
	ServerUUID uuid.UUID
	// From is the player's address, or in Upstream mode the proxy's.
	From    netip.Addr
	Version *protocol.Version

	// The fields of this group are safe for any goroutine.
	login  *login
	outbox outbox
	// wake has the driver flush both streams soon, and look at catchingUp.
	wake func()
	// catchingUp asks the driver to read all that the server has sent, and to call serverDrained.
	catchingUp atomic.Bool
	// entityMoves is set by ShowEntityMoves.
	entityMoves atomic.Bool
	// farewell is why the sidecar is ending the connection.
	farewell  atomic.Pointer[refusal]
	lingering sync.Once

	// The rest has no lock: the driver makes one call at a time.
	toServer, toClient stream
	play               playState
	watcher            watcher
	threshold          int // of compression
	head               protocol.HeadSpace
	inflation          inflation
	// overdue is set when a write could not carry the outbox, which then goes out between the next two frames that allow it.
	overdue bool
	// behindAt is the last time that the server may have been waiting for us to read.
	behindAt   time.Time
	clientLeft bool
}

func newConn(l *login) *Conn {
	c := &Conn{From: l.from.Addr(), login: l, wake: func() {}, watcher: watcher{server: l.server}, threshold: protocol.NoCompression}
	c.Version, _ = protocol.Lookup(l.handshake.Protocol)
	c.play.conn = c
	first := &loginState{conn: c}
	c.toServer = stream{conn: c, from: clientSide, state: first, limit: maxClientPacket}
	c.toClient = stream{conn: c, from: serverSide, state: first, limit: maxServerPacket}
	return c
}

// Send copies a play packet's payload into the outbox, and asks for a write.
// It is held while the client is not in play or is inside a bundle. Send
// returns false if the outbox is full or the connection has ended. A packet
// that was accepted is never dropped later.
func (c *Conn) Send(payload []byte) bool {
	queued := c.Queue(payload)
	if queued {
		c.Flush()
	}
	return queued
}

// Queue is like Send, but the packet waits for a write that happens anyway.
func (c *Conn) Queue(payload []byte) bool { return c.outbox.add(payload, maxOutbox) }

// Decorate is like Queue, for packets that a player can do without. It refuses
// them once the outbox is half full, so they never crowd out probes or chat.
func (c *Conn) Decorate(payload []byte) bool { return c.outbox.add(payload, maxOutbox/2) }

// Flush asks for a write soon, and so for a call to the Observer's Writing.
func (c *Conn) Flush() {
	if c.outbox.hurry() {
		c.wake()
	}
}

// CatchUp asks for one call to the Observer's CaughtUp. That comes at once, unless
// the player's download is backed up and the server's packets are waiting.
func (c *Conn) CatchUp() {
	if !c.catchingUp.Swap(true) {
		c.wake()
	}
}

// ShowEntityMoves says whether the Observer sees the server's moves of entities,
// which are too many to read unless they are needed.
func (c *Conn) ShowEntityMoves(show bool) { c.entityMoves.Store(show) }

// hangUpOnPanic, deferred, lets a panic end one connection instead of the process.
func (c *Conn) hangUpOnPanic() {
	if cause := recover(); cause != nil {
		c.login.server.logPanic(cause)
		c.login.hangUp()
	}
}

// fellBehind says that the server may have had to wait for us until the given time.
func (c *Conn) fellBehind(at time.Time) { c.behindAt = at }

func (c *Conn) keepingUp(at time.Time) bool {
	return c.toClient.passing == 0 && c.toClient.held == nil && at.Sub(c.behindAt) >= refillTime
}

// serverDrained says that a read, begun at the given time, left the server's socket empty.
func (c *Conn) serverDrained(at time.Time) {
	if !c.keepingUp(at) || !c.catchingUp.Swap(false) {
		return
	}
	if c.clientLeft {
		c.releaseServer(at)
	} else {
		c.watcher.caughtUp(at)
	}
}

func (c *Conn) addOwnPackets(at time.Time) {
	s := &c.toClient
	if c.overdue = s.state == nil || !s.state.takesOwnPackets(); !c.overdue {
		c.watcher.writing(at)
		c.outbox.drain(s)
	}
}

func (c *Conn) setCompression(body []byte) {
	r := protocol.NewReader(body)
	if threshold := r.VarInt(); r.Err() == nil {
		c.threshold = int(threshold)
	}
}

// lostFraming is called for a frame that the game itself would refuse. From a
// server in play it is relayed all the same: a modded one and its clients may
// have agreed on larger packets.
func (c *Conn) lostFraming(s *stream, err error) {
	if s.from == clientSide {
		c.kickForBadPacket(err)
		return
	}
	if s.state.unreadable(serverSide, err); s.ended {
		return
	}
	now := time.Now()
	c.watcher.close(now) // without the server's teleports no time could be trusted
	c.addOwnPackets(now) // the last chance to take our entities away
	s.state = nil
	c.login.server.logLimited(slog.LevelWarn, "cannot follow the server's packets; the player stays but is not timed",
		"player", c.Name, "error", err)
}
