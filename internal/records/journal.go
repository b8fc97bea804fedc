package records

import (
	"context"
	"encoding/json"
	"time"

	"github.com/google/uuid"
)

// The journal is the local list of finishes made on this sidecar. A finish only ever moves forward
// through its stages (waiting, recorded, rewarding, done), which is what makes rewards run at most once.

// journalLife is how long a finish that is done stays, to recognise a second delivery.
const journalLife = 7 * 24 * time.Hour

func (s *Store) journal(ctx context.Context, finishes []Finish) error {
	return s.local.write(ctx, func(t *tx) {
		for _, f := range finishes {
			text, err := json.Marshal(f)
			t.fail(err)
			t.exec(`INSERT INTO journal (run_key, stage, at, finish, trace, player) VALUES ($1, 'waiting', $2, $3, $4, $5)
				ON CONFLICT DO NOTHING`, f.Key, f.At.UnixMilli(), string(text), f.Trace, f.Player)
		}
	})
}

func (s *Store) journalled(ctx context.Context, stage string, limit int) ([]Finish, error) {
	return s.readJournal(ctx, `WHERE stage = $1 ORDER BY id LIMIT $2`, stage, limit)
}

func (s *Store) readJournal(ctx context.Context, rest string, args ...any) (finishes []Finish, err error) {
	err = s.local.read(ctx, func(t *tx) {
		finishes = collect(t, func(scan scanner) (f Finish) {
			var text []byte
			scan(&text, &f.Trace)
			if t.err == nil && json.Unmarshal(text, &f) != nil {
				s.local.fault.Store(s.local.newFault(errDamaged))
				t.fail(s.local.fault.Load())
			}
			return f
		}, `SELECT finish, trace FROM journal `+rest, args...)
	})
	return finishes, err
}

func (s *Store) countWaiting(ctx context.Context) (count int, err error) {
	err = s.local.read(ctx, func(t *tx) { count = int(t.number(`SELECT COUNT(*) FROM journal WHERE stage = 'waiting'`)) })
	return count, err
}

func (s *Store) advance(ctx context.Context, from, to string, keys ...uuid.UUID) (moved int, err error) {
	err = s.local.write(ctx, func(t *tx) {
		for _, key := range keys {
			moved += t.exec(`UPDATE journal SET stage = $3, trace = NULL WHERE run_key = $1 AND stage = $2`, key, from, to)
		}
		if to == "done" {
			t.exec(`DELETE FROM journal WHERE at < $1 AND id IN (SELECT id FROM journal WHERE stage = 'done' ORDER BY id LIMIT $2)`,
				time.Now().Add(-journalLife).UnixMilli(), 2*len(keys))
		}
	})
	return moved, err
}

// Reward is a stored finish, made on this sidecar, whose reward commands have not been started.
type Reward struct {
	Run           // only the Finish is filled in if the records no longer have it
	Holder string // the player's name now; empty if another player has taken it
}

// DueRewards returns rewards that are due, in turns: every player's oldest, then their second, and so on.
func (s *Store) DueRewards(ctx context.Context, limit int) ([]Reward, error) {
	finishes, err := s.readJournal(ctx, `WHERE stage = 'recorded' ORDER BY ROW_NUMBER() OVER (PARTITION BY player ORDER BY id), id LIMIT $1`, limit)
	if err != nil || len(finishes) == 0 {
		return nil, err
	}
	rewards := make([]Reward, len(finishes))
	err = s.records.read(ctx, func(t *tx) {
		for i, f := range finishes {
			rewards[i].Finish = f
			if r, found := first(t.runs(`WHERE r.run_key = $1`, f.Key)); found {
				rewards[i].Run = r
				t.row(`SELECT COALESCE(holder, '') FROM players WHERE id = $1`, r.Player)(&rewards[i].Holder)
			}
		}
	})
	return rewards, err
}

// StartReward notes on disk that a reward's commands are about to be sent. It returns true at most once for a finish.
func (s *Store) StartReward(ctx context.Context, key uuid.UUID) (bool, error) {
	moved, err := s.advance(ctx, "recorded", "rewarding", key)
	return err == nil && moved == 1, err
}

// EndReward notes that nothing more is to be done about a started reward.
func (s *Store) EndReward(ctx context.Context, key uuid.UUID) error {
	_, err := s.advance(ctx, "rewarding", "done", key)
	return err
}

// SkipRewards notes that due rewards have no commands to run.
func (s *Store) SkipRewards(ctx context.Context, keys ...uuid.UUID) error {
	_, err := s.advance(ctx, "recorded", "done", keys...)
	return err
}

// InterruptedRewards returns the finishes whose rewards were started and not ended.
func (s *Store) InterruptedRewards(ctx context.Context) ([]Finish, error) {
	const noLimit = -1
	return s.journalled(ctx, "rewarding", noLimit)
}
