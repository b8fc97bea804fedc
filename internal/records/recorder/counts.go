package recorder

import (
	"context"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/records"
)

const (
	// Attempts and falls are summed in memory and written this often. A crash loses those since.
	countsEvery = 2 * time.Second
	// While the database is away, each kind is kept for this many players and courses, or blocks.
	maxCounts = 100_000
)

func addCount[K comparable](counts map[K]int, key K, n int) {
	if counts[key] > 0 || len(counts) < maxCounts {
		counts[key] += n
	}
}

// Unfinished counts an attempt that got somewhere but did not end in a finish. It does not block.
func (r *Recorder) Unfinished(player uuid.UUID, course string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	addCount(r.unfinished, records.PlayerOnCourse{Player: player, Course: course}, 1)
}

// Fell counts a fall from a block, which should be the last that the runner stood on. It does not block.
func (r *Recorder) Fell(course, revision string, block [3]int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	addCount(r.falls, records.FallFrom{Course: course, Revision: revision, Block: block}, 1)
}

// saveCounts keeps the counts for the next try if it fails.
func (r *Recorder) saveCounts(ctx context.Context) error {
	r.mu.Lock()
	unfinished, falls := r.unfinished, r.falls
	r.unfinished, r.falls = map[records.PlayerOnCourse]int{}, map[records.FallFrom]int{}
	r.mu.Unlock()
	if len(unfinished)+len(falls) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	var err error
	for err == nil && len(unfinished)+len(falls) > 0 {
		err = r.store.AddCounts(ctx, unfinished, falls)
	}
	if err != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		for one, n := range unfinished {
			addCount(r.unfinished, one, n)
		}
		for from, n := range falls {
			addCount(r.falls, from, n)
		}
	}
	return err
}
