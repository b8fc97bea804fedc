package store

import (
	"context"
	"time"

	"github.com/google/uuid"
)

// Best is a player's best run on a course, with its place. Equal times share a rank.
type Best struct {
	Run
	Rank     int
	Finishes int // the player's ranking runs on the course (between the dates, if any)
}

// TopQuery picks a page of a course's ranking.
type TopQuery struct {
	Course        string
	From, To      time.Time // only runs with From <= At < To; a zero time leaves that end open
	Offset, Limit int       // a Limit of 0 is no limit
}

// Top returns a page of a ranking, and how many players are on all pages. Of equal times the
// one stored first is listed first. A course that the store does not know has an empty ranking.
func (s *Store) Top(ctx context.Context, q TopQuery) (page []Best, total int, err error) {
	q.Course, q.Offset = storable(q.Course), max(0, q.Offset)
	err = s.records.read(ctx, func(t *tx) {
		if q.From.IsZero() && q.To.IsZero() {
			page, total = t.topOfAllTime(q)
		} else {
			page, total = t.topBetween(q)
		}
	})
	return page, total, err
}

func (t *tx) topOfAllTime(q TopQuery) (page []Best, total int) {
	fromMS, before, total := t.seek(q.Course, q.Offset)
	args := arguments{q.Course, fromMS}
	slice := args.page(q.Offset-before, q.Limit)
	page = t.bests(`SELECT best_run, finishes, 0 AS place FROM standings WHERE course = $1 AND best_ms >= $2
		ORDER BY best_ms, best_run`+slice, `ORDER BY r.ms, r.id`, args...)
	for i := range page {
		switch {
		case i == 0:
			page[i].Rank = t.rank(q.Course, page[i].Time.Milliseconds())
		case page[i].Time == page[i-1].Time:
			page[i].Rank = page[i-1].Rank
		default:
			page[i].Rank = q.Offset + i + 1
		}
	}
	return page, total
}

// topBetween has no standings to lean on, so its cost grows with the runs between the dates.
func (t *tx) topBetween(q TopQuery) (page []Best, total int) {
	args := arguments{q.Course}
	source := runsJoined + `WHERE r.course = $1 AND ` + ranking
	if !q.From.IsZero() {
		source += ` AND r.at >= ` + args.add(q.From.UnixMilli())
	}
	if !q.To.IsZero() {
		source += ` AND r.at < ` + args.add(q.To.UnixMilli())
	}
	total = int(t.number(`SELECT COUNT(DISTINCT r.player) FROM`+source, args...))
	slice := args.page(q.Offset, q.Limit)
	page = t.bests(`SELECT id AS best_run, finishes, RANK() OVER (ORDER BY ms) AS place FROM (
			SELECT r.id, r.ms, COUNT(*) OVER (PARTITION BY r.player) AS finishes,
				ROW_NUMBER() OVER (PARTITION BY r.player ORDER BY r.ms, r.id) AS nth
			FROM`+source+`) numbered
		WHERE nth = 1 ORDER BY ms, id`+slice, `ORDER BY r.ms, r.id`, args...)
	return page, total
}

// bests loads the runs that chosen selects, as the columns best_run, finishes and place.
func (t *tx) bests(chosen, order string, args ...any) []Best {
	return collect(t, func(scan scanner) (b Best) {
		b.Run = t.scanRun(func(into ...any) { scan(append(into, &b.Finishes, &b.Rank)...) })
		return b
	}, `SELECT `+runColumns+`, b.finishes, b.place FROM (`+chosen+`) b CROSS JOIN`+runsJoined+`WHERE r.id = b.best_run `+order, args...)
}

// Bests returns a player's best on each course, with its splits and rank, by course id.
// A hidden or unknown player has none.
func (s *Store) Bests(ctx context.Context, player uuid.UUID) (bests []Best, err error) {
	err = s.records.read(ctx, func(t *tx) {
		bests = t.bests(`SELECT best_run, finishes, 0 AS place FROM standings WHERE player = $1`, `ORDER BY r.course`, player)
		for i, b := range bests {
			bests[i].Rank = t.rank(b.Course, b.Time.Milliseconds())
		}
	})
	return bests, err
}
