package splits_test

import (
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"tasidecar/internal/records"
	"tasidecar/internal/sim/playtest"
	"tasidecar/internal/sim/recordstest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const thirds = playtest.Dash + "checkpoints = [{ from = [15, 64, -2], to = [15, 67, 2] }, { from = [28, 64, -2], to = [28, 67, 2] }]\n"

// run takes so many ticks for each section, as far as there are numbers.
func run(r playtest.Runner, ticks ...int) {
	r.Teleport(0.7)
	r.Strides(2, 3)
	for i, n := range ticks {
		from, end := []float64{3.5, 16.5, 29.5}[i], []float64{15.5, 28.5, 40.5}[i]
		for tick := 1; tick < n; tick++ {
			r.Strides(from + 9*float64(tick)/float64(n))
		}
		r.Strides(end)
	}
}

func hears(r playtest.Runner, lines ...string) {
	r.World.T.Helper()
	for _, line := range lines {
		r.Hears(line)
	}
}

func TestTheTableShowsWhereTimeGoes(t *testing.T) {
	w := playtest.NewWorld(t, thirds)
	bob, alice := w.Join("Bob", playtest.V1_8), w.Join("Alice", playtest.V1_8)
	alice.Ask("/ta splits", "no sections on Dash yet")
	run(bob, 20, 20, 20)
	bob.Hears("Finished")
	for _, ticks := range [][]int{{30, 50, 30}, {40, 24, 60}, {32, 60, 28}} {
		run(alice, ticks...)
		alice.Hears("Finished")
	}
	hears(alice, "Checkpoint 2/2: 00:03.200 -0.800 ★ Your best section ever: 1.20 (-1.300)")
	alice.Ask("/ta splits", "Sections of Dash")
	hears(alice,
		"To checkpoint 1: 1.60 / 1.50 / 1.50 / 1.00 +0.100",
		"To checkpoint 2: 3.00 / 2.50 / 1.20 / 1.00 +0.500",
		"To the finish: 1.40 / 1.50 / 1.40 / 1.00 -0.100",
		"Sum of best: 00:04.100 -1.400",
		"Most to gain: To checkpoint 2, where you have been 1.30 s faster")

	run(alice, 35)
	alice.Ask("/ta cancel", "is over")
	alice.Ask("/ta splits", "To checkpoint 1: 1.75 / 1.50")
	hears(alice, "To checkpoint 2: - / 2.50 / 1.20 / 1.00", "To the finish: - / 1.50", "Most to gain: To checkpoint 2, where you have been 1.30 s faster")

	playtest.Must(t, alice.SetLocale("ja_jp"))
	alice.Ask("/ta splits dash", "00:04.100")
}

func TestASectionOutlastsItsAttemptAndARestartButNotAReset(t *testing.T) {
	w := playtest.NewWorld(t, thirds)
	alice := w.Join("Alice", playtest.V1_8)
	run(alice, 30, 30, 30)
	alice.Hears("Finished")
	run(alice, 22)
	alice.Strides(17, 18)
	alice.Ask("/ta splits", "To checkpoint 1: 1.10 / 1.50 / 1.10 / 1.50 -0.400")
	alice.Ask("/ta cancel", "is over")
	w.Stop()
	w.Start()
	alice = w.Join("Alice", playtest.V1_8)
	alice.Ask("/ta splits", "To checkpoint 1: 1.50 / 1.50 / 1.10 / 1.50")
	alice.Hears("Sum of best: 00:04.100")

	_, err := w.Records().Reset(w.Ctx, "dash")
	playtest.Must(t, err)
	run(alice, 40, 40, 40)
	alice.Hears("Finished")
	alice.Ask("/ta splits", "Sum of best: 00:06.000")
}

func TestAMovedCheckpointLeavesOnlyTheOtherSections(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Admins+thirds)
	alice := w.Join("Alice", playtest.V1_8)
	run(alice, 20, 20, 20)
	alice.Hears("Finished")
	w.Configure(playtest.Admins + strings.Replace(thirds, "to = [28, 67, 2]", "to = [29, 67, 2]", 1))
	playtest.Must(t, w.Sidecar.Reload())
	alice.Ask("/ta changes keep dash", "The times are kept")
	run(alice, 30, 30, 30)
	alice.Hears("Finished")
	alice.Ask("/ta splits", "Sum of best: 00:04.000")
	hears(alice, "To checkpoint 1: 1.50 / 1.00 / 1.00 / 1.00", "To checkpoint 2: 1.50 / - / 1.50 / -")
}

func TestWithoutCheckpointsTheRecordsPathIsCut(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash)
	w.Finisher("Bob", 70)
	alice := w.Join("Alice", playtest.V1_8)
	alice.Strides(2, 3)
	for i := 1; i < 70; i++ {
		alice.Strides(3.5 + float64(i)/2)
	}
	for range 40 {
		alice.Strides(38)
	}
	alice.Strides(40.5)
	alice.Hears("00:05.500")
	alice.Ask("/ta splits", "Most to gain: To the finish, where the record is 2.00 s faster")

	w.Configure(playtest.Dash + "ghosts = false\n")
	playtest.Must(t, w.Sidecar.Reload())
	alice.Ask("/ta splits", "To the finish: 5.50 / 5.50 / - / 3.50")
}

func TestTheGapIsToTheGhost(t *testing.T) {
	w := playtest.NewWorld(t, thirds)
	bob := w.Join("Bob", playtest.V1_8)
	run(bob, 20, 20, 20)
	bob.Hears("Finished")
	alice := w.JoinViewer("Alice")
	run(alice.Runner, 30, 30, 30)
	alice.Hears("Finished")
	alice.Ask("/ta ghost Bob", "ghost of Bob")
	run(alice.Runner)
	alice.Strides(3.5)
	alice.Sees("Bob 00:03.000")
	for range 38 {
		alice.Strides(10)
	}
	alice.Strides(15.5)
	alice.Hears("Checkpoint 1/2: 00:02.000 +1.000 to the ghost")
}

func TestARejectedWayToACheckpointIsNoBest(t *testing.T) {
	w := playtest.NewWorld(t, thirds)
	alice := w.Join("Alice", playtest.V1_8)
	run(alice, 40, 40, 40)
	alice.Hears("Finished")
	run(alice)
	alice.Strides(4, 7, 15.5)
	alice.Hears("00:00.150")
	alice.Teleport(7)
	for x := 7.0; x < 41; x += 0.25 {
		alice.Strides(x)
	}
	alice.Hears("Finished")
	alice.Ask("/ta splits", "Sum of best: 00:06.000")
}

func TestUnderAnImportedBestTheGapIsToTheFastestTimedRun(t *testing.T) {
	w := playtest.NewWorld(t, thirds)
	alice := w.Join("Alice", playtest.V1_8)
	run(alice, 30, 30, 30)
	alice.Hears("Finished")
	alice.Quit()
	imported := records.Finish{Name: "Alice", Course: "dash", Time: time.Second, At: time.Now().Add(time.Second)}
	_, err := w.Records().Import(w.Ctx, recordstest.Runs(imported), records.ImportOptions{})
	playtest.Must(t, err)
	alice = w.Join("Alice", playtest.V1_8)
	alice.Ask("/ta splits", "To checkpoint 1: 1.50 / 1.50 / 1.50 / 1.50")
	w.Eventually("the best run to be read", func() bool {
		run(alice, 40)
		return strings.HasSuffix(alice.Hears("Checkpoint 1/2"), "+0.500")
	})
}
