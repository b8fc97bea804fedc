//go:build unix

package mirror_test

import (
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/records"
	"tasidecar/internal/sim/recordstest"
)

func (r *rig) awaitNothingOwed() {
	r.Helper()
	r.until("an empty queue", func() bool {
		owed, err := recordstest.Owed(r.Context(), r.journal)
		return err == nil && owed == 0
	})
}

func TestOnlyCommandsForAPlayerWaitForThem(t *testing.T) {
	r := parallelRig(t)
	atOnce := []string{"say {player}", "essentials:BC {uuid}", "broadcast {player}", `tellraw @a "{player}"`, "pay nobody"}
	r.commands.OnFinish = append([]string{"pay {player}", "tellraw {player} 1", "tellraw @a{player}", "pay {uuid}"}, atOnce...)
	r.start()
	r.finish("Ann", 1000)
	r.awaitRewards("nobody")
	others := slices.DeleteFunc(r.server.Commands(), func(c string) bool { return strings.Contains(c, "scoreboard") })
	r.equal(others, []string{"say Ann", "essentials:BC " + id("Ann").String(), "broadcast Ann", `tellraw @a "Ann"`, "pay nobody"})

	r.start()
	r.arrive("Ann")
	r.awaitRewards("nobody", "Ann", id("Ann").String())
	r.awaitNothingOwed()
}

func TestACommandThatFindsNoPlayerHasNotRun(t *testing.T) {
	for _, reply := range []string{
		"No player was found", "That player cannot be found", "Player 'Ann' cannot be found", "Entity 'Ann' cannot be found", "§cError:§4 Player not found.",
	} {
		t.Run(reply, func(t *testing.T) {
			r := parallelRig(t)
			var tries atomic.Int32
			r.reply = func(command string) string {
				if command == "pay first Ann" && tries.Add(1) == 1 {
					return reply
				}
				return "Done"
			}
			r.commands.OnFinish = []string{"pay first {player}", "pay second {player}"}
			r.arrive("Ann")
			r.start()
			r.finish("Ann", 1000)
			r.awaitRewards("first Ann", "first Ann", "second Ann")
			r.awaitNothingOwed()
		})
	}
}

func TestACommandThatNeverFindsItsPlayerHoldsUpNoOther(t *testing.T) {
	r := parallelRig(t)
	r.reply = func(command string) string {
		return map[bool]string{true: "No entity was found", false: "Done"}[strings.Contains(command, "wrong")]
	}
	r.commands.OnFinish = []string{"pay wrong {player}", "pay right {player}"}
	r.arrive("Ann")
	r.start()
	r.finish("Ann", 1000)
	r.awaitRewards("wrong Ann", "wrong Ann", "wrong Ann", "right Ann")
	r.equal(r.logged("tried again at their next visit"), true)
}

func TestAStruckRunIsPaidOnlyIfTheStrikeIsUndone(t *testing.T) {
	r := parallelRig(t)
	r.commands.OnFinish = []string{"pay {player} {ms}"}
	r.start()
	r.finish("Ann", 1000)
	r.must(r.store.SetStruck(t.Context(), 1, true))
	r.arrive("Ann")
	r.finish("Ann", 2000)
	r.awaitRewards("Ann 2000")
	r.must(r.store.SetStruck(t.Context(), 1, false))
	r.start()
	r.awaitRewards("Ann 2000", "Ann 1000")
}

func TestAPlayerWhoMovesUpIsPaidWithoutRejoining(t *testing.T) {
	r := parallelRig(t)
	r.holdCup(time.Now().Add(-time.Minute), course.Prize{First: 1, Last: 1, Commands: []string{"pay {player}", "say {player} won"}})
	r.enterCup(2)
	r.arrive("p1")
	r.start()
	r.until("the announcement", func() bool { return len(r.sent("say ")) == 1 })
	r.must(r.store.SetStruck(t.Context(), 1, true))
	r.awaitRewards("p1")
	r.awaitNothingOwed()
	r.equal(r.sent("say "), []string{"p0 won", "p1 won"})
}

func TestAnAbsentWinnerIsAnnouncedOnceAndPaidAfterTheIDIsUsedAgain(t *testing.T) {
	r := parallelRig(t)
	r.holdCup(time.Now().Add(-5*time.Minute), course.Prize{First: 1, Last: 1, Commands: []string{"pay old {player}", "say {player} won"}})
	r.enterCup(1)
	r.start()
	r.until("the announcement", func() bool { return len(r.sent("say ")) == 1 })

	next := r.events[0]
	next.From, next.To, next.Earlier = next.To, time.Now().Add(5*time.Second), 1
	next.OnPlace = []course.Prize{{First: 1, Last: 1, Commands: []string{"pay new {player}"}}}
	r.events = []course.Event{next}
	r.check(r.store.SetEvents(t.Context(), r.events))
	f := dashIn("p0", 20_000)
	f.At = next.From
	r.must(r.store.Record(t.Context(), f))
	r.start()
	r.arrive("p0")
	r.until("both prizes", func() bool { return len(r.sent("pay ")) == 2 })
	r.equal(slices.Sorted(slices.Values(r.sent("pay "))), []string{"new p0", "old p0"})
	r.equal(r.sent("say "), []string{"p0 won"})
	r.must(r.store.Board(t.Context(), records.BoardQuery{Board: records.OverallBoard(records.InEvent("cup.1"))}))
}
