package store

import (
	"math/bits"
	"slices"

	"github.com/google/uuid"
)

// ranking is the condition for a run r, of a player p on a course c, to count.
const ranking = `(NOT r.struck AND r.cleared = 0 AND NOT p.hidden AND (c.rank_old OR c.revision IN ('', r.revision)))`

const runsJoined = ` runs r JOIN players p ON p.id = r.player JOIN courses c ON c.id = r.course `

// standing sums up a player's ranking runs on a course. The zero value is no runs.
type standing struct {
	bestMS, bestRun int64
	lastMS, lastAt  int64
	finishes        int64
}

// with adds a run that was stored after all the others. Only an import's date is trusted to say
// that it is older than they are: the system clock can step back.
func (s standing) with(run, ms, at int64, imported bool) standing {
	if s.finishes == 0 || ms < s.bestMS {
		s.bestMS, s.bestRun = ms, run
	}
	if s.finishes == 0 || !imported || at >= s.lastAt {
		s.lastMS, s.lastAt = ms, at
	}
	s.finishes++
	return s
}

const standingColumns = `best_ms, best_run, last_ms, last_at, finishes`

func (s *standing) fields() []any {
	return []any{&s.bestMS, &s.bestRun, &s.lastMS, &s.lastAt, &s.finishes}
}

func (t *tx) standing(player uuid.UUID, course string) (s standing) {
	t.row(`SELECT `+standingColumns+` FROM standings WHERE player = $1 AND course = $2`, player, course)(s.fields()...)
	return s
}

// replaceStanding is the only writer of standings: it keeps the bands and the change log in step.
func (t *tx) replaceStanding(player uuid.UUID, course string, old, next standing) {
	if next == old {
		return
	}
	if next.finishes == 0 {
		t.exec(`DELETE FROM standings WHERE player = $1 AND course = $2`, player, course)
	} else {
		t.exec(`INSERT INTO standings (player, course, `+standingColumns+`) VALUES ($1, $2, $3, $4, $5, $6, $7)
			ON CONFLICT (player, course) DO UPDATE SET best_ms = $3, best_run = $4, last_ms = $5, last_at = $6, finishes = $7`,
			player, course, next.bestMS, next.bestRun, next.lastMS, next.lastAt, next.finishes)
	}
	if band(old.bestMS) != band(next.bestMS) {
		t.tally(course, old.bestMS, -1)
		t.tally(course, next.bestMS, +1)
	}
	t.logChange(player, course)
}

// restand derives a player's standing on a course from the runs again.
func (t *tx) restand(player uuid.UUID, course string) {
	var next standing
	t.each(func(scan scanner) {
		var run, ms, at int64
		var imported bool
		scan(&run, &ms, &at, &imported)
		next = next.with(run, ms, at, imported)
	}, `SELECT r.id, r.ms, r.at, r.imported FROM`+runsJoined+`WHERE r.player = $1 AND r.course = $2 AND `+ranking+` ORDER BY r.id`, player, course)
	t.replaceStanding(player, course, t.standing(player, course), next)
}

func (t *tx) restandPlayer(player uuid.UUID) {
	for _, course := range collect(t, scanOne[string], `SELECT course FROM runs WHERE player = $1
		UNION SELECT course FROM standings WHERE player = $1`, player) {
		t.restand(player, course)
	}
}

// restandCourse is restand for everybody, in one pass over the runs.
func (t *tx) restandCourse(course string) {
	var players []uuid.UUID
	old, next := map[uuid.UUID]standing{}, map[uuid.UUID]standing{}
	t.each(func(scan scanner) {
		var player uuid.UUID
		var s standing
		scan(append(s.fields(), &player)...)
		old[player] = s
		players = append(players, player)
	}, `SELECT `+standingColumns+`, player FROM standings WHERE course = $1 ORDER BY best_ms`, course)
	t.each(func(scan scanner) {
		var player uuid.UUID
		var run, ms, at int64
		var imported bool
		scan(&player, &run, &ms, &at, &imported)
		if old[player].finishes == 0 && next[player].finishes == 0 {
			players = append(players, player)
		}
		next[player] = next[player].with(run, ms, at, imported)
	}, `SELECT r.player, r.id, r.ms, r.at, r.imported FROM`+runsJoined+`WHERE r.course = $1 AND `+ranking+` ORDER BY r.id`, course)
	for _, player := range players {
		t.replaceStanding(player, course, old[player], next[player])
	}
}

// band rounds a time down to 7 significant bits. So there are 64 bands for each doubling of the
// time, and each is under 1.6% wide, on short and long courses alike. The stored bands depend on it.
func band(ms int64) int64 {
	dropped := max(0, bits.Len64(uint64(ms))-7)
	return ms >> dropped << dropped
}

type bandOf struct {
	course string
	fromMS int64
}

func (t *tx) tally(course string, ms int64, players int) {
	if ms > 0 {
		t.tallies[bandOf{course, band(ms)}] += players
	}
}

func (t *tx) saveTallies() {
	for b, players := range t.tallies {
		t.exec(`INSERT INTO bands (course, from_ms, players) VALUES ($1, $2, $3)
			ON CONFLICT (course, from_ms) DO UPDATE SET players = bands.players + $3`, b.course, b.fromMS, players)
	}
	clear(t.tallies)
}

func (t *tx) rank(course string, ms int64) int {
	return t.ranks(course, []int64{ms})[ms]
}

// ranks ranks times given in rising order. A rank is one more than the number of faster bests:
// those in whole bands, then the rest one by one.
func (t *tx) ranks(course string, times []int64) map[int64]int {
	t.saveTallies()
	ranks := map[int64]int{}
	var summedTo, faster int64
	for _, ms := range slices.Compact(times) {
		if band(ms) > summedTo {
			faster += t.number(`SELECT CAST(SUM(players) AS BIGINT) FROM bands WHERE course = $1 AND from_ms >= $2 AND from_ms < $3`,
				course, summedTo, band(ms))
			summedTo = band(ms)
		}
		inBand := t.number(`SELECT COUNT(*) FROM standings WHERE course = $1 AND best_ms >= $2 AND best_ms < $3`, course, band(ms), ms)
		ranks[ms] = int(1 + faster + inBand)
	}
	return ranks
}

// seek finds the band that holds the best at an offset, how many bests come before that band, and how many there are in all.
func (t *tx) seek(course string, offset int) (fromMS int64, before, total int) {
	t.each(func(scan scanner) {
		var from int64
		var players int
		scan(&from, &players)
		if total <= offset {
			fromMS, before = from, total
		}
		total += players
	}, `SELECT from_ms, players FROM bands WHERE course = $1 AND players > 0 ORDER BY from_ms`, course)
	return fromMS, before, total
}
