package sidecar

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/records"
)

// A new layout is put in force only once the records say that it costs no time its rank, or that an admin has agreed.

const (
	// promptReview is how long a start, a reload or an edit waits for the records. After that the change follows in the background.
	promptReview = 2 * time.Second
	slowReview   = time.Minute
	// countsLife is how long a question may go on naming the number of players that it had.
	countsLife = time.Minute
)

// reviewed is what the records last said.
type reviewed struct {
	records.Review
	// catalog is what that was about. It is nil if they must be asked again.
	catalog *course.Catalog
	at      time.Time
}

func (r *reviewed) isStale(catalog *course.Catalog, head records.Head) bool {
	return r.catalog != catalog || !head.SameEdits(r.Head) || len(r.Questions) > 0 && head != r.Head && time.Since(r.at) > countsLife
}

// followCourses takes up, within a second, the courses and the answers that a shell command or another sidecar has saved.
func (s *Service) followCourses(ctx context.Context) {
	for ticks := time.Tick(time.Second); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		if err := s.library.Refresh(); err != nil {
			slog.Error("cannot read the marked courses again; those in use stay", "error", err)
		}
		s.applyCourses()
		limited, cancel := context.WithTimeout(ctx, slowReview)
		// The recorder logs a database that is away.
		if head, err := s.store.Head(limited); err == nil && s.reviewed.Load().isStale(s.library.Catalog(), head) {
			s.review(limited)
		}
		cancel()
	}
}

// refreshCourses applies the library's courses, as far as they need not wait.
func (s *Service) refreshCourses() {
	ctx, cancel := context.WithTimeout(s.ctx, promptReview)
	defer cancel()
	s.review(ctx)
}

func (s *Service) review(ctx context.Context) {
	catalog := s.library.Catalog()
	// A finish that has yet to reach the records is as much at stake.
	var undecided []string
	for _, c := range catalog.All() {
		if c.Waits() && s.recorder.HasUnsaved(c.ID) {
			undecided = append(undecided, c.ID)
		}
	}
	review, err := s.store.Review(ctx, catalog)
	next := &reviewed{review, catalog, time.Now()}
	if err != nil {
		next.Review = s.reviewed.Load().Review
	}
	if err != nil || len(undecided) > 0 {
		next.catalog = nil
	}
	allowed := func(id string) bool { return err == nil && !review.Holds(id) && !slices.Contains(undecided, id) }
	if err := s.library.Accept(catalog, allowed, next.Events); err != nil {
		slog.Warn("courses", "problem", err)
	}
	s.reviewed.Store(next)
	if s.applyCourses(); err == nil && review.Undeclared {
		s.recorder.DeclareAgain()
	}
}

// applyCourses puts the library's catalog to use, if it is another.
func (s *Service) applyCourses() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if current := s.settings.Load(); current.Catalog != s.library.Catalog() {
		s.apply(current.Config)
	}
}

func (s *Service) questions() []records.Question { return s.reviewed.Load().Questions }
