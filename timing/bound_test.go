package timing_test

import (
	"flag"
	"math/rand/v2"
	"testing"
	"time"

	"pgregory.net/rapid"

	"tasidecar/internal/sim/model"
	"tasidecar/internal/sim/property"
	"tasidecar/timing"
)

var searchRuns = flag.Int("search-runs", 300, "runs for each kind of frame and link in the search for a time below the truth")

func strictDash() timing.Course {
	course := checkpointed()
	course.Strictness = timing.StrictAlways
	return course
}

func anySetUp(t *rapid.T, cadences ...timing.Cadence) searchSetUp {
	return searchSetUp{
		cadence:    rapid.SampledFrom(cadences).Draw(t, "cadence"),
		frame:      time.Second / time.Duration(rapid.SampledFrom([]int{240, 60, 30, 19, 10, 5, 2}).Draw(t, "frames a second")),
		mostDelay:  rapid.SampledFrom([]float64{1, 60, 350, 2000}).Draw(t, "most delay"),
		freezes:    rapid.Bool().Draw(t, "freezes"),
		disturbed:  rapid.Bool().Draw(t, "pushes and teleports"),
		translated: rapid.IntRange(0, 7).Draw(t, "translated") == 7,
		ways:       rapid.SliceOfNDistinct(rapid.SampledFrom(ways), 1, 3, rapid.ID).Draw(t, "ways"),
	}
}

func checkProof(t fataler, run searchRun) {
	switch {
	case run.Result == nil:
		t.Fatalf("the run did not finish")
	case run.Ticks < run.truth || run.Counted > run.truth || run.AtMost != run.Time:
		t.Fatalf("truly %d ticks, but %d, of which %d counted, and at most %v", run.truth, run.Ticks, run.Counted, run.AtMost)
	case run.Method == timing.ByClock && run.Time < run.took.Truncate(timing.Tick)-run.took/5000:
		t.Fatalf("it took %v, but the clock says %v", run.took, run.Time)
	}
}

func TestNoLinkFrameRateOrPathPutsTheBoundBelowTheTruth(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("slow")
	}
	runs, tight := 0, 0
	property.Check(t, func(t *rapid.T) {
		setUp, rng := anySetUp(t, timing.SilentCoarse, timing.SilentFine), model.NewRand(rapid.Uint64().Draw(t, "seed"))
		for range 20 {
			run := setUp.play(rng)
			checkProof(t, run)
			if runs++; run.Method == timing.Estimated && run.Ticks <= run.truth+2 {
				tight++
			}
		}
	})
	if tight < runs/20 {
		t.Errorf("only %d of %d bounds were near the truth, so the search shows little", tight, runs)
	}
}

// The 20 ticks of a reminder were once counted from the latest answer, which put the start too late.
func TestStandingAfterAFreezeDoesNotMoveTheStart(t *testing.T) {
	rng := model.NewRand(0x6b)
	for range 20 {
		checkProof(t, searchSetUp{cadence: timing.SilentCoarse, frame: time.Second / 19, mostDelay: 350, freezes: true, ways: []way{"standing", "hopping", "wall"}}.play(rng))
	}
}

// The ticks that catch up were once counted from the answer before them, which hid half a second.
func TestAFreezeBeforeTheStartHidesNoSlowMotion(t *testing.T) {
	rng := model.NewRand(3)
	for range 5 {
		run := searchSetUp{
			cadence: timing.TickEnds, frame: time.Second / 2, mostDelay: 2000, freezes: true, disturbed: true,
			slowTick: 55 * time.Millisecond, ways: []way{"standing", "walking"},
		}.play(rng)
		if gain := run.took - run.Time; gain > time.Second+2*timing.Tick+run.waited {
			t.Errorf("it took %v and got %v", run.took, run.Time)
		}
	}
}

// gainer has slow or busy frames at the start, and then quick ones.
func gainer(rng *rand.Rand) searchSetUp {
	return searchSetUp{
		cadence: timing.SilentFine, frame: model.Millis(rng, 4, 100), mostDelay: 1,
		recovers: true, ways: []way{"standing", "wall"},
	}
}

// Dense probes must not take slow frames for quick ones.
func TestSlowOrBusyFramesAtTheStartGainNothing(t *testing.T) {
	t.Parallel()
	rng := model.NewRand(1)
	for range *searchRuns {
		setUp := gainer(rng)
		setUp.busy = min(1, 1.2*rng.Float64())
		checkProof(t, setUp.play(rng))
	}
}

func TestALinkThatPacesAnswersGainsNothing(t *testing.T) {
	t.Parallel()
	rng := model.NewRand(2)
	for range *searchRuns {
		setUp := gainer(rng)
		setUp.leastDelay, setUp.paced = 6, setUp.frame+model.Millis(rng, 12, 60)
		checkProof(t, setUp.play(rng))
	}
}

// No probe can tell these from quick frames on a longer link, so the manual names them.
func TestOutsideItsAssumptionsTheBoundIsShortByATickAtMost(t *testing.T) {
	t.Parallel()
	for name, twist := range map[string]func(*searchSetUp){
		"paced, from next door":             func(s *searchSetUp) { s.paced = s.frame },
		"paced, with busy frames":           func(s *searchSetUp) { s.paced, s.leastDelay, s.busy = s.frame+12*time.Millisecond, 6, 0.6 },
		"busy frames answer as probes come": func(s *searchSetUp) { s.busy, s.trickle = 1, true },
	} {
		rng, short := model.NewRand(3), map[int]int{}
		for range *searchRuns {
			setUp := gainer(rng)
			twist(&setUp)
			run := setUp.play(rng)
			if short[max(0, run.truth-run.Ticks)]++; run.Ticks < run.truth-1 {
				t.Fatalf("%s: truly %d ticks, but %d", name, run.truth, run.Ticks)
			}
		}
		t.Logf("%s: %d of %d a tick short", name, short[1], *searchRuns)
	}
}

func TestSlowMotionAndFreezesGainOnlyWhatLagCouldHide(t *testing.T) {
	t.Parallel()
	byClock := 0
	property.Check(t, func(t *rapid.T) {
		setUp, rng := anySetUp(t, timing.EveryTick, timing.TickEnds), model.NewRand(rapid.Uint64().Draw(t, "seed"))
		setUp.slowTick, setUp.translated = time.Duration(rapid.IntRange(50, 62).Draw(t, "ms a tick"))*time.Millisecond, false
		for range 5 {
			run := setUp.play(rng)
			if checkProof(t, run); run.Method == timing.ByClock {
				byClock++
			}
			// A start that waited for its frame took no real time to catch up.
			allowed := min(run.trip, time.Second) + 2*timing.Tick + run.took/5000 + run.waited
			if gain := run.took - run.Time; gain > allowed {
				t.Fatalf("it took %v and got %v, with round trips up to %v", run.took, run.Time, run.trip)
			}
		}
	})
	if byClock == 0 {
		t.Error("the clock never ruled, so the search shows nothing")
	}
}

func TestOnAStrictCourseTheBoundIsTheTime(t *testing.T) {
	for name, cadence := range cadences {
		c := ready(cadence, strictDash())
		c.walk(6, 0.25)
		c.stand(13)
		c.walk(21, 0.25)
		c.stand(20)
		r := checkReplay(t, c.results()[0])
		if !r.Strict || r.Time != 79*timing.Tick || r.AtMost != r.Time || r.Splits[0] != 31*timing.Tick {
			t.Errorf("%s: got %+v", name, r.Result)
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
