package recorder

import (
	"context"
	"log/slog"
	"math"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/records"
	"tasidecar/internal/records/database"
	"tasidecar/internal/records/local"

	"github.com/google/uuid"
)

// This is the half of Recorder that talks to the records.

const (
	// Past maxQueued, joins and preferences are dropped. A player's next finish brings their name anyway.
	maxQueued     = 100_000
	deliveryBatch = 32
	// A connection that has died silently is given up after writeTimeout.
	writeTimeout = 10 * time.Second
	// Declaring courses may rank all their runs again.
	coursesTimeout = 10 * time.Minute
)

// queuedWrite is a write that must not be lost while the database is away, but need not outlast a restart.
type queuedWrite struct {
	timeout time.Duration
	do      func(context.Context) error
}

// SetCourses is Store.SetCourses without blocking: it is retried, and done before any later finish.
func (r *Recorder) SetCourses(courses []records.Course) {
	r.mu.Lock()
	r.courses = courses
	r.mu.Unlock()
	r.declare(&r.declareCourses, func(ctx context.Context) error { return r.store.SetCourses(ctx, courses) })
}

// SetEvents is Store.SetEvents without blocking, retried likewise. Call it after SetCourses.
func (r *Recorder) SetEvents(events []course.Event) {
	r.declare(&r.declareEvents, func(ctx context.Context) error { return r.store.SetEvents(ctx, events) })
}

// declare queues a write, and keeps it in latest to be done again if the records file is replaced.
func (r *Recorder) declare(latest *func(context.Context) error, do func(context.Context) error) {
	r.mu.Lock()
	*latest = do
	r.mu.Unlock()
	r.queue(math.MaxInt, coursesTimeout, do)
}

// Seen is Store.Seen without blocking, retried likewise.
func (r *Recorder) Seen(player uuid.UUID, name string) {
	r.queue(maxQueued, writeTimeout, func(ctx context.Context) error { return r.store.Seen(ctx, player, name) })
}

// SetPreference is Store.SetPreference without blocking, retried likewise.
func (r *Recorder) SetPreference(player uuid.UUID, name, value string) {
	r.queue(maxQueued, writeTimeout, func(ctx context.Context) error { return r.store.SetPreference(ctx, player, name, value) })
}

func (r *Recorder) queue(limit int, timeout time.Duration, do func(context.Context) error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.queued) < limit {
		r.queued = append(r.queued, queuedWrite{timeout, do})
	}
	wake(r.wakeDelivery)
}

// deliver works until nothing is left for the records, or something fails.
func (r *Recorder) deliver(ctx context.Context) (err error) {
	for more := true; more && err == nil; {
		more, err = r.deliverSome(ctx)
	}
	away := err != nil && ctx.Err() == nil
	r.mu.Lock()
	r.away = away
	r.mu.Unlock()
	if away {
		r.tellDelayed(false)
	}
	return err
}

func (r *Recorder) deliverSome(ctx context.Context) (more bool, err error) {
	if err := r.catchUp(ctx); err != nil {
		return false, err
	}
	// The finishes are picked first, so that every write queued before them is done before them.
	waiting, journalErr := r.journal.Oldest(ctx, local.Waiting, deliveryBatch)
	inMemory := r.onlyInMemory()
	if err := r.doQueued(ctx); err != nil {
		return false, err
	}

	var keys []uuid.UUID
	for _, f := range waiting {
		if err := r.record(ctx, f); err != nil {
			return false, err
		}
		keys = append(keys, f.Key)
	}
	for _, f := range inMemory {
		if err := r.record(ctx, f); err != nil {
			return false, err
		}
		slog.Warn("a finish is stored, but its reward commands wait for data_dir, and will not run if the sidecar stops first",
			"player", f.Name, "course", f.Course, "ms", f.Time.Milliseconds())
	}
	if len(keys) > 0 {
		_, journalErr = r.journal.Advance(ctx, local.Waiting, local.Recorded, keys...)
	}
	if journalErr == nil {
		r.mu.Lock()
		r.inherited = max(0, r.inherited-len(waiting)) // the journal gives an earlier process's finishes first
		r.mu.Unlock()
	}
	if database.IsFault(journalErr) {
		return false, nil // the records work, and the journal's writer reports this
	}
	return len(waiting) == deliveryBatch, journalErr
}

func (r *Recorder) doQueued(ctx context.Context) error {
	r.mu.Lock()
	queued := r.queued
	r.mu.Unlock()
	for _, c := range queued {
		limited, cancel := context.WithTimeout(ctx, c.timeout)
		err := c.do(limited)
		cancel()
		if err != nil {
			return err
		}
		r.mu.Lock()
		r.queued = r.queued[1:]
		r.mu.Unlock()
	}
	return nil
}

func (r *Recorder) record(ctx context.Context, f records.Finish) error {
	if err := r.catchUp(ctx); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	f.Revision = r.revisionOf(f)
	placing, err := r.store.Record(ctx, f)
	if err != nil {
		return err
	}
	if r.tellSaved(f.Key, placing) && placing.Rank == 0 {
		slog.Info("a finish was stored but does not rank: the player is hidden, or the database has another revision of the course",
			"run", placing.Run, "player", f.Name, "course", f.Course, "revision", f.Revision)
	}
	return nil
}

// revisionOf allows for a finish on a strict course that an earlier release left in the journal, or half run.
func (r *Recorder) revisionOf(f records.Finish) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, c := range r.courses {
		if c.ID == f.Course && c.StrictRevision == f.Revision && f.Revision != "" {
			return c.Revision
		}
	}
	return f.Revision
}
