package records

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/records/database"
	"tasidecar/timing"
)

// PruneTraces removes the traces of finishes over a week before now, except those of runs that are
// or were a personal best, or are one in an event or under an imported time, and returns how many. The service calls it now and then.
func (s *Store) PruneTraces(ctx context.Context, now time.Time) (removed int, err error) {
	err = s.writeInSlices(ctx, func(t *tx) (more bool) {
		due := database.All[int64](t.Tx, `SELECT run FROM traces WHERE expires < $1 LIMIT $2`, now.UnixMilli(), rowsAtOnce)
		rest := doSome(t, due, func(id int64) {
			kept := t.Exec(`UPDATE traces SET expires = NULL WHERE run = $1 AND EXISTS (
				SELECT 1 FROM runs r JOIN standings s ON s.player = r.player AND s.course = r.course
				WHERE r.id = $1 AND (s.best_run = r.id OR s.board = r.season AND (SELECT imported FROM runs WHERE id = s.best_run) AND NOT EXISTS (
					SELECT 1 FROM runs f WHERE f.player = r.player AND f.course = r.course AND f.ms < r.ms AND f.season = r.season AND f.revision = r.revision
						AND NOT f.imported AND NOT f.struck AND f.cleared = 0)))`, id)
			if kept == 0 {
				removed += t.Exec(`DELETE FROM traces WHERE run = $1`, id)
			}
		})
		return len(rest) > 0 || len(due) == rowsAtOnce
	})
	return removed, err
}

// PathQuery picks among the runs that rank in a season, on one course.
type PathQuery struct {
	Course, Season string
	Player         uuid.UUID // zero for anybody
	Except         int64     // a run to leave out
}

// FastestWithPath finds the fastest that still has its trace, but does not read that. It need not be a player's best, which may be imported.
func (s *Store) FastestWithPath(ctx context.Context, q PathQuery) (run Run, found bool, err error) {
	err = s.read(ctx, func(t *tx) {
		args := database.Arguments{t.season(q.Season).ID, database.Storable(q.Course), q.Except}
		standing := `s.board = $1 AND s.course = $2`
		if q.Player != uuid.Nil {
			standing += ` AND s.player = ` + args.Add(q.Player)
		}
		// Nobody behind the first best that has a trace need be looked at.
		bound := cmp.Or(t.Number(`SELECT best_ms FROM standings s WHERE `+standing+` AND s.best_run <> $3 AND EXISTS (SELECT 1 FROM traces WHERE run = s.best_run)
			ORDER BY best_ms LIMIT 1`, args...), MaxTime.Milliseconds())
		most := args.Add(bound)
		id := t.Number(`SELECT r.id FROM standings s CROSS JOIN`+runsJoined+`WHERE `+standing+` AND s.best_ms <= `+most+`
			AND r.player = s.player AND r.course = s.course AND r.ms <= `+most+` AND r.season = s.board AND `+ranksInSeason+`
			AND r.id <> $3 AND EXISTS (SELECT 1 FROM traces WHERE run = r.id) ORDER BY r.ms, r.id LIMIT 1`, args...)
		if found = id != 0; found {
			run = t.run(id)
		}
	})
	return run, found, err
}

// Replay gives nil for a run whose trace was not read, is gone or is unreadable.
func (r Run) Replay() *timing.Report {
	if len(r.Trace) == 0 {
		return nil
	}
	report, err := timing.Replay(r.Trace)
	if err != nil {
		slog.Debug("a run's trace cannot be read, so it has no path", "run", r.ID, "error", err)
	}
	return report
}
