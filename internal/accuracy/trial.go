// Package accuracy measures the timing package on simulated runs whose true
// times are known, beside the wall clocks that other timers use.
package accuracy

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"tasidecar/internal/sim/model"
	"tasidecar/timing"
)

// trial is one run over one connection. Times count from the client's first frame.
type trial struct {
	rng      *rand.Rand
	cadence  timing.Cadence
	plan     model.Plan
	run      model.Run
	frames   model.Frames
	up, down model.Delay
}

func (t *trial) startTime() time.Duration { return t.frames.Tick(t.run.Zero + 1) }

// result is what each method made of a trial, as ticks more than the truth.
type result struct {
	ours, healthy, lagging, lessPing int
}

// probe is a round trip. The client answers it at the start of a frame.
type probe struct{ sent, answered, back time.Duration }

// probes are 80 to 130 ms apart, because real ones ride on other writes.
func (t *trial) probes() []probe {
	var probes []probe
	down, end := model.Stream{Delay: t.down}, t.frames.Tick(len(t.run.Ticks))
	for sent := model.Millis(t.rng, 0, 100); sent < end; sent += model.Millis(t.rng, 80, 130) {
		probes = append(probes, probe{sent: sent, answered: t.frames.Next(down.Arrival(sent))})
	}
	return probes
}

// sidecar plays the proxy's part: it steps events, wakes the player on time,
// and lets through only the probes that the player wanted when they were sent.
type sidecar struct {
	player *timing.Player
	probes []probe
	wanted []bool
	result *timing.Result
}

var epoch = time.Unix(1_700_000_000, 0)

func (s *sidecar) step(at time.Duration, e timing.Event) {
	for len(s.wanted) < len(s.probes) && s.probes[len(s.wanted)].sent <= at {
		s.wanted = append(s.wanted, s.player.WantsProbes())
	}
	now := epoch.Add(at)
	for due := s.player.Deadline(); !due.IsZero() && due.Before(now); due = s.player.Deadline() {
		s.note(s.player.Step(due, timing.Event{Kind: timing.Wake}))
	}
	s.note(s.player.Step(now, e))
}

func (s *sidecar) note(outcomes []timing.Outcome) {
	for _, o := range outcomes {
		if o.Kind == timing.Finished {
			s.result = o.Result
		}
	}
}

func (s *sidecar) answer(index int, at time.Duration) {
	s.probes[index].back = at
	s.step(at, timing.Event{Kind: timing.Wake})
	if s.wanted[index] {
		s.step(at, timing.Event{Kind: timing.ProbeAnswered, Sent: epoch.Add(s.probes[index].sent)})
	}
}

func (t *trial) measure() (result, error) {
	s := sidecar{player: timing.NewPlayer(timing.NewCourses([]timing.Course{t.plan.Course("trial")})), probes: t.probes()}
	s.step(0, timing.Event{Kind: timing.Joined, Cadence: t.cadence})
	s.step(0, timing.Event{Kind: timing.Teleported})
	s.step(0, timing.Event{Kind: timing.TeleportAnswered, Pos: model.Spawn.Pos})

	// A wall clock can only start at the move that leaves the start, or steps on the pad.
	first := t.run.Zero + 1
	if t.plan.Habit == model.StandOnPad {
		first = t.run.Zero
	}
	var began, ended, at time.Duration
	up, sender, answered := model.Stream{Delay: t.up}, model.NewSender(t.cadence), 0
	for i, state := range t.run.Ticks {
		made := t.frames.Tick(i)
		for ; answered < len(s.probes) && s.probes[answered].answered <= made; answered++ {
			s.answer(answered, up.Arrival(s.probes[answered].answered))
		}
		packet := sender.Tick(state)
		if packet != model.Nothing || t.cadence == timing.TickEnds {
			at = up.Arrival(made)
		}
		switch packet {
		case model.Pos, model.PosRot:
			s.step(at, timing.Event{Kind: timing.Move, Pos: state.Pos, Ground: state.Ground})
		case model.Rot, model.Status:
			s.step(at, timing.Event{Kind: timing.Idle, Ground: state.Ground})
		}
		if t.cadence == timing.TickEnds {
			s.step(at, timing.Event{Kind: timing.TickEnd})
		}
		if i <= first {
			began = at
		}
		if i <= t.run.Finish {
			ended = at
		}
	}
	s.step(at+time.Minute, timing.Event{Kind: timing.Wake})
	if s.result == nil {
		return result{}, errors.New("the run did not finish")
	}

	miss := func(took time.Duration) int {
		return int(math.Round(float64(took)/float64(timing.Tick))) - (t.run.Finish - first)
	}
	probes := s.probes[:answered]
	return result{
		ours:     s.result.Ticks - (t.run.Finish - t.run.Zero),
		healthy:  miss(onServer(began, ended, t.rng, healthyTick)),
		lagging:  miss(onServer(began, ended, t.rng, laggingTick)),
		lessPing: miss(ended - pingAt(probes, ended)/2 - (began - pingAt(probes, began)/2)),
	}, nil
}

// onServer is what a plugin's wall clock shows. It sees a move at the start of
// the server's next tick.
func onServer(began, ended time.Duration, rng *rand.Rand, tick func(*rand.Rand) time.Duration) time.Duration {
	now := model.Millis(rng, 0, 50)
	for now < began {
		now += tick(rng)
	}
	start := now
	for now < ended {
		now += tick(rng)
	}
	return now - start
}

func healthyTick(*rand.Rand) time.Duration { return timing.Tick }

// laggingTick makes about 13 ticks a second, with a spike now and then.
func laggingTick(rng *rand.Rand) time.Duration {
	length := max(timing.Tick, model.Millis(rng, 30, 100))
	if rng.Float64() < 0.01 {
		length += model.Millis(rng, 200, 1500)
	}
	return length
}

// pingAt is the round trip of the first probe to come back from the given time on.
func pingAt(probes []probe, at time.Duration) time.Duration {
	i, _ := slices.BinarySearchFunc(probes, at, func(p probe, at time.Duration) int { return cmp.Compare(p.back, at) })
	p := probes[min(i, len(probes)-1)]
	return p.back - p.sent
}
