package recorder

import (
	"cmp"
	"context"

	"tasidecar/internal/records/local"
)

// Claim reports true once for a key, among all sidecars and for good. Whatever must happen at most
// once is claimed first and done second, so a crash in between loses it, and nothing repeats it.
// Unlike the recorder's other writes it waits for the records. It is safe to repeat after an error.
func (r *Recorder) Claim(ctx context.Context, key string) (won bool, err error) {
	if r.Claimed(key) {
		return false, nil
	}
	// The local copy's errors do not matter: the records decide.
	earlier, _ := r.journal.Claim(ctx, key)
	owner, err := r.store.Claim(ctx, key, cmp.Or(earlier.Owner, r.process))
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

// Own is Claim for what a crash must not lose. It reports true on one sidecar, over restarts too, until Fulfil.
func (r *Recorder) Own(ctx context.Context, key string) (owed bool, err error) {
	if r.Claimed(key) {
		return false, nil
	}
	c, err := r.journal.Claim(ctx, key)
	if err == nil && c.Owner == "" {
		if c.Owner, err = r.store.Claim(ctx, key, c.OwnName); err == nil {
			err = r.journal.SaveClaim(ctx, key, c.Owner)
		}
	}
	if owed = err == nil && c.Owner == c.OwnName && !c.Fulfilled; err == nil && !owed {
		r.setClaimed(key)
	}
	return owed, err
}

// Fulfil ends claims that this sidecar owns, and queues the payment that they were for, which may be zero.
func (r *Recorder) Fulfil(ctx context.Context, p local.Payment, keys ...string) error {
	err := r.journal.Fulfil(ctx, p, keys...)
	if err == nil {
		r.setClaimed(keys...)
	}
	return err
}

func (r *Recorder) setClaimed(keys ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, key := range keys {
		r.claimed[key] = true
	}
}

// Claimed reports whether Claim or Own has had its last word on a key, so that nothing need be prepared for it.
func (r *Recorder) Claimed(key string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.claimed[key]
}
