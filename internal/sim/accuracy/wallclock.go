package accuracy

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"tasidecar/internal/sim/model"
	"tasidecar/timing"
)

// ping is a round trip.
type ping struct{ sent, back time.Duration }

// firstSeen is the index of the move that leaves the start, or steps on the
// pad. A wall clock can only start there.
func (t *trial) firstSeen() int {
	if t.plan.Habit == model.StandOnPad {
		return t.run.Zero
	}
	return t.run.Zero + 1
}

// scoreWallClocks adds what other timers make of a trial that has been played.
func (t *trial) scoreWallClocks(s *Scores) {
	miss := func(took time.Duration) int {
		return int(math.Round(float64(took)/float64(timing.Tick))) - (t.run.Finish - t.firstSeen())
	}
	s.Healthy.add(miss(onServer(t.began, t.ended, t.rng, healthyTick)))
	s.Lagging.add(miss(onServer(t.began, t.ended, t.rng, laggingTick)))
	s.LessPing.add(miss(t.ended - pingAt(t.pings, t.ended)/2 - (t.began - pingAt(t.pings, t.began)/2)))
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

// pingAt is the round trip of the first ping to come back from the given time on.
func pingAt(pings []ping, at time.Duration) time.Duration {
	i, _ := slices.BinarySearchFunc(pings, at, func(p ping, at time.Duration) int { return cmp.Compare(p.back, at) })
	p := pings[min(i, len(pings)-1)]
	return p.back - p.sent
}
