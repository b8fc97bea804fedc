package travel_test

import (
	"testing"

	"go.uber.org/goleak"

	"tasidecar/internal/sim/playtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestRestartWorksOnlyFromTheCourse(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash+"spawn = [-1.5, 64, 0.5]\n")
	alice := w.Join("Alice", playtest.V1_21)
	alice.Ask("/ta restart", "only while you are on a course")
	alice.Strides(3, 8, 12)
	playtest.Must(t, alice.Type("/ta restart"))
	playtest.Must(t, alice.AwaitPosition(w.Ctx, playtest.At(-1.5)))
	alice.NeverHeard("is over")

	time := alice.Dash(50)
	playtest.Must(t, alice.Type("/ta restart")) // while the finish is still held
	alice.Hears(time)
	playtest.Must(t, alice.AwaitPosition(w.Ctx, playtest.At(-1.5)))
	alice.Teleport(500)
	alice.Ask("/ta restart", "only while you are on a course")
}

func TestRestartIsNoWayBackFromWhereARunWasLost(t *testing.T) {
	w := playtest.NewWorld(t, playtest.AwayFromSpawn+"spawn = [6.5, 64, 0.5]\n")
	alice := w.Join("Alice", playtest.V1_8)
	alice.Strides(8.5, 12, 20)
	alice.Hears("Go!")
	alice.Teleport(500)
	alice.Hears("is over")
	alice.Ask("/ta restart", "only while you are on a course")
	alice.Teleport(30)
	playtest.Must(t, alice.Type("/ta restart"))
	playtest.Must(t, alice.AwaitPosition(w.Ctx, playtest.At(6.5)))

	alice.Strides(8.5, 12, 20)
	alice.Hears("Go!")
	alice.Quit()
	alice = w.Join("Alice", playtest.V1_8)
	alice.Hears("is waiting")
	alice.Ask("/ta restart", "only while you are on a course")
}

func TestRestartIsOffWithoutASpawn(t *testing.T) {
	alice := playtest.NewWorld(t, playtest.Dash).Join("Alice", playtest.V1_8)
	alice.Strides(3, 8)
	alice.Ask("/ta restart", "Dash has no restart point")
}
