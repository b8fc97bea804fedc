// Package messages tells runners how their runs go: in chat, and with the live timer.
package messages

import (
	"context"
	"log/slog"
	"time"

	"tasidecar/internal/chat"
	"tasidecar/internal/players"
	"tasidecar/internal/store"
	"tasidecar/timing"
)

// bestsLife is how long a player's best splits are trusted. The shell or
// another sidecar may change them.
const bestsLife = 10 * time.Second

// best is what a run is compared with.
type best struct {
	time     time.Duration
	splits   []time.Duration
	revision string
}

// bests is one connection's copy of the player's.
type bests struct {
	byCourse map[string]best
	read     time.Time
}

type messages struct{ store *store.Store }

// New gives the chat messages about a player's own runs.
func New(records *store.Store) players.Feature {
	m := messages{records}
	return players.Feature{Arrived: m.greet, Outcome: m.tellOutcome, Receipt: m.tellFinish}
}

func (m messages) greet(s *players.Session, at time.Time) {
	for _, lost := range s.Missed() {
		tellVoid(s, lost.Course, lost.Reason)
	}
	players.State[bests](s).byCourse = map[string]best{}
	m.readBests(s, at)
}

// tellOutcome leaves out the finish, whose message waits for the store.
func (m messages) tellOutcome(s *players.Session, at time.Time, outcome timing.Outcome) {
	settings := s.Settings()
	args := chat.Args{"course": settings.CourseName(outcome.Course)}
	switch outcome.Kind {
	case timing.Started:
		s.Tell(chat.Start, args)
		if c := settings.Catalog.ByID(outcome.Course); c != nil && len(c.Checkpoints) > 0 && at.Sub(players.State[bests](s).read) > bestsLife {
			m.readBests(s, at)
		}
	case timing.Split:
		tellSplit(s, outcome)
	case timing.Voided:
		tellVoid(s, outcome.Course, outcome.Reason.String())
	case timing.Waiting:
		s.Tell(chat.Waiting, args)
	case timing.Resumed:
		s.Tell(chat.Resumed, args)
	}
}

func tellVoid(s *players.Session, course, reason string) {
	s.Tell(chat.Void, chat.Args{"course": s.Settings().CourseName(course), "reason": s.Render(chat.Reason(reason), nil)})
}

func tellSplit(s *players.Session, split timing.Outcome) {
	c := s.Settings().Catalog.ByID(split.Course)
	if c == nil {
		return
	}
	var before time.Duration
	if b := players.State[bests](s).byCourse[c.ID]; b.revision == c.Revision && split.Checkpoint < len(b.splits) {
		before = b.splits[split.Checkpoint]
	}
	s.Tell(chat.Checkpoint, chat.Args{
		"number": chat.Number(split.Reached), "total": chat.Number(len(c.Checkpoints)),
		"time": chat.Time(split.Time), "gap": chat.Compared(split.Time, before),
	})
}

func (m messages) readBests(s *players.Session, at time.Time) {
	own := players.State[bests](s)
	own.read = at
	s.Background(players.QueryTimeout, func(ctx context.Context) {
		stored, err := m.store.Bests(ctx, s.Conn.UUID)
		if err != nil {
			slog.Warn("cannot read a player's best times", "player", s.Conn.Name, "error", err)
			return
		}
		byCourse := make(map[string]best, len(stored))
		for _, b := range stored {
			byCourse[b.Course] = best{b.Time, b.Splits, b.Revision}
		}
		s.Locked(func() {
			if own.read.Equal(at) { // else a later reading is on its way
				own.byCourse = byCourse
			}
		})
	})
}
