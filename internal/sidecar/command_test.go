package sidecar

import (
	"slices"
	"strings"
	"testing"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/timing"
)

const (
	token  = "a-token-for-scripts"
	admins = "[chat]\nadmins = [\"Alice\"]\nscript_token = \"" + token + "\"\n"
)

func TestOnlyOurCommandIsTaken(t *testing.T) {
	w := newWorld(t, "[chat]\ncommand = \"race\"\n"+dash)
	for _, version := range protocol.Versions() {
		alice := w.join("Alice", version.Protocol)
		alice.ask("/RACE　top", "No times yet")
		must(t, alice.Type("/ta top"))
		must(t, alice.Type("/racer"))
		seen := w.server.Player("Alice")
		w.eventually("the commands", func() bool { return slices.Contains(seen.Commands(), "racer") })
		if got := seen.Commands(); !slices.Equal(got, []string{"ta top", "racer"}) {
			t.Errorf("%s: the server got %q", version.Name, got)
		}
		alice.quit()
	}
}

func TestTheTimerPreferenceLasts(t *testing.T) {
	w := newWorld(t, dash)
	w.join("Alice", v1_8).ask("/ta timer", "The live timer is off")
	w.stop()
	w.start()
	alice := w.join("Alice", v1_8)
	alice.ask("/ta best", "No times yet")
	alice.hears(alice.dash(50))
	if bars := alice.ActionBars(); len(bars) > 0 {
		t.Errorf("she saw %q", bars)
	}
}

func TestRestartWorksOnlyFromTheCourse(t *testing.T) {
	w := newWorld(t, dash+"spawn = [-1.5, 64, 0.5]\n")
	alice := w.join("Alice", v1_21)
	alice.ask("/ta restart", "only while you are on a course")
	alice.strides(3, 8, 12)
	must(t, alice.Type("/ta restart"))
	must(t, alice.AwaitPosition(w.ctx, at(-1.5)))
	alice.neverHeard("is over")

	time := alice.dash(50)
	must(t, alice.Type("/ta restart")) // while the finish is still held
	alice.hears(time)
	must(t, alice.AwaitPosition(w.ctx, at(-1.5)))
	alice.teleport(500)
	alice.ask("/ta restart", "only while you are on a course")
}

func TestRestartIsNoWayBackFromWhereARunWasLost(t *testing.T) {
	w := newWorld(t, awayFromSpawn+"spawn = [6.5, 64, 0.5]\n")
	alice := w.join("Alice", v1_8)
	alice.strides(8.5, 12, 20)
	alice.hears("Go!")
	alice.teleport(500)
	alice.hears("is over")
	alice.ask("/ta restart", "only while you are on a course")
	alice.teleport(30)
	must(t, alice.Type("/ta restart"))
	must(t, alice.AwaitPosition(w.ctx, at(6.5)))

	alice.strides(8.5, 12, 20)
	alice.hears("Go!")
	alice.quit()
	alice = w.join("Alice", v1_8)
	alice.hears("is waiting")
	alice.ask("/ta restart", "only while you are on a course")
}

func TestRestartIsOffWithoutASpawn(t *testing.T) {
	alice := newWorld(t, dash).join("Alice", v1_8)
	alice.strides(3, 8)
	alice.ask("/ta restart", "Dash has no restart point")
}

func TestAFloodOfCommandsIsRefused(t *testing.T) {
	alice := newWorld(t, dash).join("Alice", v1_8)
	for range 100 {
		must(t, alice.Type("/ta top"))
	}
	alice.hears("One moment")
	for range 20 { // those within the limit are answered
		alice.hears("No times yet")
	}
}

func TestAMarkedCourseWorksAtOnceAndLasts(t *testing.T) {
	w := newWorld(t, admins)
	w.join("Bob", v1_8).ask("/ta course start tower", "Only the timer's admins")
	alice := w.join("Alice", v1_8)
	alice.ask("/ta top", "no courses yet")
	alice.ask("/ta course start tower 99", "from 0 to 32")
	alice.ask("/ta course start tower", "still needs a finish")
	alice.teleport(20.5)
	alice.ask("/ta course finish tower ０", "ready to run")
	alice.ask("/ta course name tower &6大きな 塔", "大きな 塔 is ready")
	for range 2 {
		alice.teleport(0.5)
		alice.strides(1, 8, 16, 20.5)
		alice.hears("Finished 大きな 塔 in 00:00.150")
		w.stop()
		w.start()
		alice = w.join("Alice", v1_8)
		alice.teleport(30)
	}
	w.awaitScore("Alice", "ta.runs.tower", 2)
	alice.ask("/ta course finish tower", "no longer rank")
}

func TestScriptsTalkBack(t *testing.T) {
	w := newWorld(t, admins+dash+strings.Replace(dash, `"dash"`, `"mv"`, 1)+"world = \"Parkour\"\n")
	alice := w.join("Alice", v1_8)
	script := func(line string) {
		must(t, w.server.Player("Alice").Tell(token+" "+line))
		must(t, w.server.Player("Alice").Tell("done"))
		alice.hears("done")
	}
	alice.strides(3, 8)
	alice.hears("Go!")
	must(t, w.server.Player("Alice").Tell("<Mallory> "+token+" cancel")) // chat that a plugin passes on as a system message
	alice.hears("<Mallory>")
	script("allow-teleport")
	alice.teleport(35)
	alice.strides(40.5)
	w.awaitScore("Alice", "ta.runs.dash", 1)

	alice.teleport(0.5)
	alice.strides(3, 8)
	alice.hears("Go!")
	script("cancel")
	alice.hears("it was cancelled")
	script("/ta top dash")
	alice.hears("1. Alice")
	script("reload")
	w.awaitLog("a script's message names no command")

	alice.teleport(0.5)
	script("world Parkour")
	alice.dash(50)
	w.awaitScore("Alice", "ta.best.mv", 2500)
	script("best " + token)
	alice.ask("/ta help", "Time attack")
	if heard := strings.Join(alice.Messages(), "\n"); strings.Count(heard, token) != 1 || strings.Count(heard, "it was cancelled") != 1 {
		t.Errorf("only Mallory's line may show the token, and it may cancel nothing:\n%s", heard)
	}
	if strings.Contains(w.logged(), token) {
		t.Error("the token is in the log")
	}
}

func TestReloadDisconnectsNobody(t *testing.T) {
	w := newWorld(t, admins+dash)
	alice := w.join("Alice", v1_8)
	alice.strides(3, 12, 20)
	alice.hears("Go!")

	w.configure(admins + "[messages.en]\nfinish = \"{tme}\"\n" + dash)
	alice.ask("/ta reload", "unknown placeholder {tme}")
	w.configure(admins + "[limits]\nconnections = 9\n[messages.en]\nfinish = \"&a{time}, well done\"\nrecord = \"\"\n" + dash)
	alice.ask("/ta reload", "The config is reloaded")
	w.awaitLog("settings=[limits]")
	alice.strides(29, 38, 40.5)
	alice.hears("00:00.250, well done")
	alice.neverHeard("course record")
	w.awaitScore("Alice", "ta.best.dash", 250)

	moved := strings.Replace(dash, "[40, 64, -2]", "[30, 64, -2]", 1)
	w.configure(admins + moved)
	must(t, w.sidecar.Reload())
	w.eventually("the old time to stop ranking", func() bool {
		_, set := w.server.Console.Score("Alice", "ta.best.dash")
		return !set
	})
	w.configure(admins + moved + "rank_old_times = true\n")
	must(t, w.sidecar.Reload())
	w.awaitScore("Alice", "ta.best.dash", 250)
}

func TestAnUnreadablePacketCostsOnlyTheRun(t *testing.T) {
	w := newWorld(t, dash)
	alice := w.join("Alice", v1_21)
	alice.strides(3, 8)
	must(t, alice.Send(append(alice.Version.AppendID(nil, protocol.MovePos), 1, 2, 3)))
	alice.hears("the timer could not read a packet")
	alice.teleport(0.5)
	alice.hears(alice.dash(50))
}

func TestCreativeModeVoidsARun(t *testing.T) {
	w := newWorld(t, dash)
	alice := w.join("Alice", v1_21)
	alice.strides(3, 8)
	alice.hears("Go!")
	must(t, w.server.Player("Alice").SetGameMode(timing.Creative))
	alice.hears("creative or spectator mode")
}
