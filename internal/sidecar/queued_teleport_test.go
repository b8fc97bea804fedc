package sidecar

import (
	"strings"
	"testing"

	"tasidecar/internal/sim/console"
)

const threeJoinable = dash + "joinable = true\nspawn = [1.5, 64, 0.5]\n" + section + `[[course]]
id = "far"
world = "minecraft:the_nether"
start = { from = [5, 64, 0], to = [5, 64, 0] }
finish = { from = [9, 64, 0], to = [9, 64, 0] }
spawn = [5.5, 64, 0.5]
joinable = true
`

// heldTeleports is a console that answers each teleport only when the test says so, and moves nobody.
type heldTeleports struct {
	w        *testWorld
	commands chan string
	answer   chan struct{}
}

func newWorldWithHeldTeleports(t *testing.T) (*testWorld, heldTeleports) {
	w := newWorld(t, threeJoinable)
	w.stop()
	w.server.Console.Close()
	held := heldTeleports{w, make(chan string, 10), make(chan struct{}, 10)}
	var err error
	w.server.Console, err = console.Start(console.Options{Password: "rcon-secret", Other: func(command string) (string, bool) {
		if !strings.Contains(command, "tp ") {
			return "", false
		}
		held.commands <- command
		select {
		case <-held.answer:
		case <-w.ctx.Done():
		}
		return "Teleported Alice", true
	}})
	must(t, err)
	w.configure(threeJoinable)
	w.start()
	return w, held
}

func (h heldTeleports) nextIsTo(place string) {
	h.w.t.Helper()
	select {
	case command := <-h.commands:
		if !strings.HasSuffix(command, " "+place) {
			h.w.t.Fatalf("the console got %q, want a teleport to %s", command, place)
		}
	case <-h.w.ctx.Done():
		h.w.t.Fatalf("the console got no teleport to %s", place)
	}
}

func (h heldTeleports) agree() { h.answer <- struct{}{} }

func TestAQueuedTeleportIsDroppedWhenTheServerChangesTheWorld(t *testing.T) {
	w, teleports := newWorldWithHeldTeleports(t)
	alice := w.join("Alice", v1_21)
	must(t, alice.Type("/ta join section"))
	teleports.nextIsTo("30.5 64.0 0.5")
	must(t, alice.Type("/ta join dash"))
	alice.neverHeard("You are at")

	must(t, w.server.Player("Alice").Respawn("minecraft:the_nether", at(-7)))
	alice.landsAt(-7)
	teleports.agree()
	alice.hears("You are at section")

	must(t, alice.Type("/ta join far"))
	teleports.nextIsTo("5.5 64.0 0.5")
	teleports.agree()
}

// The server's reply comes first here, and its packet of the new world is still on the way.
func TestATeleportQueuedBehindAJoinToAnotherWorldIsDropped(t *testing.T) {
	w, teleports := newWorldWithHeldTeleports(t)
	alice := w.join("Alice", v1_21)
	must(t, alice.Type("/ta join far"))
	teleports.nextIsTo("5.5 64.0 0.5")
	must(t, alice.Type("/ta join dash"))
	alice.neverHeard("You are at")

	teleports.agree()
	alice.hears("You are at far")

	must(t, alice.Type("/ta join far"))
	teleports.nextIsTo("5.5 64.0 0.5")
	teleports.agree()
}
