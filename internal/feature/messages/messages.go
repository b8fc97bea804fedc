// Package messages tells runners how their runs go, and everyone else of their finishes.
package messages

import (
	"time"

	"golang.org/x/time/rate"

	"tasidecar/internal/feature"
	"tasidecar/internal/i18n"
	"tasidecar/internal/session"
	"tasidecar/timing"
)

// New gives the chat messages about runs.
func New(parts feature.Parts) session.Feature {
	a := &announcer{Parts: parts, limits: map[announced]*rate.Limiter{}}
	return session.Feature{Arrived: greet, Input: tellBarred, Outcome: tellOutcome, Receipt: tellFinish, Saved: a.announce}
}

func greet(s *session.Session, _ time.Time) {
	for _, lost := range s.Missed() {
		s.WhenReady(func() { tellVoid(s, lost.Course, lost.Reason) })
	}
}

// tellOutcome leaves out checkpoints, which package splits tells of, and the finish, whose message waits for the store.
func tellOutcome(s *session.Session, _ time.Time, outcome timing.Outcome) {
	settings := s.Settings()
	args := i18n.Args{"course": settings.CourseName(outcome.Course)}
	switch outcome.Kind {
	case timing.Started:
		s.Tell("start", args)
		forgetBarred(s, outcome.Course)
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
