package records

import (
	"context"

	"github.com/google/uuid"
)

// Best is a player's best run on a course, with its place. Equal times share a rank.
type Best struct {
	Run
	Rank     int
	Finishes int // the player's ranking runs on the course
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
