package ghosts_test

import (
	"testing"
	"time"

	"tasidecar/internal/records"
	"tasidecar/internal/sim/playtest"
	"tasidecar/internal/sim/recordstest"
	"tasidecar/timing"
)

func TestASpectatorWatchesTheFastestPathUnderAnImportedRecord(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash)
	w.Finisher("Alice", 40)
	_, err := w.Records().Import(w.Ctx, recordstest.Runs(records.Finish{Name: "Dave", Course: "dash", Time: time.Second}), records.ImportOptions{})
	playtest.Must(t, err)
	bob := w.JoinViewer("Bob")
	playtest.Must(t, w.Server.Player("Bob").SetGameMode(timing.Spectator))
	bob.Ask("/ta watch", "The ghost of Alice (00:02.000) sets off on Dash, from 3 64")
	bob.Sees("Alice 00:02.000")
	w.Eventually("the ghost to finish", func() bool {
		seen := bob.Look()
		return len(seen.Entities) == 1 && seen.Entities[0].Pos.X > 40
	})
	bob.Hears("The ghost has finished")
	if seen := bob.Sees(); seen.Particles == 0 || len(seen.Faults) > 0 {
		t.Errorf("%+v", seen)
	}

	bob.Ask("/ta watch alice dash", "The ghost of Alice")
	bob.Sees("Alice 00:02.000")
	bob.Ask("/ta watch off", "not watching")
	bob.Sees()
	bob.Ask("/ta watch das", "The ghost of Alice")
	bob.Ask("/ta watch Dave", "that time was imported")
	bob.Ask("/ta watch best", "no such time yet")

	carol := w.JoinViewer("Carol")
	carol.Ask("/ta ghost record", "ghost of the record")
	carol.SetsOff()
	carol.Sees("Alice 00:02.000")
}

func TestOnlyAnAdminWatchesASecretRouteOrAStruckRun(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Admins+playtest.Dash+"ghosts = false\n")
	w.Finisher("Carol", 200)
	alice, bob := w.JoinViewer("Alice"), w.JoinViewer("Bob")
	for _, command := range []string{"/ta watch", "/ta watch Carol", "/ta watch #1"} {
		bob.Ask(command, "Ghosts are turned off on Dash")
		alice.Ask(command, "The ghost of Carol")
	}
	_, err := w.Records().SetStruck(w.Ctx, 1, true)
	playtest.Must(t, err)
	bob.Ask("/ta watch #1", "There is no run #1")
	alice.Ask("/ta watch #1", "The ghost of Carol")
	alice.Sees("Carol 00:10.000")
	if seen := bob.Look(); seen.Spawns+seen.Particles > 0 {
		t.Errorf("Bob saw %+v", seen)
	}
}

func TestWatchingEndsWhenTheRunMayNoLongerBeSeen(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash)
	w.Finisher("Alice", 1000)
	bob := w.JoinViewer("Bob")
	bob.Ask("/ta watch", "The ghost of Alice")
	bob.Sees("Alice 00:50.000")
	w.SetHidden("Alice", true)
	bob.Sees()

	w.SetHidden("Alice", false)
	bob.Ask("/ta watch", "The ghost of Alice")
	bob.Sees("Alice 00:50.000")
	w.Configure(playtest.Dash + "ghosts = false\n")
	playtest.Must(t, w.Sidecar.Reload())
	bob.Sees()
}
