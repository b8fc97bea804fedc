package timing_test

import (
	"slices"
	"testing"
	"time"

	"tasidecar/timing"
)

// ViaVersion kicks for 800 packets in a second, and its strictest default was 120 in four seconds of six.
// Paper kicks for a mean of 500 a second over seven.
func TestRestartingAgainAndAgainStaysUnderThePacketLimits(t *testing.T) {
	const ownPackets = 60 // a second: a move, an arm's swing and an action in each tick
	var most int
	for ticks := 2; ticks <= 80; ticks++ {
		c := ready(timing.SilentCoarse, dash())
		perSecond := slices.Repeat([]int{ownPackets}, 70)
		for c.made < time.Minute {
			c.teleport(at(3.2))
			for i := range ticks {
				c.answers = 0
				c.tick(at(3.2 + 0.2*float64(i+1)))
				perSecond[c.now/time.Second] += c.answers
			}
		}
		most = max(most, slices.Max(perSecond))
		for i := range len(perSecond) - 6 {
			if busy := slices.DeleteFunc(slices.Clone(perSecond[i:i+6]), func(n int) bool { return n < 120 }); len(busy) >= 4 {
				t.Fatalf("every %d ticks: %v packets a second", ticks, perSecond[i:i+6])
			}
		}
	}
	if most < 120 || most > 200 {
		t.Errorf("at most %d packets a second, want dense probes and no more than 200", most)
	}
}
