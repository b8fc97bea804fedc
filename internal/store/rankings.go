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
	Finishes int // the player's ranking runs on the course
}

// TopQuery picks a page of a course's ranking.
type TopQuery struct {
	Course        string
	From, To      time.Time // only runs with From <= At < To; a zero time leaves that end open
	Offset, Limit int       // a Limit of 0 is no limit
}

// Top is Board for one course of the current season.
func (s *Store) Top(ctx context.Context, q TopQuery) (bests []Best, total int, err error) {
	if q.Course == "" {
		return nil, 0, nil
	}
	page, err := s.Board(ctx, BoardQuery{Board: Board{Course: q.Course, From: q.From, To: q.To}, Offset: q.Offset, Limit: q.Limit})
	for _, row := range page.Rows {
		bests = append(bests, Best{Run: row.Best, Rank: row.Rank, Finishes: row.Finishes})
	}
	return bests, page.Total, err
}

// Bests returns a player's best on each course in the current season, with its splits and rank, by course id.
// A hidden or unknown player has none.
func (s *Store) Bests(ctx context.Context, player uuid.UUID) (bests []Best, err error) {
	err = s.records.read(ctx, func(t *tx) {
		season := t.currentSeason()
		// "+ 0" keeps both databases on the player's index.
		bests = collect(t, func(scan scanner) (b Best) {
			b.Run = t.scanRun(func(into ...any) { scan(append(into, &b.Finishes)...) })
			return b
		}, `SELECT `+runColumns+`, s.finishes FROM standings s CROSS JOIN`+runsJoined+`
			WHERE r.id = s.best_run AND s.player = $1 AND s.board + 0 = $2 ORDER BY r.course`, player, season)
		for i, b := range bests {
			bests[i].Rank = t.rank(season, b.Course, b.Time.Milliseconds())
		}
	})
	return bests, err
}
