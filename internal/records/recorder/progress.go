package recorder

import (
	"context"
	"slices"

	"tasidecar/internal/course"
	"tasidecar/internal/records"
)

// ChangeProgress does not block. Changes are written together, twice a second, and wait in memory for a database that is away.
func (r *Recorder) ChangeProgress(change records.ProgressChange) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.progress) < maxQueued {
		r.progress = append(r.progress, change)
	}
}

// SavedProgress is Store.SavedProgress with the changes that have yet to be written.
func (r *Recorder) SavedProgress(ctx context.Context, who records.PlayerOnCourse) (course.Progress, error) {
	// They are taken first, so one may be applied twice. That gives the same, and missing one would not.
	changes := r.unsavedProgress()
	saved, err := r.store.SavedProgress(ctx, who)
	for _, change := range changes {
		if change.PlayerOnCourse == who {
			saved = change.Apply(saved)
		}
	}
	return saved, err
}

func (r *Recorder) unsavedProgress() []records.ProgressChange {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clip(r.progress)
}

// saveProgress leaves it to delivery to say that the records are away.
func (r *Recorder) saveProgress(ctx context.Context) error {
	for changes := r.unsavedProgress(); len(changes) > 0; {
		var done int
		refusal, outage := r.try(ctx, writeTimeout, func(ctx context.Context) (err error) {
			done, err = r.store.ChangeProgress(ctx, changes)
			return err
		})
		if refusal != nil || outage != nil {
			return refusal
		}
		r.mu.Lock()
		r.progress, changes = r.progress[done:], changes[done:]
		r.mu.Unlock()
	}
	return nil
}
