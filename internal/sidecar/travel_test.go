package sidecar

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"tasidecar/internal/records"
	"tasidecar/internal/sim/model"
	"tasidecar/timing"
)

const (
	parkour = dash + `spawn = [1.5, 64, 0.5]
checkpoints = [{ from = [10, 64, -1], to = [12, 67, 1] }, { from = [20, 64, -1], to = [22, 67, 1], spawn = [21.5, 64, 0.5, -90, 0] }]
fall_below = 60
teleports = "void"
practice = true
joinable = true
`
	// section lies on the last part of dash.
	section = `[[course]]
id = "section"
start = { from = [30, 64, -2], to = [30, 67, 2] }
finish = { from = [36, 64, -2], to = [36, 67, 2] }
spawn = [30.5, 64, 0.5]
joinable = true
`
)

func (r runner) walkTo(x float64) {
	r.w.t.Helper()
	_, err := r.Walk(at(x))
	must(r.w.t, err)
}

func (r runner) drops() {
	r.w.t.Helper()
	for range 3 {
		must(r.w.t, r.StepBy(0, -1.5, false))
	}
}

func (r runner) isSent(command string, x float64) {
	r.w.t.Helper()
	must(r.w.t, r.Type(command))
	r.landsAt(x)
}

func (r runner) landsAt(x float64) {
	r.w.t.Helper()
	must(r.w.t, r.AwaitPosition(r.w.ctx, at(x)))
}

func (w *testWorld) teleportCommands() []string {
	return slices.DeleteFunc(w.server.Console.Commands(), func(command string) bool { return !strings.Contains(command, "tp ") })
}

func TestBackAndFallsReturnARunnerWithTheClockGoing(t *testing.T) {
	w := newWorld(t, parkour)
	for _, version := range []int32{v1_8, v1_21, 777} {
		alice := w.join(fmt.Sprint("Alice", version), version)
		alice.ask("/ta back", "only while you are on a course")
		alice.walkTo(6)
		alice.isSent("/ta back", 1.5)
		alice.walkTo(16)
		alice.isSent("/ta back", 13.25) // where she last stood in the checkpoint
		alice.walkTo(26)
		before := len(w.teleportCommands())
		alice.drops()
		alice.landsAt(21.5)
		alice.walkTo(40)
		// 51, 51 and 73 steps, and 3 ticks of falling.
		alice.hears("Finished Dash in 00:08.900")
		alice.neverHeard("is over")
		if !slices.ContainsFunc(alice.Messages(), func(m string) bool { return strings.Contains(m, "Falls: 1") }) {
			t.Errorf("no count of falls in %q", alice.Messages())
		}
		if sent := w.teleportCommands()[before:]; len(sent) != 1 || !strings.HasSuffix(sent[0], " 21.5 64.0 0.5 -90.0 0.0") {
			t.Errorf("the fall sent %q", sent)
		}
	}
}

func TestACheckpointsSpawnAheadOfItIsNotUsed(t *testing.T) {
	alice := newWorld(t, strings.Replace(parkour, "21.5", "38.5", 1)).join("Alice", v1_8)
	alice.walkTo(26)
	alice.isSent("/ta back", 23.25)
}

func TestAFallWithTheConsoleDownSaysWhatToDo(t *testing.T) {
	w := newWorld(t, parkour)
	alice := w.join("Alice", v1_8)
	must(t, alice.SetLocale("ja_jp"))
	alice.walkTo(16)
	w.server.Console.Stop()
	alice.drops()
	alice.hears("落下しましたが、現在テレポートできません")
	alice.walkTo(12)
	alice.walkTo(40)
	alice.hears("でゴール")
}

func TestTheFinishNamesAMissingCheckpoint(t *testing.T) {
	alice := newWorld(t, parkour).join("Alice", v1_8)
	alice.walkTo(16)
	for _, pos := range []timing.Vec{{X: 16, Y: 64, Z: 5}, {X: 30, Y: 64, Z: 5}, at(40)} {
		_, err := alice.Walk(pos)
		must(t, err)
	}
	alice.hears("you missed checkpoint 2 of 2")
}

func TestRestartLeavesRunsOnOtherCoursesAlone(t *testing.T) {
	alice := newWorld(t, dash+strings.Replace(section, "joinable = true", "", 1)).join("Alice", v1_8)
	alice.walkTo(34)
	alice.isSent("/ta restart", 30.5)
	alice.walkTo(40)
	alice.hears("Finished section")
	alice.hears("Finished Dash")
}

func TestRestartSaysWhenTheServerRefuses(t *testing.T) {
	w := newWorld(t, dash+"spawn = [1.5, 64, 0.5]\n")
	alice := w.join("Alice", v1_8)
	alice.walkTo(6)
	w.server.RefuseTeleports()
	alice.ask("/ta restart", "The server refused to teleport you")
}

func TestRestartIsForTheCourseJustRunThoughAnOlderRunGoesOn(t *testing.T) {
	alice := newWorld(t, dash+"spawn = [1.5, 64, 0.5]\n"+section).join("Alice", v1_8)
	alice.walkTo(38)
	alice.hears("Finished section")
	alice.isSent("/ta restart", 30.5)
}

func TestJoinSaysWhenTheSpawnIsMissing(t *testing.T) {
	newWorld(t, dash+"joinable = true\n").join("Alice", v1_21).ask("/ta join dash", "has no spawn yet")
}

func TestJoin(t *testing.T) {
	const nether = "[[course]]\nid = \"far\"\nworld = \"minecraft:the_nether\"\njoinable = true\nspawn = [5.5, 64, 0.5]\n" +
		"start = { from = [5, 64, 0], to = [5, 64, 0] }\nfinish = { from = [9, 64, 0], to = [9, 64, 0] }\n"
	w := newWorld(t, strings.Replace(parkour, "joinable = true", "", 1)+section+nether)
	alice := w.join("Alice", v1_21)
	alice.ask("/ta join dash", "no teleport to Dash")
	alice.walkTo(25)
	alice.isSent("/ta join sec", 30.5)
	alice.hears("Your run on Dash is waiting")
	alice.walkTo(40)
	alice.hears("Finished section")
	alice.walkTo(25)
	alice.hears("Your run on Dash goes on")

	alice.isSent("/ta join far", 5.5)
	alice.walkTo(9)
	alice.hears("Finished far")
	alice.neverHeard("is over")
	alice.neverHeard("Finished Dash")
}

func TestPractice(t *testing.T) {
	w := newWorld(t, parkour+section)
	alice := w.join("Alice", v1_21)
	alice.ask("/ta set", "You are not practising")
	alice.walkTo(6)
	alice.ask("/ta practice", "You are practising Dash")
	w.eventually("the action bar", func() bool { return slices.Contains(alice.ActionBars(), "Practising Dash") })
	alice.walkTo(16)
	alice.isSent("/ta back", 5.75)
	alice.walkTo(26)
	must(t, alice.StepBy(0, 0.4, false))
	alice.ask("/ta set", "Stand on the course's ground")
	must(t, alice.StepBy(0, -0.4, true))
	alice.ask("/ta set", "Place kept")
	alice.walkTo(41)
	alice.isSent("/ta back", 26)
	alice.walkTo(28)
	alice.drops()
	alice.landsAt(26)
	alice.neverHeard("Finished")
	alice.neverHeard("Go! section")

	alice.quit()
	alice = w.join("Alice", v1_21)
	alice.hears("You are practising Dash")
	alice.isSent("/ta back", 26)
	alice.isSent("/ta practice", 5.75)
	alice.hears("Practice is over")
	alice.walkTo(41)
	alice.hears("Finished section")
	alice.neverHeard("Finished Dash")
}

func TestPracticeIsNoWayHomeFromElsewhere(t *testing.T) {
	w := newWorld(t, parkour+section)
	alice := w.join("Alice", v1_8)
	alice.ask("/ta practice", "You are practising Dash") // in the start, before any run
	alice.teleport(500)
	alice.hears("You left Dash")
	alice.ask("/ta back", "only while you are on a course")
	alice.ask("/ta practice", "only on a course or at its start")
	alice.teleport(30.5)
	alice.ask("/ta practice", "section has no practice mode")
	if sent := w.teleportCommands(); len(sent) > 0 {
		t.Errorf("sent %q", sent)
	}
}

// Runners mix the commands with steps of one block, and do not wait for the teleports.
func TestNoCommandsGiveATimeFasterThanTheGroundAllows(t *testing.T) {
	w := newWorld(t, strings.Replace(parkour, `"void"`, `"allow"`, 1)+section)
	w.server.Console.SetDelay(time.Millisecond)
	commands := []string{"back", "back", "back", "restart", "join dash", "join section", "join section", "practice", "practice off", "practice off", "set"}
	var running sync.WaitGroup
	var runners []runner
	for seed := range uint64(24) {
		r, rng := w.join(fmt.Sprint("Runner", seed), v1_8), model.NewRand(seed)
		runners = append(runners, r)
		running.Go(func() {
			for range 16 {
				for i := rng.IntN(45); i > 0 && r.Position().X < 41; i-- {
					_ = r.StepBy(1, 0, true) // A lost connection fails the last check.
				}
				command := commands[rng.IntN(len(commands))]
				if r.Position().X >= 41 {
					command = "join dash"
				}
				if rng.IntN(8) == 0 {
					_ = r.StepBy(0, -5, false)
				} else {
					_ = r.Type("/ta " + command)
				}
				time.Sleep(time.Duration(rng.IntN(80)) * time.Millisecond)
			}
		})
	}
	running.Wait()
	for _, r := range runners {
		r.neverHeard("is over:")
		r.quit()
	}
	w.stop()
	w.start()
	// From the start's edge to the finish's is 36.4 blocks, and a spawn gives 1.8 of its checkpoint.
	const fastest = 35 * timing.Tick
	page, err := w.sidecar.store.Board(w.ctx, records.BoardQuery{Board: records.CourseBoard("dash", records.CurrentSeason)})
	must(t, err)
	var runs []time.Duration
	for _, best := range page.Rows {
		runs = append(runs, best.Time)
	}
	t.Log(runs)
	if len(runs) < 3 || slices.Min(runs) < fastest {
		t.Errorf("the best times are %v; want several, and none under %v", runs, fastest)
	}
}

func TestAPlaceThatTheServerRejectsIsNotKept(t *testing.T) {
	w := newWorld(t, parkour)
	alice := w.join("Alice", v1_21)
	alice.walkTo(6)
	alice.ask("/ta practice", "You are practising Dash")
	alice.isSent("/ta back", 5.75)
	alice.strides(14, 22, 22)
	must(t, alice.Type("/ta set"))
	must(t, alice.Type("/ta back"))
	alice.hears("Place kept")
	alice.teleport(7) // the server's setback
	alice.landsAt(5.75)
}
