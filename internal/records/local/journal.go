package local

import (
	"context"
	"encoding/json"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/records"
	"tasidecar/internal/records/database"
)

// Stage is how far a finish in the journal has come. It only ever moves forward, which is what makes rewards run at most once.
type Stage string

const (
	Waiting   Stage = "waiting"   // for the records
	Recorded  Stage = "recorded"  // its reward is due
	Rewarding Stage = "rewarding" // the reward's commands are being sent
	Done      Stage = "done"
)

// journalLife is how long a finish that is done stays, so that it can be stored again if the records lose it.
const journalLife = 7 * 24 * time.Hour

// Add puts finishes in the journal, as Waiting.
func (f *File) Add(ctx context.Context, finishes []records.Finish) error {
	return f.Write(ctx, func(t *database.Tx) {
		for _, finish := range finishes {
			text, err := json.Marshal(finish)
			t.Fail(err)
			t.Exec(`INSERT INTO journal (run_key, stage, at, finish, trace, player) VALUES ($1, 'waiting', $2, $3, $4, $5)
				ON CONFLICT DO NOTHING`, finish.Key, finish.At.UnixMilli(), string(text), finish.Trace, finish.Player)
		}
	})
}

// Advance moves on those of the finishes that are at a stage, and returns how many.
func (f *File) Advance(ctx context.Context, from, to Stage, keys ...uuid.UUID) (moved int, err error) {
	err = f.Write(ctx, func(t *database.Tx) {
		for _, key := range keys {
			moved += t.Exec(`UPDATE journal SET stage = $3, trace = NULL WHERE run_key = $1 AND stage = $2`, key, from, to)
		}
		if to == Done {
			t.Exec(`DELETE FROM journal WHERE at < $1 AND id IN (SELECT id FROM journal WHERE stage = 'done' ORDER BY id LIMIT $2)`,
				time.Now().Add(-journalLife).UnixMilli(), 2*len(keys))
		}
	})
	return moved, err
}

// NoLimit asks for all the finishes.
const NoLimit = -1

// Oldest returns the first few finishes that are at a stage.
func (f *File) Oldest(ctx context.Context, stage Stage, limit int) ([]records.Finish, error) {
	return f.finishes(ctx, `WHERE stage = $1 ORDER BY id LIMIT $2`, stage, limit)
}

// DueRewards returns Recorded finishes in turns: every player's oldest, then their second, and so on.
func (f *File) DueRewards(ctx context.Context, limit int) ([]records.Finish, error) {
	return f.finishes(ctx, `WHERE stage = 'recorded' ORDER BY ROW_NUMBER() OVER (PARTITION BY player ORDER BY id), id LIMIT $1`, limit)
}

// Delivered returns the finishes that have reached the records, the newest first.
func (f *File) Delivered(ctx context.Context, limit int) ([]records.Finish, error) {
	return f.finishes(ctx, `WHERE stage <> 'waiting' ORDER BY id DESC LIMIT $1`, limit)
}

// CountWaiting counts the finishes that have not reached the records.
func (f *File) CountWaiting(ctx context.Context) (count int, err error) {
	err = f.Read(ctx, func(t *database.Tx) { count = int(t.Number(`SELECT COUNT(*) FROM journal WHERE stage = 'waiting'`)) })
	return count, err
}

func (f *File) finishes(ctx context.Context, rest string, args ...any) (finishes []records.Finish, err error) {
	err = f.Read(ctx, func(t *database.Tx) {
		for row := range database.Each[struct{ Finish, Trace []byte }](t, `SELECT finish, trace FROM journal `+rest, args...) {
			finish := records.Finish{Trace: row.Trace}
			if json.Unmarshal(row.Finish, &finish) != nil {
				t.Fail(f.MarkDamaged())
			}
			finishes = append(finishes, finish)
		}
	})
	if err != nil {
		return nil, err
	}
	return finishes, nil
}
