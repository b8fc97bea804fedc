//go:build unix

package mirror_test

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"tasidecar/internal/mirror"
)

func (r *rig) awaitRewards(want ...string) {
	r.Helper()
	r.until("the last reward", func() bool { return slices.Contains(r.sent("pay "), want[len(want)-1]) })
	r.equal(r.sent("pay "), want)
}

func TestRewardsFollowTheScores(t *testing.T) {
	r := parallelRig(t)
	r.commands = mirror.Commands{
		OnFinish: []string{`pay {player} {course} {ms} {time} {rank} {"other":1}`},
		OnBest:   []string{"pay best {player}"},
		OnRecord: []string{"pay record {player}"},
	}
	r.server.Stop()
	r.start()
	r.importPlayers("dash", 100)
	r.finish("Ann", 9000)
	r.finish("Ann", 62350)
	r.finish("Cheat", 50)
	r.must(r.store.SetStruck(t.Context(), 103, true))
	r.finish("Bob", 9500)
	r.start() // they are still due after a restart
	r.check(r.server.Resume())
	r.awaitRewards(`Ann dash 9000 00:09.000 1 {"other":1}`, "best Ann", "record Ann", `Ann dash 62350 01:02.350 1 {"other":1}`,
		`Bob dash 9500 00:09.500 2 {"other":1}`, "best Bob")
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
