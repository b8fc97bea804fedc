//go:build unix

package records_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/records"
	"tasidecar/internal/records/backup"
	"tasidecar/internal/records/database"
)

// side is one sidecar's courses and events, and its way to the records.
type side struct {
	*records.Store
	t       *testing.T
	courses []records.Course
	events  []course.Event
}

func network(t *testing.T) (east, west *side) {
	t.Parallel()
	url := postgres.NewDatabase(t)
	join := func(name string) *side {
		return &side{Store: open(t, records.Options{DataDir: t.TempDir(), PostgresURL: url, Sidecar: name}), t: t, courses: []records.Course{dash}}
	}
	return join("east"), join("west")
}

// declare returns the questions that are left, as "kind id players".
func (s *side) declare() (questions []string) {
	s.t.Helper()
	check(s.t, s.SetCourses(s.t.Context(), s.courses))
	check(s.t, s.SetEvents(s.t.Context(), s.events))
	for _, q := range s.review().Questions {
		if questions = append(questions, fmt.Sprint(q.Kind, " ", q.ID, " ", q.Players)); q.Settled {
			questions[len(questions)-1] += " settled"
		}
	}
	return questions
}

func (s *side) review() records.Review {
	return must(s.ReviewOf(s.t.Context(), s.courses, s.events))(s.t)
}

func (s *side) answer(keep bool) {
	s.t.Helper()
	check(s.t, s.Answer(s.t.Context(), keep, s.review().Questions...))
}

func (s *side) finish(name string, ms int, at time.Time) records.Placing {
	f := finish(name, ms, 0)
	f.Revision, f.At = s.courses[0].Revision, at
	return record(s.t, s.Store, f)
}

func (s *side) top() string { return top(s.t, s.Store, records.BoardQuery{}) }

func (s *side) standings(event string) string {
	return top(s.t, s.Store, records.BoardQuery{Board: records.OverallBoard(records.InEvent(event))})
}

func alone(t *testing.T, s *records.Store) *side {
	return &side{Store: s, t: t, courses: []records.Course{dash}}
}

func cup(from, to time.Duration) course.Event {
	now := time.Now().Truncate(time.Second)
	return course.Event{ID: "cup", Name: "Cup", Courses: []string{"dash"}, Scoring: course.ScoreByTime, From: now.Add(from), To: now.Add(to)}
}

func TestALayoutThatCostsTimesWaitsForAnAnswer(t *testing.T) {
	onBoth(t, func(t *testing.T, store *records.Store) {
		s := alone(t, store)
		s.courses[0].Revision = "r0"
		equal(t, s.declare(), nil) // nobody has a time
		s.finish("Ann", 1000, noon)
		s.courses[0].Revision = "r1"
		equal(t, s.declare(), []string{"layout dash 1"})
		equal(t, s.finish("Bob", 2000, noon).Rank, 0)
		s.answer(true)
		equal(t, []any{s.declare(), s.top()}, []any{[]string(nil), "1 Ann 1000, 2 Bob 2000"})

		s.courses[0].Revision = "r2"
		s.answer(false)
		equal(t, s.top(), "1 Ann 1000, 2 Bob 2000") // until a sidecar has that layout
		equal(t, []any{s.declare(), s.top()}, []any{[]string(nil), ""})
		s.courses[0].Revision = "r1"
		equal(t, []any{s.declare(), s.top()}, []any{[]string(nil), "1 Ann 1000, 2 Bob 2000"})
		s.courses[0].Revision = "r2"
		equal(t, s.declare(), []string{"layout dash 2"}) // an answer serves once

		s.courses[0].RankOldTimes = true
		equal(t, s.declare(), nil)
		s.finish("Cat", 3000, noon)
		s.courses[0].RankOldTimes = false
		equal(t, s.declare(), []string{"layout dash 2"})
		s.answer(true)
		equal(t, []any{s.declare(), s.top()}, []any{[]string(nil), "1 Ann 1000, 2 Bob 2000, 3 Cat 3000"})
	})
}

func TestAnOpenEventsTimesAreAtStakeToo(t *testing.T) {
	onBoth(t, func(t *testing.T, store *records.Store) {
		s := alone(t, store)
		s.events = []course.Event{cup(-time.Hour, time.Hour)}
		s.declare()
		s.finish("Ann", 1000, time.Now().Add(-time.Minute))
		must(s.EndSeason(t.Context(), "old", time.Now()))(t)
		s.courses[0].Revision = "r2"
		equal(t, s.declare(), []string{"layout dash 1"})
		s.answer(true)
		equal(t, []any{s.declare(), s.standings("cup")}, []any{[]string(nil), "1 Ann 1000"})

		for _, change := range []func(*course.Event){
			func(e *course.Event) { e.From = time.Now() },
			func(e *course.Event) { e.To = time.Now().Add(-10 * time.Minute) },
			func(e *course.Event) { e.Courses = []string{"maze"} },
		} {
			s.events[0] = cup(-time.Hour, time.Hour)
			change(&s.events[0])
			equal(t, []any{s.declare(), s.standings("cup")}, []any{[]string{"event cup 1"}, "1 Ann 1000"})
		}
		s.answer(false)
		equal(t, []any{s.declare(), s.standings("cup")}, []any{[]string(nil), ""})
	})
}

func TestOneAnswerSettlesALayoutForTheNetwork(t *testing.T) {
	east, west := network(t)
	west.courses[0].Revision, west.courses[0].Name = "west", "Another"
	equal(t, east.declare(), nil)
	equal(t, west.declare(), []string{"layout dash 0"})
	equal(t, east.finish("Ann", 1000, noon).Rank, 1)
	equal(t, west.finish("Bob", 2000, noon).Rank, 0)
	equal(t, must(east.Course(t.Context(), "dash"))(t).Name, dash.Name)

	west.answer(false)
	equal(t, []any{west.declare(), west.top()}, []any{[]string(nil), "1 Bob 2000"})
	equal(t, []any{east.declare(), west.top()}, []any{[]string{"layout dash 1 settled"}, "1 Bob 2000"})
	east.answer(true)
	for _, s := range []*side{east, west, east} {
		equal(t, []any{s.declare(), s.review().Undeclared, s.top()}, []any{[]string(nil), false, "1 Ann 1000, 2 Bob 2000"})
	}
}

func TestOneIDWithOtherZonesRanksUnderRankOldTimes(t *testing.T) {
	east, west := network(t)
	east.courses[0].RankOldTimes, west.courses[0].RankOldTimes, west.courses[0].Revision = true, true, "west"
	for i, s := range []*side{east, west, east} {
		equal(t, []any{s.declare(), east.review().Undeclared}, []any{[]string(nil), false})
		equal(t, s.finish(fmt.Sprint("p", i), 1000+i, noon).Rank, i+1)
	}
}

func TestAnEventReadInTwoTimeZonesIsAskedAboutOnce(t *testing.T) {
	east, west := network(t)
	east.events, west.events = []course.Event{cup(-time.Hour, time.Hour)}, []course.Event{cup(8*time.Hour, 10*time.Hour)}
	equal(t, east.declare(), nil)
	equal(t, west.declare(), []string{"event cup 0"})
	east.finish("Ann", 1000, time.Now())
	equal(t, []any{west.declare(), west.standings("cup")}, []any{[]string{"event cup 1"}, "1 Ann 1000"})
	equal(t, west.review().Events["cup"].To, east.events[0].To.UTC())
	west.answer(true)
	equal(t, []any{west.declare(), east.declare()}, []any{[]string{"event cup 1 settled"}, []string(nil)})
	west.answer(false)
	equal(t, []any{west.declare(), east.declare()}, []any{[]string(nil), []string{"event cup 0 settled"}})
}

func TestAClosedEventsResultNeverChanges(t *testing.T) {
	onBoth(t, func(t *testing.T, store *records.Store) {
		s := alone(t, store)
		closed := cup(-2*time.Hour, -time.Hour)
		s.events = []course.Event{closed}
		s.declare()
		s.finish("Ann", 2000, closed.From)
		s.finish("Bob", 1000, closed.To)
		for _, change := range []func(*course.Event){
			func(e *course.Event) { e.Courses = []string{"maze"} },
			func(e *course.Event) { e.Scoring = course.ScoreByPoints },
			func(e *course.Event) { e.From, e.To = e.To, time.Now() },
			func(e *course.Event) { e.To = time.Now().Add(time.Hour) },
		} {
			s.events[0] = closed
			change(&s.events[0])
			s.declare()
			equal(t, []any{s.standings("cup"), s.review().Events["cup"].To}, []any{"1 Ann 2000", closed.To.UTC()})
		}
		equal(t, errors.Is(s.Answer(t.Context(), false, s.review().Questions...), records.ErrNoAnswer), true)

		// With later dates it is another event.
		s.events[0].From = closed.To
		equal(t, []any{s.declare(), s.standings("cup"), s.standings("cup.1")}, []any{[]string(nil), "1 Bob 1000", "1 Ann 2000"})
		equal(t, must(s.HasEvent(t.Context(), s.events[0]))(t), false)
		second := s.review().Events["cup"]
		equal(t, []any{second.Key(), must(s.HasEvent(t.Context(), second))(t)}, []any{"cup.2", true})
		s.events[0] = closed // as a sidecar with the old config has it
		equal(t, []any{s.declare(), s.standings("cup")}, []any{[]string{"event cup 1 settled"}, "1 Bob 1000"})
	})
}

func TestARemovedCourseIsAskedAboutAndStaysSecret(t *testing.T) {
	east, west := network(t)
	file := alone(t, open(t, newOptions(t, "sqlite")))
	for _, s := range []*side{east, file} {
		s.courses[0].Secret = true
		s.declare()
		s.finish("Ann", 1000, noon)
	}
	isSecret := func(s *side) bool { return must(s.Course(t.Context(), "dash"))(t).Secret }
	equal(t, []any{west.declare(), isSecret(west)}, []any{[]string(nil), true})
	west.courses = nil
	equal(t, west.declare(), nil) // it can still be run in the east
	for keep, s := range map[bool]*side{true: east, false: file} {
		s.courses = nil
		equal(t, []any{s.declare(), isSecret(s)}, []any{[]string{"removed dash 1"}, true})
		s.answer(keep)
		overall := must(s.Board(t.Context(), records.BoardQuery{Board: records.OverallBoard(records.CurrentSeason)}))(t)
		equal(t, []any{s.declare(), overall.Total == 1}, []any{[]string(nil), keep})
		s.courses = []records.Course{dash}
		equal(t, []any{s.declare(), isSecret(s)}, []any{[]string(nil), false})
	}
}

func TestMigratingAsksOfAClashAndLeavesClosedEventsAlone(t *testing.T) {
	east, _ := network(t)
	options := newOptions(t, "sqlite")
	old := alone(t, open(t, options))
	old.courses[0].Revision = "old"
	for i, s := range []*side{east, old} {
		s.events = []course.Event{cup(-2*time.Hour, -time.Hour)}
		s.events[0].ID, s.courses[0].RankOldTimes = fmt.Sprint("cup", i), true
		s.declare()
		s.finish(fmt.Sprint("early", i), 1000+i, time.Now().Add(-90*time.Minute))
		s.courses[0].RankOldTimes = false
		s.declare()
		must(s.EndSeason(t.Context(), "2026", time.Now().Add(-time.Minute)))(t)
		s.finish(fmt.Sprint("late", i), 2000+i, time.Now())
	}
	must(backup.Merge(t.Context(), east.Store, dataDirOf(east.Store), filepath.Join(options.DataDir, database.RecordsFile)))(t)
	equal(t, []string{east.standings("cup0"), east.standings("cup1")}, []string{"1 early0 1000", "1 early1 1001"})
	equal(t, top(t, east.Store, records.BoardQuery{Board: records.CourseBoard("dash", records.InSeason("2026"))}), "1 early0 1000, 2 early1 1001")
	equal(t, []any{east.declare(), east.top()}, []any{[]string{"clash dash 1"}, "1 late0 2000"})
	east.answer(true)
	equal(t, []any{east.declare(), east.top()}, []any{[]string(nil), "1 late0 2000, 2 late1 2001"})
}

func TestAFirstFinishIsNotSpentUnpaid(t *testing.T) {
	onBoth(t, func(t *testing.T, store *records.Store) {
		s := alone(t, store)
		earns := func(p records.Placing) [2]bool { return [2]bool{p.First, p.Daily} }
		day := time.Date(2026, 1, 10, 0, 0, 0, 0, time.Local)
		check(t, s.Seen(t.Context(), id("Ann"), "Ann"))
		must(s.SetHidden(t.Context(), id("Ann"), true))(t)
		equal(t, earns(s.finish("Ann", 1000, day)), [2]bool{})
		must(s.SetHidden(t.Context(), id("Ann"), false))(t)
		equal(t, earns(s.finish("Ann", 1000, day)), [2]bool{true, true})
		equal(t, earns(s.finish("Ann", 900, day.AddDate(0, 0, 1).Add(-time.Millisecond))), [2]bool{})
		equal(t, earns(s.finish("Ann", 1000, day.AddDate(0, 0, 1))), [2]bool{false, true})

		s.courses[0].Revision = "one that waited during an edit"
		unranked := s.finish("Bob", 1000, day)
		equal(t, []any{unranked.Rank, earns(unranked)}, []any{0, [2]bool{true, true}})
		s.courses[0] = dash
		equal(t, earns(s.finish("Bob", 1000, day)), [2]bool{})
	})
}
