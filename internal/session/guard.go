package session

import (
	"log/slog"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/minecraft/protocol"
)

const (
	// A sort of packet is stopped for a player whose connection it has ended so many times in a row,
	endingsForPlayer = 3
	// and for everyone once that has happened to so many players.
	playersForAll = 3

	// A player's record is kept for recordLife after its last ending, and for at most maxRecords players.
	recordLife = 24 * time.Hour
	maxRecords = 10_000
)

// sorts is a set of protocol.Own.
type sorts uint32

func only(sort protocol.Own) sorts         { return 1 << sort }
func (s sorts) has(sort protocol.Own) bool { return s&only(sort) != 0 }

// guard stops the packets of ours that clients turn out not to survive. It is safe for many goroutines.
type guard struct {
	stoppedForAll atomic.Uint32 // sorts; it lasts until a restart

	mu      sync.Mutex // guards records
	records map[uuid.UUID]*endings
}

// endings is what has come before the ends of one player's connections.
type endings struct {
	inARow  [protocol.OwnSorts]int
	stopped sorts
	latest  time.Time
}

func (g *guard) stoppedFor(player uuid.UUID) sorts {
	g.mu.Lock()
	defer g.mu.Unlock()
	if e := g.records[player]; e != nil && time.Since(e.latest) < recordLife {
		return e.stopped
	}
	return 0
}

// ended takes the sorts that a connection outlived, and those that the client hung up on.
func (g *guard) ended(c *Conn, outlived, blamed sorts) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if blamed != 0 {
		maps.DeleteFunc(g.records, func(_ uuid.UUID, e *endings) bool { return time.Since(e.latest) >= recordLife })
	}
	e := g.records[c.UUID]
	if e == nil {
		if blamed == 0 || len(g.records) >= maxRecords {
			return
		}
		e = new(endings)
		g.records[c.UUID] = e
	}
	stoppedOne := false
	for sort := range protocol.OwnSorts {
		switch {
		case blamed.has(sort):
			// Of sorts that came together, only the likeliest goes. If that was the wrong one, the next ending shows it.
			if e.inARow[sort], e.latest = e.inARow[sort]+1, time.Now(); e.inARow[sort] >= endingsForPlayer && !stoppedOne {
				stoppedOne = true
				g.stop(c, e, sort)
			}
		case outlived.has(sort):
			e.inARow[sort] = 0
		}
	}
	if *e == (endings{latest: e.latest}) {
		delete(g.records, c.UUID)
	}
}

// stop needs g.mu.
func (g *guard) stop(c *Conn, e *endings, sort protocol.Own) {
	e.stopped |= only(sort)
	slog.Warn("a player's connection keeps ending right after one kind of our packets, so they get no more of it for a day; please report it",
		"player", c.Name, "kind", sort.String(), "version", c.Version.Name)
	players := 0
	for _, other := range g.records {
		if other.stopped.has(sort) {
			players++
		}
	}
	if players >= playersForAll && !sorts(g.stoppedForAll.Or(uint32(only(sort)))).has(sort) {
		slog.Error("several players' connections keep ending right after one kind of our packets, so nobody gets it until the sidecar restarts; please report it",
			"kind", sort.String(), "players", players)
	}
}
