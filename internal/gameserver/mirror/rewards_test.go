//go:build unix

package mirror_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/records"
)

func (r *rig) awaitRewards(want ...string) {
	r.Helper()
	r.until("the last reward", func() bool { return slices.Contains(r.sent("pay "), want[len(want)-1]) })
	r.equal(r.sent("pay "), want)
}

func TestRewardsFollowTheScores(t *testing.T) {
	r := parallelRig(t)
	r.commands = course.Commands{
		OnFinish: []string{`pay {player} {course} {ms} {time} {rank} {"other":1}`},
		OnBest:   []string{"pay best {player}"},
		OnRecord: []string{"pay record {player}"},
	}
	r.arrive("Ann", "Bob", "Cheat")
	r.server.Stop()
	r.start()
	r.importPlayers("dash", 100)
	r.finish("Ann", 9000)
	r.finish("Ann", 62350)
	r.finish("Cheat", 50)
	r.must(r.store.SetStruck(t.Context(), 103, true))
	r.finish("Bob", 9500)
	r.until("all four are due", func() bool {
		due, _ := r.journal.Unbilled(t.Context(), 10)
		return len(due) == 4
	})
	r.start() // they are still due after a restart
	r.check(r.server.Resume())
	r.awaitRewards(`Ann dash 9000 00:09.000 1 {"other":1}`, "best Ann", "record Ann",
		`Bob dash 9500 00:09.500 2 {"other":1}`, "best Bob", `Ann dash 62350 01:02.350 1 {"other":1}`)
	commands := r.server.Commands()
	firstPay := slices.IndexFunc(commands, func(c string) bool { return strings.HasPrefix(c, "pay ") })
	r.equal(slices.Contains(commands[:firstPay], set+"Ann ta.runs.dash 2"), true)

	r.server.Wipe()
	r.settle()
	r.equal(len(r.sent("pay ")), 6)
}

func TestUnsafeNamesNeverReachTheServer(t *testing.T) {
	r := parallelRig(t)
	r.commands.OnFinish = []string{"pay {player}"}
	r.start()
	for _, name := range []string{"@a", "*", "**", "two words", "line\nbreak", `quote"d`, "{ms}", ".Bedrock_1"} {
		r.arrive(name)
		r.finish(name, 1000)
	}
	r.awaitRewards(".Bedrock_1")
	r.settle()
	for _, command := range r.server.Commands() {
		if strings.ContainsAny(command, "@\n") || slices.Contains(strings.Fields(command), "*") || strings.Contains(command, "two") {
			t.Errorf("sent %q", command)
		}
	}
	r.equal(r.logged("reward commands were not run"), true)
}

func TestARewardIsRepeatedOnlyIfItWasNotSent(t *testing.T) {
	r := parallelRig(t)
	r.commands.OnFinish = []string{"pay unanswered", "pay unsent", "pay " + strings.Repeat("long", 300), "pay last"}
	stopOnce := sync.OnceFunc(r.server.Stop)
	r.beforeEachCommand(func(command string) {
		switch command {
		case "pay unanswered":
			r.server.DropReplies(1)
		case "pay unsent":
			stopOnce()
			r.client.Execute(t.Context(), "list") //nolint:errcheck // So that the client knows.
		}
	})
	r.start()
	r.finish("Ann", 1000)
	r.until("the server is found to be down", func() bool { return r.logged("connection refused") })
	r.check(r.server.Resume())
	r.awaitRewards("unanswered", "unsent", "last")
	r.equal(r.logged(`may not have run, and will not be repeated" player=Ann`), true)
}

var medals = course.Medals{Gold: 3 * time.Second, Silver: 4 * time.Second, Bronze: 6 * time.Second}

func TestAFirstFinishAndEachMedalArePaidOnce(t *testing.T) {
	r := parallelRig(t)
	r.courses[0].Medals = medals
	r.check(r.store.SetCourses(t.Context(), []records.Course{{ID: "dash", Medals: medals}}))
	r.courses[0].Commands = course.Commands{
		OnFirst: []string{"pay first {player}"}, OnMedal: []string{"pay {medal} {player}"}, OnFinish: []string{"pay run {runs}: {medal}"},
	}
	r.arrive("Ann", "Bob", "p0")
	r.start()
	var want []string
	finish := func(name string, ms int, paid ...string) {
		t.Helper()
		r.finish(name, ms)
		want = append(want, paid...)
		r.until("the rewards", func() bool { return len(r.sent("pay ")) >= len(want) })
		r.equal(r.sent("pay "), want)
	}
	finish("Ann", 7000, "run 1: none", "first Ann")
	finish("Ann", 4000, "run 2: silver", "bronze Ann", "silver Ann")
	finish("Ann", 3500, "run 3: silver")
	r.must(r.store.SetStruck(t.Context(), 2, true))
	r.must(r.store.SetStruck(t.Context(), 3, true))
	finish("Ann", 3900, "run 2: silver")
	r.must(r.store.Reset(t.Context(), "dash"))
	r.start()
	finish("Ann", 3000, "run 1: gold", "gold Ann")
	r.importPlayers("dash", 1)
	finish("p0", 9000, "run 2: none")
	r.must(r.store.SetHidden(t.Context(), id("p0"), true))
	finish("p0", 1000, "run 0: none")
	finish("Bob", 6000, "run 1: bronze", "first Bob", "bronze Bob")
}

func TestTheMedalObjectiveFollowsTimesAndTargets(t *testing.T) {
	r := parallelRig(t)
	r.start()
	for name, ms := range map[string]int{"Ann": 3000, "Bob": 5000, "Cat": 9000} {
		r.finish(name, ms)
	}
	await := func(targets course.Medals, want map[string]int32) {
		r.courses[0].Medals = targets
		r.configure()
		r.until(fmt.Sprint("the medals ", want), func() bool { return reflect.DeepEqual(r.server.Scores("ta.med.dash"), want) })
	}
	await(medals, map[string]int32{"Ann": 3, "Bob": 1})
	r.must(r.store.SetHidden(t.Context(), id("Ann"), true))
	await(medals, map[string]int32{"Bob": 1})
	await(course.Medals{Silver: time.Minute}, map[string]int32{"Bob": 2, "Cat": 2})
	await(course.Medals{}, nil)
}

func TestACoursesNameStaysText(t *testing.T) {
	r := parallelRig(t)
	r.courses[0].Name = "&6塔 \"},{\"selector\":\"@a\\\n{player}"
	r.commands.OnFinish = []string{`pay {uuid} {"text":"{name}"}`}
	r.arrive("Ann")
	r.start()
	r.finish("Ann", 1000)
	r.awaitRewards(id("Ann").String() + ` {"text":"塔 ”｝,｛”selector”:”＠a＼ ｛player｝"}`)
}
