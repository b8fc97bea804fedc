package records

import (
	"context"
	"slices"
	"time"

	"github.com/google/uuid"
)

// Place is the part of a Row that says how a player stands. It is zero for one who is not on the board.
type Place struct {
	Rank            int
	Time            time.Duration
	Courses, Points int // only on a board of several courses
}

// Places is Page.Own for many players at once, on a board with no filters.
func (s *Store) Places(ctx context.Context, b Board, players []uuid.UUID) (places map[uuid.UUID]Place, err error) {
	err = s.records.read(ctx, func(t *tx) {
		board := t.seasonOrEvent(b).id
		places = map[uuid.UUID]Place{}
		scores := map[uuid.UUID]int64{}
		var sorted []int64
		for some := range slices.Chunk(players, idsPerQuery) {
			args := arguments{board}
			query := `SELECT player, score, ms, courses, points FROM totals WHERE board = $1`
			if b.Course != "" {
				query = `SELECT player, best_ms, best_ms, 0, 0 FROM standings WHERE board = $1 AND course = ` + args.add(storable(b.Course))
			}
			query += ` AND player IN ` + addEach(&args, some, func(id uuid.UUID) any { return id })
			t.each(func(scan scanner) {
				var player uuid.UUID
				var score int64
				var p Place
				scan(&player, &score, millis{&p.Time}, &p.Courses, &p.Points)
				places[player], scores[player], sorted = p, score, append(sorted, score)
			}, query, args...)
		}
		slices.Sort(sorted)
		var ranks map[int64]int
		if b.Course != "" {
			ranks = t.ranks(board, storable(b.Course), sorted)
		} else {
			ranks = t.totalRanks(board, sorted)
		}
		for player, p := range places {
			p.Rank = ranks[scores[player]]
			places[player] = p
		}
	})
	return places, err
}

// totalRanks ranks scores given in rising order, counting each better total once.
func (t *tx) totalRanks(board int64, scores []int64) map[int64]int {
	ranks := map[int64]int{}
	rank, from := 1, int64(-1<<63)
	for _, score := range slices.Compact(scores) {
		rank += int(t.number(`SELECT COUNT(*) FROM totals WHERE board = $1 AND score >= $2 AND score < $3`, board, from, score))
		ranks[score], from = rank, score
	}
	return ranks
}

// StillRanking gives those of the runs that count in the current season.
func (s *Store) StillRanking(ctx context.Context, runs []int64) (ranking []int64, err error) {
	err = s.records.read(ctx, func(t *tx) {
		ranking = nil
		for some := range slices.Chunk(runs, idsPerQuery) {
			var args arguments
			list := addEach(&args, some, func(id int64) any { return id })
			ranking = append(ranking, collect(t, scanOne[int64],
				`SELECT r.id FROM`+runsJoined+`WHERE r.id IN `+list+` AND r.season = `+currentSeason+` AND `+ranksInSeason, args...)...)
		}
	})
	return ranking, err
}
