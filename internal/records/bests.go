package records

import (
	"context"

	"tasidecar/internal/records/database"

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
	err = s.read(ctx, func(t *tx) {
		season := t.currentSeason()
		// "+ 0" keeps both databases on the player's index.
		for _, row := range database.All[struct {
			runRow
			Finishes int
		}](t.Tx, `SELECT `+runColumns+`, s.finishes FROM standings s CROSS JOIN`+runsJoined+`
			WHERE r.id = s.best_run AND s.player = $1 AND s.board + 0 = $2 ORDER BY r.course`, player, season) {
			bests = append(bests, Best{t.runOf(row.runRow), t.rank(season, row.Course, row.Time.Milliseconds()), row.Finishes})
		}
	})
	return bests, err
}
