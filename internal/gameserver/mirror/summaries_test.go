//go:build unix

package mirror_test

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"tasidecar/internal/records"
	"tasidecar/internal/records/local"
	sim "tasidecar/internal/sim/console"
)

func (r *rig) awaitScores(objective string, want map[string]int32) {
	r.Helper()
	r.await(func() string {
		got := r.server.Scores(objective)
		if delete(got, "#"+objective); !maps.Equal(got, want) {
			return fmt.Sprintf("%s is %v, want %v", objective, got, want)
		}
		return ""
	})
}

func TestTheSidebarHasTheFastestOnTopOnEveryDialect(t *testing.T) {
	t.Parallel()
	for _, dialect := range sim.Dialects {
		r := newRig(t, dialect, "")
		r.courses[0].Name = `&bThe "long" name of 𠮷田's course, which no old client takes`
		r.start()
		r.finish("Ann", 62_350)
		r.finish("Bob", 9000)
		r.finish("Cy", 9000)
		r.awaitScores("ta.top.dash", map[string]int32{"00:09.000·Bob": -1, "00:09.000·Cy": -1, "01:02.350·Ann": -3})
		r.equal(strings.Contains(r.server.Run("scoreboard objectives list"), "The ”long” name of 𠮷田’s course,"), true)

		r.server.Save()
		r.finish("Ann", 8000)
		r.settle()
		r.server.RollBack()
		r.awaitScores("ta.top.dash", map[string]int32{"00:08.000·Ann": -1, "00:09.000·Bob": -2, "00:09.000·Cy": -2})
		r.server.Run("scoreboard objectives remove ta.top.dash")
		r.settle()
	}
}

func TestClearsOutlastASeasonAndALogoutButPointsDoNot(t *testing.T) {
	r := parallelRig(t)
	r.courses = append(r.courses, newCourse("tower", "tower"))
	r.commands.OnFirst = []string{"promote {player} {time} {ms} {rank}"}
	r.commands.OnFinish = []string{"pay {player}"}
	r.arrive("Ann", "Bob")
	r.start()
	r.finish("Ann", 2000)
	r.finish("Bob", 1000)
	r.awaitRewards("Ann", "Bob")
	r.recorder.Submit(records.Finish{Player: id("Ann"), Name: "Ann", Course: "tower", Untimed: true}, nil)
	r.until("the clear is paid", func() bool { return len(r.sent("promote Ann - 0 0")) == 1 })
	commands := r.server.Commands()
	r.equal(slices.Contains(commands[:slices.Index(commands, "promote Ann - 0 0")], set+"Ann ta.clears 2"), true)
	r.awaitScores("ta.points", map[string]int32{"Ann": 80, "Bob": 100})

	r.setOnline("Ann", false)
	r.must(r.store.EndSeason(t.Context(), "winter", time.Now()))
	r.awaitScores("ta.points", map[string]int32{})
	r.awaitScores("ta.clears", map[string]int32{"Ann": 2, "Bob": 1})
	r.must(r.store.SetStruck(t.Context(), 2, true))
	r.awaitScores("ta.clears", map[string]int32{"Ann": 2})
	r.must(r.store.SetHidden(t.Context(), id("Ann"), true))
	r.awaitScores("ta.clears", map[string]int32{})
	r.equal(len(r.sent("pay ")), 2)
}

func TestACourseAndItsTimesMayGoAtOnce(t *testing.T) {
	r := parallelRig(t)
	r.courses = append(r.courses, newCourse("tower", "tower"))
	r.importPlayers("tower", 1)
	r.start()
	r.settle()

	resume := r.mirror.Suspend()
	r.courses = r.courses[:1]
	r.configure()
	r.must(r.store.SetStruck(t.Context(), 1, true))
	resume()
	r.awaitScores("ta.points", map[string]int32{})
	r.finish("Ann", 2000)
	r.settle()
}

func TestSummariesDoNotHoldUpAFinishOn40Courses(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	t.Parallel()
	server, err := sim.Start(sim.Options{Dialect: sim.Old})
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	synctest.Test(t, func(t *testing.T) {
		r := &rig{T: t, server: server, client: oneCommandATick{server}, online: map[string]bool{}, stop: func() {}}
		r.store, err = records.Open(t.Context(), records.Options{DataDir: t.TempDir()})
		r.check(err)
		defer r.store.Close()
		r.journal, err = local.Open(t.TempDir())
		r.check(err)
		defer r.journal.Close()
		r.courses = append(r.courses, newCourse("dash", "dash"))
		for i := range 39 {
			r.courses = append(r.courses, newCourse(fmt.Sprint("c", i), fmt.Sprint("c", i)))
		}
		for _, c := range r.courses {
			r.importPlayers(c.ID, 10)
		}
		r.arrive("Ann", "p1", "p2", "p3")
		r.start()
		defer func() { r.stop() }()
		for r.mirror.Status().Backlog > 0 || !r.mirror.Status().Connected {
			time.Sleep(time.Second)
		}
		time.Sleep(time.Minute)
		// All 400 lines fall due, as after an upgrade from a release without them.
		r.stop()
		state, err := r.journal.MirrorState(t.Context())
		r.check(err)
		r.check(r.journal.SaveMirrorState(t.Context(), bytes.ReplaceAll(state, []byte(`"top `), []byte(`"gone `))))
		var forSummaries atomic.Int32
		r.beforeEachCommand(func(command string) {
			if aboutSummary.MatchString(command) {
				forSummaries.Add(1)
			}
		})

		r.start()

		var took []time.Duration
		for i := range 40 {
			time.Sleep(1700*time.Millisecond + time.Duration(i)*13*time.Millisecond)
			began, before := time.Now(), forSummaries.Load()
			r.finish("Ann", 900-i)
			for runs, _ := server.Score("Ann", "ta.runs.dash"); int(runs) <= i; runs, _ = server.Score("Ann", "ta.runs.dash") {
				time.Sleep(5 * time.Millisecond)
			}
			// One job may be under way, and making an objective takes three commands.
			if took = append(took, time.Since(began)); forSummaries.Load()-before > 3 {
				t.Errorf("finish %d waited for %d commands", i, forSummaries.Load()-before)
			}
		}
		slices.Sort(took)
		if t.Logf("a finish took %v in the median and %v at most, amid %d commands for summaries", took[20], took[39], forSummaries.Load()); forSummaries.Load() < 400 {
			t.Error("so few show little")
		}
		time.Sleep(3 * time.Minute)
		r.settle()
	})
}
