package records

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tasidecar/internal/records/database"

	"github.com/google/uuid"
)

// Best is a player's best run on a course, with its place. Equal times share a rank.
type Best struct {
	Run
	Rank     int
	Finishes int // the player's ranking runs on the course
}

// NewestBests lists the wanted courses on which a player has most lately set a best in the current season, up to a limit.
func (s *Store) NewestBests(ctx context.Context, player uuid.UUID, limit int, wanted func(course string) bool) (courses []string, err error) {
	err = s.read(ctx, func(t *tx) {
		for course := range database.Each[string](t.Tx, `SELECT course FROM standings WHERE player = $1 AND board = $2 ORDER BY best_at DESC`, player, t.currentSeason()) {
			if wanted(course) {
				courses = append(courses, course)
			}
			if len(courses) == limit {
				return
			}
		}
	})
	return courses, err
}

// Bests returns a player's bests in the current season on the given courses, in their order, with splits and ranks.
// A hidden or unknown player has none.
func (s *Store) Bests(ctx context.Context, player uuid.UUID, courses ...string) (bests []Best, err error) {
	err = s.read(ctx, func(t *tx) { bests = t.bests(t.currentSeason(), player, courses) })
	return bests, err
}

// BestsIn returns a page of a player's bests in a season or an event, the newest first, and how many there are. A limit of 0 is no limit.
func (s *Store) BestsIn(ctx context.Context, period Period, player uuid.UUID, offset, limit int) (bests []Best, total int, err error) {
	err = s.read(ctx, func(t *tx) {
		board := t.period(period).ID
		total = int(t.Number(`SELECT courses FROM totals WHERE player = $1 AND board = $2`, player, board))
		args := database.Arguments{player, board}
		page := args.Page(offset, limit)
		bests = t.bests(board, player, database.All[string](t.Tx, `SELECT course FROM standings WHERE player = $1 AND board = $2 ORDER BY best_at DESC`+page, args...))
	})
	return bests, total, err
}

func (t *tx) bests(season int64, player uuid.UUID, courses []string) (bests []Best) {
	for some := range slices.Chunk(courses, database.ListLimit) {
		args := database.Arguments{player, season}
		query := `SELECT ` + runColumns + `, s.finishes FROM standings s CROSS JOIN` + runsJoined + `
				WHERE r.id = s.best_run AND s.player = $1 AND s.board + 0 = $2 AND s.course IN ` + database.List(&args, some)
		rows := database.All[bestRunRow](t.Tx, query, args...)
		slices.SortFunc(rows, func(a, b bestRunRow) int { return slices.Index(some, a.Course) - slices.Index(some, b.Course) })
		ranks := t.ranksOn(season, rows)
		for _, row := range rows {
			bests = append(bests, Best{t.runOf(row.runRow), ranks[row.Course], row.Finishes})
		}
	}
	return bests
}

type bestRunRow struct {
	runRow
	Finishes int
}

// ranksOn is tx.rank for one best on each of many courses, in one query.
func (t *tx) ranksOn(season int64, bests []bestRunRow) map[string]int {
	ranks, args := map[string]int{}, database.Arguments{season}
	var rows []string
	for _, b := range bests {
		ms := b.Time.Milliseconds()
		rows = append(rows, fmt.Sprintf(`(CAST(%s AS TEXT), CAST(%s AS BIGINT), CAST(%s AS BIGINT))`, args.Add(b.Course), args.Add(band(ms)), args.Add(ms)))
	}
	if len(rows) == 0 {
		return nil
	}
	for row := range database.Each[Best](t.Tx, `WITH own (course, band, ms) AS (VALUES `+strings.Join(rows, ", ")+`)
		SELECT own.course, 1 + (SELECT CAST(COALESCE(SUM(players), 0) AS BIGINT) FROM bands WHERE board = $1 AND course = own.course AND from_ms < own.band)
			+ (SELECT COUNT(*) FROM standings WHERE board = $1 AND course = own.course AND best_ms >= own.band AND best_ms < own.ms) AS rank FROM own`, args...) {
		ranks[row.Course] = row.Rank
	}
	return ranks
}
