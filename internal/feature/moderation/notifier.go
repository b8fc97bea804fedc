package moderation

import (
	"context"
	"maps"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
)

// A client needs a moment after joining to say which language it speaks.
const afterArrival = time.Second

type arrival struct{ at time.Time }

// notifier tells players of their struck runs, at once or when they next join. It goes by the
// records, because a strike may come from the shell or from another sidecar.
type notifier struct {
	store *records.Store
	// pending is what players had yet to hear as of head.
	pending map[uuid.UUID][]records.Action
	head    records.Head
	told    map[int64]bool // until the store has noted it
}

// refresh says nothing of a database that is away: the recorder does.
func (n *notifier) refresh(ctx context.Context, head records.Head) session.Round {
	if head != n.head {
		actions, err := n.store.ToNotify(ctx)
		if err != nil {
			return session.Round{}
		}
		n.pending, n.head = map[uuid.UUID][]records.Action{}, head
		for _, action := range actions {
			n.pending[action.Player] = append(n.pending[action.Player], action)
		}
	}
	if len(n.pending)+len(n.told) == 0 {
		return session.Round{}
	}
	return session.Round{Gather: n.tellPending, Query: func() func(*session.Session) {
		maps.DeleteFunc(n.told, func(id int64, _ bool) bool { return n.store.SetNotified(ctx, id) == nil })
		return nil
	}}
}

func (n *notifier) tellPending(s *session.Session) {
	if time.Since(session.State[arrival](s).at) < afterArrival {
		return
	}
	for _, action := range n.pending[s.Conn.UUID] {
		if !n.told[action.ID] {
			tell(s, action)
			n.told[action.ID] = true
		}
	}
	delete(n.pending, s.Conn.UUID)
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
