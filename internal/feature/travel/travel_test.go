package travel_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"tasidecar/internal/records"
	"tasidecar/internal/sim/model"
	"tasidecar/internal/sim/playtest"
	"tasidecar/timing"
)

const parkour = playtest.Dash + `spawn = [1.5, 64, 0.5]
checkpoints = [{ from = [10, 64, -1], to = [12, 67, 1] }, { from = [20, 64, -1], to = [22, 67, 1], spawn = [21.5, 64, 0.5, -90, 0] }]
fall_below = 60
teleports = "void"
practice = true
joinable = true
`

// section lies on the last part of dash.
const section = `[[course]]
id = "section"
start = { from = [30, 64, -2], to = [30, 67, 2] }
finish = { from = [36, 64, -2], to = [36, 67, 2] }
spawn = [30.5, 64, 0.5]
joinable = true
`

func drops(r playtest.Runner) {
	r.World.T.Helper()
	for range 3 {
		playtest.Must(r.World.T, r.StepBy(0, -1.5, false))
	}
}

func isSent(r playtest.Runner, command string, x float64) {
	r.World.T.Helper()
	playtest.Must(r.World.T, r.Type(command))
	landsAt(r, x)
}

func landsAt(r playtest.Runner, x float64) {
	r.World.T.Helper()
	playtest.Must(r.World.T, r.AwaitPosition(r.World.Ctx, playtest.At(x)))
}

func teleportCommands(w *playtest.World) []string {
	return slices.DeleteFunc(w.Server.Console.Commands(), func(command string) bool { return !strings.Contains(command, "tp ") })
}

func TestBackAndFallsReturnARunnerWithTheClockGoing(t *testing.T) {
	w := playtest.NewWorld(t, parkour)
	for _, version := range []int32{playtest.V1_8, playtest.V1_21, 777} {
		alice := w.Join(fmt.Sprint("Alice", version), version)
		alice.Ask("/ta back", "only while you are on a course")
		alice.WalkTo(6)
		isSent(alice, "/ta back", 1.5)
		alice.WalkTo(16)
		isSent(alice, "/ta back", 13.25) // where she last stood in the checkpoint
		alice.WalkTo(26)
		before := len(teleportCommands(w))
		drops(alice)
		landsAt(alice, 21.5)
		alice.WalkTo(40)
		// 51, 51 and 73 steps, and 3 ticks of falling.
		alice.Hears("Finished Dash in 00:08.900")
		alice.NeverHeard("is over")
		if !slices.ContainsFunc(alice.Messages(), func(m string) bool { return strings.Contains(m, "Falls: 1") }) {
			t.Errorf("no count of falls in %q", alice.Messages())
		}
		if sent := teleportCommands(w)[before:]; len(sent) != 1 || !strings.HasSuffix(sent[0], " 21.5 64.0 0.5 -90.0 0.0") {
			t.Errorf("the fall sent %q", sent)
		}
	}
}

func TestACheckpointsSpawnAheadOfItIsNotUsed(t *testing.T) {
	alice := playtest.NewWorld(t, strings.Replace(parkour, "21.5", "38.5", 1)).Join("Alice", playtest.V1_8)
	alice.WalkTo(26)
	isSent(alice, "/ta back", 23.25)
}

func TestAFallWithTheConsoleDownSaysWhatToDo(t *testing.T) {
	w := playtest.NewWorld(t, parkour)
	alice := w.Join("Alice", playtest.V1_8)
	playtest.Must(t, alice.SetLocale("ja_jp"))
	alice.WalkTo(16)
	w.Server.Console.Stop()
	drops(alice)
	alice.Hears("落下しましたが、現在テレポートできません")
	alice.WalkTo(12)
	alice.WalkTo(40)
	alice.Hears("でゴール")
}

func TestTheFinishNamesAMissingCheckpoint(t *testing.T) {
	alice := playtest.NewWorld(t, parkour).Join("Alice", playtest.V1_8)
	alice.WalkTo(16)
	for _, pos := range []timing.Vec{{X: 16, Y: 64, Z: 5}, {X: 30, Y: 64, Z: 5}, playtest.At(40)} {
		_, err := alice.Walk(pos)
		playtest.Must(t, err)
	}
	alice.Hears("you missed checkpoint 2 of 2")
}

func TestRestartLeavesRunsOnOtherCoursesAlone(t *testing.T) {
	alice := playtest.NewWorld(t, playtest.Dash+strings.Replace(section, "joinable = true", "", 1)).Join("Alice", playtest.V1_8)
	alice.WalkTo(34)
	isSent(alice, "/ta restart", 30.5)
	alice.WalkTo(40)
	alice.Hears("Finished section")
	alice.Hears("Finished Dash")
}

func TestRestartSaysWhenTheServerRefuses(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash+"spawn = [1.5, 64, 0.5]\n")
	alice := w.Join("Alice", playtest.V1_8)
	alice.WalkTo(6)
	w.Server.RefuseTeleports()
	alice.Ask("/ta restart", "The server refused to teleport you")
}

func TestRestartIsForTheCourseJustRunThoughAnOlderRunGoesOn(t *testing.T) {
	alice := playtest.NewWorld(t, playtest.Dash+"spawn = [1.5, 64, 0.5]\n"+section).Join("Alice", playtest.V1_8)
	alice.WalkTo(38)
	alice.Hears("Finished section")
	isSent(alice, "/ta restart", 30.5)
}

func TestJoinSaysWhenTheSpawnIsMissing(t *testing.T) {
	playtest.NewWorld(t, playtest.Dash+"joinable = true\n").Join("Alice", playtest.V1_21).Ask("/ta join dash", "has no spawn yet")
}

func TestJoin(t *testing.T) {
	const nether = "[[course]]\nid = \"far\"\nworld = \"minecraft:the_nether\"\njoinable = true\nspawn = [5.5, 64, 0.5]\n" +
		"start = { from = [5, 64, 0], to = [5, 64, 0] }\nfinish = { from = [9, 64, 0], to = [9, 64, 0] }\n"
	w := playtest.NewWorld(t, strings.Replace(parkour, "joinable = true", "", 1)+section+nether)
	alice := w.Join("Alice", playtest.V1_21)
	alice.Ask("/ta join dash", "no teleport to Dash")
	alice.WalkTo(25)
	isSent(alice, "/ta join sec", 30.5)
	alice.Hears("Your run on Dash is waiting")
	alice.WalkTo(40)
	alice.Hears("Finished section")
	alice.WalkTo(25)
	alice.Hears("Your run on Dash goes on")

	isSent(alice, "/ta join far", 5.5)
	alice.WalkTo(9)
	alice.Hears("Finished far")
	alice.NeverHeard("is over")
	alice.NeverHeard("Finished Dash")
}

func TestPractice(t *testing.T) {
	w := playtest.NewWorld(t, parkour+section)
	alice := w.Join("Alice", playtest.V1_21)
	alice.Ask("/ta set", "You are not practising")
	alice.WalkTo(6)
	alice.Ask("/ta practice", "You are practising Dash")
	w.Eventually("the action bar", func() bool { return slices.Contains(alice.ActionBars(), "Practising Dash") })
	alice.WalkTo(16)
	isSent(alice, "/ta back", 5.75)
	alice.WalkTo(26)
	playtest.Must(t, alice.StepBy(0, 0.4, false))
	alice.Ask("/ta set", "Stand on the course's ground")
	playtest.Must(t, alice.StepBy(0, -0.4, true))
	alice.Ask("/ta set", "Place kept")
	alice.WalkTo(41)
	isSent(alice, "/ta back", 26)
	alice.WalkTo(28)
	drops(alice)
	landsAt(alice, 26)
	alice.NeverHeard("Finished")
	alice.NeverHeard("Go! section")

	alice.Quit()
	alice = w.Join("Alice", playtest.V1_21)
	alice.Hears("You are practising Dash")
	alice.WalkTo(6) // out of the start
	alice.NeverHeard("Go!")
	isSent(alice, "/ta back", 26)
	isSent(alice, "/ta practice", 5.75)
	alice.Hears("Practice is over")
	alice.WalkTo(41)
	alice.Hears("Finished section")
	alice.NeverHeard("Finished Dash")
}

func TestPracticeIsNoWayHomeFromElsewhere(t *testing.T) {
	w := playtest.NewWorld(t, parkour+section)
	alice := w.Join("Alice", playtest.V1_8)
	alice.Ask("/ta practice", "You are practising Dash") // in the start, before any run
	alice.Teleport(500)
	alice.Hears("You left Dash")
	alice.Ask("/ta back", "only while you are on a course")
	alice.Ask("/ta practice", "only on a course or at its start")
	alice.Teleport(30.5)
	alice.Ask("/ta practice", "section has no practice mode")
	if sent := teleportCommands(w); len(sent) > 0 {
		t.Errorf("sent %q", sent)
	}
}

// Runners mix the commands with steps of one block, and do not wait for the teleports.
func TestNoCommandsGiveATimeFasterThanTheGroundAllows(t *testing.T) {
	w := playtest.NewWorld(t, strings.Replace(parkour, `"void"`, `"allow"`, 1)+section)
	w.Server.Console.SetDelay(time.Millisecond)
	commands := []string{"back", "back", "back", "restart", "join dash", "join section", "join section", "practice", "practice off", "practice off", "set"}
	var running sync.WaitGroup
	var runners []playtest.Runner
	for seed := range uint64(24) {
		r, rng := w.Join(fmt.Sprint("Runner", seed), playtest.V1_8), model.NewRand(seed)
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
		r.NeverHeard("is over:")
		r.Quit()
	}
	w.Stop()
	w.Start()
	// From the start's edge to the finish's is 36.4 blocks, and a spawn gives 1.8 of its checkpoint.
	const fastest = 35 * timing.Tick
	page, err := w.Records().Board(w.Ctx, records.BoardQuery{Board: records.CourseBoard("dash", records.CurrentSeason)})
	playtest.Must(t, err)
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
	w := playtest.NewWorld(t, parkour)
	alice := w.Join("Alice", playtest.V1_21)
	alice.WalkTo(6)
	alice.Ask("/ta practice", "You are practising Dash")
	isSent(alice, "/ta back", 5.75)
	alice.Strides(14, 22, 22)
	playtest.Must(t, alice.Type("/ta set"))
	playtest.Must(t, alice.Type("/ta back"))
	alice.Hears("Place kept")
	alice.Teleport(7) // the server's setback
	landsAt(alice, 5.75)
}
