package accuracy

import (
	"time"

	"tasidecar/internal/sim/model"
	"tasidecar/timing"
)

// Case is a kind of client and run, which is tried on every link.
type Case struct {
	Name   string
	Target Target

	cadence timing.Cadence
	plan    model.Plan
	twist   func(*trial) // changes the client or the link; may be nil
	share   int          // it gets one run in this many, if they are long
}

// Target is what a case must reach over all links. A case without one is only reported.
type Target struct {
	Text string
	met  func(Score) bool
}

var (
	perfect = Target{"100% exact", func(s Score) bool { return s.Exact == s.Runs }}
	stopped = Target{"98% exact, 0.2% faster", func(s Score) bool { return s.atLeast(s.Exact, 98) && s.atMost(s.Faster, 0.2) }}
	awkward = Target{"97% exact, 0.5% faster", func(s Score) bool { return s.atLeast(s.Exact, 97) && s.atMost(s.Faster, 0.5) }}
	halting = Target{"1% faster", func(s Score) bool { return s.atMost(s.Faster, 1) }}
	lasting = Target{"95% exact, 2 ticks faster", func(s Score) bool { return s.atLeast(s.Exact, 95) && s.Least >= -2 }}
)

// Cases gives every case, in the order of the report.
func Cases() []Case {
	noStops := model.Plan{Length: 64}
	stops := func(habit model.Habit) model.Plan { return model.Plan{Length: 40, Stops: 3, Habit: habit} }
	cases := []Case{
		{Name: "1.8, no stops", Target: perfect, cadence: timing.EveryTick, plan: noStops},
		{Name: "1.8, three stops", Target: perfect, cadence: timing.EveryTick, plan: stops(model.Slide)},
		{Name: "1.21.2+, no stops", Target: perfect, cadence: timing.TickEnds, plan: noStops},
		{Name: "1.21.2+, three stops", Target: perfect, cadence: timing.TickEnds, plan: stops(model.Slide)},
	}
	for _, family := range []Case{{Name: "1.9-1.18.1", cadence: timing.SilentCoarse}, {Name: "1.18.2-1.21.1", cadence: timing.SilentFine}} {
		for _, c := range []Case{
			{Name: "no stops", Target: perfect, plan: noStops},
			{Name: "three stops", Target: stopped, plan: stops(model.Slide)},
			{Name: "standing on a pad", Target: awkward, plan: stops(model.StandOnPad)},
			{Name: "stopping at a wall", Target: awkward, plan: stops(model.HitWall)},
			{Name: "jumping in place", Target: awkward, plan: stops(model.JumpInPlace)},
			{Name: "hanging on a ladder", Target: awkward, plan: stops(model.HangOnLadder)},
			{Name: "halt after the start", Target: halting, plan: stops(model.HaltAfterStart)},
			{Name: "halt before the finish", Target: halting, plan: stops(model.HaltBeforeFinish)},
			{Name: "10 minutes, 50 stops", Target: lasting, plan: model.Plan{Length: 3500, Stops: 50}, share: 5},
			{Name: "5 to 30 frames a second", plan: stops(model.Slide), twist: slowFrames},
			{Name: "delay in the upload only", plan: stops(model.Slide), twist: uploadOnly},
			{Name: "delay added, then dropped", plan: stops(model.Slide), twist: shapedDelay(true)},
			{Name: "delay from login, dropped", plan: stops(model.Slide), twist: shapedDelay(false)},
		} {
			c.Name, c.cadence = family.Name+", "+c.Name, family.cadence
			cases = append(cases, c)
		}
	}
	return cases
}

func slowFrames(t *trial) { t.frames = model.FramesAt(t.rng, 5+25*t.rng.Float64()) }

// uploadOnly leaves the link's troubles to the upload.
func uploadOnly(t *trial) { t.down = model.Broadband.Draw(t.rng, 0) }

// shapedDelay is a player who delays their upload by 0.1 to 1 s, and drops the
// delay during their first stop. They add it up to 1 s before the start, or
// have had it all along.
func shapedDelay(added bool) func(*trial) {
	return func(t *trial) {
		var from time.Duration
		if added {
			from = t.startTime() - model.Millis(t.rng, 100, 1000)
		}
		ticks := t.run.Ticks
		stop := t.run.Zero + 1
		for stop < t.run.Finish && ticks[stop].Pos.X-ticks[stop-1].Pos.X > 0.01 {
			stop++
		}
		link, extra, until := t.up, model.Millis(t.rng, 100, 1000), t.frames.Tick(stop)
		t.up = func(at time.Duration) time.Duration {
			if at >= from && at < until {
				return link(at) + extra
			}
			return link(at)
		}
	}
}
