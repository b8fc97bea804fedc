package travel_test

import (
	"strings"
	"testing"

	"tasidecar/internal/sim/console"
	"tasidecar/internal/sim/playtest"
)

const threeJoinable = playtest.Dash + "joinable = true\nspawn = [1.5, 64, 0.5]\n" + section + `[[course]]
id = "far"
world = "minecraft:the_nether"
start = { from = [5, 64, 0], to = [5, 64, 0] }
finish = { from = [9, 64, 0], to = [9, 64, 0] }
spawn = [5.5, 64, 0.5]
joinable = true
`

// heldTeleports is a console that answers each teleport only when the test says so, and moves nobody.
type heldTeleports struct {
	w        *playtest.World
	commands chan string
	answer   chan struct{}
}

func newWorldWithHeldTeleports(t *testing.T, config string) (*playtest.World, heldTeleports) {
	w := playtest.NewWorld(t, config)
	w.Stop()
	w.Server.Console.Close()
	held := heldTeleports{w, make(chan string, 10), make(chan struct{}, 10)}
	var err error
	w.Server.Console, err = console.Start(console.Options{Password: "rcon-secret", Other: func(command string) (string, bool) {
		if !strings.Contains(command, "tp ") {
			return "", false
		}
		held.commands <- command
		select {
		case <-held.answer:
		case <-w.Ctx.Done():
		}
		return "Teleported Alice", true
	}})
	playtest.Must(t, err)
	w.Configure(config)
	w.Start()
	return w, held
}

func (h heldTeleports) nextIsTo(place string) {
	h.w.T.Helper()
	select {
	case command := <-h.commands:
		if !strings.HasSuffix(command, " "+place) {
			h.w.T.Fatalf("the console got %q, want a teleport to %s", command, place)
		}
	case <-h.w.Ctx.Done():
		h.w.T.Fatalf("the console got no teleport to %s", place)
	}
}

func (h heldTeleports) agree() { h.answer <- struct{}{} }

func TestAQueuedTeleportIsDroppedWhenTheServerChangesTheWorld(t *testing.T) {
	w, teleports := newWorldWithHeldTeleports(t, threeJoinable)
	alice := w.Join("Alice", playtest.V1_21)
	playtest.Must(t, alice.Type("/ta join section"))
	teleports.nextIsTo("30.5 64.0 0.5")
	playtest.Must(t, alice.Type("/ta join dash"))
	alice.NeverHeard("You are at")

	playtest.Must(t, w.Server.Player("Alice").Respawn("minecraft:the_nether", playtest.At(-7)))
	landsAt(alice, -7)
	teleports.agree()
	alice.Hears("You are at section")

	playtest.Must(t, alice.Type("/ta join far"))
	teleports.nextIsTo("5.5 64.0 0.5")
	teleports.agree()
}

// The server's reply comes first here, and its packet of the new world is still on the way.
func TestATeleportQueuedBehindAJoinToAnotherWorldIsDropped(t *testing.T) {
	w, teleports := newWorldWithHeldTeleports(t, threeJoinable)
	alice := w.Join("Alice", playtest.V1_21)
	playtest.Must(t, alice.Type("/ta join far"))
	teleports.nextIsTo("5.5 64.0 0.5")
	playtest.Must(t, alice.Type("/ta join dash"))
	alice.NeverHeard("You are at")

	teleports.agree()
	alice.Hears("You are at far")

	playtest.Must(t, alice.Type("/ta join far"))
	teleports.nextIsTo("5.5 64.0 0.5")
	teleports.agree()
}
