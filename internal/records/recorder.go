package records

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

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

// State is how safe a finish is. It only ever rises.
type State int

const (
	NotSaved State = iota + 1 // in memory only, and being retried
	Waiting                   // on local disk, until the database takes it
	Saved                     // in the database
)

// Receipt is news of a submitted finish.
type Receipt struct {
	State   State
	Placing // when Saved
}

// Recorder takes finishes without blocking and does not give up on them. Each goes to the local
// journal and from there to the records; a separate goroutine does each step, so that a database
// that hangs keeps nothing off the disk. Use one for a data directory, under Lock.
type Recorder struct {
	store                    *Store
	wakeWriter, wakeDelivery chan struct{}
	stop                     context.CancelFunc
	stopped                  sync.WaitGroup

	// caughtUp and journalSeen count the openings of each file that delivery and the writer have dealt with.
	caughtUp, journalSeen int64

	// telling is held while a callback runs, so that receipts come one at a time and in order.
	telling sync.Mutex

	// mu guards the rest, and the fields of each submission. It is never held across I/O or a callback.
	mu                            sync.Mutex
	held                          []*submission               // not in the journal yet, oldest first
	heldTraces                    int                         // bytes
	unsaved                       map[uuid.UUID]*submission   // not in the records yet
	inherited                     int                         // left waiting in the journal by an earlier process
	queued                        []queuedWrite               // writes other than finishes, oldest first
	declareCourses, declareEvents func(context.Context) error // the latest, or nil
	counts                        counts
	away                          bool // the last delivery failed
	diskFailing                   bool // the last write to the journal failed
}

type submission struct {
	finish     Finish
	tell       func(Receipt)
	since      time.Time
	state      State
	journalled bool
}

// NewRecorder starts a recorder, which first delivers whatever an earlier process left waiting.
// Any courses are declared before that, as by SetCourses.
func NewRecorder(s *Store, courses ...Course) *Recorder {
	ctx, stop := context.WithCancel(context.Background())
	r := &Recorder{
		store:        s,
		wakeWriter:   make(chan struct{}, 1),
		wakeDelivery: make(chan struct{}, 1),
		stop:         stop,
		counts:       newCounts(),
		unsaved:      map[uuid.UUID]*submission{},
	}
	if len(courses) > 0 {
		r.SetCourses(courses)
	}
	var err error
	if r.inherited, err = s.countWaiting(ctx); err != nil {
		slog.Error("cannot read the finishes that were left waiting; retrying", "error", err)
	}
	r.stopped.Go(func() {
		keepDoing(ctx, r.wakeWriter, r.writeJournal, "cannot write to data_dir; finishes that the database does not take at once are kept in memory", "data_dir can be written again")
	})
	r.stopped.Go(func() {
		keepDoing(ctx, r.wakeDelivery, r.deliver, "cannot store records; play goes on and finishes wait", "records are being stored again")
	})
	r.stopped.Go(func() { s.keepFillingInBounds(ctx) })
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
func (r *Recorder) Submit(f Finish, tell func(Receipt)) {
	if tell == nil {
		tell = func(Receipt) {}
	}
	f.fillIn()
	err := f.normalise()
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
func logLost(f Finish, cause error) {
	slog.Error("a finish could not be saved", "player", f.Name, "uuid", f.Player, "course", f.Course,
		"ms", f.Time.Milliseconds(), "at", f.At, "error", cause)
}

// writeJournal puts the held finishes on local disk.
func (r *Recorder) writeJournal(ctx context.Context) error {
	// With nothing to write, this is what notices a journal that is locked or gone.
	local := r.store.local
	err := local.write(ctx, func(*tx) {})
	if opened := local.reopenings.Load(); opened != r.journalSeen || local.isDamaged() {
		r.journalSeen = opened
		r.requeue(ctx)
	}

	r.mu.Lock()
	batch := slices.Clone(r.held)
	finishes := finishesOf(batch)
	r.mu.Unlock()

	if len(batch) > 0 {
		if err == nil {
			err = r.store.journal(ctx, finishes)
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
	if f := local.fault.Load(); err == nil && f != nil {
		return f // another goroutine's write found the fault
	}
	return err
}

func finishesOf(submissions []*submission) []Finish {
	finishes := make([]Finish, len(submissions))
	for i, s := range submissions {
		finishes[i] = s.finish
	}
	return finishes
}

// tellDelayed gives an interim receipt for each finish that is not going to be saved at once.
func (r *Recorder) tellDelayed(all bool) {
	r.telling.Lock()
	defer r.telling.Unlock()
	var calls []func()
	r.mu.Lock()
	for _, s := range r.unsaved {
		state := NotSaved
		if s.journalled {
			state = Waiting
		}
		stuck := r.away && (s.journalled || r.diskFailing)
		if state > s.state && (all || stuck || time.Since(s.since) > receiptDelay) {
			s.state = state
			calls = append(calls, func() { s.tell(Receipt{State: state}) })
		}
	}
	r.mu.Unlock()
	for _, call := range calls {
		call()
	}
}

// tellSaved reports whether anybody was waiting to hear.
func (r *Recorder) tellSaved(key uuid.UUID, placing Placing) bool {
	r.telling.Lock()
	defer r.telling.Unlock()
	r.mu.Lock()
	s := r.unsaved[key]
	delete(r.unsaved, key)
	r.mu.Unlock()
	if s != nil {
		s.tell(Receipt{State: Saved, Placing: placing})
	}
	return s != nil
}

// Unsaved returns how many finishes are not in the database yet, whether in memory or on local disk.
func (r *Recorder) Unsaved() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.unsaved) + r.inherited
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
	if err := r.deliver(ctx); err != nil && r.Unsaved() > 0 {
		slog.Warn("stopping with finishes that are not in the database yet", "finishes", r.Unsaved(), "error", err)
	}
	r.tellDelayed(true)
	_ = r.saveCounts(ctx) // no reason to fail a stop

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
func (r *Recorder) onlyInMemory() []Finish {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.diskFailing {
		return nil
	}
	return finishesOf(slices.DeleteFunc(slices.Clone(r.held), func(s *submission) bool { return r.unsaved[s.finish.Key] == nil }))
}
