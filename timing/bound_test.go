package timing_test

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"tasidecar/internal/sim/model"
	"tasidecar/internal/sim/property"
	"tasidecar/timing"
)

func strictDash() timing.Course {
	course := checkpointed()
	course.Strict = true
	return course
}

func TestNoLinkFrameRateOrPathPutsTheBoundBelowTheTruth(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("slow")
	}
	runs, tight := 0, 0
	property.Check(t, func(t *rapid.T) {
		setUp := searchSetUp{
			cadence:    rapid.SampledFrom([]timing.Cadence{timing.SilentCoarse, timing.SilentFine}).Draw(t, "cadence"),
			frame:      time.Second / time.Duration(rapid.SampledFrom([]int{240, 60, 30, 19, 10, 5, 2}).Draw(t, "frames a second")),
			probeEvery: rapid.SampledFrom([]float64{10, 50, 100}).Draw(t, "ms between probes"),
			mostDelay:  rapid.SampledFrom([]float64{1, 60, 350, 2000}).Draw(t, "most delay"),
			freezes:    rapid.Bool().Draw(t, "freezes"),
			disturbed:  rapid.Bool().Draw(t, "pushes and teleports"),
			translated: rapid.IntRange(0, 7).Draw(t, "translated") == 7,
			ways:       rapid.SliceOfNDistinct(rapid.SampledFrom(ways), 1, 3, rapid.ID).Draw(t, "ways"),
		}
		rng := model.NewRand(rapid.Uint64().Draw(t, "seed"))
		for range 20 {
			truth, result := setUp.play(rng)
			if result == nil {
				t.Fatal("the run did not finish")
			}
			if result.Ticks < truth || result.Counted > truth || result.AtMost != result.Time {
				t.Fatalf("truly %d ticks, but %d, of which %d counted, and at most %v", truth, result.Ticks, result.Counted, result.AtMost)
			}
			if runs++; result.Method == timing.Estimated && result.Ticks <= truth+2 {
				tight++
			}
		}
	})
	if tight < runs/20 {
		t.Errorf("only %d of %d bounds were near the truth, so the search shows little", tight, runs)
	}
}

func TestOnAStrictCourseTheBoundIsTheTime(t *testing.T) {
	for name, cadence := range cadences {
		c := ready(cadence, strictDash())
		c.walk(6, 0.25)
		c.stand(13)
		c.walk(21, 0.25)
		c.stand(20)
		over, interval := 3*timing.Tick, timing.Tick // This client answers a probe on every other tick.
		if cadence == timing.EveryTick || cadence == timing.TickEnds {
			over, interval = 0, 2*timing.Tick
		}
		r := checkReplay(t, c.results()[0])
		if !r.Strict || r.Time != 79*timing.Tick+over || r.AtMost != r.Time || r.Splits[0] != 31*timing.Tick+over {
			t.Errorf("%s: got %+v", name, r.Result)
		}
		if c.walk(4, 0.25); c.player.ProbeInterval() != interval {
			t.Errorf("%s: probes every %v near the start, want %v", name, c.player.ProbeInterval(), interval)
		}
	}
}

// A delay that is dropped while the player is dead hides the death from a stopwatch.
func TestAStrictCourseBoundsTheClockToo(t *testing.T) {
	for name, cadence := range cadences {
		c := newClient(cadence, strictDash())
		c.delay = time.Second
		c.join("")
		c.teleport(at(0.5))
		c.stand(45)
		c.walk(10, 0.25)
		c.made, c.delay = c.made+2*time.Second, 20*time.Millisecond
		c.send(timing.Input{Kind: timing.Respawned})
		c.teleport(at(10))
		c.walk(21, 0.25)
		c.stand(80)
		if r := checkReplay(t, c.results()[0]); r.Ticks < 106 || r.Ticks > 110 || r.AtMost != r.Time {
			t.Errorf("%s: got %+v, truly 106 ticks", name, r.Result)
		}
	}
}

func TestHangingAtTheTopOfAJumpIsNoFall(t *testing.T) {
	c := ready(timing.SilentFine, strictDash())
	c.walk(10, 0.25)
	c.noProbes, c.state.Ground = true, false
	rise := func(by float64) { c.tick(timing.Vec{X: 10, Y: c.state.Pos.Y + by, Z: 0.5}) }
	for speed := 0.42; speed > 0; speed = (speed - 0.08) * 0.98 {
		rise(speed) // 6 ticks
	}
	c.stand(10)
	for speed := -0.0784; speed > -0.3; speed = (speed - 0.08) * 0.98 {
		rise(speed) // 3 ticks
	}
	c.walk(10.125, 0.125)
	c.walk(21, 0.25)
	c.stand(80)
	if r := checkReplay(t, c.results()[0]); r.Path[34].Time != 44*timing.Tick {
		t.Errorf("let go at %v, want 2.2s", r.Path[34].Time)
	}
}
