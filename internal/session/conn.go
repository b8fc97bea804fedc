package session

import (
	"bytes"
	"sync"
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/proxy"
	"tasidecar/timing"
)

// A client that cannot handle a packet hangs up just as a player who quits does. But it handles packets in
// order, so the answer to a probe behind ours clears ours, and a quit is then blamed on nothing.
const (
	// Only a packet that follows a pause in its sort is suspected, or one would always be under way.
	suspectAfterPause = 3 * time.Second

	// A tick this long after the write clears it too. That is a guess, since the packet may still be on its way.
	clearedByTick, clearedByTickDespiteProbe = 500 * time.Millisecond, 3 * time.Second
	// longestSuspicion allows for a modded client that is busy loading.
	longestSuspicion = 30 * time.Second
)

// Conn is a player's connection, less the packets that the guard has stopped. Its methods need no lock, and never wait.
type Conn struct {
	*proxy.Conn
	guard   *guard
	stopped sorts // for this player

	mu     sync.Mutex // guards the rest
	latest [protocol.OwnSorts]time.Time
	// A suspect is unwritten at first, and then awaits what will clear it.
	unwritten, awaiting sorts
	suspects            [protocol.OwnSorts]suspect
	// sentAway is set once the server has told the client, or a proxy, to end the connection.
	sentAway bool
}

type suspect struct {
	written time.Time
	probed  bool
}

// Takes reports whether a sort of packet is still sent to this player.
func (c *Conn) Takes(sort protocol.Own) bool {
	return !(c.stopped | sorts(c.guard.stoppedForAll.Load())).has(sort)
}

// Send is the proxy's. Like Queue and Decorate, it reports true for a packet that the guard drops, since trying again is no use.
func (c *Conn) Send(payload []byte) bool { return !c.admits(payload) || c.Conn.Send(payload) }

// Queue is the proxy's.
func (c *Conn) Queue(payload []byte) bool { return !c.admits(payload) || c.Conn.Queue(payload) }

// Decorate is the proxy's.
func (c *Conn) Decorate(payload []byte) bool { return !c.admits(payload) || c.Conn.Decorate(payload) }

// replace lets the server's own packet through, if ours is stopped.
func (c *Conn) replace(verdict proxy.Verdict) proxy.Verdict {
	if len(verdict.Replace) > 0 && !c.admits(verdict.Replace) {
		verdict.Replace = nil
	}
	return verdict
}

func (c *Conn) admits(payload []byte) bool {
	sort, now := c.Version.SortOf(payload), time.Now()
	c.mu.Lock()
	defer c.mu.Unlock()
	first := c.latest[sort].IsZero()
	if !c.Takes(sort) {
		id, _ := protocol.SplitPayload(payload)
		return !first && id == c.Version.ID(protocol.RemoveEntities) // What is in view must still go.
	}
	// One probe is like the next.
	if first || sort != protocol.OwnProbes && now.Sub(c.latest[sort]) >= suspectAfterPause {
		c.unwritten |= only(sort)
	}
	c.latest[sort] = now
	return true
}

// probeSuspects ends a write to the client. It needs the player's lock.
func (s *Session) probeSuspects(at time.Time) {
	c := s.Conn
	c.mu.Lock()
	fresh := c.unwritten
	c.mu.Unlock()
	if fresh == 0 {
		return
	}
	probed := fresh == only(protocol.OwnProbes)
	if !probed && c.Takes(protocol.OwnProbes) {
		at = at.Add(time.Nanosecond) // later than any probe that is ahead of the suspects in this write
		probe := s.reader.AppendProbe(nil, at)
		probed = len(probe) > 0 && c.Queue(probe)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	fresh |= c.unwritten & only(protocol.OwnProbes)
	c.unwritten, c.awaiting = c.unwritten&^fresh, c.awaiting|fresh
	for sort := range protocol.OwnSorts {
		if fresh.has(sort) {
			c.suspects[sort] = suspect{at, probed}
		}
	}
}

// heard clears the suspects that an input shows the client to have outlived.
func (c *Conn) heard(at time.Time, in timing.Input) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for sort := protocol.Own(0); c.awaiting != 0 && sort < protocol.OwnSorts; sort++ {
		one, cleared := c.suspects[sort], false
		switch in.Kind {
		case timing.ProbeAnswered:
			cleared = !in.Sent.Before(one.written)
		case timing.Move, timing.Idle, timing.TickEnd:
			cleared = at.Sub(one.written) >= clearedByTickDespiteProbe || !one.probed && at.Sub(one.written) >= clearedByTick
		}
		if cleared {
			c.awaiting &^= only(sort)
		}
	}
}

// noteSendingAway looks at a packet from the server.
func (c *Conn) noteSendingAway(kind protocol.Kind, body []byte) {
	away := kind == protocol.Disconnect || kind == protocol.ConfigurationDisconnect || kind == protocol.Transfer
	if kind == protocol.ServerPluginMessage {
		channel, data, _ := protocol.ReadPluginMessage(body)
		away = (string(channel) == "bungeecord:main" || string(channel) == "BungeeCord") && bytes.Contains(data, []byte("Connect"))
	}
	if away {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.sentAway = true
	}
}

// reportEnding is for the observer's Closed.
func (c *Conn) reportEnding(at time.Time) {
	c.mu.Lock()
	var outlived, blamed sorts
	for sort := range protocol.OwnSorts {
		switch {
		case c.latest[sort].IsZero():
		case !c.awaiting.has(sort) || at.Sub(c.suspects[sort].written) > longestSuspicion:
			outlived |= only(sort)
		case c.ClientLeft() && !c.sentAway:
			blamed |= only(sort)
		}
	}
	c.mu.Unlock()
	c.guard.ended(c, outlived, blamed)
}
