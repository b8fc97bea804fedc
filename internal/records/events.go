package records

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// Event is what the store needs to know of an event.
type Event struct {
	ID       string
	Name     string   // with & codes
	Courses  []string // ids; the store returns them sorted
	From, To time.Time
	Scoring  Scoring
}

// SetEvents declares the events in the config, after their courses, and ranks those that are new or have changed.
// An event that is left out is kept if it has closed.
func (s *Store) SetEvents(ctx context.Context, events []Event) error {
	return s.records.write(ctx, func(t *tx) {
		for _, e := range events {
			t.declareEvent(e)
		}
		if s.records.isPostgres() {
			return // the rest may be another sidecar's
		}
		for _, b := range t.boards(`WHERE b.event IS NOT NULL`) {
			if b.isOpen(time.Now()) && !slices.ContainsFunc(events, func(e Event) bool { return storable(e.ID) == b.event }) {
				t.deleteBoard(b.id)
			}
		}
	})
}

func (t *tx) declareEvent(e Event) {
	b := board{event: storable(e.ID), name: storable(e.Name), scoring: e.Scoring, opens: e.From.UnixMilli(), closes: e.To.UnixMilli()}
	if b.scoring != ByPoints {
		b.scoring = ByTime
	}
	courses := slices.Compact(slices.Sorted(slices.Values(e.Courses)))
	if old, found := first(t.boards(`WHERE b.event = $1`, b.event)); found {
		if old.scoring == b.scoring && old.opens == b.opens && old.closes == b.closes && slices.Equal(t.coursesOn(old.id), courses) {
			t.exec(`UPDATE boards SET name = $2 WHERE id = $1 AND name <> $2`, old.id, b.name)
			return
		}
		t.deleteBoard(old.id)
	}
	b = t.addBoard(b)
	t.nextChange()
	for _, course := range courses {
		r, _ := first(t.rankings(`WHERE c.course = $1 AND c.board = `+currentSeason, course))
		r.board, r.course = b, course
		if !b.isOpen(time.Now()) {
			// The course may have changed since.
			t.row(`SELECT revision FROM runs WHERE course = $1 AND at >= $2 AND at < $3 AND NOT imported ORDER BY at DESC, id DESC LIMIT 1`,
				course, b.opens, b.closes)(&r.revision)
		}
		t.saveRanking(r)
		t.rebuildRanking(r)
	}
}

func (t *tx) coursesOn(board int64) []string {
	courses := collect(t, scanOne[string], `SELECT course FROM board_courses WHERE board = $1`, board)
	slices.Sort(courses)
	return courses
}

func (t *tx) event(id string) board {
	b, found := first(t.boards(`WHERE b.event = $1`, storable(id)))
	if !found {
		t.fail(fmt.Errorf("event %q: %w", id, ErrNotFound))
	}
	return b
}

// Events lists the events that any sidecar has declared, the one that closes last first.
func (s *Store) Events(ctx context.Context) (events []Event, err error) {
	err = s.records.read(ctx, func(t *tx) {
		for _, b := range t.boards(`WHERE b.event IS NOT NULL ORDER BY b.closes DESC, b.id`) {
			events = append(events, Event{
				ID: b.event, Name: b.name, Courses: t.coursesOn(b.id), Scoring: b.scoring,
				From: time.UnixMilli(b.opens).UTC(), To: time.UnixMilli(b.closes).UTC(),
			})
		}
	})
	return events, err
}
