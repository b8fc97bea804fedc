package records

import (
	"context"
	"time"
)

// One writer works at a time, and finishes must not wait long. So long work is cut into transactions.
const (
	// sliceLength is how long one takes on more work.
	sliceLength = 150 * time.Millisecond
	// The others then get as long again, and at least sliceRest, which outlasts the 100 ms that another process's SQLite sleeps between its tries.
	sliceRest    = 110 * time.Millisecond
	longestPause = 2 * time.Second
	// sliceTimeout gives up on a connection that has died silently.
	sliceTimeout = 30 * time.Second
)

func (t *tx) isLate() bool {
	return t.Err() != nil || !t.sliceEnds.IsZero() && time.Now().After(t.sliceEnds)
}

// takeTime lets a transaction do all its work itself, however long the others wait.
func (t *tx) takeTime() { t.sliceEnds = time.Time{} }

// writeInSlices does one transaction after another, until step has no more to do.
func (s *Store) writeInSlices(ctx context.Context, step func(*tx) (more bool)) error {
	for {
		var more bool
		var began time.Time
		limited, cancel := context.WithTimeout(ctx, sliceTimeout)
		err := s.write(limited, func(t *tx) {
			began = time.Now()
			more = step(t)
		})
		if cancel(); err != nil || !more {
			return err
		}
		if err := s.rest(ctx, max(time.Since(began), min(sliceRest, 2*s.slice))); err != nil {
			return err
		}
	}
}

func (s *Store) rest(ctx context.Context, length time.Duration) error {
	for ends := time.Now().Add(longestPause); ; length = sliceRest / 4 {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(length):
		}
		if s.finishesWait == nil || !s.finishesWait() || time.Now().After(ends) {
			return nil
		}
	}
}

// doSome does the first item, and as many more as the slice has time for. It returns the rest.
func doSome[T any](t *tx, items []T, do func(T)) []T {
	for i, item := range items {
		if do(item); t.isLate() {
			return items[i+1:]
		}
	}
	return nil
}
