// Package messages tells runners how their runs go, and everyone else of their finishes.
package messages

import (
	"context"
	"log/slog"
	"time"

	"golang.org/x/time/rate"

	"tasidecar/internal/feature"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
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

type messages struct{ store *records.Store }

// New gives the chat messages about runs.
func New(parts feature.Parts) session.Feature {
	m, a := messages{parts.Store}, &announcer{Parts: parts, limits: map[announced]*rate.Limiter{}}
	return session.Feature{Arrived: m.greet, Input: tellBarred, Outcome: m.tellOutcome, Receipt: m.tellFinish, Saved: a.announce}
}

func (m messages) greet(s *session.Session, at time.Time) {
	for _, lost := range s.Missed() {
		tellVoid(s, lost.Course, lost.Reason)
	}
	session.State[bests](s).byCourse = map[string]best{}
	m.readBests(s, at)
}

// tellOutcome leaves out the finish, whose message waits for the store.
func (m messages) tellOutcome(s *session.Session, at time.Time, outcome timing.Outcome) {
	settings := s.Settings()
	args := i18n.Args{"course": settings.CourseName(outcome.Course)}
	switch outcome.Kind {
	case timing.Started:
		s.Tell("start", args)
		forgetBarred(s, outcome.Course)
		if c := settings.Catalog.ByID(outcome.Course); c != nil && len(c.Checkpoints) > 0 && at.Sub(session.State[bests](s).read) > bestsLife {
			m.readBests(s, at)
		}
	case timing.Split:
		tellSplit(s, outcome)
	case timing.Voided:
		tellVoid(s, outcome.Course, outcome.Reason.String())
	case timing.Waiting:
		s.Tell("waiting", args)
	case timing.Resumed:
		s.Tell("resumed", args)
	}
}

func tellVoid(s *session.Session, course, reason string) {
	s.Tell("void", i18n.Args{"course": s.Settings().CourseName(course), "reason": s.Render(i18n.Key("reason_"+reason), nil)})
}

func tellSplit(s *session.Session, split timing.Outcome) {
	c := s.Settings().Catalog.ByID(split.Course)
	if c == nil {
		return
	}
	var before time.Duration
	if b := session.State[bests](s).byCourse[c.ID]; b.revision == c.Revision && split.Checkpoint < len(b.splits) {
		before = b.splits[split.Checkpoint]
	}
	s.Tell("checkpoint", i18n.Args{
		"number": text.Number(split.Reached), "total": text.Number(len(c.Checkpoints)),
		"time": i18n.Time(split.Time), "gap": i18n.Compared(split.Time, before),
	})
}

func (m messages) readBests(s *session.Session, at time.Time) {
	own := session.State[bests](s)
	own.read = at
	s.Background(session.QueryTimeout, func(ctx context.Context) {
		stored, err := m.store.Bests(ctx, s.Conn.UUID)
		if err != nil {
			slog.Warn("cannot read a player's best times", "player", s.Conn.Name, "error", err)
			return
		}
		byCourse := make(map[string]best, len(stored))
		for _, b := range stored {
			byCourse[b.Course] = best{b.Time, b.Splits, b.Revision}
		}
		s.Later(func() {
			if own.read.Equal(at) { // else a later reading is on its way
				own.byCourse = byCourse
			}
		})
	})
}
