package records

import (
	"context"
	"maps"
	"slices"

	"github.com/google/uuid"

	"tasidecar/internal/course"
	"tasidecar/internal/records/database"
)

// Question is a change that would take times off a board, and so waits for an admin to keep them or begin anew.
type Question struct {
	Kind     QuestionKind
	ID, Name string // of the course or the event
	// Players is how many have times at stake.
	Players int
	// Settled is set if an admin has already chosen against this sidecar's side. They can still answer again.
	Settled bool

	// value is the layout, the revisions or the terms that are asked about.
	value string
}

// QuestionKind is what has happened. The actions store it.
type QuestionKind string

const (
	// LayoutChanged is a course with another layout than its times have, here or on another sidecar.
	LayoutChanged QuestionKind = "layout"
	// CourseRemoved is a course that nobody can run, and that still gives points.
	CourseRemoved QuestionKind = "removed"
	// CourseClashed is a course that was migrated in with another layout.
	CourseClashed QuestionKind = "clash"
	// EventChanged is an event with other dates, courses or scoring than the records have.
	EventChanged QuestionKind = "event"
	// EventClosed is a change that comes too late. It has no answer.
	EventClosed QuestionKind = "closed"
)

const eventSubject = "event "

// Subject is what an admin calls the question.
func (q Question) Subject() string {
	if q.Kind == EventChanged || q.Kind == EventClosed {
		return eventSubject + q.ID
	}
	return q.ID
}

// Key is the same for as long as the question is.
func (q Question) Key() string { return string(q.Kind) + " " + q.ID + " " + q.value }

// Review is how the courses and events that a sidecar wants stand with the records.
type Review struct {
	Head      Head
	Questions []Question
	// Events has, by id, those that the records have otherwise than they are wanted.
	Events map[string]course.Event
	// Undeclared is set if something that raises no question has yet to be declared.
	Undeclared bool
}

// Holds reports whether a course's layout must wait.
func (r Review) Holds(id string) bool {
	return slices.ContainsFunc(r.Questions, func(q Question) bool { return q.Kind == LayoutChanged && q.ID == id })
}

// Review says what declaring a catalog, with the changes that wait in it, would do. It only reads.
func (s *Store) Review(ctx context.Context, catalog *course.Catalog) (Review, error) {
	var courses []Course
	for _, c := range catalog.All() {
		courses = append(courses, CourseOf(c.Wanted()))
	}
	return s.review(ctx, courses, catalog.WantedEvents())
}

func (s *Store) review(ctx context.Context, courses []Course, events []course.Event) (review Review, err error) {
	err = s.read(ctx, func(t *tx) {
		review.Head = t.head()
		stored := t.storedCourses("")
		for _, c := range courses {
			old := stored[c.ID]
			if q, asks := t.questionOn(old, c); asks {
				review.Questions = append(review.Questions, q)
				old.Clash = ""
			} else if !old.ranking().takes(c.Revision) || old.Anew == layoutOf(c) && old.Anew != layoutOf(old.Course) {
				review.Undeclared = true
			}
			old.Removed = ""
			stored[c.ID] = old
		}
		for _, id := range slices.Sorted(maps.Keys(stored)) {
			if q := t.questionLeftOn(stored[id]); q.Players > 0 {
				review.Questions = append(review.Questions, q)
			}
		}
		t.reviewEvents(events, &review)
	})
	return review, err
}

// QuestionOn gives the question that declaring one course would raise, or nil.
func (s *Store) QuestionOn(ctx context.Context, c Course) (question *Question, err error) {
	err = s.read(ctx, func(t *tx) {
		if q, asks := t.questionOn(t.storedCourses(c.ID)[c.ID], c); asks {
			question = &q
		}
	})
	return question, err
}

// layoutOf names all of a course that decides which times rank.
func layoutOf(c Course) string {
	if c.RankOldTimes {
		return c.Revision + "+old"
	}
	return c.Revision
}

// questionOn is the one rule for changes of a course, from any source.
func (t *tx) questionOn(old storedCourse, c Course) (q Question, asks bool) {
	unchanged := layoutOf(old.Course) == layoutOf(c) || old.Revision != "" && layoutOf(old.Course) == c.StrictRevision
	if old.ID == "" || unchanged || c.RankOldTimes || old.Anew == layoutOf(c) {
		return q, false
	}
	q = Question{Kind: LayoutChanged, ID: c.ID, Name: c.Name, value: c.Revision}
	next := t.rankingFor(c)
	for _, was := range t.openRankings(c.ID) {
		next.period = was.period
		q.Players = max(q.Players, t.playersLost(was, next))
	}
	// Even with no times yet, another sidecar's next finish would not rank.
	opposed := slices.ContainsFunc(t.others(old), func(d declaration) bool { return old.ranking().takes(d.Revision) && !next.takes(d.Revision) })
	own, _ := old.declaredBy(t.sidecar)
	q.Settled = own.Outvoted && own.Revision == c.Revision
	return q, q.Players > 0 || opposed
}

// playersLost counts those with a time that one ranking has and the next would not.
func (t *tx) playersLost(was, next ranking) int {
	switch {
	case next.takesAllOf(was):
		return 0
	case !was.takesAll() && !t.hasJobs() && !slices.ContainsFunc(was.RanksWith.with(was.Revision).words(), next.takes):
		return int(t.Number(`SELECT CAST(SUM(players) AS BIGINT) FROM bands WHERE board = $1 AND course = $2`, was.ID, was.Course))
	}
	var args database.Arguments
	condition := was.candidates(&args) + ` AND r.revision NOT IN ('', ` + args.Add(next.Revision) + `)`
	players := map[uuid.UUID]bool{}
	for e := range t.entries(condition, args...) {
		if was.counts(e) && !next.counts(e) {
			players[e.Player] = true
		}
	}
	return len(players)
}

// questionLeftOn gives what a removal or a migration has left to ask. It has no Players if that is nothing.
func (t *tx) questionLeftOn(c storedCourse) Question {
	q := Question{ID: c.ID, Name: c.Name}
	switch {
	case c.Clash != "":
		q.Kind, q.value = CourseClashed, string(c.Clash)
		now := c.ranking()
		now.period = t.season("")
		pooled := now
		pooled.RanksWith = now.RanksWith.with(c.Clash.words()...)
		if q.Players = t.playersLost(pooled, now); q.Players > 0 || c.Removed != removedUnasked {
			break
		}
		fallthrough
	case c.Removed == removedUnasked:
		q.Kind, q.Players = CourseRemoved, t.course(c.ID).Players
	}
	return q
}
