package recorder

import (
	"cmp"
	"context"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/course"
	"tasidecar/timing"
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

const (
	// resultDelay lets an event's last finishes reach the records.
	resultDelay = 5 * time.Second
	// sharedResultDelay also allows for those that another sidecar is still confirming.
	sharedResultDelay = resultDelay + timing.WorldWait
	// longestExpected keeps a client that stalls its own finish from holding up everybody's prizes.
	longestExpected = 2 * time.Minute
)

// Expect says that a player has crossed a line, and that the finish may yet be submitted with that
// date. The zero time withdraws it. It does not block.
func (r *Recorder) Expect(player uuid.UUID, crossed time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if crossed.IsZero() {
		delete(r.expected, player)
	} else {
		r.expected[player] = crossed
	}
}

func (r *Recorder) expectsBefore(closes time.Time) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, crossed := range r.expected {
		if age := time.Since(crossed); age > time.Since(closes) && age < longestExpected {
			return true
		}
	}
	return false
}

// IsFinal reports whether an event's result can be announced and paid. A finish that this sidecar is
// still confirming, or that waits on its disk, may change it.
func (r *Recorder) IsFinal(ctx context.Context, event course.Event) (bool, error) {
	delay := resultDelay
	if r.store.DB().IsPostgres() {
		delay = sharedResultDelay
	}
	// In this order, since a finish is submitted before it ceases to be expected.
	if time.Since(event.To) < delay || r.expectsBefore(event.To) || r.Unsaved() > 0 {
		return false, nil
	}
	return r.store.HasEvent(ctx, event)
}
