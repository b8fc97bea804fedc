package moderation

import (
	"context"
	"time"

	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
)

const (
	// The store is asked, because a strike may come from the shell or from another sidecar.
	pollEvery = time.Second
	// A client needs a moment after joining to say which language it speaks.
	afterArrival = time.Second
)

type arrival struct{ at time.Time }

// Notifier tells players of their struck runs, at once or when they next join.
type Notifier struct {
	Store  *records.Store
	Roster *session.Roster
}

// Run works until ctx ends. It says nothing of a database that is away: the recorder does.
func (n Notifier) Run(ctx context.Context) {
	told := map[int64]bool{} // until the store has recorded it
	for ticks := time.Tick(pollEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			n.tellAll(ctx, told)
		}
	}
}

func (n Notifier) tellAll(ctx context.Context, told map[int64]bool) {
	ctx, cancel := context.WithTimeout(ctx, session.QueryTimeout)
	defer cancel()
	actions, _ := n.Store.Untold(ctx)
	for _, action := range actions {
		n.Roster.With(action.Player, func(s *session.Session) {
			if !told[action.ID] && time.Since(session.State[arrival](s).at) >= afterArrival {
				tell(s, action)
				told[action.ID] = true
			}
		})
	}
	for id := range told {
		if n.Store.SetTold(ctx, id) == nil {
			delete(told, id)
		}
	}
}

func tell(s *session.Session, action records.Action) {
	key := i18n.Key("your_run_struck")
	if action.Undo {
		key = "your_run_restored"
	}
	s.Tell(key, i18n.Args{"time": i18n.Time(action.Time), "course": s.Settings().CourseName(action.Subject)})
	if action.By.Reason != "" {
		s.Tell("strike_reason", i18n.Args{"reason": text.Literal(action.By.Reason)})
	}
}
