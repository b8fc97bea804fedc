package recorder

import (
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/records"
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
	State           State
	records.Placing // when Saved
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
func (r *Recorder) tellSaved(key uuid.UUID, placing records.Placing) bool {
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
