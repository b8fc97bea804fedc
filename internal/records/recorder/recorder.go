// Package recorder takes finishes, and the other writes that come of play, from the relay to the records.
package recorder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/records"
	"tasidecar/internal/records/database"
	"tasidecar/internal/records/local"

	"github.com/google/uuid"
)

const (
	// While the disk fails, finishes are held in memory up to maxHeld, and their traces up to maxHeldTraces bytes.
	maxHeld       = 100_000
	maxHeldTraces = 64 << 20

	retryEvery = 500 * time.Millisecond
	// receiptDelay is how long a slow database may keep a player from hearing of their finish.
	receiptDelay = time.Second
)

// Recorder takes finishes without blocking and does not give up on them. Each goes to the local
// journal and from there to the records; a separate goroutine does each step, so that a database
// that hangs keeps nothing off the disk. Use one for a data directory, under [database.Lock].
type Recorder struct {
	store                    *records.Store
	journal                  *local.File
	wakeWriter, wakeDelivery chan struct{}
	stop                     context.CancelFunc
	stopped                  sync.WaitGroup
	process                  string // owns the claims made here

	watch       watch
	reported    time.Time // when delivery last told the other sidecars how far it has come
	journalSeen int64     // how many openings of the journal its writer has dealt with

	// telling is held while a callback runs, so that receipts come one at a time and in order.
	telling sync.Mutex

	// mu guards the rest, and the fields of each submission. It is never held across I/O or a callback.
	mu                      sync.Mutex
	held                    []*submission                 // not in the journal yet, oldest first
	heldTraces              int                           // bytes
	unsaved                 map[uuid.UUID]*submission     // not in the records yet
	expected                map[uuid.UUID]time.Time       // by player: when they crossed a line that is not confirmed yet
	inherited               int                           // left waiting in the journal by an earlier process
	refused                 map[uuid.UUID]refusals        // finishes that are set aside; only delivery changes it
	queued                  []func(context.Context) error // names and preferences, oldest first
	progress                []records.ProgressChange      // oldest first
	courses                 []records.Course              // with events, the latest to be declared
	events                  []course.Event
	hasCourses, hasEvents   bool
	coursesLeft, eventsLeft *declaration                   // nil once the records have them
	unfinished              map[records.PlayerOnCourse]int // with falls, the counts that are not in the records yet
	falls                   map[records.FallFrom]int
	claimed                 map[string]bool // the claims that have been answered
	away                    bool            // the last delivery failed
	diskFailing             bool            // the last write to the journal failed
}

type submission struct {
	finish     records.Finish
	tell       func(Receipt)
	since      time.Time
	state      State
	journalled bool
}

// New starts a recorder, which first delivers whatever an earlier process left waiting.
// Any courses are declared before that, as by SetCourses.
func New(s *records.Store, journal *local.File, courses ...records.Course) *Recorder {
	ctx, stop := context.WithCancel(context.Background())
	r := &Recorder{
		store:        s.LeavingJobs(),
		refused:      map[uuid.UUID]refusals{},
		wakeWriter:   make(chan struct{}, 1),
		wakeDelivery: make(chan struct{}, 1),
		stop:         stop,
		journal:      journal,
		process:      uuid.NewString(),
		unfinished:   map[records.PlayerOnCourse]int{},
		falls:        map[records.FallFrom]int{},
		claimed:      map[string]bool{},
		unsaved:      map[uuid.UUID]*submission{},
		expected:     map[uuid.UUID]time.Time{},
	}
	if len(courses) > 0 {
		r.SetCourses(courses)
	}
	var err error
	if r.inherited, err = journal.CountWaiting(ctx); err != nil {
		slog.Error("cannot read the finishes that were left waiting; retrying", "error", err)
	}
	r.stopped.Go(func() {
		keepDoing(ctx, r.wakeWriter, r.writeJournal, "cannot write to data_dir; finishes that the database does not take at once are kept in memory", "data_dir can be written again")
	})
	r.stopped.Go(func() {
		keepDoing(ctx, r.wakeDelivery, r.deliver, "cannot store records; play goes on and finishes wait", "records are being stored again")
	})
	r.stopped.Go(func() {
		keepDoing(ctx, nil, r.finishJobs, "cannot bring the rankings in line with a change; it is tried again", "the rankings are being brought in line again")
	})
	r.stopped.Go(func() {
		keepDoing(ctx, nil, r.saveProgress, "cannot store players' checkpoints; it is tried again", "checkpoints are being stored again")
	})
	r.stopped.Go(func() { s.FillInBounds(ctx) })
	r.stopped.Go(func() {
		// A failure is logged by the delivery of finishes, if there are any.
		for ticks := time.Tick(countsEvery); ; {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
				_ = r.saveCounts(ctx)
			}
		}
	})
	return r
}

// finishJobs leaves it to delivery to say that the records are away.
func (r *Recorder) finishJobs(ctx context.Context) error {
	refusal, _ := r.try(ctx, longTimeout, func(ctx context.Context) error {
		return r.store.ResumeJobs(ctx, func() bool { return r.Unsaved() > 0 })
	})
	return refusal
}

// keepDoing runs step when woken and at intervals, and logs once when it starts and stops failing.
func keepDoing(ctx context.Context, woken <-chan struct{}, step func(context.Context) error, broken, recovered string) {
	ticker := time.NewTicker(retryEvery)
	defer ticker.Stop()
	for failing := false; ; {
		err := step(ctx)
		switch {
		case ctx.Err() != nil:
			return
		case err != nil && !failing:
			slog.Error(broken, "error", err)
		case err == nil && failing:
			slog.Info(recovered)
		}
		failing = err != nil
		select {
		case <-ctx.Done():
			return
		case <-woken:
		case <-ticker.C:
		}
	}
}

func wake(woken chan<- struct{}) {
	select {
	case woken <- struct{}{}:
	default:
	}
}

// Submit takes a finish and returns at once. tell, which may be nil, is called from another goroutine
// with each new State, ending with Saved; usually that is the only one. It must not block.
// A finish that can never be stored, or one past the limit in memory, is logged and ends at NotSaved.
func (r *Recorder) Submit(f records.Finish, tell func(Receipt)) {
	if tell == nil {
		tell = func(Receipt) {}
	}
	f.FillIn()
	err := f.Normalise()
	if err == nil {
		err = r.hold(&submission{finish: f, tell: tell, since: time.Now()})
	}
	if err != nil {
		logLost(f, err)
		go tell(Receipt{State: NotSaved})
	}
	wake(r.wakeWriter)
}

func (r *Recorder) hold(s *submission) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.unsaved[s.finish.Key] != nil {
		return nil
	}
	if len(r.held) >= maxHeld {
		return fmt.Errorf("%d finishes are already waiting for the disk", maxHeld)
	}
	if r.heldTraces+len(s.finish.Trace) > maxHeldTraces {
		s.finish.Trace = nil
	}
	r.heldTraces += len(s.finish.Trace)
	r.held = append(r.held, s)
	r.unsaved[s.finish.Key] = s
	return nil
}

// logLost writes what an owner needs to import the finish by hand.
func logLost(f records.Finish, cause error) {
	slog.Error("a finish could not be saved", "player", f.Name, "uuid", f.Player, "course", f.Course,
		"ms", f.Time.Milliseconds(), "at", f.At, "error", cause)
}

// writeJournal puts the held finishes on local disk.
func (r *Recorder) writeJournal(ctx context.Context) error {
	// With nothing to write, this is what notices a journal that is locked or gone.
	err := r.journal.Write(ctx, func(*database.Tx) {})
	if opened := r.journal.Reopenings(); opened != r.journalSeen || r.journal.IsDamaged() {
		r.journalSeen = opened
		r.requeue(ctx)
	}

	r.mu.Lock()
	batch := slices.Clone(r.held)
	finishes := finishesOf(batch)
	r.mu.Unlock()

	if len(batch) > 0 {
		if err == nil {
			err = r.journal.Add(ctx, finishes)
		}
		r.mu.Lock()
		if err == nil {
			r.held = slices.Delete(r.held, 0, len(batch))
			for _, s := range batch {
				r.heldTraces -= len(s.finish.Trace)
				s.journalled, s.finish.Trace = true, nil
			}
		}
		r.diskFailing = err != nil
		r.mu.Unlock()
		wake(r.wakeDelivery)
	}
	r.tellDelayed(false)
	return cmp.Or(err, r.journal.Fault()) // another goroutine's write may have found a fault
}

func finishesOf(submissions []*submission) []records.Finish {
	finishes := make([]records.Finish, len(submissions))
	for i, s := range submissions {
		finishes[i] = s.finish
	}
	return finishes
}

// Unsaved returns how many finishes are not in the database yet, whether in memory or on local disk.
func (r *Recorder) Unsaved() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.unsaved) + r.inherited
}

// HasUnsaved reports whether any of them may be on a course, but for those that the records refuse.
func (r *Recorder) HasUnsaved(course string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	for key, s := range r.unsaved {
		if s.finish.Course == course && r.refused[key].count == 0 {
			return true
		}
	}
	return r.inherited > len(r.refused)
}

// InMemory returns how many of the Unsaved are there because the disk fails, and would be lost by a restart.
func (r *Recorder) InMemory() int {
	return len(r.onlyInMemory())
}

// Waiting returns how many of the Unsaved are safe on local disk while the database cannot take them.
func (r *Recorder) Waiting() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	waiting := r.inherited
	for _, s := range r.unsaved {
		if s.state == Waiting {
			waiting++
		}
	}
	return waiting
}

// Close stores what it can until ctx ends or the database fails, and then puts the rest on local
// disk for the next start. It fails only if a finish is lost, and logs each such finish.
// Do not Submit after it.
func (r *Recorder) Close(ctx context.Context) error {
	r.stop()
	r.stopped.Wait()

	// The disk gets its chance even if ctx is already over.
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	diskErr := r.writeJournal(grace)
	r.watch.looked = time.Time{} // so that the latest decisions are kept
	if err := r.deliver(ctx); r.Unsaved() > 0 {
		slog.Warn("stopping with finishes that are not in the database yet", "finishes", r.Unsaved(), "error", err)
	} else if err == nil && r.store.DB().IsPostgres() {
		_ = r.store.SetStoredThrough(ctx, time.Time{}) // else the others wait a while
	}
	r.tellDelayed(true)
	_, _ = r.saveProgress(ctx), r.saveCounts(ctx) // no reason to fail a stop

	lost := r.onlyInMemory()
	for _, f := range lost {
		logLost(f, diskErr)
	}
	if len(lost) > 0 {
		return fmt.Errorf("%d finishes could not be saved; the log has each of them: %w", len(lost), diskErr)
	}
	return nil
}

// onlyInMemory returns the finishes that neither the disk nor the database has taken, if the disk is failing.
func (r *Recorder) onlyInMemory() []records.Finish {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.diskFailing {
		return nil
	}
	return finishesOf(slices.DeleteFunc(slices.Clone(r.held), func(s *submission) bool { return r.unsaved[s.finish.Key] == nil }))
}

// Fault says which file in data_dir cannot be used and what to do, or is nil. It does not wait for the disk.
func (r *Recorder) Fault() error { return errors.Join(r.store.DB().Fault(), r.journal.Fault()) }
