package records

import (
	"context"
	"time"

	"tasidecar/internal/records/database"
)

// PruneTraces removes the traces of finishes over a week before now, except those of runs that are
// or were a personal best, or are one in an event, and returns how many. The service calls it now and then.
func (s *Store) PruneTraces(ctx context.Context, now time.Time) (removed int, err error) {
	err = s.writeInSlices(ctx, func(t *tx) (more bool) {
		due := database.All[int64](t.Tx, `SELECT run FROM traces WHERE expires < $1 LIMIT $2`, now.UnixMilli(), rowsAtOnce)
		rest := doSome(t, due, func(id int64) {
			kept := t.Exec(`UPDATE traces SET expires = NULL WHERE run = $1 AND EXISTS (
				SELECT 1 FROM runs r JOIN standings s ON s.player = r.player AND s.course = r.course
				WHERE r.id = $1 AND s.best_run = r.id)`, id)
			if kept == 0 {
				removed += t.Exec(`DELETE FROM traces WHERE run = $1`, id)
			}
		})
		return len(rest) > 0 || len(due) == rowsAtOnce
	})
	return removed, err
}
