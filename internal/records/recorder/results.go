package recorder

import (
	"context"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/course"
	"tasidecar/timing"
)

const (
	// resultDelay lets an event's last finishes reach the records.
	resultDelay = 5 * time.Second
	// sharedResultDelay also allows for a sidecar that has only just started.
	sharedResultDelay = resultDelay + timing.WorldWait
	// longestExpected keeps a client that stalls its own finish from holding up everybody's prizes.
	longestExpected = 2 * time.Minute
	// longestWait is how long after its close an event waits for a sidecar that is cut off, or for a finish that is refused.
	longestWait = 6 * time.Hour
	// reportEvery is how often a sidecar tells the others how far it has stored.
	reportEvery = 5 * time.Second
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

// storedThrough is a moment before which every finish timed here is in the records. It is zero if that is not known.
func (r *Recorder) storedThrough() time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.inherited > len(r.refused) {
		return time.Time{}
	}
	age := resultDelay
	for _, crossed := range r.expected {
		if since := time.Since(crossed); since < longestExpected {
			age = max(age, since)
		}
	}
	for key, s := range r.unsaved {
		if since := time.Since(s.finish.At); r.refused[key].count == 0 || since < longestWait {
			age = max(age, since)
		}
	}
	return time.Now().Add(-age - time.Millisecond)
}

func (r *Recorder) reportProgress(ctx context.Context) (more bool, err error) {
	if !r.store.DB().IsPostgres() || time.Since(r.reported) < reportEvery {
		return false, nil
	}
	through := r.storedThrough()
	if through.IsZero() {
		return false, nil
	}
	r.reported = time.Now()
	_, outage := r.try(ctx, writeTimeout, func(ctx context.Context) error { return r.store.SetStoredThrough(ctx, through) })
	return false, outage
}

// IsFinal reports whether an event's result can be announced and paid. A finish that any sidecar is
// still confirming, or that waits on its disk, may change it.
func (r *Recorder) IsFinal(ctx context.Context, event course.Event) (bool, error) {
	shared, closedFor := r.store.DB().IsPostgres(), time.Since(event.To)
	if r.storedThrough().Before(event.To) || shared && closedFor < sharedResultDelay {
		return false, nil
	}
	if shared && closedFor < longestWait {
		if awaits, err := r.store.AwaitsSidecar(ctx, event); awaits || err != nil {
			return false, err
		}
	}
	return r.store.HasEvent(ctx, event)
}
