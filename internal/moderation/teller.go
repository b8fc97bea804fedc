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
	lookEvery = time.Second
	// A client needs a moment after joining to say which language it speaks.
	afterArrival = time.Second
)

type arrival struct{ at time.Time }

// Teller tells players of their struck runs, at once or when they next join.
type Teller struct {
	Store  *store.Store
	Roster *players.Roster
}

// Run works until ctx ends. It says nothing of a database that is away: the recorder does.
func (t Teller) Run(ctx context.Context) {
	unnoted := map[int64]bool{} // told, though the store has not taken note of it yet
	for ticks := time.Tick(lookEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			t.tellAll(ctx, unnoted)
		}
	}
}

func (t Teller) tellAll(ctx context.Context, unnoted map[int64]bool) {
	ctx, cancel := context.WithTimeout(ctx, players.QueryTimeout)
	defer cancel()
	actions, _ := t.Store.Untold(ctx)
	for _, action := range actions {
		t.Roster.With(action.Player, func(s *players.Session) {
			if !unnoted[action.ID] && time.Since(players.State[arrival](s).at) >= afterArrival {
				tell(s, action)
				unnoted[action.ID] = true
			}
		})
	}
	for id := range unnoted {
		if t.Store.SetTold(ctx, id) == nil {
			delete(unnoted, id)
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
