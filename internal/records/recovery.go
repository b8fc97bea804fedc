package records

import (
	"context"
	"log/slog"
	"slices"
)

// lacksNewestFinish is a quick sign that the records are older than the journal.
func (s *Store) lacksNewestFinish(ctx context.Context) (lacks bool, err error) {
	newest, err := s.readJournal(ctx, `WHERE stage <> 'waiting' ORDER BY id DESC LIMIT 1`)
	if err != nil || len(newest) == 0 {
		return false, err
	}
	err = s.records.read(ctx, func(t *tx) { lacks = !t.hasRun(newest[0].Key) })
	return lacks, err
}

// recoverJournal stores again those of this sidecar's finishes that the records no longer have, and
// returns how many. Their traces are gone, and no reward is repeated.
func (s *Store) recoverJournal(ctx context.Context) (recovered int, err error) {
	finishes, err := s.readJournal(ctx, `WHERE stage <> 'waiting' ORDER BY id`)
	if err != nil {
		return 0, err
	}
	for some := range slices.Chunk(finishes, 500) {
		err := s.records.write(ctx, func(t *tx) {
			for _, f := range some {
				if !t.hasRun(f.Key) {
					t.record(f)
					recovered++
				}
			}
			t.exec(`UPDATE counters SET rereads = rereads + 1`) // change numbers are being given out a second time
		})
		if err != nil {
			return 0, err
		}
	}
	return recovered, nil
}

// catchUp prepares a records file that has just been opened, which may be new or older than the journal.
// Only the goroutine that delivers calls it.
func (r *Recorder) catchUp(ctx context.Context) error {
	records := r.store.records
	if records.isPostgres() {
		return nil
	}
	if err := records.ready(ctx); err != nil {
		return err
	}
	opened := records.reopenings.Load() + 1
	if opened == r.caughtUp {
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
	lacks, err := r.store.lacksNewestFinish(ctx)
	if err == nil && (lacks || opened > 1) {
		recovered, err = r.store.recoverJournal(ctx)
	}
	// A journal that cannot be read must not hold up new finishes. Any other failure is tried again.
	if onlyJournalFails := r.store.local.fault.Load() != nil && records.fault.Load() == nil; err != nil && !onlyJournalFails {
		return err
	}
	if recovered > 0 {
		slog.Warn("the records lacked finishes of the last week, which have been stored again from "+localFile+
			"; strike again any that were struck. To start afresh, stop the sidecar and remove both files",
			"file", records.path, "finishes", recovered)
	}
	r.caughtUp = opened
	return nil
}

// requeue holds in memory again the unsaved finishes that were left to a journal that is now damaged or gone.
func (r *Recorder) requeue(ctx context.Context) {
	waiting, _ := r.store.countWaiting(ctx) // none, if it cannot be read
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
