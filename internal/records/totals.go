package records

import (
	"slices"
	"time"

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

// Medals are a course's target times. 0 is no such medal.
type Medals struct{ Gold, Silver, Bronze time.Duration }

// earnedBy is 3 for gold, 2 for silver, 1 for bronze and 0 for none.
func (m Medals) earnedBy(ms int64) int {
	for i, target := range []time.Duration{m.Gold, m.Silver, m.Bronze} {
		if ms <= target.Milliseconds() {
			return 3 - i
		}
	}
	return 0
}

// total is what a player's bests on the courses of a board add up to.
type total struct {
	points, courses int
	ms, at          int64
	medals          [4]int // how many of each, as earnedBy numbers them
}

func (sum *total) add(bestMS, bestAt int64, points int, medals Medals) {
	if sum.courses == 0 || bestAt > sum.at {
		sum.at = bestAt
	}
	sum.points += points
	sum.courses++
	sum.ms += bestMS
	sum.medals[medals.earnedBy(bestMS)]++
}

// score orders totals, the lowest first.
func (sum total) score(scoring Scoring) int64 {
	if scoring == ByPoints {
		return -int64(sum.points)
	}
	const courseWeight = 1 << 46 // more than 32,000 times of MaxTime
	return sum.ms - int64(sum.courses)*courseWeight
}

type totalOf struct {
	board  board
	player uuid.UUID
}

// saveRankings brings all that is derived from the standings up to date.
func (t *tx) saveRankings() {
	t.saveTallies()
	gains := map[totalOf]int{}
	for r := range t.stalePoints {
		t.awardPoints(r, gains)
	}
	type boardGain struct {
		board
		points int
	}
	gainers := map[boardGain][]uuid.UUID{}
	for of, gain := range gains {
		if key := (boardGain{of.board, gain}); !t.staleTotals[of] {
			gainers[key] = append(gainers[key], of.player)
		}
	}
	for gain, players := range gainers {
		scoreGain := 0
		if gain.scoring == ByPoints {
			scoreGain = gain.points
		}
		t.execForPlayers(`UPDATE totals SET points = points + $1, score = score - $2 WHERE board = $3`, players, gain.points, scoreGain, gain.id)
	}
	medals := map[int64]map[string]Medals{}
	for of := range t.staleTotals {
		if medals[of.board.id] == nil {
			medals[of.board.id] = t.medalsOn(of.board.id)
		}
		t.addUp(of, medals[of.board.id])
	}
	clear(t.stalePoints)
	clear(t.staleTotals)
}

// awardPoints corrects the points in a ranking, and adds to gains what each player won or lost by it.
// It reads only as far down as anybody has, or should have, more than 1 point.
func (t *tx) awardPoints(r ranking, gains map[totalOf]int) {
	cutoff := t.number(`SELECT MAX(best_ms) FROM (
			SELECT best_ms FROM (SELECT best_ms FROM standings WHERE board = $1 AND course = $2 ORDER BY best_ms LIMIT $3) leaders
			UNION ALL SELECT MAX(best_ms) FROM standings WHERE board = $1 AND course = $2 AND points > 1
		) ends`, r.id, r.course, len(pointsByRank))
	gainers := map[int][]uuid.UUID{}
	var position, rank int
	var previousMS int64
	t.each(func(scan scanner) {
		var player uuid.UUID
		var ms int64
		var points int
		scan(&player, &ms, &points)
		if position++; ms != previousMS {
			rank, previousMS = position, ms
		}
		if gain := Points(rank) - points; gain != 0 {
			gainers[gain] = append(gainers[gain], player)
			gains[totalOf{r.board, player}] += gain
		}
	}, `SELECT player, best_ms, points FROM standings WHERE board = $1 AND course = $2 AND best_ms <= $3 ORDER BY best_ms`, r.id, r.course, cutoff)
	for gain, players := range gainers {
		t.execForPlayers(`UPDATE standings SET points = points + $1 WHERE course = $2 AND board = $3`, players, gain, r.course, r.id)
	}
}

// execForPlayers adds the players to a statement's condition. A new record moves
// 29 of them by only a few different amounts, and each statement is a round trip.
func (t *tx) execForPlayers(statement string, players []uuid.UUID, first ...any) {
	for some := range slices.Chunk(players, idsPerQuery) {
		args := arguments(slices.Clone(first))
		list := addEach(&args, some, func(player uuid.UUID) any { return player })
		t.exec(statement+` AND player IN `+list, args...)
	}
}

func (t *tx) medalsOn(board int64) map[string]Medals {
	medals := map[string]Medals{}
	t.each(func(scan scanner) {
		var course string
		var m Medals
		scan(&course, millis{&m.Gold}, millis{&m.Silver}, millis{&m.Bronze})
		medals[course] = m
	}, `SELECT course, gold, silver, bronze FROM board_courses WHERE board = $1 AND gold + silver + bronze > 0`, board)
	return medals
}

func (t *tx) addUp(of totalOf, medals map[string]Medals) {
	var sum total
	// "+ 0" keeps both databases on the player's index.
	t.each(func(scan scanner) {
		var course string
		var ms, at int64
		var points int
		scan(&course, &ms, &at, &points)
		sum.add(ms, at, points, medals[course])
	}, `SELECT course, best_ms, best_at, points FROM standings WHERE player = $1 AND board + 0 = $2`, of.player, of.board.id)
	if sum.courses == 0 {
		t.exec(`DELETE FROM totals WHERE player = $1 AND board = $2`, of.player, of.board.id)
		return
	}
	t.exec(`INSERT INTO totals (player, board, score, at, points, courses, ms, gold, silver, bronze) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
		ON CONFLICT (player, board) DO UPDATE SET score = $3, at = $4, points = $5, courses = $6, ms = $7, gold = $8, silver = $9, bronze = $10`,
		of.player, of.board.id, sum.score(of.board.scoring), sum.at, sum.points, sum.courses, sum.ms, sum.medals[3], sum.medals[2], sum.medals[1])
}
