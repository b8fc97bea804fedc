package accuracy

import (
	"fmt"
	"slices"
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim/model"
)

const v1_12_2 = 340

// Case is a kind of client and run, which is tried on every link, or at one ping.
type Case struct {
	Name   string
	Target Target

	ping  float64 // in ms; 0 for model.Links
	via   translator
	plan  model.Plan
	twist func(*trial) // changes the client or the link; may be nil
	share int          // it gets one run in this many
}

func (c Case) links() []model.Link {
	if c.ping > 0 {
		return []model.Link{model.Steady(c.ping)}
	}
	return model.Links
}

// Target is what a case must reach. A case without one is only reported.
type Target struct {
	Text string
	met  func(Row) bool
}

// A change of route is taken the slow way, so only a counted time stays exact across one.
func exactOnOneRoute(r Row, exact, faster float64) bool {
	return r.OneRoute.Estimate.exact() >= exact && r.All.Estimate.faster() <= faster
}

var (
	perfect = Target{"100% exact", func(r Row) bool { return r.All.Ours.exact() == 100 && r.All.Estimate.exact() == 100 }}
	stopped = Target{"median +1 on broadband, +4 on mobile; estimate 98% exact, 0.2% faster", func(r Row) bool {
		return exactOnOneRoute(r, 98, 0.2) && r.Links[model.Broadband.Name].Ours.median() <= 1 && r.Links[model.Mobile.Name].Ours.median() <= 4
	}}
	awkward  = Target{"estimate 97% exact, 0.5% faster", func(r Row) bool { return exactOnOneRoute(r, 97, 0.5) }}
	halting  = Target{"estimate 1% faster", func(r Row) bool { return r.All.Estimate.faster() <= 1 }}
	lopsided = Target{"estimate 0.5% faster", func(r Row) bool { return r.All.Estimate.faster() <= 0.5 }}
	lasting  = Target{"median +4 on broadband; estimate 95% exact, 2 ticks faster", func(r Row) bool {
		return r.Links[model.Broadband.Name].Ours.median() <= 4 && r.OneRoute.Estimate.exact() >= 95 && r.All.Estimate.least() >= -2
	}}
	slowSide = Target{"+3 on broadband; estimate +2 there, and never faster", func(r Row) bool {
		broadband := r.Links[model.Broadband.Name]
		return r.All.Estimate.faster() == 0 && broadband.Ours.most() <= 3 && broadband.Estimate.most() <= 2
	}}
	nearby = Target{"95% exact", func(r Row) bool { return r.All.Ours.exact() >= 95 }}
)

func medianOver(ticks int) Target {
	return Target{fmt.Sprintf("median %+d", ticks), func(r Row) bool { return r.All.Ours.median() <= ticks }}
}

// pingCases shows what the proof costs an honest player.
func pingCases() (cases []Case) {
	for _, family := range silentFamilies {
		for _, c := range []Case{
			{ping: 10, Target: nearby}, {ping: 20, Target: nearby}, {ping: 30}, {ping: 40},
			{ping: 60, Target: medianOver(1)}, {ping: 100, Target: medianOver(2)}, {ping: 150, Target: medianOver(3)}, {ping: 300},
		} {
			c.Name, c.via, c.plan = fmt.Sprintf("%s, three stops, ping %v", family.Name, c.ping), family.via, stops(model.Slide)
			cases = append(cases, c)
		}
	}
	for _, c := range []Case{
		{Name: "1.8, three stops", via: direct(protocol.V1_8), plan: stops(model.Slide)},
		{Name: "1.9-1.18.1, no stops", via: direct(v1_12_2), plan: noStops},
		{Name: "1.21.2+, three stops", via: direct(protocol.V1_21_4), plan: stops(model.Slide)},
	} {
		c.Name, c.ping, c.Target = c.Name+", ping 1000", 1000, perfect
		cases = append(cases, c)
	}
	return cases
}

var silentFamilies = []Case{{Name: "1.9-1.18.1", via: direct(v1_12_2)}, {Name: "1.18.2-1.21.1", via: direct(protocol.V1_20_3)}}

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
	for _, family := range silentFamilies {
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
	return slices.Concat(pingCases(), cases, translatedCases())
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
