package timing_test

import (
	"fmt"
	"time"

	"tasidecar/timing"
)

// A player runs 20 blocks. Their first second of moves arrives late, all at
// once, which would fool a stopwatch.
func Example() {
	player := timing.NewPlayer(timing.NewCourses([]timing.Course{{
		ID:     "dash",
		Start:  timing.Zone{{From: [3]int{0, 64, 0}, To: [3]int{0, 66, 0}}},
		Finish: timing.Zone{{From: [3]int{21, 64, 0}, To: [3]int{21, 66, 0}}},
		Forbid: timing.DefaultForbid,
	}}))
	step := func(at time.Time, in timing.Input) {
		for _, outcome := range player.Step(at, in) {
			fmt.Println(outcome.Kind, outcome.Course)
			if r := outcome.Result; r != nil {
				fmt.Printf("%v, %v; a stopwatch would say %v\n", r.Time, r.Method, r.WallClock)
			}
		}
	}

	begin := time.Now()
	step(begin, timing.Input{Kind: timing.Joined, Cadence: timing.EveryTick})
	for tick := range 85 {
		arrived := begin.Add(max(time.Second, time.Duration(tick)*timing.Tick))
		step(arrived, timing.Input{Kind: timing.Move, Pos: timing.Vec{X: 0.5 + 0.25*float64(tick), Y: 64, Z: 0.5}, Ground: true})
	}
	step(player.Deadline(), timing.Input{Kind: timing.CaughtUp}) // The server has had 500 ms to reject the finish.

	// Output:
	// started dash
	// finished dash
	// 3.9s, counted; a stopwatch would say 3.1s
}
