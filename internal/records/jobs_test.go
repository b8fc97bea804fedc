//go:build unix

package records_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"tasidecar/internal/records"
	"tasidecar/internal/records/recorder"
	"tasidecar/internal/sim/recordstest"
)

// The model checks the rank that each finish is told, here in the middle of the jobs.
func TestAFinishIsPlacedRightlyAmongUnfinishedJobs(t *testing.T) {
	onBoth(t, func(t *testing.T, s *records.Store) {
		lazy, random := s.InTinySlices().LeavingJobs(), rand.New(rand.NewPCG(5, 6))
		m := newModel(t, s)
		var among int
		for step := 1; step <= 300; step++ {
			hidden := fmt.Sprint(m.hidden)
			m.step(t, lazy, random)
			if must(lazy.DoOneSlice(t.Context()))(t) {
				among++
			}
			if step%50 == 0 || fmt.Sprint(m.hidden) != hidden {
				check(t, s.FinishJobs(t.Context()))
				rows, _ := m.standings()
				equal(t, top(t, s, records.BoardQuery{}), strings.Join(rows, ", "))
			}
		}
		equal(t, among > 50, true)
	})
}

func TestAVeteransFinishDoesNotWaitForAllTheirImports(t *testing.T) {
	onBoth(t, func(t *testing.T, s *records.Store) {
		var imported []records.Finish
		for i := range 40 {
			imported = append(imported, records.Finish{Name: "Ann", Course: fmt.Sprint("c", i), Time: time.Second, At: noon})
		}
		must(s.Import(t.Context(), recordstest.Runs(append(imported, records.Finish{Name: "Ann", Course: "dash", Time: time.Second, At: noon})...), records.ImportOptions{}))(t)
		lazy := s.InTinySlices().LeavingJobs()
		check(t, lazy.Seen(t.Context(), id("Ann"), "Ann"))
		placing := record(t, lazy, finish("Ann", 2000, 1))
		equal(t, []any{placing.Rank, placing.First, placing.PreviousBest}, []any{1, false, time.Second})
		equal(t, countBests(t, s, "Ann"), 1)

		newRecorder(t, s) // as after a restart
		eventually(t, "the rest", func() bool { return countBests(t, s, "Ann") == 41 })
		eventually(t, "one Ann", func() bool { return len(must(s.PublicPlayers(t.Context(), "Ann", true, 5))(t)) == 1 })
		equal(t, must(s.Board(t.Context(), records.BoardQuery{Board: records.OverallBoard(records.CurrentSeason)}))(t).Total, 1)
	})
}

func TestWorkThatKeepsFailingHoldsUpNoFinish(t *testing.T) {
	t.Parallel()
	s := open(t, newOptions(t, "sqlite"))
	check(t, s.SetCourses(t.Context(), []records.Course{dash}))
	for name, when := range map[string]string{"bad_name": "players WHEN NEW.name = 'Bad'", "bad_run": "runs WHEN NEW.ms = 666", "bad_course": "courses WHEN NEW.id = 'bad'"} {
		must(s.DB().SQL().Exec(`CREATE TRIGGER ` + name + ` BEFORE INSERT ON ` + when + ` BEGIN SELECT RAISE(ABORT, 'refused'); END`))(t)
	}
	r := newRecorder(t, s)
	r.SetCourses([]records.Course{{ID: "bad", Revision: "r1"}, dash})
	r.Seen(id("Bad"), "Bad")
	r.SetPreference(id("Bob"), "timer", "off")
	refused := submit(r, finish("Ann", 666, 0))
	equal(t, await(t, submit(r, finish("Bob", 2000, 0)), recorder.Saved).Rank, 1)
	eventually(t, "the preference", func() bool { return must(s.Preference(t.Context(), id("Bob"), "timer"))(t) == "off" })

	for _, name := range []string{"bad_run", "bad_course"} {
		must(s.DB().SQL().Exec(`DROP TRIGGER ` + name))(t)
	}
	equal(t, await(t, refused, recorder.Saved).Rank, 1)
	eventually(t, "the course", func() bool { return second(s.Course(t.Context(), "bad")) == nil })
}
