package records

import (
	"context"

	"tasidecar/internal/course"
)

func (s *Store) ReviewOf(ctx context.Context, courses []Course, events []course.Event) (Review, error) {
	return s.review(ctx, courses, events)
}

// InTinySlices gives the same store, but each of its transactions does the least that it can of a job.
func (s *Store) InTinySlices() *Store {
	other := *s
	other.slice = 0
	return &other
}

func (s *Store) DoOneSlice(ctx context.Context) (more bool, err error) {
	err = s.write(ctx, func(t *tx) { more = t.doJobs() })
	return more, err
}
