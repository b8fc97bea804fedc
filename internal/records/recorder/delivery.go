package recorder

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"tasidecar/internal/records"
	"tasidecar/internal/records/database"
)

// This is the half of Recorder that talks to the records.

const (
	deliveryBatch = 32
	// A connection that has died silently is given up after writeTimeout.
	writeTimeout = 10 * time.Second
	// Work that the records refuse rests for twice as long each time, between these.
	firstRest, longestRest = time.Second, 10 * time.Minute
)

// refusals is how one piece of work has fared with records that take other writes.
type refusals struct {
	count     int
	restUntil time.Time
}

func (r *refusals) add() (count int) {
	r.restUntil = time.Now().Add(min(firstRest<<min(r.count, 20), longestRest))
	r.count++
	return r.count
}

func (r refusals) isResting() bool { return time.Now().Before(r.restUntil) }

// try does a write, and tells a refusal of that one from an outage that would stop any.
func (r *Recorder) try(ctx context.Context, timeout time.Duration, write func(context.Context) error) (refusal, outage error) {
	within := func(timeout time.Duration, write func(context.Context) error) error {
		limited, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		return write(limited)
	}
	for range 2 { // the first may have met the end of an outage
		if refusal = within(timeout, write); refusal == nil {
			break
		}
		if ctx.Err() != nil || database.IsFault(refusal) || errors.Is(refusal, records.ErrWentBack) || within(writeTimeout, r.store.Ping) != nil {
			return nil, refusal
		}
	}
	return refusal, nil
}

// deliver works until nothing is left for the records, or they are away.
func (r *Recorder) deliver(ctx context.Context) (err error) {
	for more := true; more && err == nil; {
		if more, err = r.deliverSome(ctx); errors.Is(err, records.ErrWentBack) {
			r.watch.wentBack, more, err = true, true, nil
		}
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

// deliverSome gives each kind of work a turn, the finishes first.
func (r *Recorder) deliverSome(ctx context.Context) (more bool, err error) {
	for _, step := range []func(context.Context) (bool, error){r.catchUp, r.deliverFinishes, r.declareSome, r.doSomeQueued, r.reportProgress} {
		again, err := step(ctx)
		if err != nil {
			return false, err
		}
		more = more || again
	}
	return more, nil
}

func (r *Recorder) deliverFinishes(ctx context.Context) (more bool, err error) {
	limit := deliveryBatch + len(r.refused)
	waiting, journalErr := r.journal.Waiting(ctx, limit)
	inMemory := r.onlyInMemory()

	var recorded []records.Run
	for _, run := range waiting {
		if placing, err := r.record(ctx, run.Finish); err != nil {
			return false, err
		} else if placing != nil {
			run.Then = *placing
			recorded = append(recorded, run)
		}
	}
	for _, f := range inMemory {
		if placing, err := r.record(ctx, f); err != nil {
			return false, err
		} else if placing != nil {
			slog.Warn("a finish is stored, but its reward commands wait for data_dir, and will not run if the sidecar stops first",
				"player", f.Name, "course", f.Course, "ms", f.Time.Milliseconds())
		}
	}
	if len(recorded) > 0 {
		journalErr = r.journal.SetRecorded(ctx, recorded)
	}
	if journalErr == nil {
		r.mu.Lock()
		r.inherited = max(0, r.inherited-len(recorded)) // the journal gives an earlier process's finishes first
		r.mu.Unlock()
	}
	if database.IsFault(journalErr) {
		return false, nil // the records work, and the journal's writer reports this
	}
	return len(waiting) == limit, journalErr
}

// record gives nil for a finish that the records refuse. That one is set aside, and tried again later.
func (r *Recorder) record(ctx context.Context, f records.Finish) (*records.Placing, error) {
	if r.refused[f.Key].isResting() {
		return nil, nil
	}
	if err := r.followFile(ctx); err != nil {
		return nil, err
	}
	c, undeclared := r.courseOf(f)
	if f.Revision != "" && f.Revision == c.StrictRevision { // an earlier release left it in the journal, or half run
		f.Revision = c.Revision
	}
	if undeclared {
		if _, outage := r.try(ctx, writeTimeout, func(ctx context.Context) error { return r.store.SetCourse(ctx, c) }); outage != nil {
			return nil, outage
		}
	}
	var placing records.Placing
	refusal, outage := r.try(ctx, writeTimeout, func(ctx context.Context) (err error) {
		placing, err = r.store.RecordAfter(ctx, r.watch.newest, f)
		return err
	})
	if r.noteRefusal(f, refusal); refusal != nil || outage != nil {
		return nil, outage
	}
	r.watch.newest = f.Key
	if r.tellSaved(f.Key, placing) && placing.Rank == 0 && !f.Untimed {
		slog.Info("a finish was stored but does not rank: the player is hidden, or the database has another revision of the course",
			"run", placing.Run, "player", f.Name, "course", f.Course, "revision", f.Revision)
	}
	return &placing, nil
}

func (r *Recorder) noteRefusal(f records.Finish, refusal error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	so := r.refused[f.Key]
	if delete(r.refused, f.Key); refusal == nil {
		return
	}
	if so.add() == 1 {
		slog.Error("the records refuse a finish; it is kept and tried again, and the others go on",
			"player", f.Name, "course", f.Course, "ms", f.Time.Milliseconds(), "at", f.At, "error", refusal)
	}
	r.refused[f.Key] = so
}

// courseOf gives the zero Course for one that has been removed.
func (r *Recorder) courseOf(f records.Finish) (c records.Course, undeclared bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.IndexFunc(r.courses, func(c records.Course) bool { return c.ID == f.Course }); i >= 0 {
		return r.courses[i], r.coursesLeft != nil
	}
	return c, false
}
