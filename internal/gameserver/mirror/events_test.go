//go:build unix

package mirror_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/records"
)

const cupObjective = "ta.evt.cup"

// holdCup declares an event on dash, which opened an hour ago.
func (r *rig) holdCup(closes time.Time, prizes ...course.Prize) {
	r.events = []course.Event{{ID: "cup", Courses: []string{"dash"}, From: time.Now().Add(-time.Hour), To: closes, Scoring: course.ScoreByTime, OnPlace: prizes}}
	r.check(r.store.SetCourses(r.Context(), []records.Course{{ID: "dash"}}))
	r.check(r.store.SetEvents(r.Context(), r.events))
}

// enterCup stores a run from ten minutes ago for each of p0, p1 and so on, each slower than the last.
func (r *rig) enterCup(count int) {
	for i := range count {
		f := dashIn(fmt.Sprint("p", i), 10_000+50*i)
		f.At = time.Now().Add(-10 * time.Minute)
		r.must(r.store.Record(r.Context(), f))
	}
}

// awaitCup waits for the objective to have these players, in order from rank 1, and any others.
func (r *rig) awaitCup(leaders string, others map[string]int32) {
	r.Helper()
	want := map[string]int32{"#serial": 1}
	for i, name := range strings.Fields(leaders) {
		want[name] = int32(i + 1)
	}
	maps.Copy(want, others)
	r.await(func() string {
		if got := r.server.Scores(cupObjective); !maps.Equal(got, want) {
			return fmt.Sprintf("the cup has %v, want %v", got, want)
		}
		return ""
	})
}

func TestAnEventsObjectiveFollowsItsRanks(t *testing.T) {
	r := parallelRig(t)
	r.holdCup(time.Now().Add(time.Hour))
	r.enterCup(13)
	for _, left := range []string{"objectives add ta.evt.cup dummy", "players set Gone ta.evt.cup 1", "players set p11 ta.evt.cup 7"} {
		r.must(r.client.Execute(t.Context(), "scoreboard "+left))
	}
	r.start()
	const top = "p0 p1 p2 p3 p4 p5 p6 p7 p8 p9"
	r.awaitCup(top, nil)
	r.setOnline("p12", true)
	r.awaitCup(top, map[string]int32{"p12": 13})
	r.settle()
	r.server.Save()

	r.finish("p12", 9000)
	r.must(r.store.SetHidden(t.Context(), id("p1"), true))
	const later = "p12 p0 p2 p3 p4 p5 p6 p7 p8 p9"
	r.awaitCup(later, nil)
	r.server.RollBack()
	r.awaitCup(later, nil)
	r.must(r.client.Execute(t.Context(), "scoreboard objectives remove "+cupObjective))
	r.awaitCup(later, nil)

	// A restart goes on from what was written, so the sidebar does not blink.
	r.settle()
	r.server.TakeCommands()
	r.start()
	r.must(r.store.SetHidden(t.Context(), id("p9"), true))
	r.awaitCup("p12 p0 p2 p3 p4 p5 p6 p7 p8 p10", nil)
	r.equal(r.sent("scoreboard players reset *"), []string(nil))
}

func TestAPrizeWaitsForItsWinnerAndTheServerAndIsPaidOnce(t *testing.T) {
	r := parallelRig(t)
	r.holdCup(time.Now().Add(-time.Minute), course.Prize{First: 1, Last: 2, Commands: []string{"pay {player} {event} {rank}"}})
	r.commands.OnFinish = []string{"pay finish {player}"}
	r.enterCup(3)
	r.setOnline("p1", true)
	r.setOnline("p2", true)
	r.server.Stop()
	r.start()
	r.until("the outage", func() bool { return r.mirror.Status().Err != nil })
	r.start()
	r.check(r.server.Resume())
	r.awaitRewards("p1 cup 2")

	r.start()
	r.setOnline("p0", true)
	r.awaitRewards("p1 cup 2", "p0 cup 1")
	r.finish("p1", 5000)
	r.awaitRewards("p1 cup 2", "p0 cup 1", "finish p1")
}

func TestPrizesThatCannotBeClaimedHoldUpNoReward(t *testing.T) {
	r := parallelRig(t)
	r.holdCup(time.Now().Add(-time.Minute), course.Prize{First: 1, Last: 1, Commands: []string{"pay prize {player}"}})
	r.commands.OnFinish = []string{"pay finish {player}"}
	r.enterCup(2)
	r.must(r.store.DB().SQL().Exec(`CREATE TRIGGER refuse BEFORE INSERT ON claims BEGIN SELECT RAISE(ABORT, 'no writes'); END`))
	r.arrive("p0", "p1")
	r.start()
	r.until("the warning", func() bool { return r.logged("cannot pay prizes") })
	r.finish("p1", 5000)
	r.awaitRewards("finish p1")
	r.equal(r.logged("cannot update the scoreboard"), false)
	r.must(r.store.DB().SQL().Exec(`DROP TRIGGER refuse`))
	r.awaitRewards("finish p1", "prize p0")
}

func TestPrizesPaidBeforeARestartHoldUpNoReward(t *testing.T) {
	r := parallelRig(t)
	r.holdCup(time.Now().Add(-time.Minute), course.Prize{First: 1, Last: 100, Commands: []string{"prize {player}"}})
	r.commands.OnFinish = []string{"pay finish {player}"}
	const winners = 20
	r.enterCup(winners)
	for i := range winners {
		r.setOnline(fmt.Sprint("p", i), true)
	}
	r.start()
	r.until("the prizes", func() bool { return len(r.sent("prize ")) == winners })
	r.settle()
	r.server.TakeCommands()
	r.start()
	r.finish("p1", 5000)
	r.awaitRewards("finish p1")
	// Each round that looks at a payment reads a serial, so a round for each old prize would show here.
	rounds := slices.DeleteFunc(r.server.Commands(), func(c string) bool { return !strings.Contains(c, "get #") })
	if len(rounds) >= winners || r.sent("prize ") != nil {
		t.Errorf("the reward came after %d readings of a serial, and the prizes %q", len(rounds), r.sent("prize "))
	}
}
