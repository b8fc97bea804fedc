package records

import (
	"context"
	"time"

	"github.com/google/uuid"
)

const (
	// Attempts and falls are summed in memory and written this often. A crash loses those since.
	countsEvery = 2 * time.Second
	// While the database is away, each kind is kept for this many players and courses, or blocks.
	maxCounts = 100_000
)

type fallFrom struct {
	course, revision string
	block            [3]int
}

// counts are attempts and falls that are not in the records yet.
type counts struct {
	unfinished map[playerOnCourse]int
	falls      map[fallFrom]int
}

func newCounts() counts { return counts{map[playerOnCourse]int{}, map[fallFrom]int{}} }

func addCount[K comparable](counts map[K]int, key K, n int) {
	if counts[key] > 0 || len(counts) < maxCounts {
		counts[key] += n
	}
}

// Unfinished counts an attempt that got somewhere but did not end in a finish. It does not block.
func (r *Recorder) Unfinished(player uuid.UUID, course string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	addCount(r.counts.unfinished, playerOnCourse{player, storable(course)}, 1)
}

// Fell counts a fall from a block, which should be the last that the runner stood on. It does not block.
func (r *Recorder) Fell(course, revision string, block [3]int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	addCount(r.counts.falls, fallFrom{storable(course), storable(revision), block}, 1)
}

// saveCounts keeps the counts for the next try if it fails.
func (r *Recorder) saveCounts(ctx context.Context) error {
	r.mu.Lock()
	taken := r.counts
	r.counts = newCounts()
	r.mu.Unlock()
	if len(taken.unfinished)+len(taken.falls) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	err := r.store.records.write(ctx, func(t *tx) {
		season := t.currentSeason()
		for one, n := range taken.unfinished {
			t.exec(`INSERT INTO unfinished (player, season, course, attempts) VALUES ($1, $2, $3, $4)
				ON CONFLICT (player, season, course) DO UPDATE SET attempts = unfinished.attempts + $4`, one.player, season, one.course, n)
		}
		for from, n := range taken.falls {
			t.exec(`INSERT INTO falls (course, revision, x, y, z, falls) VALUES ($1, $2, $3, $4, $5, $6)
				ON CONFLICT (course, revision, x, y, z) DO UPDATE SET falls = falls.falls + $6`,
				from.course, from.revision, from.block[0], from.block[1], from.block[2], n)
		}
	})
	if err != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		for one, n := range taken.unfinished {
			addCount(r.counts.unfinished, one, n)
		}
		for from, n := range taken.falls {
			addCount(r.counts.falls, from, n)
		}
	}
	return err
}

// Attempts returns, by course, how often a player has set off in the current season, whether or not they finished.
func (s *Store) Attempts(ctx context.Context, player uuid.UUID) (attempts map[string]int, err error) {
	attempts = map[string]int{}
	err = s.records.read(ctx, func(t *tx) {
		t.each(func(scan scanner) {
			var course string
			var n int
			scan(&course, &n)
			attempts[course] += n
		}, `SELECT course, COUNT(*) FROM runs WHERE player = $1 AND season = `+currentSeason+` GROUP BY course
			UNION ALL SELECT course, attempts FROM unfinished WHERE player = $1 AND season = `+currentSeason, player)
	})
	return attempts, err
}

// FallSpot is a block that runners have fallen from.
type FallSpot struct {
	Block [3]int
	Falls int
}

// FallSpots returns the blocks with the most falls on a course as it is now, the worst first.
func (s *Store) FallSpots(ctx context.Context, course string, limit int) (spots []FallSpot, err error) {
	args := arguments{storable(course)}
	page := args.page(0, limit)
	err = s.records.read(ctx, func(t *tx) {
		spots = collect(t, func(scan scanner) (spot FallSpot) {
			scan(&spot.Block[0], &spot.Block[1], &spot.Block[2], &spot.Falls)
			return spot
		}, `SELECT x, y, z, falls FROM falls WHERE course = $1 AND revision = (SELECT revision FROM courses WHERE id = $1)
			ORDER BY falls DESC, x, y, z`+page, args...)
	})
	return spots, err
}
