package records

import (
	"math/bits"
	"slices"

	"tasidecar/internal/records/database"
)

// Each ranking keeps how many bests lie in each narrow band of times, so that a rank needs no count of all players.

// band rounds a time down to 7 significant bits. So there are 64 bands for each doubling of the
// time, and each is under 1.6% wide, on short and long courses alike. The stored bands depend on it.
func band(ms int64) int64 {
	dropped := max(0, bits.Len64(uint64(ms))-7)
	return ms >> dropped << dropped
}

type bandOf struct {
	period int64
	course string
	fromMS int64
}

func (t *tx) tally(r ranking, ms int64, players int) {
	if ms > 0 {
		t.tallies[bandOf{r.ID, r.Course, band(ms)}] += players
	}
}

func (t *tx) saveTallies() {
	for b, players := range t.tallies {
		t.Exec(`INSERT INTO bands (board, course, from_ms, players) VALUES ($1, $2, $3, $4)
			ON CONFLICT (board, course, from_ms) DO UPDATE SET players = bands.players + $4`, b.period, b.course, b.fromMS, players)
	}
	clear(t.tallies)
}

func (t *tx) rank(period int64, course string, ms int64) int {
	return t.ranks(period, course, []int64{ms})[ms]
}

// ranks ranks times given in rising order. A rank is one more than the number of faster bests:
// those in whole bands, then the rest one by one.
func (t *tx) ranks(period int64, course string, times []int64) map[int64]int {
	t.saveTallies()
	ranks := map[int64]int{}
	var summedTo, faster int64
	for _, ms := range slices.Compact(times) {
		if band(ms) > summedTo {
			faster += t.Number(`SELECT CAST(SUM(players) AS BIGINT) FROM bands WHERE board = $1 AND course = $2 AND from_ms >= $3 AND from_ms < $4`,
				period, course, summedTo, band(ms))
			summedTo = band(ms)
		}
		inBand := t.Number(`SELECT COUNT(*) FROM standings WHERE board = $1 AND course = $2 AND best_ms >= $3 AND best_ms < $4`, period, course, band(ms), ms)
		ranks[ms] = int(1 + faster + inBand)
	}
	return ranks
}

// seek finds the band that holds the best at an offset, how many bests come before that band, and how many there are in all.
func (t *tx) seek(period int64, course string, offset int) (fromMS int64, before, total int) {
	for band := range database.Each[struct{ FromMS, Players int64 }](t.Tx,
		`SELECT from_ms, players FROM bands WHERE board = $1 AND course = $2 AND players > 0 ORDER BY from_ms`, period, course) {
		if total <= offset {
			fromMS, before = band.FromMS, total
		}
		total += int(band.Players)
	}
	return fromMS, before, total
}
