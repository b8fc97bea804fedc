//go:build unix

package records_test

import (
	"testing"
	"time"

	"tasidecar/internal/course/sections"
	"tasidecar/internal/records"
	"tasidecar/internal/sim/recordstest"
)

func TestBestSectionsOutlastTracesAndSeasonsAndEdits(t *testing.T) {
	onBoth(t, func(t *testing.T, s *records.Store) {
		ctx := t.Context()
		check(t, s.SetCourse(ctx, records.Course{ID: "dash", Revision: "r1", Zones: "s a f"}))
		for _, ms := range [][2]int{{3000, 5000}, {1000, 9000}, {6000, 7500}, {2900, 9900}} {
			f := finish("Ann", ms[1], 0)
			f.Splits, f.Trace = []time.Duration{time.Duration(ms[0]) * time.Millisecond}, []byte{1}
			record(t, s, f)
		}
		sumIs := func(ms time.Duration) {
			t.Helper()
			equal(t, must(s.BestSections(ctx, id("Ann"), "dash"))(t)["dash"].SumOfBest(), ms*time.Millisecond)
		}
		equal(t, must(s.PruneTraces(ctx, noon.AddDate(1, 0, 0)))(t), 3)
		must(s.EndSeason(ctx, "Winter", noon.Add(time.Hour)))(t)
		sumIs(2500)
		must(s.SetStruck(ctx, 2, true))(t)
		sumIs(4400) // The last run was outdone by that one alone.

		add := func(took time.Duration, at time.Time) {
			check(t, s.AddSections(ctx, []records.SectionTime{{PlayerOnCourse: annOnDash, Revision: "r1", Stretch: sections.Stretch{From: "s", To: "a"}, Time: took, At: at}}))
		}
		add(time.Second/2, noon) // before the strike
		add(2*time.Second, time.Now().Add(time.Millisecond))
		add(2500*time.Millisecond, time.Now().Add(time.Millisecond))
		sumIs(3500)
		record(t, s, finish("Bob", 9000, 120))
		time.Sleep(2 * time.Millisecond) // Dates are kept to the millisecond.
		must(s.Reset(ctx, "dash"))(t)
		add(2800*time.Millisecond, time.Now().Add(time.Second))
		sumIs(4300)
		must(s.UndoReset(ctx, "dash"))(t)
		sumIs(3500)

		edited := records.Course{ID: "dash", Revision: "r2", Zones: "s a f"}
		check(t, s.Answer(ctx, true, *must(s.QuestionOn(ctx, edited))(t)))
		check(t, s.SetCourse(ctx, edited))
		sumIs(3500)
		beginAnew(t, s, []records.Course{{ID: "dash", Revision: "r3", Zones: "s a f"}}, nil)
		equal(t, must(s.BestSections(ctx, id("Ann"), "dash"))(t)["dash"].Bests, sections.Bests{})
	})
}

func TestThePathUnderAnImportedBestIsKeptAndFound(t *testing.T) {
	onBoth(t, func(t *testing.T, s *records.Store) {
		ctx := t.Context()
		must(s.Import(ctx, recordstest.Runs(finish("Ann", 1000, 0)), records.ImportOptions{}))(t)
		for i, f := range []records.Finish{finish("Ann", 3000, 1), finish("Ann", 2000, 2), finish("Bob", 2500, 3)} {
			f.Trace = []byte{byte(i)}
			record(t, s, f)
		}
		equal(t, must(s.PruneTraces(ctx, noon.AddDate(1, 0, 0)))(t), 1)
		fastest := func(q records.PathQuery) int64 {
			q.Course = "dash"
			run, _, err := s.FastestWithPath(ctx, q)
			check(t, err)
			return run.Time.Milliseconds()
		}
		equal(t, []int64{fastest(records.PathQuery{}), fastest(records.PathQuery{Player: id("Bob")}), fastest(records.PathQuery{Except: 3})}, []int64{2000, 2500, 2500})
		must(s.SetStruck(ctx, 3, true))(t)
		equal(t, fastest(records.PathQuery{}), 2500)
	})
}
