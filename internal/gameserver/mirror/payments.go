package mirror

import (
	"context"

	"github.com/google/uuid"

	"tasidecar/internal/gameserver/rewards"
)

// A reward's commands may read the scores of its finish, so those are written first.

// scoresOf is the zero key for a prize.
func scoresOf(p *rewards.Payment) key {
	if p.Finish == nil {
		return key{}
	}
	return key{p.Finish.Course, p.Finish.Holder}
}

// awaitsScores reports whether a payment must wait for a write.
func (w *work) awaitsScores(p *rewards.Payment) bool {
	return p.Finish != nil && !w.scored[p.Finish.Key]
}

// findScored notes which of the finishes have their scores on the server. A later finish of the same player does not undo that.
func (m *Mirror) findScored(ctx context.Context, due []*rewards.Payment) error {
	scored := map[uuid.UUID]bool{}
	for _, p := range due {
		if m.work.awaitsScores(p) {
			scores, err := m.store.Scores(ctx, p.Finish.Course, p.Finish.Holder)
			if err != nil {
				return err
			}
			scored[p.Finish.Key] = !m.isUnwritten(scoresOf(p), scores.Change)
		} else if p.Finish != nil {
			scored[p.Finish.Key] = true
		}
	}
	m.work.scored = scored
	return nil
}

// pay returns how many commands it took.
func (m *Mirror) pay(ctx context.Context, r *round, p *rewards.Payment) (commands int, err error) {
	if m.work.awaitsScores(p) {
		if commands, err = m.writeKey(ctx, r, scoresOf(p)); err != nil {
			return 0, err
		}
	}
	if f := p.Finish; f != nil && f.Then.First && f.Holder != "" {
		more, err := m.writeClears(ctx, f.Holder)
		if commands += more; err != nil {
			return 0, err
		}
	}
	// Begin nothing unless the server is there and still has the scores.
	if !r.checked {
		if r.checked, err = m.checkSerial(ctx); !r.checked {
			return 0, err
		}
	}
	sent, err := m.payments.Pay(ctx, p)
	r.paid = r.paid || sent > 0
	return commands + sent, err
}
