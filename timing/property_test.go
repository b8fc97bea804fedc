package timing_test

import (
	"maps"
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"tasidecar/internal/sim/model"
	"tasidecar/internal/sim/property"
	"tasidecar/timing"
)

var anyCadence = rapid.SampledFrom(slices.Sorted(maps.Values(cadences)))

// delayedRun plays a run whose upload is stalled, and whose delay changes, at
// drawn ticks.
func delayedRun(t *rapid.T, plan model.Plan, cadence timing.Cadence, catchesUp bool) (model.Run, *timing.Result) {
	run := model.Play(model.NewRand(rapid.Uint64().Draw(t, "seed")), plan)
	anyTick := rapid.IntRange(0, run.Finish)
	stalls := rapid.MapOfN(anyTick, rapid.IntRange(0, 2500), 0, 6).Draw(t, "stalls")
	delays := rapid.MapOfN(anyTick, rapid.IntRange(0, 2000), 0, 6).Draw(t, "delays")

	c := newClient(cadence, plan.Course("dash"))
	c.join("")
	c.teleport(model.Spawn.Pos)
	for i, state := range run.Ticks {
		if ms, ok := stalls[i]; ok {
			c.stalled = max(c.stalled, c.made+time.Duration(ms)*time.Millisecond)
		}
		if ms, ok := delays[i]; ok {
			c.delay = time.Duration(ms) * time.Millisecond
		}
		if catchesUp && i == run.Finish {
			c.delay = 0
		}
		c.state.Ground = state.Ground
		c.tick(state.Pos)
	}
	c.stand(100)
	if len(c.results()) != 1 {
		t.Fatalf("got %+v, want one finish", c.outcomes)
	}
	checkReplay(t, c.results()[0])
	return run, c.results()[0]
}

// countedPlan has stops only if the client reports them.
func countedPlan(cadence timing.Cadence) model.Plan {
	if cadence == timing.EveryTick || cadence == timing.TickEnds {
		return model.Plan{Length: 40, Stops: 3}
	}
	return model.Plan{Length: 40}
}

func TestNoDelayMakesACountedTimeFaster(t *testing.T) {
	t.Parallel()
	property.Check(t, func(t *rapid.T) {
		cadence := anyCadence.Draw(t, "cadence")
		if run, result := delayedRun(t, countedPlan(cadence), cadence, false); result.Time < run.Time() {
			t.Fatalf("got %v, truly %v", result.Time, run.Time())
		}
	})
}

func TestNoDelayThatTheClientCatchesUpFromChangesACountedTime(t *testing.T) {
	t.Parallel()
	property.Check(t, func(t *rapid.T) {
		cadence := anyCadence.Draw(t, "cadence")
		run, result := delayedRun(t, countedPlan(cadence), cadence, true)
		if result.Time != run.Time() || result.Method != timing.Counted {
			t.Fatalf("got %v, %v, truly %v", result.Time, result.Method, run.Time())
		}
	})
}

func TestNoDelayErasesATickInWhichThePlayerMoved(t *testing.T) {
	t.Parallel()
	property.Check(t, func(t *rapid.T) {
		plan := model.Plan{Length: 40, Stops: 3, Habit: model.Habit(rapid.IntRange(0, int(model.HaltBeforeFinish)).Draw(t, "habit"))}
		run, result := delayedRun(t, plan, anyCadence.Draw(t, "cadence"), false)
		moving := 0
		for i := run.Zero + 1; i <= run.Finish; i++ {
			if run.Ticks[i].Pos.X-run.Ticks[i-1].Pos.X > 0.03 {
				moving++
			}
		}
		if truth := run.Finish - run.Zero; result.Counted < moving || result.Counted > truth || result.Ticks < result.Counted {
			t.Fatalf("%d ticks, %d counted; truly %d, %d moving", result.Ticks, result.Counted, truth, moving)
		}
	})
}

func TestNoEventsFinishARunThatNeverStarted(t *testing.T) {
	t.Parallel()
	courses := timing.NewCourses([]timing.Course{
		{ID: "plain", Start: strip(0, 0), Finish: strip(6, 6), Forbid: timing.DefaultForbid, FallZones: strip(9, 9)},
		{ID: "boat", Start: strip(9, 9), Finish: strip(1, 1), Checkpoints: []timing.Zone{strip(5, 5)}, Forbid: timing.Walking, Reenter: timing.ReenterKeep},
		{ID: "pad", Start: strip(2, 2), Finish: strip(8, 8), StartOn: timing.StartOnEnter, Teleports: timing.TeleportsAllow},
		{ID: "lap", Start: strip(4, 4), Finish: strip(4, 4), Checkpoints: []timing.Zone{strip(8, 8), strip(0, 0)}, AnyOrder: true},
	})
	finishes := 0
	property.Check(t, func(t *rapid.T) {
		rng := model.NewRand(rapid.Uint64().Draw(t, "seed"))
		player, now, open := timing.NewPlayer(courses), epoch, map[string]int{}
		keepsUp := rng.IntN(2) == 0 // otherwise a CaughtUp comes only by chance
		note := func(outcomes []timing.Outcome) {
			for _, o := range outcomes {
				if o.Kind == timing.Started {
					open[o.Course]++
				} else if open[o.Course] == 0 {
					t.Fatalf("%+v, with no run", o)
				}
				if o.Kind == timing.Finished || o.Kind == timing.Voided || o.Kind == timing.Reset {
					open[o.Course]--
				}
				if o.Kind == timing.Voided && o.Reason == 0 {
					t.Fatalf("%+v has no reason", o)
				}
				if o.Kind == timing.Finished {
					if finishes++; checkReplay(t, o.Result).Ticks < 1 {
						t.Fatalf("a finish in %d ticks", o.Result.Ticks)
					}
				}
			}
		}
		for range rapid.IntRange(1, 1500).Draw(t, "inputs") {
			in := timing.Input{
				Kind: timing.InputKind(rng.IntN(int(timing.Paused) + 2)), Ground: rng.IntN(2) == 0, On: rng.IntN(4) == 0, Unsure: rng.IntN(2) == 0,
				Activity: timing.Activity(rng.IntN(256)), Cadence: timing.Cadence(rng.IntN(5)), Mode: timing.Mode(rng.IntN(5) / 2 * 2),
				Pos: at(rng.Float64()*11 - 1), Rate: rng.Float64() * 200, Sent: now.Add(-model.Millis(rng, -50, 500)),
			}
			usual := []timing.InputKind{timing.Move, timing.Move, timing.Move, timing.Idle, timing.TickEnd, timing.ProbeAnswered, timing.TeleportAnswered}
			if rng.IntN(5) > 0 {
				in.Kind = usual[rng.IntN(len(usual))]
			}
			now = now.Add(model.Millis(rng, -20, 120))
			switch rng.IntN(300) {
			case 0:
				in.Pos.Y = []float64{math.NaN(), math.Inf(1), -1e300, 5e7}[rng.IntN(4)]
			case 1:
				now = now.Add(model.Millis(rng, -10_000, 700_000))
			case 2:
				if saved := player.Save(now); saved != nil && !player.View().WorldInDoubt() {
					player = timing.NewPlayer(courses)
					outcomes, err := player.Restore(now, saved)
					if err != nil {
						t.Fatal(err)
					}
					note(outcomes)
				}
			}
			note(player.Step(now, in))
			if keepsUp && player.WantsCatchUp() {
				note(player.Step(now, timing.Input{Kind: timing.CaughtUp}))
			}
			// A finish that waits to learn its world is no longer in progress, and has not ended yet.
			runs := player.AppendRuns(nil, now)
			if unseen := open["plain"] + open["pad"] + open["lap"] + open["boat"] - len(runs); unseen < 0 || unseen > 0 && !player.View().WorldInDoubt() {
				t.Fatalf("in progress: %+v; started and not ended: %v", runs, open)
			}
			if due := player.Deadline(); !due.IsZero() && !due.After(now) {
				t.Fatalf("the deadline is %v in the past", now.Sub(due))
			}
		}
	})
	if finishes == 0 {
		t.Error("the inputs finished no run, so they show little")
	}
}
