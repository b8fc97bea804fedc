package recorder

import (
	"context"
	"log/slog"
	"slices"

	"tasidecar/internal/records"
	"tasidecar/internal/records/database"
	"tasidecar/internal/records/local"
)

// Recover stores again those of this sidecar's finishes that the records no longer have, and
// returns how many. Their traces are gone, and no reward is repeated.
func Recover(ctx context.Context, store *records.Store, journal *local.File) (recovered int, err error) {
	finishes, err := journal.Delivered(ctx, local.NoLimit)
	slices.Reverse(finishes)
	for some := range slices.Chunk(finishes, 500) {
		n, err := store.Recover(ctx, some)
		if err != nil {
			return 0, err
		}
		recovered += n
	}
	return recovered, err
}

// lacksNewestFinish is a quick sign that the records are older than the journal.
func (r *Recorder) lacksNewestFinish(ctx context.Context) (bool, error) {
	newest, err := r.journal.Delivered(ctx, 1)
	if len(newest) == 0 {
		return false, err
	}
	stored, err := r.store.RunsByKey(ctx, newest[0].Key)
	return len(stored) == 0, err
}

// catchUp prepares a records file that has just been opened, which may be new or older than the journal.
// Only the goroutine that delivers calls it.
func (r *Recorder) catchUp(ctx context.Context) error {
	db := r.store.DB()
	if db.IsPostgres() {
		return nil
	}
	if err := db.Ready(ctx); err != nil {
		return err
	}
	opened := db.Reopenings() + 1
	if opened == r.recordsSeen {
		return nil
	}
	r.mu.Lock()
	declarations := []func(context.Context) error{r.declareCourses, r.declareEvents}
	r.mu.Unlock()
	for _, declare := range declarations {
		if declare != nil {
			if err := declare(ctx); err != nil {
				return err
			}
		}
	}
	var recovered int
	lacks, err := r.lacksNewestFinish(ctx)
	if err == nil && (lacks || opened > 1) {
		recovered, err = Recover(ctx, r.store, r.journal)
	}
	// A journal that cannot be read must not hold up new finishes. Any other failure is tried again.
	if onlyJournalFails := r.journal.Fault() != nil && db.Fault() == nil; err != nil && !onlyJournalFails {
		return err
	}
	if recovered > 0 {
		slog.Warn("the records lacked finishes of the last week, which have been stored again from "+database.LocalFile+
			"; strike again any that were struck. To start afresh, stop the sidecar and remove both files",
			"file", db.String(), "finishes", recovered)
	}
	r.recordsSeen = opened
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
