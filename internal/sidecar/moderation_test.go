package sidecar

import (
	"testing"

	"github.com/google/uuid"
)

const withAdmin = "[chat]\nadmins = [\"Admin\"]\n"

func TestAnAdminStrikesAndHidesInTheGame(t *testing.T) {
	w := newWorld(t, withAdmin+dash)
	admin, alice := w.join("Admin", v1_8), w.join("Alice", v1_8)
	alice.hears(alice.dash(50))
	alice.teleport(0.5)
	alice.hears(alice.dash(40))
	w.awaitScore("Alice", "ta.best.dash", 2000)

	alice.ask("/ta strike Alice dash", "Only the timer's admins")
	admin.ask("/ta strike Alice maze", `No course is named "maze"`)
	admin.ask("/ta strike Nobody dash", `no player "Nobody"`)
	admin.ask("/ta strike Admin dash", "no time that ranks")
	admin.ask("/ta strike #99", "no run #99")
	admin.ask("/ta strike alice Dash went &kthrough the wall", "Struck run #2: Alice, 00:02.000 on Dash. To undo: /ta strike undo #2")
	alice.hears("An admin has taken your 00:02.000 on Dash off the rankings")
	alice.hears("Reason: went &kthrough the wall")
	w.awaitScore("Alice", "ta.best.dash", 2500)
	admin.ask("/ta strike 2", "already struck")

	// A player who is away hears of it when they come back.
	alice.quit()
	admin.ask("/ta strike undo #2", "no longer struck")
	w.awaitScore("Alice", "ta.best.dash", 2000)
	alice = w.join("Alice", v1_8)
	alice.hears("Your 00:02.000 on Dash has been put back")
	alice.neverHeard("off the rankings")

	admin.ask("/ta hide Alice flying", "Alice is hidden. To undo: /ta hide undo Alice")
	w.eventually("the score to go", func() bool {
		_, set := w.server.Console.Score("Alice", "ta.best.dash")
		return !set
	})
	admin.ask("/ta hide undo Alice", "no longer hidden")
	w.awaitScore("Alice", "ta.best.dash", 2000)

	actions, total, err := w.sidecar.store.Actions(w.ctx, uuid.Nil, 0)
	must(t, err)
	if total != 4 || actions[1].By.Name != "Admin" || actions[1].By.Reason != "flying" {
		t.Errorf("the store has these actions: %+v", actions)
	}
}
