package travel_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"tasidecar/internal/sim"
	"tasidecar/internal/sim/console"
	"tasidecar/internal/sim/playtest"
	"tasidecar/timing"
)

const highCourse = `[[course]]
id = "high"
start = { from = [0, 90, -2], to = [2, 93, 2] }
checkpoints = [{ from = [10, 90, -1], to = [12, 93, 1], spawn = [11.5, 90, 0.5] }]
finish = { from = [40, 90, -2], to = [41, 93, 2] }
spawn = [1.5, 90, 0.5]
fall_below = 60
forbid = ["effects"]
joinable = true
practice = true
`

// ages pairs each kind of server with a client of its time.
var ages = map[console.Dialect]int32{console.Old: playtest.V1_8, console.New: 756, console.Newest: 777}

func high(x float64) timing.Vec { return timing.Vec{X: x, Y: 90, Z: 0.5} }

func walks(r playtest.Runner, places ...timing.Vec) {
	r.World.T.Helper()
	for _, place := range places {
		_, err := r.Walk(place)
		playtest.Must(r.World.T, err)
	}
}

func arrives(r playtest.Runner, at timing.Vec) {
	r.World.T.Helper()
	playtest.Must(r.World.T, r.AwaitPosition(r.World.Ctx, at))
}

func onServer(r playtest.Runner) *sim.Player { return r.World.Server.Player(r.Name) }

// pastHighCheckpoint joins, and runs to the gap after the checkpoint.
func pastHighCheckpoint(w *playtest.World, name string, version int32) playtest.Runner {
	r := w.Join(name, version)
	// Until that teleport is answered, a fall would count as one that it has to cushion too.
	r.Ask("/ta join high", "You are at")
	arrives(r, high(1.5))
	walks(r, high(16))
	return r
}

// plunges comes down so many blocks, in the air.
func plunges(r playtest.Runner, blocks int) {
	r.World.T.Helper()
	for left := blocks; left > 0; left-- {
		if y := r.Position().Y; left == 1 { // The server has had all but the move that may cause a teleport.
			r.World.Eventually("the server to follow", func() bool { return onServer(r).Height() == y })
		}
		playtest.Must(r.World.T, r.StepBy(0, -1, false))
	}
}

// landsUnhurt waits until the server has dealt with the landing.
func landsUnhurt(r playtest.Runner, at timing.Vec) {
	r.World.T.Helper()
	arrives(r, at)
	before := len(onServer(r).Commands())
	playtest.Must(r.World.T, r.StepBy(0.125, 0, true))
	playtest.Must(r.World.T, r.Type("/landed"))
	r.World.Eventually("the landing", func() bool { return len(onServer(r).Commands()) > before })
	if damage := onServer(r).Damage(); damage != 0 {
		r.World.T.Fatalf("%s lost %v of 20 health", r.Name, damage)
	}
}

func effectCommands(w *playtest.World) []string {
	return slices.DeleteFunc(w.Server.Console.Commands(), func(command string) bool { return !strings.HasPrefix(command, "effect ") })
}

func TestTheServerDealsAFallsDamageAfterItsOwnTeleport(t *testing.T) {
	for dialect, version := range ages {
		w := playtest.NewWorldOn(t, dialect, playtest.Dash)
		alice := w.Join("Alice", version)
		plunges(alice, 31)
		w.Eventually("the server to follow", func() bool { return onServer(alice).Height() == 33 })
		alice.Teleport(-9)
		alice.Strides(-9.25)
		w.Eventually("28 points of damage", func() bool { return onServer(alice).Damage() == 28 })
	}
}

func TestAHighCourseDoesNotHurt(t *testing.T) {
	for dialect, want := range map[console.Dialect][]string{
		console.Old:    {"effect Alice 11 6 4 true", "effect Alice 11 0"},
		console.New:    {"effect give Alice minecraft:resistance 6 4 true", "effect clear Alice minecraft:resistance"},
		console.Newest: {"effect give Alice minecraft:resistance 6 4 true", "effect clear Alice minecraft:resistance"},
	} {
		t.Run(dialect.String(), func(t *testing.T) {
			w := playtest.NewWorldOn(t, dialect, highCourse)
			alice := pastHighCheckpoint(w, "Alice", ages[dialect])
			plunges(alice, 31)
			landsUnhurt(alice, high(11.5))
			w.Eventually("the effect to be taken away", func() bool { return len(effectCommands(w)) == 2 && len(onServer(alice).Resistance()) == 0 })
			if got := effectCommands(w); !slices.Equal(got, want) {
				t.Errorf("sent %q", got)
			}
			walks(alice, high(40))
			alice.Hears("Finished") // though the course forbids effects
		})
	}
}

func TestNoCommandHurtsInMidFall(t *testing.T) {
	w := playtest.NewWorld(t, highCourse)
	for i, c := range []struct {
		before, command string
		to              float64
	}{{"", "back", 11.5}, {"", "restart", 1.5}, {"", "join high", 1.5}, {"practice", "back", 15.75}, {"practice", "practice off", 15.75}} {
		r := pastHighCheckpoint(w, fmt.Sprint("Runner", i), playtest.V1_21)
		if c.before != "" {
			r.Ask("/ta "+c.before, "You are practising")
		}
		plunges(r, 25)
		playtest.Must(t, r.Type("/ta "+c.command))
		landsUnhurt(r, high(c.to))
	}
}

func TestAFallDoesNotHurtBehindASlowConsole(t *testing.T) {
	w := playtest.NewWorld(t, highCourse)
	alice := pastHighCheckpoint(w, "Alice", playtest.V1_21)
	w.Server.Console.SetDelay(time.Second)
	plunges(alice, 31)
	landsUnhurt(alice, high(11.5))
}

func TestAJumpGivesNoResistance(t *testing.T) {
	w := playtest.NewWorld(t, highCourse)
	alice := pastHighCheckpoint(w, "Alice", playtest.V1_21)
	for range 5 {
		walks(alice, high(14))
		playtest.Must(t, alice.StepBy(0, 1.25, false))
		playtest.Must(t, alice.StepBy(0, -1, false))
		playtest.Must(t, alice.Type("/ta back"))
		landsUnhurt(alice, high(11.5))
	}
	if sent := effectCommands(w); len(sent) > 0 {
		t.Errorf("sent %q", sent)
	}
}

func TestAPlayersOwnResistanceOutlastsAFall(t *testing.T) {
	for name, c := range map[string]struct {
		dialect console.Dialect
		own     []string
	}{
		"weaker, where ours replaces it":   {console.Old, []string{"Alice 11 300 0 false"}},
		"longer than a packet can say":     {console.Old, []string{"Alice 11 1000000 1 true"}},
		"stronger":                         {console.Old, []string{"Alice 11 300 200 false"}},
		"one under another":                {console.New, []string{"give Alice resistance 300 0 false", "give Alice resistance 60 3 true"}},
		"nearly endless, with no infinite": {console.New, []string{"give Alice resistance 1000000 0 false"}},
		"endless":                          {console.Newest, []string{"give Alice resistance infinite 0 false"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := playtest.NewWorldOn(t, c.dialect, highCourse)
			alice := pastHighCheckpoint(w, "Alice", ages[c.dialect])
			for _, command := range c.own {
				w.Server.Console.Run("effect " + command)
			}
			playtest.Must(t, onServer(alice).Tell("given"))
			alice.Hears("given")
			want := onServer(alice).Resistance()
			if len(want) != len(c.own) {
				t.Fatalf("she has %+v", want)
			}
			plunges(alice, 31)
			landsUnhurt(alice, high(11.5))
			w.Eventually("her own effects", func() bool { return hasAgain(alice, want) })
			if sent := effectCommands(w); name == "stronger" && len(sent) > 0 {
				t.Errorf("sent %q", sent)
			}
		})
	}
}

func hasAgain(r playtest.Runner, want []sim.Resistance) bool {
	return slices.EqualFunc(onServer(r).Resistance(), want, func(got, want sim.Resistance) bool {
		return got.Amplifier == want.Amplifier && got.Particles == want.Particles && got.Until.Sub(want.Until).Abs() < 20*time.Second
	})
}

func TestLeavingBeforeTheLandingKeepsNoCushionAndLosesNoEffect(t *testing.T) {
	w := playtest.NewWorldOn(t, console.Old, highCourse)
	alice := pastHighCheckpoint(w, "Alice", playtest.V1_8)
	w.Server.Console.Run("effect Alice 11 300 0 false")
	want := onServer(alice).Resistance()
	plunges(alice, 31)
	arrives(alice, high(11.5))
	alice.NeverHeard("is over")
	alice.Quit()
	alice = w.Join("Alice", playtest.V1_8)
	w.Eventually("her own effect", func() bool { return hasAgain(alice, want) })
}
