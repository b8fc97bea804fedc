package hotbar_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim"
	"tasidecar/internal/sim/console"
	"tasidecar/internal/sim/playtest"
)

const tower = playtest.Dash + `spawn = [1.5, 64, 0.5]
checkpoints = [{ from = [20, 64, -1], to = [22, 67, 1], spawn = [21.5, 64, 0.5] }]
lobby = [-200, 64, 0]
practice = true
joinable = true
hotbar = true
`

var use = regexp.MustCompile(`use:(\w+)`)

// holds waits for an inventory, written like "0:back 1:sword".
func holds(r playtest.Runner, want string) {
	r.World.T.Helper()
	r.World.Eventually(want, func() bool {
		var got []string
		slots := r.World.Server.Console.Inventory(r.Name)
		for _, slot := range slices.Sorted(maps.Keys(slots)) {
			name := slots[slot]["id"]
			if m := use.FindStringSubmatch(fmt.Sprint(slots[slot])); m != nil {
				name = m[1]
			}
			got = append(got, fmt.Sprint(slot, ":", name))
		}
		return strings.Join(got, " ") == want
	})
}

func click(r playtest.Runner, slot int16) {
	playtest.Must(r.World.T, r.Send(sim.HoldSlot(r.Version, slot), sim.UseItem(r.Version)))
}

// clicksUntil tries again, since a click that follows another at once is taken for the same.
func clicksUntil(r playtest.Runner, slot int16, done func() bool) {
	r.World.T.Helper()
	var last time.Time
	r.World.Eventually(fmt.Sprint("a click on slot ", slot), func() bool {
		if !done() && time.Since(last) > time.Second {
			click(r, slot)
			last = time.Now()
		}
		return done()
	})
}

func isAt(r playtest.Runner, x float64) func() bool {
	return func() bool { return r.Position() == playtest.At(x) }
}

func TestTheItemsFillEmptySlotsWorkAndGoAway(t *testing.T) {
	for dialect, version := range map[console.Dialect]int32{console.Old: playtest.V1_8, console.New: protocol.V1_17, console.Newest: protocol.V26_3} {
		t.Run(dialect.String(), func(t *testing.T) {
			w := playtest.NewWorldOn(t, dialect, tower)
			w.Server.Console.SetSlot("Alice", 1, console.ID("sword"))
			w.Server.Console.SetSlot("Alice", 8, console.ID("firework_star"))
			alice := w.Join("Alice", version)
			alice.Ask("/ta join dash", "You are at Dash")
			holds(alice, "0:back 1:sword 2:restart 3:practice 4:leave 8:firework_star")
			alice.WalkTo(26)
			clicksUntil(alice, 0, isAt(alice, 21.5))
			clicksUntil(alice, 2, isAt(alice, 1.5))
			alice.Strides(1.6, 1.7)
			clicksUntil(alice, 3, func() bool { return strings.Contains(strings.Join(alice.Messages(), ""), "You are practising") })
			clicksUntil(alice, 4, isAt(alice, -199.5))
			holds(alice, "1:sword 8:firework_star")
		})
	}
}

func itemCommands(w *playtest.World) []string {
	return slices.DeleteFunc(w.Server.Console.TakeCommands(), func(command string) bool { return strings.HasPrefix(command, "scoreboard") })
}

func TestOrdinaryClicksCostNothingAndMovedItemsAreFound(t *testing.T) {
	w := playtest.NewWorld(t, tower)
	alice := w.Join("Alice", playtest.V1_21)
	alice.Ask("/ta join dash", "You are at Dash")
	holds(alice, "0:back 1:restart 2:practice 3:leave")
	itemCommands(w)
	for range 50 {
		click(alice, 7)
		playtest.Must(t, alice.Send(sim.HoldSlot(alice.Version, 1), sim.UseBlock(alice.Version, 1, 64, 1))) // a door
	}
	alice.NeverHeard("You are practising")
	if sent := itemCommands(w); len(sent) > 0 {
		t.Errorf("sent %q", sent)
	}

	// A kit replaces the item that leaves, and she moves the one that restarts.
	w.Server.Console.SetSlot("Alice", 3, console.ID("bow"))
	w.Server.Console.SetSlot("Alice", 8, w.Server.Console.Inventory("Alice")[1])
	w.Server.Console.SetSlot("Alice", 1, nil)
	click(alice, 3)
	playtest.Must(t, alice.Send(append(alice.Version.AppendID(nil, protocol.CloseContainer), 0)))
	alice.WalkTo(6)
	clicksUntil(alice, 8, isAt(alice, 1.5))
	alice.NeverHeard("You have left")
}

func TestAFullHotbarLosesNothing(t *testing.T) {
	w := playtest.NewWorld(t, tower)
	for slot := range 8 {
		w.Server.Console.SetSlot("Alice", slot, console.ID("gem"))
	}
	alice := w.Join("Alice", playtest.V1_21)
	alice.Ask("/ta join dash", "no room")
	holds(alice, "0:gem 1:gem 2:gem 3:gem 4:gem 5:gem 6:gem 7:gem 8:back")
}

func TestItemsComeBackAfterADeathAndGoAtTheNextJoinElsewhere(t *testing.T) {
	w := playtest.NewWorld(t, tower)
	alice := w.Join("Alice", playtest.V1_21)
	alice.Ask("/ta join dash", "You are at Dash")
	const all = "0:back 1:restart 2:practice 3:leave"
	holds(alice, all)
	star := w.Server.Console.Inventory("Alice")[0]
	for slot := range 4 {
		w.Server.Console.SetSlot("Alice", slot, nil)
	}
	playtest.Must(t, w.Server.Player("Alice").Kill())
	playtest.Must(t, w.Server.Player("Alice").Respawn("minecraft:overworld", playtest.At(900)))
	holds(alice, all)

	alice.Quit()
	w.Stop()
	w.Start()
	holds(w.JoinAt("Alice", playtest.V1_21, "", playtest.At(900)), "")
	// As when the server has gone back to an autosave, which the sidecar knows nothing of.
	w.Server.Console.SetSlot("Bob", 20, star)
	holds(w.Join("Bob", playtest.V1_21), "")
}
