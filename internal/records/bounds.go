package records

import (
	"context"
	"log/slog"
	"time"

	"tasidecar/internal/records/database"
	"tasidecar/timing"
)

// FillInBounds works out at_most_ms for the runs that were stored without it, and then returns.
// It rests three times as long as it works, so that play does not notice.
func (s *Store) FillInBounds(ctx context.Context) {
	var filled int
	for {
		began := time.Now()
		n, more, err := s.fillInSomeBounds(ctx)
		rest := 3 * time.Since(began)
		if filled += n; err != nil {
			rest = time.Minute // the delivery of finishes reports what is wrong
		} else if !more {
			break
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(rest):
		}
	}
	if filled > 0 {
		slog.Info("worked out the proven bound of earlier runs from their traces", "runs", filled)
	}
}

// fillInSomeBounds looks at the next few runs.
func (s *Store) fillInSomeBounds(ctx context.Context) (filled int, more bool, err error) {
	const batch = 50
	ctx, cancel := context.WithTimeout(ctx, sliceTimeout)
	defer cancel()
	var done, last int64
	var runs []Run
	err = s.read(ctx, func(t *tx) {
		t.Row(`SELECT bounded_run, last_run FROM counters`)(&done, &last)
		runs = database.All[Run](t.Tx, `SELECT r.id, r.ms AS time, t.data AS trace FROM traces t JOIN runs r ON r.id = t.run WHERE t.run > $1 AND r.at_most_ms = 0 ORDER BY t.run LIMIT $2`, done, batch)
	})
	if err != nil || len(runs) == 0 {
		return 0, false, err
	}
	if more = len(runs) == batch; more {
		last = runs[batch-1].ID
	}
	bounds := map[int64]time.Duration{}
	for _, r := range runs {
		// A trace that does not give the stored time proves nothing about it.
		if report, err := timing.Replay(r.Trace); err == nil && report.Time == r.Time && report.AtMost > 0 {
			bounds[r.ID] = report.AtMost
		}
	}
	err = s.write(ctx, func(t *tx) {
		for id, bound := range bounds {
			t.Exec(`UPDATE runs SET at_most_ms = $2 WHERE id = $1`, id, bound.Milliseconds())
		}
		t.Exec(`UPDATE counters SET bounded_run = $1 WHERE bounded_run < $1`, last)
	})
	if err != nil {
		return 0, false, err
	}
	return len(bounds), more, nil
}
