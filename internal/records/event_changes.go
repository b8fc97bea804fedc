package records

import (
	"slices"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/records/database"
)

// verdict is what becomes of an event that is declared under an id.
type verdict int

const (
	unchanged verdict = iota
	replaces          // it takes the place of any stored one
	follows           // it is a new event, and the stored one is kept under its PastID
	waits             // for an admin
	tooLate           // the stored one's result stands
)

// withRenamedCourses lets an event keep the courses that the config names by names which they no longer have.
func withRenamedCourses(e course.Event, old *storedEvent) course.Event {
	if old == nil || len(e.Unknown) == 0 {
		return e
	}
	found := slices.DeleteFunc(slices.Clone(e.Courses), func(id string) bool { return slices.Contains(e.Unknown, id) })
	if lost := slices.DeleteFunc(slices.Clone(old.courses), func(id string) bool { return slices.Contains(found, id) }); len(lost) == len(e.Unknown) {
		e.Courses = append(found, lost...)
	}
	return e
}

// judge is the one rule for changes of an event. It also says how many players would lose a time.
func (t *tx) judge(e course.Event, old *storedEvent) (v verdict, players int) {
	if old == nil {
		return replaces, 0
	}
	terms, now := termsOf(e), time.Now()
	if terms == termsOf(old.event()) {
		return unchanged, 0
	}
	// Two sidecars may read the same dates in different time zones, so one does not overrule another unasked.
	opposed := t.IsPostgres() && old.DeclaredBy != t.sidecar && old.DeclaredBy != ""
	hasResult := !old.isOpen(now) && (t.hasJobs() || t.Number(`SELECT 1 FROM totals WHERE board = $1 LIMIT 1`, old.ID) == 1)
	switch isOver := !now.Before(e.To); {
	case hasResult && (isOver || e.From.UnixMilli() < old.Closes), isOver && opposed && !old.isOpen(now):
		return tooLate, 0
	case hasResult:
		v = follows
	default:
		v, players = replaces, t.playersLeftOut(old, e)
	}
	if (players > 0 || opposed) && old.Anew != terms {
		return waits, players
	}
	return v, players
}

// playersLeftOut is at least 1 if anybody has a time in an event that other terms would not count.
func (t *tx) playersLeftOut(old *storedEvent, e course.Event) int {
	args := database.Arguments{old.ID}
	dropped := `SELECT COUNT(DISTINCT player) FROM standings WHERE board = $1 AND course NOT IN ` + database.List(&args, e.Courses)
	players := t.Number(dropped, args...)
	for _, cut := range [][2]int64{{old.Opens, min(e.From.UnixMilli(), old.Closes)}, {max(e.To.UnixMilli(), old.Opens), old.Closes}} {
		players = max(players, t.Number(`SELECT COUNT(DISTINCT r.player) FROM board_courses c CROSS JOIN runs r
			WHERE c.board = $1 AND r.course = c.course AND r.at >= $2 AND r.at < $3 AND NOT r.imported AND NOT r.struck AND r.cleared = 0
				AND r.player NOT IN (SELECT id FROM players WHERE hidden) AND (c.rank_old OR `+onRevision+`)`, old.ID, cut[0], cut[1]))
	}
	return int(players)
}

func (t *tx) reviewEvents(events []course.Event, review *Review) {
	stored := t.storedEvents()
	review.Events = map[string]course.Event{}
	for _, wanted := range events {
		old := stored[wanted.ID]
		e := withRenamedCourses(wanted, old)
		q := Question{Kind: EventChanged, ID: e.ID, Name: e.Name, value: termsOf(e)}
		var v verdict
		switch v, q.Players = t.judge(e, old); {
		case v == replaces || v == follows:
			review.Undeclared = true
			continue
		case v == waits:
			q.Settled = old.Overruled.has(q.value)
			review.Questions = append(review.Questions, q)
		case v == tooLate && time.Now().Before(e.To): // the owner expects it to be open
			q.Kind, q.Settled = EventClosed, true
			review.Questions = append(review.Questions, q)
		}
		if termsOf(wanted) != termsOf(old.event()) || old.earlier > 0 {
			review.Events[e.ID] = old.event()
		}
	}
}
