package travel_test

import (
	"strings"
	"testing"

	"tasidecar/internal/sim/playtest"
	"tasidecar/timing"
)

func ground(x, z float64) timing.Vec { return timing.Vec{X: x, Y: 64, Z: z} }

func TestBackDoesNotLeadToTheOtherBranch(t *testing.T) {
	w := playtest.NewWorld(t, strings.Replace(playtest.Dash, "[40, 64, -2], to = [41,", "[44, 64, -2], to = [45,", 1)+
		"checkpoints = [[{ from = [7, 64, 4], to = [9, 66, 6] }, { from = [39, 64, -1], to = [41, 66, 1], spawn = [40.5, 64, 0.5] }]]\n")
	alice := w.Join("Alice", playtest.V1_8)
	walks(alice, ground(8.5, 0.5), ground(8.5, 5.5))
	playtest.Must(t, alice.Type("/ta back"))
	arrives(alice, ground(8.5, 5.25))
	walks(alice, ground(8.5, 0.5), ground(44, 0.5))
	alice.Hears("Finished Dash in 00:10.050")
}

func TestARunnerWhoIsPutBackBeforeACheckpointIsTold(t *testing.T) {
	alice := playtest.NewWorld(t, playtest.Dash+"checkpoints = [{ from = [12, 64, -1], to = [12, 67, 1] }]\n").Join("Alice", playtest.V1_8)
	alice.WalkTo(8.25)
	playtest.Must(t, alice.StepBy(4, 1, false))
	isSent(alice, "/ta back", 8)
	alice.Hears("Pass checkpoint 1 again")
	alice.WalkTo(40)
	alice.Hears("Finished Dash")
}

func TestATeleportThatOutlivesItsConnectionCarriesNoRun(t *testing.T) {
	for _, restart := range []bool{false, true} {
		w, teleports := newWorldWithHeldTeleports(t, playtest.Dash+"teleports = \"allow\"\npractice = true\n")
		alice := w.Join("Alice", playtest.V1_8)
		alice.Ask("/ta practice", "You are practising")
		alice.WalkTo(38.25)
		alice.Ask("/ta set", "Place kept")
		alice.WalkTo(0.5)
		playtest.Must(t, alice.Type("/ta back"))
		teleports.nextIsTo("38.0 64.0 0.5 0.0 0.0")
		if alice.Quit(); restart {
			w.Stop()
			w.Start()
		}
		alice = w.Join("Alice", playtest.V1_8)
		playtest.Must(t, alice.Type("/ta practice off"))
		alice.WalkTo(6)
		alice.Hears("Go!")
		alice.Teleport(38) // The server gets round to it.
		teleports.agree()
		alice.WalkTo(41)
		w.AwaitLog("reason=sent_to_start")
		alice.Ask("/ta cancel", "no run in progress")
	}
}

func TestAPasserByIsLeftAlone(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash+"spawn = [1.5, 64, 0.5]\nfall_below = 60\n")
	alice := w.Join("Alice", playtest.V1_8)
	walks(alice, ground(6, 0.5), ground(6, 150))
	alice.Hears("Go!")
	alice.Ask("/ta back", "only while you are on a course")
	alice.Ask("/ta restart", "only while you are on a course")
	walks(alice, timing.Vec{X: 6, Y: 56, Z: 158})
	alice.Ask("/ta cancel", "no run in progress")
	alice.NeverHeard("is over")
	if sent := teleportCommands(w); len(sent) > 0 {
		t.Errorf("sent %q", sent)
	}
}

func TestALongCourseWithNoCheckpointCatchesAFallFarFromItsZones(t *testing.T) {
	w := playtest.NewWorld(t, strings.Replace(playtest.Dash, "[40, 64, -2], to = [41,", "[900, 64, -2], to = [901,", 1)+
		"spawn = [1.5, 64, 0.5]\nfall_below = 60\n")
	alice := w.Join("Alice", playtest.V1_8)
	walks(alice, ground(6, 0.5), ground(450, 200))
	drops(alice)
	landsAt(alice, 1.5)
}
