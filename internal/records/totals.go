package records

import (
	"slices"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/records/database"

	"github.com/google/uuid"
)

// pointsByRank is the scale of the skiing World Cup. The stored points depend on it.
var pointsByRank = [...]int{100, 80, 60, 50, 45, 40, 36, 32, 29, 26, 24, 22, 20, 18, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2}

// Points is what a rank on one course gives. Every finished course gives at least 1.
func Points(rank int) int {
	if rank > len(pointsByRank) {
		return 1
	}
	return pointsByRank[rank-1]
}

func medalFor(medals course.Medals, ms int64) course.Medal {
	earned, _ := medals.For(time.Duration(ms) * time.Millisecond)
	return earned
}

// total is what a player's bests on the courses of a period add up to.
type total struct {
	Points, Courses      int
	MS, At               int64
	Gold, Silver, Bronze int
}

func (sum *total) add(bestMS, bestAt int64, points int, medals course.Medals) {
	if sum.Courses == 0 || bestAt > sum.At {
		sum.At = bestAt
	}
	sum.Points += points
	sum.Courses++
	sum.MS += bestMS
	switch medalFor(medals, bestMS) {
	case course.Gold:
		sum.Gold++
	case course.Silver:
		sum.Silver++
	case course.Bronze:
		sum.Bronze++
	}
}

// cost orders totals, the lowest first. It is stored as their score.
func (sum total) cost(scoring course.Scoring) int64 {
	if scoring == course.ScoreByPoints {
		return -int64(sum.Points)
	}
	const courseWeight = 1 << 46 // more than 32,000 times of MaxTime
	return sum.MS - int64(sum.Courses)*courseWeight
}

type totalOf struct {
	period period
	player uuid.UUID
}

// saveRankings brings all that is derived from the standings up to date.
func (t *tx) saveRankings() {
	t.saveTallies()
	gains := map[totalOf]int{}
	for r := range t.stalePoints {
		t.awardPoints(r, gains)
	}
	type periodGain struct {
		period
		points int
	}
	gainers := map[periodGain][]uuid.UUID{}
	for of, gain := range gains {
		if key := (periodGain{of.period, gain}); !t.staleTotals[of] {
			gainers[key] = append(gainers[key], of.player)
		}
	}
	for gain, players := range gainers {
		scoreGain := 0
		if gain.Scoring == course.ScoreByPoints {
			scoreGain = gain.points
		}
		t.execForPlayers(`UPDATE totals SET points = points + $1, score = score - $2 WHERE board = $3`, players, gain.points, scoreGain, gain.ID)
	}
	medals := map[int64]map[string]course.Medals{}
	for of := range t.staleTotals {
		if medals[of.period.ID] == nil {
			medals[of.period.ID] = t.medalsOn(of.period.ID)
		}
		t.addUp(of, medals[of.period.ID])
	}
	clear(t.stalePoints)
	clear(t.staleTotals)
}

type pointsRow struct {
	standingRow
	Points int
}

// awardPoints corrects the points in a ranking, and adds to gains what each player won or lost by it.
// It reads only as far down as anybody has, or should have, more than 1 point.
func (t *tx) awardPoints(r ranking, gains map[totalOf]int) {
	cutoff := t.Number(`SELECT MAX(best_ms) FROM (
			SELECT best_ms FROM (SELECT best_ms FROM standings WHERE board = $1 AND course = $2 ORDER BY best_ms LIMIT $3) leaders
			UNION ALL SELECT MAX(best_ms) FROM standings WHERE board = $1 AND course = $2 AND points > 1
		) ends`, r.ID, r.Course, len(pointsByRank))
	gainers := map[int][]uuid.UUID{}
	var position, rank int
	var previousMS int64
	for row := range database.Each[pointsRow](t.Tx,
		`SELECT player, best_ms, points FROM standings WHERE board = $1 AND course = $2 AND best_ms <= $3 ORDER BY best_ms`, r.ID, r.Course, cutoff) {
		if position++; row.BestMS != previousMS {
			rank, previousMS = position, row.BestMS
		}
		if gain := Points(rank) - row.Points; gain != 0 {
			gainers[gain] = append(gainers[gain], row.Player)
			gains[totalOf{r.period, row.Player}] += gain
		}
	}
	for gain, players := range gainers {
		t.execForPlayers(`UPDATE standings SET points = points + $1 WHERE course = $2 AND board = $3`, players, gain, r.Course, r.ID)
	}
}

// execForPlayers adds the players to a statement's condition. A new record moves
// 29 of them by only a few different amounts, and each statement is a round trip.
func (t *tx) execForPlayers(statement string, players []uuid.UUID, first ...any) {
	for some := range slices.Chunk(players, database.ListLimit) {
		args := database.Arguments(slices.Clone(first))
		list := database.List(&args, some)
		t.Exec(statement+` AND player IN `+list, args...)
	}
}

func (t *tx) medalsOn(period int64) map[string]course.Medals {
	medals := map[string]course.Medals{}
	for c := range database.Each[Course](t.Tx, `SELECT course AS id, `+medalColumns+` FROM board_courses WHERE board = $1 AND gold + silver + bronze > 0`, period) {
		medals[c.ID] = c.Medals
	}
	return medals
}

func (t *tx) addUp(of totalOf, medals map[string]course.Medals) {
	var sum total
	for row := range database.Each[pointsRow](t.Tx,
		`SELECT course, best_ms, best_at, points FROM standings WHERE player = $1 AND board = $2`, of.player, of.period.ID) {
		sum.add(row.BestMS, row.BestAt, row.Points, medals[row.Course])
	}
	if sum.Courses == 0 {
		t.Exec(`DELETE FROM totals WHERE player = $1 AND board = $2`, of.player, of.period.ID)
		return
	}
	t.Exec(`INSERT INTO totals (player, board, score, at, points, courses, ms, gold, silver, bronze) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
		ON CONFLICT (player, board) DO UPDATE SET score = $3, at = $4, points = $5, courses = $6, ms = $7, gold = $8, silver = $9, bronze = $10`,
		of.player, of.period.ID, sum.cost(of.period.Scoring), sum.At, sum.Points, sum.Courses, sum.MS, sum.Gold, sum.Silver, sum.Bronze)
}
