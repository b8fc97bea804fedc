package records

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/records/database"
)

// SetEvents declares the events in the config, after their courses, and ranks those that are new or have changed.
// An event that is left out is kept if it has closed.
func (s *Store) SetEvents(ctx context.Context, events []course.Event) error {
	return s.write(ctx, func(t *tx) {
		for _, e := range events {
			t.declareEvent(e)
		}
		if s.db.IsPostgres() {
			return // the rest may be another sidecar's
		}
		for _, b := range t.periods(`WHERE b.event IS NOT NULL`) {
			if b.isOpen(time.Now()) && !slices.ContainsFunc(events, func(e course.Event) bool { return database.Storable(e.ID) == b.Event }) {
				t.deletePeriod(b.ID)
			}
		}
	})
}

func (t *tx) declareEvent(e course.Event) {
	b := period{Event: database.Storable(e.ID), Name: database.Storable(e.Name), Scoring: cmp.Or(e.Scoring, course.ScoreByTime), Opens: e.From.UnixMilli(), Closes: e.To.UnixMilli()}
	if old, found := database.First(t.periods(`WHERE b.event = $1`, b.Event)); found {
		if t.ranksAs(old, e) {
			t.Exec(`UPDATE boards SET name = $2 WHERE id = $1 AND name <> $2`, old.ID, b.Name)
			return
		}
		t.deletePeriod(old.ID)
	}
	b = t.addPeriod(b)
	t.nextChange()
	for _, course := range sortedCourses(e) {
		r, _ := database.First(t.rankings(`WHERE c.course = $1 AND c.board = `+currentSeason, course))
		r.period, r.Course = b, course
		if !b.isOpen(time.Now()) {
			// The course may have changed since.
			t.Row(`SELECT revision FROM runs WHERE course = $1 AND at >= $2 AND at < $3 AND NOT imported ORDER BY at DESC, id DESC LIMIT 1`,
				course, b.Opens, b.Closes)(&r.Revision)
		}
		t.saveRanking(r)
		t.rebuildRanking(r)
	}
}

func sortedCourses(e course.Event) []string {
	return slices.Compact(slices.Sorted(slices.Values(e.Courses)))
}

// ranksAs reports whether a period counts the runs that an event asks for, and scores them its way.
func (t *tx) ranksAs(p period, e course.Event) bool {
	return p.Scoring == cmp.Or(e.Scoring, course.ScoreByTime) && p.Opens == e.From.UnixMilli() && p.Closes == e.To.UnixMilli() &&
		slices.Equal(t.coursesOn(p.ID), sortedCourses(e))
}

// HasEvent reports whether the store ranks an event as it is given. Just after a reload it may not yet.
func (s *Store) HasEvent(ctx context.Context, e course.Event) (has bool, err error) {
	err = s.read(ctx, func(t *tx) {
		p, found := database.First(t.periods(`WHERE b.event = $1`, database.Storable(e.ID)))
		has = found && t.ranksAs(p, e)
	})
	return has, err
}

func (t *tx) coursesOn(period int64) []string {
	courses := database.All[string](t.Tx, `SELECT course FROM board_courses WHERE board = $1`, period)
	slices.Sort(courses)
	return courses
}

func (t *tx) event(id string) period {
	b, found := database.First(t.periods(`WHERE b.event = $1`, database.Storable(id)))
	if !found {
		t.Fail(fmt.Errorf("event %q: %w", id, ErrNotFound))
	}
	return b
}

// Events lists the events that any sidecar has declared, the one that closes last first. They have no prizes,
// and their courses are sorted by id.
func (s *Store) Events(ctx context.Context) (events []course.Event, err error) {
	err = s.read(ctx, func(t *tx) {
		for _, b := range t.periods(`WHERE b.event IS NOT NULL ORDER BY b.closes DESC, b.id`) {
			events = append(events, course.Event{
				ID: b.Event, Name: b.Name, Courses: t.coursesOn(b.ID), Scoring: b.Scoring,
				From: time.UnixMilli(b.Opens).UTC(), To: time.UnixMilli(b.Closes).UTC(),
			})
		}
	})
	return events, err
}
