package scoreboard_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"tasidecar/internal/sim/console"
	"tasidecar/rcon"
	"tasidecar/scoreboard"
)

const best = "ta.best.dash"

type fixture struct {
	*testing.T
	server *console.Server
	board  *scoreboard.Client
}

func onEveryServer(t *testing.T, test func(fixture)) {
	for _, dialect := range console.Dialects {
		for _, silent := range []bool{false, true} {
			t.Run(fmt.Sprintf("%v/silent=%v", dialect, silent), func(t *testing.T) {
				f := start(t, dialect)
				f.server.SetSilent(silent)
				test(f)
			})
		}
	}
}

func start(t *testing.T, dialect console.Dialect) fixture {
	server, err := console.Start(console.Options{Password: "secret", Dialect: dialect})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	server.SetTeam("[Team has 9 [x]] ", " ★")
	client := rcon.New(server.Addr(), "secret")
	t.Cleanup(func() { client.Close() })
	return fixture{t, server, scoreboard.New(client)}
}

func (f fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f fixture) set(holder, objective string, value int32) {
	f.Helper()
	f.must(f.board.Set(f.Context(), holder, objective, value))
}

// want checks a score both in the server and as read over RCON.
func (f fixture) want(holder, objective string, value int32, set bool) {
	f.Helper()
	if got, ok := f.server.Score(holder, objective); got != value || ok != set {
		f.Errorf("the server holds %d, %v for %s; want %d, %v", got, ok, holder, value, set)
	}
	if got, ok, err := f.board.Get(f.Context(), holder, objective); got != value || ok != set || err != nil {
		f.Errorf("Get(%s) = %d, %v, %v; want %d, %v", holder, got, ok, err, value, set)
	}
}

func TestSetGetResetRemove(t *testing.T) {
	onEveryServer(t, func(f fixture) {
		f.want("Alice", best, 0, false)
		f.must(f.board.Reset(f.Context(), "Alice", best))
		f.must(f.board.RemoveObjective(f.Context(), best))
		f.set("Bob", best, 7)
		for _, holder := range []string{"Alice", ".Bedrock_1", "#marker", "たろう", "Set", "has", "a"} {
			f.set(holder, best+"2", 99)
			f.want(holder, best, 0, false)
			for _, value := range []int32{62350, 0, -1, math.MaxInt32, math.MinInt32} {
				f.set(holder, best, value)
				f.want(holder, best, value, true)
			}
			f.must(f.board.Reset(f.Context(), holder, best))
			f.want(holder, best, 0, false)
			f.want(holder, best+"2", 99, true)
		}
		f.want("Bob", best, 7, true)
		f.must(f.board.RemoveObjective(f.Context(), best))
		if names := f.server.Objectives(); len(names) != 1 {
			f.Errorf("objectives left: %q", names)
		}
	})
}

// A server may take only 20 commands a second.
func TestASteadyWriteOrReadIsOneCommand(t *testing.T) {
	onEveryServer(t, func(f fixture) {
		for range 3 { // a silent server is checked at first
			f.set("Alice", best, 1)
		}
		f.want("Alice", best, 1, true)
		f.server.TakeCommands()
		f.set("Alice", best, 0)
		f.want("Alice", best, 0, true)
		f.must(f.board.Reset(f.Context(), "Alice", best))
		if commands := f.server.Commands(); len(commands) != 3 {
			f.Errorf("sent %q", commands)
		}
	})
}

func TestALostObjectiveIsCreatedAgain(t *testing.T) {
	onEveryServer(t, func(f fixture) {
		f.set("Alice", best, 1)
		f.server.Wipe()
		f.want("Alice", best, 0, false)
		f.set("Alice", best, 2)
		f.want("Alice", best, 2, true)
	})
}

func TestTheServerMayChangeItsVersion(t *testing.T) {
	f := start(t, console.Old)
	for i, dialect := range []console.Dialect{console.Old, console.New, console.Old, console.Newest} {
		f.server.SetDialect(dialect)
		f.want("Nobody", best, 0, false)
		f.set("Alice", best, int32(i))
		f.want("Alice", best, int32(i), true)
	}
}

func TestAScoreIsFoundPastTheFirstPieceOfAnOldList(t *testing.T) {
	f := start(t, console.Old)
	for i := range 400 {
		f.set("Alice", fmt.Sprintf("ta.best.c%03d", i), int32(i))
	}
	f.want("Alice", "ta.best.c399", 399, true)
}

func TestTheOwnersDisplayNameChangesNothing(t *testing.T) {
	onEveryServer(t, func(f fixture) {
		f.server.Run("scoreboard objectives add " + best + ` dummy "§bDash has 3 [laps]"`)
		f.set("Alice", best, 62350)
		f.want("Alice", best, 62350, true)
	})
}

func TestABlankedReplyIsNotTakenForSuccess(t *testing.T) {
	for _, dialect := range console.Dialects {
		f := start(t, dialect)
		f.server.BlankReplies(1) // hides that the objective is missing
		if err := f.board.Set(t.Context(), "Alice", best, 1); err == nil {
			t.Errorf("%v: a write that failed was reported as done", dialect)
		}
		f.set("Alice", best, 1)
		f.server.BlankReplies(1) // hides a success
		f.set("Alice", best, 2)
		f.want("Alice", best, 2, true)

		f.server.Wipe()
		f.server.BlankReplies(1)
		if err := f.board.Set(t.Context(), "Alice", best, 3); err == nil {
			t.Errorf("%v: one blank reply made the server count as silent", dialect)
		}
	}
}

func TestAReadOnlyObjectiveIsReported(t *testing.T) {
	onEveryServer(t, func(f fixture) {
		f.server.Run("scoreboard objectives add " + best + " health")
		if err := f.board.Set(f.Context(), "Alice", best, 1); err == nil || !strings.Contains(err.Error(), "read-only") {
			f.Errorf("got %v", err)
		}
	})
}

func TestBadNamesNeverReachTheServer(t *testing.T) {
	f := start(t, console.Old)
	for _, names := range [][2]string{
		{"*", best}, {"@a", best}, {"a b", best}, {"a\nop b", best}, {"", best},
		{"Alice", ""}, {"Alice", "*"}, {"Alice", "a b"}, {"Alice", "a\n"}, {"Alice", "ta.best.123456789"},
	} {
		_, _, getErr := f.board.Get(t.Context(), names[0], names[1])
		if getErr == nil || f.board.Set(t.Context(), names[0], names[1], 1) == nil || f.board.Reset(t.Context(), names[0], names[1]) == nil {
			t.Errorf("%q was accepted", names)
		}
		if names[1] != best && f.board.RemoveObjective(t.Context(), names[1]) == nil {
			t.Errorf("removing %q was accepted", names[1])
		}
	}
	if commands := f.server.Commands(); len(commands) > 0 {
		t.Errorf("sent %q", commands)
	}
}

func TestTheConsolesErrorIsKept(t *testing.T) {
	f := start(t, console.New)
	f.server.SetPassword("changed")
	if err := f.board.Set(t.Context(), "Alice", best, 1); !errors.Is(err, rcon.ErrPassword) {
		t.Errorf("got %v", err)
	}
}

type alwaysSays string

func (s alwaysSays) Execute(context.Context, string) (string, error) { return string(s), nil }

func TestAServerThatDoesNotUnderstandIsAnError(t *testing.T) {
	for reply, want := range map[alwaysSays]string{
		"Unknown command. Type \"/help\" for help.\n":        "no /scoreboard command",
		"Unknown or incomplete command. See below for error": "no /scoreboard command",
		"§cOnly players can toggle the sidebar.\n":           "Only players can toggle",
		"": `with ""`,
	} {
		board := scoreboard.New(reply)
		_, _, getErr := board.Get(t.Context(), "Alice", best)
		for _, err := range []error{
			getErr,
			board.Set(t.Context(), "Alice", best, 1),
			board.Reset(t.Context(), "Alice", best),
			board.RemoveObjective(t.Context(), best),
		} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%q: got %v", reply, err)
			}
		}
	}
}

func FuzzReply(f *testing.F) {
	f.Add("Alice has 62350 [ta.best.dash]")
	f.Add("Showing 1 tracked objective(s) for Alice:- ta.best.dash: 99999999999 (ta.best.dash)")
	f.Fuzz(func(t *testing.T, reply string) {
		value, ok, err := scoreboard.New(alwaysSays(reply)).Get(t.Context(), "Alice", best)
		if ok && err != nil || !ok && value != 0 {
			t.Errorf("got %d, %v, %v", value, ok, err)
		}
	})
}
