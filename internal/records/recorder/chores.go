package recorder

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/course"
	"tasidecar/internal/records"
)

// Chores are the writes other than finishes. They must not be lost while the database is away, but need not
// outlast a restart. They take turns with the finishes, a little at a time.

const (
	// Past maxQueued, joins and preferences are dropped. A player's next finish brings their name anyway.
	maxQueued = 100_000
	// choresTurn is how long the queued ones may go on before finishes are looked for again.
	choresTurn = 50 * time.Millisecond
)

// declaration is the courses or the events, on their way to the records.
type declaration struct {
	some func(context.Context) (more bool, err error)
	refusals
}

// SetCourses is Store.SetCourses without blocking. It is retried, and a later finish finds its own course declared.
func (r *Recorder) SetCourses(courses []records.Course) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.courses, r.hasCourses = courses, true
	r.declareCourses()
}

// SetEvents is Store.SetEvents without blocking, retried likewise. Call it after SetCourses.
func (r *Recorder) SetEvents(events []course.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.events, r.hasEvents = events, true
	r.declareEvents()
}

// DeclareAgain repeats the latest SetCourses and SetEvents, unless they are still under way.
func (r *Recorder) DeclareAgain() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.hasCourses && r.coursesLeft == nil {
		r.declareCourses()
	}
	if r.hasEvents && r.eventsLeft == nil {
		r.declareEvents()
	}
}

// declareCourses needs r.mu.
func (r *Recorder) declareCourses() {
	courses, done := r.courses, 0
	r.coursesLeft = &declaration{some: func(ctx context.Context) (more bool, err error) {
		done, more, err = r.store.SetSomeCourses(ctx, courses, done)
		return more, err
	}}
	wake(r.wakeDelivery)
}

// declareEvents needs r.mu.
func (r *Recorder) declareEvents() {
	events := r.events
	r.eventsLeft = &declaration{some: func(ctx context.Context) (bool, error) { return r.store.SetSomeEvents(ctx, events) }}
	wake(r.wakeDelivery)
}

// declareSome reports whether it did anything.
func (r *Recorder) declareSome(ctx context.Context) (more bool, err error) {
	for _, left := range []**declaration{&r.coursesLeft, &r.eventsLeft} {
		r.mu.Lock()
		d := *left
		r.mu.Unlock()
		if d == nil || d.isResting() {
			continue
		}
		refusal, outage := r.try(ctx, writeTimeout, func(ctx context.Context) (err error) {
			more, err = d.some(ctx)
			return err
		})
		r.mu.Lock()
		defer r.mu.Unlock()
		if refusal != nil && d.add() == 1 {
			slog.Error("the records refuse the courses or events; finishes go on, and it is tried again", "error", refusal)
		} else if refusal == nil && outage == nil && !more && *left == d {
			*left = nil
		}
		return true, outage
	}
	return false, nil
}

// Seen is Store.Seen without blocking. It waits for a database that is away.
func (r *Recorder) Seen(player uuid.UUID, name string) {
	r.queue(func(ctx context.Context) error { return r.store.Seen(ctx, player, name) })
}

// SetPreference is Store.SetPreference without blocking, likewise.
func (r *Recorder) SetPreference(player uuid.UUID, name, value string) {
	r.queue(func(ctx context.Context) error { return r.store.SetPreference(ctx, player, name, value) })
}

// AddSections is Store.AddSections without blocking, likewise.
func (r *Recorder) AddSections(times []records.SectionTime) {
	r.queue(func(ctx context.Context) error { return r.store.AddSections(ctx, times) })
}

func (r *Recorder) queue(do func(context.Context) error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.queued) < maxQueued {
		r.queued = append(r.queued, do)
	}
	wake(r.wakeDelivery)
}

func (r *Recorder) doSomeQueued(ctx context.Context) (more bool, err error) {
	r.mu.Lock()
	queued := slices.Clip(r.queued)
	r.mu.Unlock()
	ends := time.Now().Add(choresTurn)
	for _, do := range queued {
		refusal, outage := r.try(ctx, writeTimeout, do)
		if outage != nil {
			return false, outage
		}
		if refusal != nil {
			slog.Warn("the records refuse a player's name or preference; going on without it", "error", refusal)
		}
		r.mu.Lock()
		r.queued = r.queued[1:]
		r.mu.Unlock()
		if time.Now().After(ends) {
			return true, nil
		}
	}
	return false, nil
}
