package recordstest

import (
	"context"
	"iter"

	"tasidecar/internal/records"
	"tasidecar/internal/records/database"
	"tasidecar/internal/records/local"
)

// Runs gives finishes in the form that Store.Import takes.
func Runs(finishes ...records.Finish) iter.Seq2[records.Run, error] {
	return func(yield func(records.Run, error) bool) {
		for _, f := range finishes {
			if !yield(records.Run{Finish: f}, nil) {
				return
			}
		}
	}
}

// Owed counts the finishes whose rewards are not worked out yet, and the payments that are left.
func Owed(ctx context.Context, journal *local.File) (count int, err error) {
	err = journal.Read(ctx, func(t *database.Tx) {
		count = int(t.Number(`SELECT (SELECT COUNT(*) FROM journal WHERE stage <> 'done') + (SELECT COUNT(*) FROM payments)`))
	})
	return count, err
}
