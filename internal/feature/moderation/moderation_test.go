package moderation_test

import (
	"testing"

	"github.com/google/uuid"
	"go.uber.org/goleak"

	"tasidecar/internal/sim/playtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const withAdmin = "[chat]\nadmins = [\"Admin\"]\n"

func TestAnAdminStrikesAndHidesInTheGame(t *testing.T) {
	w := playtest.NewWorld(t, withAdmin+playtest.Dash)
	admin, alice := w.Join("Admin", playtest.V1_8), w.Join("Alice", playtest.V1_8)
	alice.Hears(alice.Dash(50))
	alice.Teleport(0.5)
	alice.Hears(alice.Dash(40))
	w.AwaitScore("Alice", "ta.best.dash", 2000)

	alice.Ask("/ta strike Alice dash", "Only the timer's admins")
	admin.Ask("/ta strike Alice maze", `No course is named "maze"`)
	admin.Ask("/ta strike Nobody dash", `no player "Nobody"`)
	admin.Ask("/ta strike Admin dash", "no time that ranks")
	admin.Ask("/ta strike #99", "no run #99")
	admin.Ask("/ta strike alice Dash went &kthrough the wall", "Struck run #2: Alice, 00:02.000 on Dash. To undo: /ta strike undo #2")
	alice.Hears("An admin has taken your 00:02.000 on Dash off the rankings")
	alice.Hears("Reason: went &kthrough the wall")
	w.AwaitScore("Alice", "ta.best.dash", 2500)
	admin.Ask("/ta strike 2", "already struck")

	// A player who is away hears of it when they come back.
	alice.Quit()
	admin.Ask("/ta strike undo #2", "no longer struck")
	w.AwaitScore("Alice", "ta.best.dash", 2000)
	alice = w.Join("Alice", playtest.V1_8)
	alice.Hears("Your 00:02.000 on Dash has been put back")
	alice.NeverHeard("off the rankings")

	admin.Ask("/ta hide Alice flying", "Alice is hidden. To undo: /ta hide undo Alice")
	w.Eventually("the score to go", func() bool {
		_, set := w.Server.Console.Score("Alice", "ta.best.dash")
		return !set
	})
	admin.Ask("/ta hide undo Alice", "no longer hidden")
	w.AwaitScore("Alice", "ta.best.dash", 2000)

	actions, total, err := w.Records().Actions(w.Ctx, uuid.Nil, 0)
	playtest.Must(t, err)
	if total != 4 || actions[1].By.Name != "Admin" || actions[1].By.Reason != "flying" {
		t.Errorf("the store has these actions: %+v", actions)
	}
}
