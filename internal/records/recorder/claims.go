package recorder

import (
	"cmp"
	"context"
	"time"

	"tasidecar/internal/course"
)

// Claim reports true once for a key, among all sidecars and for good. Whatever must happen at most
// once is claimed first and done second, so a crash in between loses it, and nothing repeats it.
// Unlike the recorder's other writes it waits for the records. It is safe to repeat after an error.
func (r *Recorder) Claim(ctx context.Context, key string) (won bool, err error) {
	if r.Claimed(key) {
		return false, nil
	}
	// The local copy's errors do not matter: the records decide.
	earlier, _ := r.journal.ClaimOwner(ctx, key)
	owner, err := r.store.Claim(ctx, key, cmp.Or(earlier, r.process))
	if err != nil {
		return false, err
	}
	_ = r.journal.SaveClaim(ctx, key, owner)
	r.mu.Lock()
	defer r.mu.Unlock()
	won = owner == r.process && !r.claimed[key]
	r.claimed[key] = true
	return won, nil
}

// Claimed reports whether Claim has already answered for a key, so that nothing need be prepared for it.
func (r *Recorder) Claimed(key string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.claimed[key]
}

// resultDelay lets an event's last finishes reach the records, from other sidecars too.
const resultDelay = 5 * time.Second

// IsFinal reports whether an event's result can be announced and paid. A finish that still waits on this
// sidecar's disk may change it.
func (r *Recorder) IsFinal(ctx context.Context, event course.Event) (bool, error) {
	if time.Since(event.To) < resultDelay || r.Unsaved() > 0 {
		return false, nil
	}
	return r.store.HasEvent(ctx, event)
}
