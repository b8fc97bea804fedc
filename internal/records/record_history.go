package records

import (
	"context"
	"slices"
	"sync"

	"tasidecar/internal/records/database"
)

// maxHistories is how many rankings' histories are remembered.
const maxHistories = 10_000

// recordHistories remembers the runs that lowered each record, since finding them passes all of a course's runs.
type recordHistories struct {
	mu    sync.Mutex // guards the rest; never held across I/O
	head  Head
	known map[historyOf][]int64
}

type historyOf struct {
	courseInSeason
	recordMS int64
}

func (h *recordHistories) get(head Head, of historyOf, find func() ([]int64, error)) []int64 {
	h.mu.Lock()
	if !h.head.SameEdits(head) || len(h.known) >= maxHistories {
		h.head, h.known = head, map[historyOf][]int64{}
	}
	known := h.known
	ids, found := known[of]
	h.mu.Unlock()
	if found {
		return ids
	}
	ids, err := find()
	if err == nil {
		h.mu.Lock()
		defer h.mu.Unlock()
		known[of] = ids
	}
	return ids
}

// RecordHistory lists the runs that lowered a course's record in a season, oldest first.
// Only runs that rank now count, so it reads as if a struck one had never been.
func (s *Store) RecordHistory(ctx context.Context, course, season string, latest int) (records []Run, err error) {
	err = s.read(ctx, func(t *tx) {
		of := historyOf{courseInSeason: courseInSeason{course, t.season(season).ID}}
		of.recordMS = t.Number(`SELECT MIN(best_ms) FROM standings WHERE board = $1 AND course = $2`, of.season, course)
		ids := s.histories.get(t.head(), of, func() ([]int64, error) { return t.recordHistory(of), t.Err() })
		if ids = ids[max(0, len(ids)-latest):]; len(ids) > 0 {
			var args database.Arguments
			condition := `WHERE ` + ranksInSeason + ` AND r.id IN ` + database.List(&args, ids)
			records = t.runs(condition, args...)
			slices.SortFunc(records, func(a, b Run) int { return int(b.Time.Milliseconds() - a.Time.Milliseconds()) })
		}
	})
	return records, err
}

func (t *tx) recordHistory(of historyOf) (ids []int64) {
	var at, best int64 = -1 << 62, 1 << 62
	// Each query goes on from the last one's run, so together they pass the course's runs once.
	for id := int64(0); of.recordMS > 0 && best > of.recordMS && t.Row(`SELECT r.id, r.at, r.ms FROM`+runsJoined+`
		WHERE r.course = $1 AND r.at >= $2 AND r.ms < $3 AND r.season = $4 AND `+ranksInSeason+` ORDER BY r.at, r.ms LIMIT 1`,
		of.course, at, best, of.season)(&id, &at, &best); {
		ids = append(ids, id)
	}
	return ids
}
