package model

import (
	"time"

	"tasidecar/timing"
)

// Step gives a player an event as the sidecar does while the server has no backlog:
// it wakes the player at each deadline before the event, and catches up at once when asked to.
func Step(player *timing.Player, at time.Time, e timing.Event) (outcomes []timing.Outcome) {
	step := func(at time.Time, e timing.Event) {
		outcomes = append(outcomes, player.Step(at, e)...)
		if player.WantsCatchUp() {
			outcomes = append(outcomes, player.Step(at, timing.Event{Kind: timing.CaughtUp})...)
		}
	}
	for due := player.Deadline(); !due.IsZero() && !due.After(at); due = player.Deadline() {
		step(due, timing.Event{Kind: timing.Wake})
	}
	step(at, e)
	return outcomes
}
