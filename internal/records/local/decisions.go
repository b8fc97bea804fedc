package local

import (
	"context"

	"tasidecar/internal/records"
	"tasidecar/internal/records/database"
)

// Decisions returns the copies of what admins have done, oldest first.
func (f *File) Decisions(ctx context.Context) ([]records.Decision, error) {
	return decodeAll[records.Decision](ctx, f, `SELECT decision FROM decisions ORDER BY at, rowid`)
}

// AddDecisions keeps copies for good.
func (f *File) AddDecisions(ctx context.Context, decisions []records.Decision) error {
	return f.Write(ctx, func(t *database.Tx) {
		for _, d := range decisions {
			t.Exec(`INSERT INTO decisions (key, at, decision) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, d.Key(), d.At.UnixMilli(), encode(t, d))
		}
	})
}
