package scene

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/sim/property"
	"tasidecar/internal/sim/scenetest"
	"tasidecar/timing"
)

func newScene(queue func([]byte) bool) *Scene {
	v, _ := protocol.Lookup(scenetest.Protocol)
	return &Scene{version: v, queue: queue, groups: map[any]*group{}}
}

func column(top float64, names ...string) (stands []Stand) {
	for i, name := range names {
		stands = append(stands, Stand{Pos: timing.Vec{X: -1, Y: top - float64(i), Z: 16}, Name: text.Literal(name)})
	}
	return stands
}

// Whatever the outbox refuses and the client forgets, the client ends up with exactly what is wanted.
func TestTheClientCatchesUp(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		var screen scenetest.Screen
		refusing := true
		sc := newScene(func(payload []byte) bool {
			if refusing && rapid.IntRange(0, 3).Draw(t, "refused") == 0 {
				return false
			}
			screen.Take(payload)
			return true
		})
		var wanted [3][]Stand
		names := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b"}), 0, 4)
		for range rapid.IntRange(1, 30).Draw(t, "steps") {
			switch key := rapid.IntRange(0, 1).Draw(t, "key"); rapid.IntRange(0, 5).Draw(t, "step") {
			case 0, 1:
				wanted[key] = column(float64(100-10*key), names.Draw(t, "names")...)
				sc.Show(key, wanted[key]...)
			case 2:
				wanted[2] = []Stand{{Pos: timing.Vec{X: float64(rapid.IntRange(0, 2).Draw(t, "x"))}, Name: text.Literal("ghost"), Body: true, Jumps: key}}
				sc.ShowNow(2, wanted[2][0])
			case 3:
				if key == 0 { // another world; otherwise the client keeps what it has
					screen.Forget()
				}
				sc.resend(func(_, _ int32) bool { return true })
			default:
				sc.sendChanges()
			}
		}
		refusing = false
		sc.sendChanges()
		seen := screen.Look()
		if !sc.upToDate() || len(seen.Faults) > 0 || !slices.EqualFunc(seen.Entities, slices.Concat(wanted[:]...), func(e scenetest.Entity, s Stand) bool {
			return e.Pos == s.Pos && e.Name == s.Name.Plain() && e.Visible == s.Body && sc.owns(e.ID)
		}) {
			t.Fatalf("the client has %+v, not %+v", seen, wanted)
		}
	})
}

func TestOnlyTheDifferenceIsSent(t *testing.T) {
	sent := 0
	sc := newScene(func([]byte) bool { sent++; return true })
	for _, c := range []struct {
		what    string
		change  func()
		packets int
	}{
		{"three new lines", func() { sc.Show(1, column(9, "a", "b", "c")...) }, 6},
		{"the same again", func() { sc.Show(1, column(9, "a", "b", "c")...) }, 0},
		{"one other name", func() { sc.Show(1, column(9, "a", "x", "c")...) }, 1},
		{"a line fewer", func() { sc.Show(1, column(9, "a", "x")...) }, 1},
		{"another chunk", func() { sc.resend(func(x, z int32) bool { return x == 0 && z == 1 }) }, 0},
		{"its chunk", func() { sc.resend(func(x, z int32) bool { return x == -1 && z == 1 }) }, 6},
		{"hiding", func() { sc.Hide(1) }, 2},
		{"a ghost after a fault", func() { sc.failed = true; sc.ShowNow(2, Stand{}) }, 0},
	} {
		sent = 0
		c.change()
		if sc.sendChanges(); sent != c.packets {
			t.Errorf("%s took %d packets, not %d", c.what, sent, c.packets)
		}
	}
}

func TestALargeSceneComesInPartsAndTheGhostFirst(t *testing.T) {
	var screen scenetest.Screen
	size := 0
	sc := newScene(func(payload []byte) bool {
		size += len(payload)
		screen.Take(payload)
		return true
	})
	for key := range 40 {
		sc.Show(key, column(90, slices.Repeat([]string{strings.Repeat("x", 100)}, 12)...)...)
	}
	if sc.ShowNow("ghost", Stand{Name: text.Literal("ghost")}); len(screen.Look().Entities) != 1 {
		t.Fatal("the ghost waited")
	}
	for !sc.upToDate() {
		size = 0
		sc.sendChanges()
		if solid := slices.ContainsFunc(screen.Look().Entities, func(e scenetest.Entity) bool { return e.Visible }); solid || size == 0 || size > writeBudget+300 {
			t.Fatalf("a write of %d bytes; it left a stand without its data: %t", size, solid)
		}
	}
	if n := len(screen.Look().Entities); n != 1+40*12 {
		t.Errorf("%d stands arrived", n)
	}
}

func TestTheServersEntitiesAreNotOurs(t *testing.T) {
	sc := newScene(func([]byte) bool { return true })
	sc.ShowNow(1, Stand{})
	for _, id := range []int32{0, 1, 1 << 30, 1<<31 - 1, -1, -1_000_000, -1 << 31, firstID, firstID + 100} {
		if sc.owns(id) {
			t.Errorf("a hit on %d would be kept from the server", id)
		}
	}
}
