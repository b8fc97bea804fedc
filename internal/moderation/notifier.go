package moderation

import (
	"context"
	"time"

	"tasidecar/internal/chat"
	"tasidecar/internal/players"
	"tasidecar/internal/store"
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
	Store  *store.Store
	Roster *players.Roster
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
	ctx, cancel := context.WithTimeout(ctx, players.QueryTimeout)
	defer cancel()
	actions, _ := n.Store.Untold(ctx)
	for _, action := range actions {
		n.Roster.With(action.Player, func(s *players.Session) {
			if !told[action.ID] && time.Since(players.State[arrival](s).at) >= afterArrival {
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

func tell(s *players.Session, action store.Action) {
	key := chat.YourRunStruck
	if action.Undo {
		key = chat.YourRunRestored
	}
	s.Tell(key, chat.Args{"time": chat.Time(action.Time), "course": s.Settings().CourseName(action.Subject)})
	if action.By.Reason != "" {
		s.Tell(chat.StrikeReason, chat.Args{"reason": chat.Literal(action.By.Reason)})
	}
}
