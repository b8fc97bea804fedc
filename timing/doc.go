// Package timing times Minecraft time-attack runs in the player's own ticks.
//
// It is a state machine: the caller says what a player did and when, and gets
// back what that meant for their runs.
//
//	player := timing.NewPlayer(timing.NewCourses(courses))
//	player.Step(now, timing.Input{Kind: timing.Joined, Cadence: timing.EveryTick})
//	for _, outcome := range player.Step(now, timing.Input{Kind: timing.Move, Pos: pos}) {
//		fmt.Println(outcome.Kind, outcome.Course, outcome.Time)
//	}
//
// The package reads no packets, no clock and no disk, and starts no goroutine.
// The caller leaves out the packets that are not ticks, sends round-trip probes
// every [Player.ProbeInterval], steps a [Wake] at [Player.Deadline], and
// steps a [CaughtUp] when [Player.WantsCatchUp].
// It is not an anti-cheat: it believes the positions that it is given.
//
// Distances are in blocks. Every time of a run is a whole number of ticks.
package timing

import "time"

const (
	// Tick is the length of one game tick.
	Tick = 50 * time.Millisecond

	// RulesVersion changes when the same inputs could give a different time.
	RulesVersion = 3
)
