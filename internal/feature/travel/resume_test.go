package travel_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"tasidecar/internal/sim/console"
	"tasidecar/internal/sim/playtest"
	"tasidecar/timing"
)

const rewards = `on_first = ["give {player} cake {time} {ms} {rank}"]
on_daily = ["give {player} bread"]
on_finish = ["give {player} apple"]
on_back = ["give {player} boat"]
on_leave = ["give {player} receipt {course}"]
`

func isGiven(w *playtest.World, want ...string) {
	w.T.Helper()
	w.Eventually(fmt.Sprint(want), func() bool { return len(w.Server.Given()) >= len(want) })
	if got := w.Server.Given(); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		w.T.Errorf("given %q, want %q", got, want)
	}
}

func TestAResumedRunIsAClearWithNoTime(t *testing.T) {
	w := playtest.NewWorld(t, parkour+rewards)
	alice := w.Join("Alice", playtest.V1_8)
	alice.Ask("/ta resume", "no saved checkpoint")
	alice.WalkTo(16)
	alice.Ask("/ta cancel", "You reached checkpoint 1/2")
	alice.Teleport(500)
	isSent(alice, "/ta resume", 13.25)
	alice.Hears("no time, rank or medal")
	walks(alice, ground(16, 5), ground(30, 5), ground(40, 0.5))
	alice.Hears("you missed checkpoint 2 of 2")
	alice.WalkTo(21)
	alice.WalkTo(41)
	alice.Hears("Cleared Dash!")
	isGiven(w, "Alice boat", "Alice cake - 0 0", "Alice bread")
	w.AwaitScore("Alice", "ta.clears", 1)
	alice.Ask("/ta top", "No times yet")
	alice.Ask("/ta list", "✔ Dash cleared")
	alice.Ask("/ta resume", "no saved checkpoint")
	if _, set := w.Server.Console.Score("Alice", "ta.runs.dash"); set || slices.ContainsFunc(alice.Messages(), func(m string) bool { return strings.Contains(m, "2/2:") }) {
		t.Errorf("it had a time: %q", alice.Messages())
	}

	isSent(alice, "/ta restart", 1.5)
	alice.WalkTo(41)
	alice.Hears("Finished Dash")
	isGiven(w, "Alice boat", "Alice cake - 0 0", "Alice bread", "Alice boat", "Alice apple")
	_, err := w.Records().EndSeason(w.Ctx, "winter", time.Now())
	playtest.Must(t, err)
	alice.Ask("/ta list", "✔ Dash cleared")
}

func TestTheFurthestCheckpointOutlastsItsRun(t *testing.T) {
	w := playtest.NewWorld(t, parkour+section)
	for name, lose := range map[string]func(playtest.Runner){
		"void":    func(r playtest.Runner) { r.Teleport(22.5); r.Hears("is over") },
		"another": func(r playtest.Runner) { isSent(r, "/ta join section", 30.5); r.Ask("/ta cancel", "is over") },
		"practice": func(r playtest.Runner) {
			r.Ask("/ta practice", "practising")
			r.Ask("/ta practice", "finish does not count")
		},
		"start":   func(r playtest.Runner) { r.WalkTo(1); r.Hears("You reached checkpoint 2/2") },
		"shorter": func(r playtest.Runner) { isSent(r, "/ta restart", 1.5); r.WalkTo(16); r.Hears("Checkpoint 1/2") },
	} {
		r := w.Join(name, playtest.V1_21)
		r.WalkTo(26)
		r.Hears("Checkpoint 2/2")
		lose(r)
		r.Ask("/ta resume dash", "You go on from checkpoint 2/2")
		r.WalkTo(41)
		r.Hears("Cleared Dash")
	}
}

func TestResumingKeepsATimedRunThatIsAsFar(t *testing.T) {
	alice := playtest.NewWorld(t, parkour).Join("Alice", playtest.V1_8)
	alice.WalkTo(26)
	isSent(alice, "/ta resume", 21.5)
	alice.WalkTo(41)
	alice.Hears("Finished Dash")
}

func TestACheckpointThatTheServerRejectsIsNotSaved(t *testing.T) {
	w := playtest.NewWorld(t, parkour)
	alice := w.Join("Alice", playtest.V1_8)
	alice.WalkTo(5)
	alice.Strides(11)
	alice.Hears("Checkpoint 1/2")
	alice.Teleport(5)
	alice.Ask("/ta resume", "no saved checkpoint")
}

func TestProgressOutlastsARestartAndEditsOfOtherCheckpoints(t *testing.T) {
	const first, second = "{ from = [10, 64, -1], to = [12, 67, 1] }", "{ from = [20, 64, -1], to = [22, 67, 1], spawn = [21.5, 64, 0.5, -90, 0] }"
	const later, added = "{ from = [30, 64, -1], to = [30, 67, 1] }", "{ from = [6, 64, -1], to = [6, 67, 1] }"
	with := func(checkpoints ...string) string {
		return strings.Replace(parkour, first+", "+second, strings.Join(checkpoints, ", "), 1)
	}
	w := playtest.NewWorld(t, with(first, second, later))
	alice := w.Join("Alice", playtest.V1_8)
	alice.WalkTo(16)
	isSent(alice, "/ta resume", 13.25) // It waits until the checkpoint is saved.
	alice.WalkTo(26)
	alice.Hears("Checkpoint 2/3")
	alice.Quit()
	for _, c := range []struct{ config, want string }{
		{with(first, second, later), "checkpoint 2/3"},
		{with(added, first, second), "checkpoint 3/3"},
		{with(first, later), "checkpoint 1/2"},
		{with(first, later, second), "checkpoint 1/3"}, // She never reached the one in between.
	} {
		w.Stop()
		w.Configure(c.config)
		w.Start()
		alice = w.Join("Alice", playtest.V1_8)
		alice.Ask("/ta join dash", "You reached "+c.want)
		alice.Ask("/ta leave", "You have left")
		alice.Quit()
	}
}

func TestACourseThatIsNotJoinableIsResumedOnlyFromThere(t *testing.T) {
	alice := playtest.NewWorld(t, strings.Replace(parkour, "joinable = true", "", 1)).Join("Alice", playtest.V1_8)
	alice.WalkTo(16)
	alice.Ask("/ta cancel", "You reached checkpoint 1/2")
	alice.Teleport(500)
	alice.Ask("/ta resume dash", "Go there first")
	alice.Teleport(-5)
	isSent(alice, "/ta resume dash", 13.25)
}

func TestAnExpiredRunIsToldInTheClientsLanguageWithItsCheckpoint(t *testing.T) {
	w := playtest.NewWorld(t, "[runs]\noffline_expiry = \"1s\"\nexpiry_schedule = \"@every 1s\"\n"+parkour)
	alice := w.Join("Alice", playtest.V1_8)
	alice.WalkTo(26)
	alice.Hears("Checkpoint 2/2")
	alice.Quit()
	w.AwaitLog("reason=expired")
	alice = w.JoinAt("Alice", playtest.V1_8, "ja_jp", playtest.At(26))
	alice.Hears("の計測は終了しました")
	alice.Hears("チェックポイント 2/2 まで進んでいます")
}

func TestAJoinedPlayersFallsAreCaughtAfterTheFinishButNoPasserBys(t *testing.T) {
	w := playtest.NewWorld(t, parkour+rewards[strings.Index(rewards, "on_back"):])
	alice, bob := w.Join("Alice", playtest.V1_8), w.Join("Bob", playtest.V1_8)
	isSent(alice, "/ta join dash", 1.5)
	for _, r := range []playtest.Runner{bob, alice} {
		r.WalkTo(44)
		r.Hears("Finished Dash")
		drops(r)
	}
	landsAt(alice, 1.5)
	isGiven(w, "Alice boat")

	walks(alice, ground(1.5, -100))
	alice.Hears("You have left Dash")
	walks(alice, ground(1.5, -10))
	alice.Ask("/ta cancel", "")
	drops(alice)
	alice.NeverHeard("Cleared")
	isGiven(w, "Alice boat", "Alice receipt dash")
	if sent := teleportCommands(w); len(sent) != 2 {
		t.Errorf("sent %q", sent)
	}
}

func TestTheServersTeleportToANearLowHubIsLeavingAndNoFall(t *testing.T) {
	w := playtest.NewWorld(t, parkour)
	alice := w.Join("Alice", playtest.V1_8)
	isSent(alice, "/ta join dash", 1.5)
	alice.Hears("You are at Dash")
	hub := timing.Vec{X: -20, Y: 40, Z: 0.5}
	playtest.Must(t, w.Server.Player("Alice").Teleport(hub))
	alice.Hears("You have left Dash")
	playtest.Must(t, alice.Step(hub, hub))
	alice.Ask("/ta back", "only while you are on a course")
}

func TestAFallWithNoRunLeadsToTheSavedCheckpointAlsoAfterARestart(t *testing.T) {
	w := playtest.NewWorld(t, parkour)
	alice := w.Join("Alice", playtest.V1_8)
	isSent(alice, "/ta join dash", 1.5)
	alice.WalkTo(16)
	alice.Ask("/ta cancel", "You reached checkpoint 1/2")
	alice.Quit()
	w.Stop()
	w.Start()
	alice = w.JoinAt("Alice", playtest.V1_8, "", playtest.At(16))
	alice.Hears("You reached checkpoint 1/2")
	drops(alice)
	landsAt(alice, 13.25)
	alice.Hears("no time, rank or medal")
}

func TestADeathLeadsBackToTheCheckpointWithTheClockGoing(t *testing.T) {
	w := playtest.NewWorld(t, parkour)
	for i, world := range []string{timing.Overworld, "minecraft:the_nether"} {
		alice := w.Join(fmt.Sprint("Alice", i), playtest.V1_21)
		alice.WalkTo(26)
		alice.Hears("Checkpoint 2/2")
		playtest.Must(t, w.Server.Player(alice.Name).Kill())
		playtest.Must(t, w.Server.Player(alice.Name).Respawn(world, playtest.At(900)))
		landsAt(alice, 21.5)
		alice.WalkTo(41)
		alice.Hears("Finished Dash")
		alice.NeverHeard("is waiting")
	}

	bob := w.Join("Bob", playtest.V1_21)
	bob.WalkTo(6)
	bob.Hears("Go!")
	playtest.Must(t, w.Server.Player("Bob").Kill())
	playtest.Must(t, w.Server.Player("Bob").Respawn(timing.Overworld, playtest.At(900)))
	bob.Hears("is over")
}

func TestARejoinInMidFallLeadsBackToTheCheckpoint(t *testing.T) {
	w := playtest.NewWorld(t, strings.Replace(parkour, "fall_below = 60", "fall_distance = 4", 1))
	for name, steps := range map[string]int{"Fallen": 3, "Falling": 2} {
		r := w.Join(name, playtest.V1_8)
		r.WalkTo(26)
		r.Hears("Checkpoint 2/2")
		w.Server.Console.Stop()
		for range steps {
			playtest.Must(t, r.StepBy(0, -1.5, false))
		}
		r.NeverHeard("is over")
		r.Quit()
		playtest.Must(t, w.Server.Console.Resume())
		if r = w.JoinAt(name, playtest.V1_8, "", r.Position()); steps < 3 {
			playtest.Must(t, r.StepBy(0, -1.5, false))
		}
		landsAt(r, 21.5)
		r.WalkTo(41)
		r.Hears("Finished Dash")
	}
}

func TestAFallBeforeTheWorldIsKnownLeadsBackOnce(t *testing.T) {
	w := playtest.NewWorld(t, parkour)
	w.Server.Console.SetDelay(100 * time.Millisecond)
	alice := w.Join("Alice", playtest.V1_8)
	alice.WalkTo(26)
	drops(alice)
	w.Server.Console.SetDelay(0)
	landsAt(alice, 21.5)
	alice.WalkTo(41)
	alice.Hears("Finished Dash")
	if commands := teleportCommands(w); len(commands) != 1 {
		t.Errorf("sent %q", commands)
	}
}

func TestOnLeaveWaitsForTheConsole(t *testing.T) {
	w := playtest.NewWorld(t, parkour+rewards)
	alice := w.Join("Alice", playtest.V1_8)
	alice.Ask("/ta join dash", "You are at Dash")
	w.Server.Console.Stop()
	alice.Ask("/ta leave", "You have left Dash")
	w.AwaitLog(" error=") // The line is another if the console had not answered yet.
	playtest.Must(t, w.Server.Console.Resume())
	isGiven(w, "Alice receipt dash")
}

func TestLeavingHoldsAndPaysOnceWhenTheLobbyIsOutOfReach(t *testing.T) {
	w := playtest.NewWorldOn(t, console.Old, parkour+rewards+"lobby = { at = [0, 64, 0], world = 'hub' }\n")
	alice := w.Join("Alice", playtest.V1_8)
	alice.Ask("/ta join dash", "You are at Dash")
	alice.WalkTo(16)
	for range 2 {
		alice.Ask("/ta leave", "The lobby is in another world")
	}
	drops(alice)
	alice.Ask("/ta back", "only while you are on a course")
	isGiven(w, "Alice receipt dash")
}

func TestALoginAtANearLowHubIsLeaving(t *testing.T) {
	w := playtest.NewWorld(t, parkour)
	alice := w.Join("Alice", playtest.V1_8)
	isSent(alice, "/ta join dash", 1.5)
	alice.WalkTo(16)
	alice.Ask("/ta cancel", "You reached checkpoint")
	alice.Quit()
	hub := timing.Vec{X: -50, Y: 40, Z: 0.5}
	alice = w.JoinAt("Alice", playtest.V1_8, "", hub)
	alice.Hears("You reached checkpoint")
	playtest.Must(t, alice.Step(hub, hub))
	if alice.Hears("You have left Dash"); len(teleportCommands(w)) != 1 {
		t.Errorf("sent %q", teleportCommands(w))
	}
}

func TestAFallWhileTheFinishIsHeldLeadsToTheSpawn(t *testing.T) {
	alice := playtest.NewWorld(t, parkour).Join("Alice", playtest.V1_8)
	isSent(alice, "/ta join dash", 1.5)
	alice.Hears("You are at Dash")
	alice.WalkTo(41)
	drops(alice)
	landsAt(alice, 1.5)
	alice.Hears("Finished Dash")
	alice.NeverHeard("You go on from")
}

func TestTheDropFromAHighSpawnIsNoFall(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash+"spawn = [-5.5, 68.5, 0.5]\njoinable = true\nfall_distance = 3\n")
	alice := w.Join("Alice", playtest.V1_8)
	alice.Ask("/ta join dash", "You are at Dash")
	playtest.Must(t, alice.AwaitPosition(w.Ctx, timing.Vec{X: -5.5, Y: 68.5, Z: 0.5}))
	drops(alice)
	alice.Strides(-5.5, -5.4)
	alice.Ask("/ta leave", "You have left")
	if sent := teleportCommands(w); len(sent) != 1 {
		t.Errorf("sent %q", sent)
	}
}

func TestResumingDoesNotLeadToTheOtherBranch(t *testing.T) {
	alice := playtest.NewWorld(t, playtest.Dash+
		"checkpoints = [[{ from = [7, 64, 4], to = [9, 66, 6] }, { from = [35, 64, -1], to = [37, 66, 1], spawn = [36.5, 64, 0.5] }]]\n").Join("Alice", playtest.V1_8)
	walks(alice, ground(8.5, 0.5), ground(8.5, 5.5))
	alice.Ask("/ta cancel", "You reached checkpoint")
	playtest.Must(t, alice.Type("/ta resume"))
	arrives(alice, ground(8.5, 5.25))
}

func TestAResumeThatFailedIsToldInFullNextTime(t *testing.T) {
	w := playtest.NewWorld(t, parkour)
	alice := w.Join("Alice", playtest.V1_8)
	alice.WalkTo(16)
	alice.Ask("/ta cancel", "You reached checkpoint")
	w.Server.Console.Stop()
	alice.Ask("/ta resume", "not working just now")
	playtest.Must(t, w.Server.Console.Resume())
	alice.Ask("/ta resume", "no time, rank or medal")
}
