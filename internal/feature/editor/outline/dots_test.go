package outline

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"tasidecar/internal/sim/property"
	"tasidecar/timing"
)

func TestASmallBoxHasDotsOnAllItsEdges(t *testing.T) {
	course := &timing.Course{Start: timing.Zone{{From: [3]int{1, 65, 1}, To: [3]int{0, 64, 0}}}}
	got := dots(course, timing.Vec{Y: 64})
	for _, d := range got {
		onFaces := 0
		for _, n := range []float64{d.pos.X, d.pos.Y - 64, d.pos.Z} {
			if n == 0 || n == 2 {
				onFaces++
			}
		}
		if onFaces != 2 || d.color != startColor {
			t.Errorf("%+v is not on an edge", d)
		}
	}
	if len(got) != 12*4 {
		t.Errorf("%d dots", len(got))
	}
}

func TestHugeZonesShowFromTheirMiddleAndLeaveRoomForSmallOnes(t *testing.T) {
	const edge = 30_000_000
	course := &timing.Course{
		Start:       timing.Zone{{From: [3]int{0, 64, 0}, To: [3]int{0, 64, 0}}},
		Checkpoints: []timing.Zone{{{From: [3]int{-edge, 70, -edge}, To: [3]int{edge, 70, edge}}}},
		Finish:      timing.Zone{{From: [3]int{500, 64, 0}, To: [3]int{500, 64, 0}}},
		FallBelow:   new(60.5),
	}
	count := map[uint32]int{}
	for _, d := range dots(course, timing.Vec{Y: 64}) {
		if count[d.color]++; d.color == fallColor && d.pos.Y != 60.5 {
			t.Errorf("the fall is at %v", d.pos)
		}
	}
	if count[startColor] != 24 || count[checkpointColor] < 100 || count[fallColor] < 50 || count[finishColor] != 0 {
		t.Errorf("dots by colour: %v", count)
	}
}

func TestAnyCourseStaysWithinTheBudget(t *testing.T) {
	corner := rapid.Custom(func(t *rapid.T) [3]int {
		return [3]int(rapid.SliceOfN(rapid.OneOf(rapid.IntRange(-60, 60), rapid.IntRange(-3e7, 3e7)), 3, 3).Draw(t, "corner"))
	})
	zone := rapid.Custom(func(t *rapid.T) (zone timing.Zone) {
		for range rapid.IntRange(1, 20).Draw(t, "boxes") {
			zone = append(zone, timing.Box{From: corner.Draw(t, "from"), To: corner.Draw(t, "to")})
		}
		return zone
	})
	property.Check(t, func(t *rapid.T) {
		zones := rapid.SliceOfN(zone, 4, 6).Draw(t, "zones")
		got := dots(&timing.Course{Start: zones[0], Finish: zones[1], FallZones: zones[2], Checkpoints: zones[3:]}, timing.Vec{})
		if len(got) > budget {
			t.Fatalf("%d dots", len(got))
		}
		for _, d := range got {
			if !(max(math.Abs(d.pos.X), math.Abs(d.pos.Y), math.Abs(d.pos.Z)) <= Reach) {
				t.Fatalf("a dot at %v", d.pos)
			}
		}
	})
}
