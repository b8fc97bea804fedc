// Package messages tells runners how their runs go, and everyone else of their finishes.
package messages

import (
	"context"
	"log/slog"
	"slices"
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

// bestsAtJoin is how many of their newest are read when they join. Any other is read when they set off on its course.
const bestsAtJoin = 20

// best is what a run is compared with.
type best struct {
	time   time.Duration
	splits []time.Duration
	// revision is the course's when it was read, if the splits are of a layout that goes with it.
	revision string
	asked    time.Time // when it was last asked for, or made
}

// bests is one connection's copy of the player's, by course.
type bests struct{ byCourse map[string]best }

type messages struct{ store *records.Store }

// New gives the chat messages about runs.
func New(parts feature.Parts) session.Feature {
	m, a := messages{parts.Store}, &announcer{Parts: parts, limits: map[announced]*rate.Limiter{}}
	return session.Feature{Arrived: m.greet, Input: tellBarred, Outcome: m.tellOutcome, Receipt: m.tellFinish, Saved: a.announce}
}

func (m messages) greet(s *session.Session, at time.Time) {
	for _, lost := range s.Missed() {
		s.WhenReady(func() { tellVoid(s, lost.Course, lost.Reason) })
	}
	session.State[bests](s).byCourse = map[string]best{}
	m.readBests(s, at, "")
}

// tellOutcome leaves out the finish, whose message waits for the store.
func (m messages) tellOutcome(s *session.Session, at time.Time, outcome timing.Outcome) {
	settings := s.Settings()
	args := i18n.Args{"course": settings.CourseName(outcome.Course)}
	switch outcome.Kind {
	case timing.Started:
		s.Tell("start", args)
		forgetBarred(s, outcome.Course)
		own := session.State[bests](s).byCourse
		if b := own[outcome.Course]; at.Sub(b.asked) > bestsLife {
			b.asked = at
			own[outcome.Course] = b
			m.readBests(s, at, outcome.Course)
		}
	case timing.Split:
		tellSplit(s, outcome)
	case timing.Voided:
		tellVoid(s, outcome.Course, outcome.Reason.String())
	case timing.Cleared:
		s.Tell("cleared", args)
	case timing.Waiting:
		if !outcome.Untimed {
			s.Tell("waiting", args)
		}
	case timing.Resumed:
		if !outcome.Untimed {
			s.Tell("resumed", args)
		}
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
	if split.Untimed {
		s.Tell("checkpoint_untimed", i18n.Args{"number": text.Number(split.Reached), "total": text.Number(len(c.Checkpoints))})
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

// readBests reads the best on one course, or with none the newest.
func (m messages) readBests(s *session.Session, at time.Time, course string) {
	own, catalog := session.State[bests](s).byCourse, s.Settings().Catalog
	s.Background(session.QueryTimeout, func(ctx context.Context) {
		var err error
		courses := []string{course}
		if course == "" {
			courses, err = m.store.NewestBests(ctx, s.Conn.UUID, bestsAtJoin, func(id string) bool { return catalog.ByID(id) != nil })
		}
		var stored []records.Best
		if err == nil && len(courses) > 0 {
			stored, err = m.store.Bests(ctx, s.Conn.UUID, courses...)
		}
		if err != nil {
			slog.Warn("cannot read a player's best times", "player", s.Conn.Name, "error", err)
			return
		}
		s.Later(func() {
			for _, id := range courses {
				if own[id].asked.After(at) && own[id].time > 0 { // a later finish or reading knows better
					continue
				}
				read := best{asked: at}
				if i := slices.IndexFunc(stored, func(b records.Best) bool { return b.Course == id }); i >= 0 {
					read.time, read.splits = stored[i].Time, stored[i].Splits
					if c := catalog.ByID(id); c != nil && (stored[i].Revision == c.Revision || !stored[i].OldRevision) {
						read.revision = c.Revision
					}
				}
				own[id] = read
			}
		})
	})
}
