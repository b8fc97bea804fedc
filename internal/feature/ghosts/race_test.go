package ghosts_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/uuid"
	"go.uber.org/goleak"

	"tasidecar/internal/records"
	"tasidecar/internal/sim"
	"tasidecar/internal/sim/playtest"
	"tasidecar/internal/sim/recordstest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// Each name is looked up in the background, and the answers come in any order.
func TestTheGhostChosenLastStands(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash)
	rivals := []string{"Ann", "Bea", "Cat", "Dot", "Eve", "Fay"}
	for _, name := range rivals {
		playtest.Must(t, w.Records().Seen(w.Ctx, uuid.New(), name))
	}
	for i := range 10 {
		r := w.Join(fmt.Sprint("Runner", i), playtest.V1_8)
		var commands [][]byte
		for _, name := range rivals {
			commands = append(commands, sim.Command(r.Version, "ta ghost "+name))
		}
		playtest.Must(t, r.Send(commands...))
		r.Hears("ghost of Fay")
		r.Ask("/ta ghost", "ghost of Fay")
	}
}

func TestAGhostRunsWithTheRunnerAndLeavesNothingBehind(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash)
	w.Finisher("Alice", 70) // half a block a tick
	bob := w.JoinViewer("Bob")
	bob.SetsOff()
	bob.Ask("/ta ghost", "Your ghost is off")
	if seen := bob.Look(); seen.Spawns+seen.Particles+len(seen.Cues) > 0 {
		t.Fatalf("nobody asked for %+v", seen)
	}

	bob.Ask("/ta ghost ALICE", "ghost of Alice")
	bob.Sees("Alice 00:03.500")
	for range 29 {
		bob.Strides(3.5)
	}
	w.Eventually("the ghost to be where Alice was at tick 30", func() bool { return bob.Look().Entities[0].Pos.X >= 18 })
	// It runs ahead by two ticks and a ping, which is at most ten more.
	if ghost := bob.Look().Entities[0]; ghost.Pos.X > 24 || ghost.Yaw != -90 || !ghost.Visible {
		t.Errorf("the ghost is %+v", ghost)
	}
	bob.Ask("/ta cancel", "is over")
	bob.Sees()

	bob.SetsOff()
	bob.Sees("Alice 00:03.500")
	bob.Ask("/ta ghost off", "Your ghost is off")
	bob.Sees()

	bob.Ask("/ta ghost record", "ghost of the record")
	bob.Sees("Alice 00:03.500")
	w.Configure(playtest.Dash + "ghosts = false\n")
	playtest.Must(t, w.Sidecar.Reload())
	bob.Hears("Ghosts are turned off on Dash")
	if seen := bob.Sees(); len(seen.Faults) > 0 {
		t.Error(seen.Faults)
	}

	w.Configure(playtest.Dash)
	w.Stop()
	w.Start()
	bob = w.JoinViewer("Bob")
	bob.SetsOff()
	bob.Sees("Alice 00:03.500")
}

func TestHiddenStruckAndImportedTimesHaveNoGhost(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash)
	w.Finisher("Alice", 50)
	w.Finisher("Carol", 60)
	bob := w.JoinViewer("Bob")
	bob.Ask("/ta ghost best", "no such time yet")
	bob.Ask("/ta ghost Nobody", "No player here is named Nobody")
	bob.Ask("/ta ghost record", "ghost of the record")
	bob.SetsOff()
	bob.Sees("Alice 00:02.500")

	w.SetHidden("Alice", true)
	bob.Sees("Carol 00:03.000")
	bob.Ask("/ta ghost Alice", "No player here is named Alice")

	db := w.Records()
	page, err := db.Board(w.Ctx, records.BoardQuery{Board: records.CourseBoard("dash", records.CurrentSeason)})
	playtest.Must(t, err)
	_, err = db.SetStruck(w.Ctx, page.Rows[0].Best.ID, true)
	playtest.Must(t, err)
	bob.Sees()

	_, err = db.Import(w.Ctx, recordstest.Runs(records.Finish{Name: "Dave", Course: "dash", Time: time.Second}), records.ImportOptions{})
	playtest.Must(t, err)
	bob.SetsOff()
	bob.Hears("that time was imported")
	bob.Sees()
}
