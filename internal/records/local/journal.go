package local

import (
	"context"
	"encoding/json"
	"time"

	"tasidecar/internal/records"
	"tasidecar/internal/records/database"
)

// A finish in the journal has a stage, which only moves forward: it is 'waiting' for the records,
// then 'recorded', and 'done' once what it earns is among the payments.

// JournalLife is how long a finish that is done stays, so that it can be stored again if the records lose it.
const JournalLife = 7 * 24 * time.Hour

// NoLimit asks for all the finishes.
const NoLimit = -1

// Add puts finishes in the journal, as waiting.
func (f *File) Add(ctx context.Context, finishes []records.Finish) error {
	return f.Write(ctx, func(t *database.Tx) {
		for _, finish := range finishes {
			t.Exec(`INSERT INTO journal (run_key, stage, at, finish, trace, player) VALUES ($1, 'waiting', $2, $3, $4, $5)
				ON CONFLICT DO NOTHING`, finish.Key, finish.At.UnixMilli(), encode(t, finish), finish.Trace, finish.Player)
		}
	})
}

// SetRecorded notes that finishes have reached the records, and their Then.
func (f *File) SetRecorded(ctx context.Context, runs []records.Run) error {
	return f.Write(ctx, func(t *database.Tx) {
		for _, r := range runs {
			t.Exec(`UPDATE journal SET stage = 'recorded', trace = NULL, placing = $2 WHERE run_key = $1 AND stage = 'waiting'`, r.Key, encode(t, r.Then))
		}
	})
}

// Waiting returns the first few finishes that have not reached the records.
func (f *File) Waiting(ctx context.Context, limit int) ([]records.Run, error) {
	return f.finishes(ctx, `WHERE stage = 'waiting' ORDER BY id LIMIT $1`, limit)
}

// Unbilled returns the first few recorded finishes whose rewards have yet to be worked out.
func (f *File) Unbilled(ctx context.Context, limit int) ([]records.Run, error) {
	return f.finishes(ctx, `WHERE stage = 'recorded' ORDER BY id LIMIT $1`, limit)
}

// Delivered returns the finishes that have reached the records, the newest first.
func (f *File) Delivered(ctx context.Context, limit int) ([]records.Run, error) {
	return f.finishes(ctx, `WHERE stage <> 'waiting' ORDER BY id DESC LIMIT $1`, limit)
}

// CountWaiting counts the finishes that have not reached the records.
func (f *File) CountWaiting(ctx context.Context) (count int, err error) {
	err = f.Read(ctx, func(t *database.Tx) { count = int(t.Number(`SELECT COUNT(*) FROM journal WHERE stage = 'waiting'`)) })
	return count, err
}

// finishes fills in each run's Finish, and its Then where the journal has that.
func (f *File) finishes(ctx context.Context, rest string, args ...any) (runs []records.Run, err error) {
	err = f.Read(ctx, func(t *database.Tx) {
		for row := range database.Each[struct{ Finish, Placing, Trace []byte }](t, `SELECT finish, placing, trace FROM journal `+rest, args...) {
			r := records.Run{Finish: decode[records.Finish](f, t, row.Finish), Then: decode[records.Placing](f, t, row.Placing)}
			r.Trace = row.Trace
			runs = append(runs, r)
		}
	})
	if err != nil {
		return nil, err
	}
	return runs, nil
}

func encode(t *database.Tx, value any) string {
	text, err := json.Marshal(value)
	t.Fail(err)
	return string(text)
}

func decode[T any](f *File, t *database.Tx, text []byte) (value T) {
	if json.Unmarshal(text, &value) != nil {
		t.Fail(f.MarkDamaged())
	}
	return value
}

// decodeAll reads a query's one column of JSON.
func decodeAll[T any](ctx context.Context, f *File, query string, args ...any) (all []T, err error) {
	err = f.Read(ctx, func(t *database.Tx) {
		for text := range database.Each[string](t, query, args...) {
			all = append(all, decode[T](f, t, []byte(text)))
		}
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}
