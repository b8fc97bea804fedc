package model

import (
	"math/rand/v2"
	"time"

	"tasidecar/timing"
)

// ProbeDelay draws how long the sidecar takes between probes. They mostly ride on other
// writes, and dense ones wait for a timer, which is never early.
func ProbeDelay(rng *rand.Rand, interval time.Duration) time.Duration {
	if interval < timing.Tick {
		return interval + Millis(rng, 0, 1.5)
	}
	return time.Duration(between(rng, 0.8, 1.3) * float64(interval))
}

// Step gives a player an input as the sidecar does while the server has no backlog:
// it wakes the player at each deadline before the input, and catches up at once when asked to.
func Step(player *timing.Player, at time.Time, in timing.Input) (outcomes []timing.Outcome) {
	step := func(at time.Time, in timing.Input) {
		outcomes = append(outcomes, player.Step(at, in)...)
		if player.WantsCatchUp() {
			outcomes = append(outcomes, player.Step(at, timing.Input{Kind: timing.CaughtUp})...)
		}
	}
	for due := player.Deadline(); !due.IsZero() && !due.After(at); due = player.Deadline() {
		step(due, timing.Input{Kind: timing.Wake})
	}
	step(at, in)
	return outcomes
}
