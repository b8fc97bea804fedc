package accuracy

import (
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim/model"
)

const v1_12_2 = 340

// Case is a kind of client and run, which is tried on every link.
type Case struct {
	Name   string
	Target Target

	via   translator
	plan  model.Plan
	twist func(*trial) // changes the client or the link; may be nil
	share int          // it gets one run in this many
}

// Target is what a case must reach. A case without one is only reported.
type Target struct {
	Text string
	met  func(Row) bool
}

// A change of route is taken the slow way, so only a counted time stays exact across one.
func exactOnOneRoute(r Row, exact, faster float64) bool {
	return r.OneRoute.Ours.exact() >= exact && r.All.Ours.faster() <= faster
}

var (
	perfect = Target{"100% exact", func(r Row) bool { return r.All.Ours.exact() == 100 && r.All.Strict.exact() == 100 }}
	stopped = Target{"98% exact, 0.2% faster; strict +2 on broadband, +4 on mobile", func(r Row) bool {
		return exactOnOneRoute(r, 98, 0.2) && r.Links[model.Broadband.Name].Strict.median() <= 2 && r.Links[model.Mobile.Name].Strict.median() <= 4
	}}
	awkward  = Target{"97% exact, 0.5% faster", func(r Row) bool { return exactOnOneRoute(r, 97, 0.5) }}
	halting  = Target{"1% faster", func(r Row) bool { return r.All.Ours.faster() <= 1 }}
	lopsided = Target{"0.5% faster", func(r Row) bool { return r.All.Ours.faster() <= 0.5 }}
	lasting  = Target{"95% exact, 2 ticks faster", func(r Row) bool { return r.OneRoute.Ours.exact() >= 95 && r.All.Ours.least() >= -2 }}
	slowSide = Target{"none faster, +2 on broadband", func(r Row) bool {
		return r.All.Ours.faster() == 0 && r.Links[model.Broadband.Name].Ours.most() <= 2
	}}
)

var noStops = model.Plan{Length: 64}

func stops(habit model.Habit) model.Plan { return model.Plan{Length: 40, Stops: 3, Habit: habit} }

func pairing(client, server int32) (v translator) {
	v.client, _ = protocol.Lookup(client)
	v.server, _ = protocol.Lookup(server)
	return v
}

func direct(version int32) translator { return pairing(version, version) }

// Cases gives every case, in the order of the report.
func Cases() []Case {
	cases := []Case{
		{Name: "1.8, no stops", Target: perfect, via: direct(protocol.V1_8), plan: noStops},
		{Name: "1.8, three stops", Target: perfect, via: direct(protocol.V1_8), plan: stops(model.Slide)},
		{Name: "1.21.2+, no stops", Target: perfect, via: direct(protocol.V1_21_4), plan: noStops},
		{Name: "1.21.2+, three stops", Target: perfect, via: direct(protocol.V1_21_4), plan: stops(model.Slide)},
	}
	for _, family := range []Case{{Name: "1.9-1.18.1", via: direct(v1_12_2)}, {Name: "1.18.2-1.21.1", via: direct(protocol.V1_20_3)}} {
		for _, c := range []Case{
			{Name: "no stops", Target: perfect, plan: noStops},
			{Name: "three stops", Target: stopped, plan: stops(model.Slide)},
			{Name: "standing on a pad", Target: awkward, plan: stops(model.StandOnPad)},
			{Name: "stopping at a wall", Target: awkward, plan: stops(model.HitWall)},
			{Name: "jumping in place", Target: awkward, plan: stops(model.JumpInPlace)},
			{Name: "hanging on a ladder", Target: awkward, plan: stops(model.HangOnLadder)},
			{Name: "halt after the start", Target: halting, plan: stops(model.HaltAfterStart)},
			{Name: "halt before the finish", Target: halting, plan: stops(model.HaltBeforeFinish)},
			{Name: "10 minutes, 50 stops", Target: lasting, plan: model.Plan{Length: 3500, Stops: 50}, share: 10},
			{Name: "5 to 30 frames a second", plan: stops(model.Slide), twist: slowFrames},
			{Name: "delay in the upload only", Target: lopsided, plan: stops(model.Slide), twist: uploadOnly},
			{Name: "delay added, then dropped", plan: stops(model.Slide), twist: droppedDelay(true)},
			{Name: "delay from login, dropped", plan: stops(model.Slide), twist: droppedDelay(false)},
			{Name: "delay moved to the download", plan: stops(model.Slide), twist: shiftedDelay},
		} {
			c.Name, c.via = family.Name+", "+c.Name, family.via
			cases = append(cases, c)
		}
	}
	return append(cases, translatedCases()...)
}

func slowFrames(t *trial) { t.frames = model.FramesAt(t.rng, 5+25*t.rng.Float64()) }

// uploadOnly leaves the link's troubles to the upload.
func uploadOnly(t *trial) { t.down = model.Broadband.Draw(t.rng, 0) }

// droppedDelay is a player who delays their upload by 0.1 to 1 s, and drops the
// delay during their first stop. They add it up to 1 s before the start, or
// have had it all along.
func droppedDelay(added bool) func(*trial) {
	return func(t *trial) {
		var from time.Duration
		if added {
			from = t.startTime() - model.Millis(t.rng, 100, 1000)
		}
		t.up = t.up.Longer(model.Millis(t.rng, 100, 1000), from, t.frames.Tick(t.run.FirstStop()))
	}
}

func shiftedDelay(t *trial) {
	t.up, t.down = model.Shift(t.rng, t.up, t.down, t.frames.Tick(t.run.FirstStop()))
}
