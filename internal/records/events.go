package records

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/records/database"
)

// storedEvent is an event with all that decides whether it may change.
type storedEvent struct {
	period
	DeclaredBy, Anew string
	Overruled        wordList

	courses []string // sorted
	earlier int      // how many events had its id before
}

// storedEvents gives them by id.
func (t *tx) storedEvents() map[string]*storedEvent {
	events := map[string]*storedEvent{}
	for e := range database.Each[storedEvent](t.Tx, `SELECT `+periodColumns+`, b.declared_by, b.anew, b.overruled FROM boards b WHERE b.event IS NOT NULL`) {
		events[e.Event] = &e
	}
	for r := range database.Each[ranking](t.Tx, `SELECT b.event, c.course FROM boards b JOIN board_courses c ON c.board = b.id WHERE b.event IS NOT NULL`) {
		events[r.Event].courses = append(events[r.Event].courses, r.Course)
	}
	for id, e := range events {
		slices.Sort(e.courses)
		for events[course.Event{ID: id, Earlier: e.earlier}.PastID()] != nil {
			e.earlier++
		}
	}
	return events
}

func (e *storedEvent) event() course.Event {
	return course.Event{
		ID: e.Event, Name: e.Name, Courses: e.courses, Scoring: e.Scoring, Earlier: e.earlier,
		From: time.UnixMilli(e.Opens).UTC(), To: time.UnixMilli(e.Closes).UTC(),
	}
}

func sortedCourses(e course.Event) []string {
	return slices.Compact(slices.Sorted(slices.Values(e.Courses)))
}

// termsOf sums up which runs an event counts, and how it scores them.
func termsOf(e course.Event) string {
	sum := sha256.Sum256(fmt.Append(nil, e.From.UnixMilli(), e.To.UnixMilli(), cmp.Or(e.Scoring, course.ScoreByTime), sortedCourses(e)))
	return fmt.Sprintf("%x", sum[:8])
}

// SetEvents declares the events in the config, after their courses, and ranks those that are new or have changed.
// An event that raises a [Question] stays as it was. One that is left out is kept if it has closed.
func (s *Store) SetEvents(ctx context.Context, events []course.Event) error {
	return s.writeInSlices(ctx, func(t *tx) bool { return t.declareEvents(events) })
}

// SetSomeEvents is one slice of SetEvents.
func (s *Store) SetSomeEvents(ctx context.Context, events []course.Event) (more bool, err error) {
	err = s.write(ctx, func(t *tx) { more = t.declareEvents(events) })
	return more, err
}

func (t *tx) declareEvents(events []course.Event) (more bool) {
	stored := t.storedEvents()
	for _, e := range events {
		old := stored[e.ID]
		delete(stored, e.ID)
		e = withRenamedCourses(e, old)
		switch verdict, _ := t.judge(e, old); {
		case verdict == unchanged && (old.Name != database.Storable(e.Name) || old.DeclaredBy == "" && t.sidecar != ""):
			t.Exec(`UPDATE boards SET name = $2, declared_by = $3 WHERE id = $1`, old.ID, database.Storable(e.Name), cmp.Or(old.DeclaredBy, t.sidecar))
			t.noteEdit()
		case verdict == replaces || verdict == follows:
			if t.replaceEvent(old, e, verdict); t.isLate() {
				return true
			}
		}
	}
	for _, left := range stored {
		if !t.IsPostgres() && left.isOpen(time.Now()) { // on a network it may be another sidecar's
			t.deletePeriod(left.ID)
		}
	}
	return false
}

// replaceEvent takes nil for old if the id is new.
func (t *tx) replaceEvent(old *storedEvent, e course.Event, v verdict) {
	var overruled wordList
	if old != nil {
		if overruled = old.Overruled.with(termsOf(old.event())); v == follows {
			t.Exec(`UPDATE boards SET event = $2 WHERE id = $1`, old.ID, old.event().PastID())
		} else {
			t.deletePeriod(old.ID)
		}
	}
	b := t.addPeriod(period{Event: e.ID, Name: database.Storable(e.Name), Scoring: cmp.Or(e.Scoring, course.ScoreByTime), Opens: e.From.UnixMilli(), Closes: e.To.UnixMilli()})
	t.Exec(`UPDATE boards SET declared_by = $2, overruled = $3 WHERE id = $1`, b.ID, t.sidecar, string(overruled))
	for some := range slices.Chunk(sortedCourses(e), database.ListLimit) {
		args := database.Arguments{b.ID}
		list := database.List(&args, some)
		t.Exec(`INSERT INTO board_courses (course, board, `+rankingColumns+`)
			SELECT course, CAST($1 AS INTEGER), `+rankingColumns+` FROM board_courses WHERE board = `+currentSeason+` AND course IN `+list, args...)
	}
	known := t.coursesOn(b.ID)
	for _, id := range e.Courses {
		if !slices.Contains(known, id) {
			t.saveRanking(ranking{period: b, Course: id})
		}
	}
	if !b.isOpen(time.Now()) { // its courses may have changed since
		t.Exec(`UPDATE board_courses SET revision = COALESCE((SELECT revision FROM runs
			WHERE course = board_courses.course AND at >= $2 AND at < $3 AND NOT imported ORDER BY at DESC, id DESC LIMIT 1), revision) WHERE board = $1`, b.ID, b.Opens, b.Closes)
		t.Exec(`UPDATE board_courses SET ranks_with = COALESCE((SELECT ranks_with FROM kept_revisions k
			WHERE k.course = board_courses.course AND k.revision = board_courses.revision), '') WHERE board = $1`, b.ID)
	}
	t.start(job{Kind: rankAgain, Board: b.ID})
}

// HasEvent reports whether the store ranks an event as it is given, with nothing left to catch up on. Just after a reload it may not yet.
func (s *Store) HasEvent(ctx context.Context, e course.Event) (has bool, err error) {
	err = s.read(ctx, func(t *tx) {
		p, found := database.First(t.periods(`WHERE b.event = $1`, e.ID))
		if stored := (storedEvent{period: p, courses: t.coursesOn(p.ID)}); !found || termsOf(stored.event()) != termsOf(e) || t.hasJobs() {
			return
		}
		// The next id in the row of past events must be the one that this event will get.
		before := e
		before.Earlier--
		has = len(t.periods(`WHERE b.event = $1`, e.PastID())) == 0 && (e.Earlier == 0 || len(t.periods(`WHERE b.event = $1`, before.PastID())) > 0)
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
		for _, e := range slices.SortedFunc(maps.Values(t.storedEvents()), func(a, b *storedEvent) int { return cmp.Or(cmp.Compare(b.Closes, a.Closes), cmp.Compare(a.ID, b.ID)) }) {
			events = append(events, e.event())
		}
	})
	return events, err
}
