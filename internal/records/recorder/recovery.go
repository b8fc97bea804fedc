package recorder

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/records"
	"tasidecar/internal/records/database"
	"tasidecar/internal/records/local"
)

const (
	// watchEvery is how often the records are compared with the journal.
	watchEvery = time.Second
	// longTimeout is for an upgrade of the format, and for a recovery.
	longTimeout = time.Hour
)

// watch is what delivery knows of the records, to notice when they go back in time. Only its goroutine uses it.
type watch struct {
	openings int64 // of the file, that it has dealt with
	head     records.Head
	looked   time.Time
	newest   uuid.UUID // the latest finish that they took
	wentBack bool
	// lostForGood counts the journal's decisions that the last recovery could not use.
	lostForGood int
	refusals
}

// KeepDecisions copies what admins have done into the journal, and returns what the records have lost of that.
func KeepDecisions(ctx context.Context, store *records.Store, journal *local.File) (lost []records.Decision, err error) {
	kept, err := journal.Decisions(ctx) // first, or another process's newest would seem lost
	if err != nil {
		return nil, err
	}
	stored, err := store.Decisions(ctx)
	if err != nil {
		return nil, err
	}
	if fresh := without(stored, kept); len(fresh) > 0 {
		err = journal.AddDecisions(ctx, fresh)
	}
	return without(kept, stored), err
}

func without(all, others []records.Decision) []records.Decision {
	keys := map[string]bool{}
	for _, d := range others {
		keys[d.Key()] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(d records.Decision) bool { return keys[d.Key()] })
}

// Recover stores again the finishes, decisions and claims that the journal has and the records lack.
// The finishes' traces are gone, and no reward is repeated.
func Recover(ctx context.Context, store *records.Store, journal *local.File) (done records.Recovered, err error) {
	claims, err := journal.Claims(ctx, local.NoLimit)
	if err != nil {
		return done, err
	}
	finishes, err := journal.Delivered(ctx, local.NoLimit)
	if err != nil {
		return done, err
	}
	decisions, err := KeepDecisions(ctx, store, journal)
	if err != nil && len(decisions) == 0 {
		return done, err
	}
	slices.Reverse(finishes)
	if done, err = store.Recover(ctx, finishes, decisions); err != nil || len(claims) == 0 {
		return done, err
	}
	slices.Reverse(claims) // the newest is the sign that they are all there
	return done, store.RecoverClaims(ctx, claims)
}

// followFile fails with ErrWentBack if the records file has been replaced since catchUp.
func (r *Recorder) followFile(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, longTimeout)
	defer cancel()
	if err := r.store.DB().Ready(ctx); err != nil {
		return err
	}
	if opened := r.store.DB().Reopenings(); opened != r.watch.openings {
		r.watch.openings = opened
		return records.ErrWentBack
	}
	return nil
}

// catchUp keeps the journal's copy of the decisions, and recovers if the records are older than the journal.
func (r *Recorder) catchUp(ctx context.Context) (more bool, err error) {
	w := &r.watch
	if err := r.followFile(ctx); err != nil {
		return false, err
	}
	if w.isResting() || !w.wentBack && time.Since(w.looked) < watchEvery {
		return false, nil
	}
	refusal, outage := r.try(ctx, longTimeout, r.compareWithJournal)
	// A journal that cannot be read must not hold up new finishes. Any other failure is tried again.
	if onlyJournalFails := database.IsFault(outage) && r.journal.Fault() != nil && r.store.DB().Fault() == nil; outage != nil && !onlyJournalFails {
		return false, outage
	}
	if refusal != nil && w.add() == 1 {
		slog.Error("cannot compare the records with "+database.LocalFile+"; finishes go on, and it is tried again", "error", refusal)
	}
	if w.looked = time.Now(); refusal != nil || outage != nil {
		w.newest, w.head = uuid.Nil, records.Head{}
	}
	w.wentBack = w.wentBack && refusal != nil
	return false, nil
}

func (r *Recorder) compareWithJournal(ctx context.Context) error {
	w := &r.watch
	quick, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	head, err := r.store.Head(quick)
	if err != nil || head == w.head && !w.wentBack {
		return err
	}
	newest, lacks, err := r.lacksNewest(quick)
	if err != nil {
		return err
	}
	var lost []records.Decision
	if !head.SameEdits(w.head) {
		if lost, err = KeepDecisions(quick, r.store, r.journal); err != nil && !lacks {
			return err
		}
	}
	// A decision on what the records no longer have stays lost, and is no sign of anything new.
	w.wentBack = w.wentBack || lacks || head.Number < w.head.Number || len(lost) > w.lostForGood
	if w.wentBack {
		if err := r.recover(ctx, len(lost)); err != nil {
			return err
		}
	}
	w.head, w.newest, w.wentBack = head, newest, false
	return nil
}

// lacksNewest is a quick sign that the records are older than the journal. It also gives the newest finish there.
func (r *Recorder) lacksNewest(ctx context.Context) (finish uuid.UUID, lacks bool, err error) {
	finishes, err := r.journal.Delivered(ctx, 1)
	if len(finishes) > 0 {
		finish = finishes[0].Key
		var stored map[uuid.UUID]records.Run
		if stored, err = r.store.RunsByKey(ctx, finish); len(stored) == 0 {
			return finish, err == nil, err
		}
	}
	if err != nil {
		return finish, false, err
	}
	claims, err := r.journal.Claims(ctx, 1)
	if len(claims) == 0 {
		return finish, false, err
	}
	free, err := r.store.Unclaimed(ctx, claims[0].Key)
	return finish, len(free) > 0, err
}

func (r *Recorder) recover(ctx context.Context, lostDecisions int) error {
	r.mu.Lock()
	courses, hasCourses := r.courses, r.hasCourses
	r.mu.Unlock()
	// The courses come first, since a new file has none. An answer that is recovered may then let them change.
	if hasCourses {
		if err := r.store.SetCourses(ctx, courses); err != nil {
			return err
		}
	}
	done, err := Recover(ctx, r.store, r.journal)
	if err != nil {
		return err
	}
	r.watch.lostForGood = max(0, lostDecisions-done.Decisions)
	r.DeclareAgain()
	if done != (records.Recovered{}) {
		slog.Warn("the records had gone back in time; what "+database.LocalFile+" still had is stored again. To start afresh, stop the sidecar and remove that too",
			"database", r.store.DB().String(), "finishes", done.Finishes, "actions", done.Decisions)
	}
	return nil
}

// requeue holds in memory again the unsaved finishes that were left to a journal that is now damaged or gone.
func (r *Recorder) requeue(ctx context.Context) {
	waiting, _ := r.journal.CountWaiting(ctx) // none, if it cannot be read
	r.mu.Lock()
	defer r.mu.Unlock()
	r.inherited = min(r.inherited, waiting)
	var back []*submission
	for _, s := range r.unsaved {
		if s.journalled {
			s.journalled, back = false, append(back, s)
		}
	}
	slices.SortFunc(back, func(a, b *submission) int { return a.since.Compare(b.since) })
	r.held = append(back, r.held...)
}
