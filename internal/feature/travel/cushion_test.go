package travel

import (
	"testing"
	"time"

	"tasidecar/timing"
)

// protectedShare has a player fall and ask for a teleport whenever they can, for ten minutes. They land
// that long after each, and wait before the next. It gives the share of that time with Resistance.
func protectedShare(next trip, landAfter, wait time.Duration) (share float64, refused int) {
	const span = 10 * time.Minute
	var c cushion
	var protected time.Duration
	start := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	landAt, fallAt := start, start
	for now := start; now.Sub(start) < span; now = now.Add(timing.Tick) {
		if left, on := c.remaining(now); on && left <= 0 {
			c.lifted(now, 0)
		} else if on {
			protected += timing.Tick
		}
		if !now.Before(landAt) {
			c.follow(now, timing.Input{Kind: timing.Move, Pos: timing.Vec{Y: 90}, Ground: true})
		}
		if now.Before(fallAt) {
			continue
		}
		c.follow(now, timing.Input{Kind: timing.Move, Pos: timing.Vec{Y: 89}})
		if _, err := c.lay(now, &next); err != nil {
			refused++
			continue
		}
		landAt, fallAt = now.Add(landAfter), now.Add(landAfter+wait)
	}
	return float64(protected) / float64(span), refused
}

func TestAskingAgainAndAgainGivesNoLastingResistance(t *testing.T) {
	for _, next := range []trip{{}, {afterFall: true}, {intoAir: true}} {
		for _, landAfter := range []time.Duration{timing.Tick, time.Second, 5900 * time.Millisecond, 7 * time.Second} {
			if share, _ := protectedShare(next, landAfter, timing.Tick); share > 0.4 {
				t.Errorf("%+v, landing after %v: protected for %.0f%% of the time", next, landAfter, 100*share)
			}
		}
	}
}

func TestARunnerWhoFallsEveryTwoSecondsIsAlwaysCaught(t *testing.T) {
	for _, next := range []trip{{}, {afterFall: true}} {
		if share, refused := protectedShare(next, 400*time.Millisecond, 1600*time.Millisecond); refused > 0 || share == 0 {
			t.Errorf("%+v: refused %d times, and protected for %v of the time", next, refused, share)
		}
	}
}

func TestACushionEndsOnlyAtALandingAfterTheTeleport(t *testing.T) {
	var c cushion
	now, target := time.Now(), timing.Vec{Y: 90}
	moves := func(ground bool, heights ...float64) (landed bool) {
		for _, y := range heights {
			landed = c.follow(now, timing.Input{Kind: timing.Move, Pos: timing.Vec{Y: y}, Ground: ground}) || landed
		}
		return landed
	}
	moves(true, 90)
	moves(false, 80, 70)
	c.expect(&target)
	if given, err := c.lay(now, &trip{}); !given || err != nil {
		t.Fatal(given, err)
	}
	if moves(true, 60) {
		t.Error("it ended at the bottom, where the server may have ignored the landing")
	}
	c.follow(now, timing.Input{Kind: timing.Teleported, Pos: target})
	c.follow(now, timing.Input{Kind: timing.TeleportAnswered, Pos: target})
	if moves(false, 90, 89.92, 89.77, 89.54) {
		t.Error("it ended in free fall")
	}
	if !moves(false, 89.39) {
		t.Error("it outlasted the catching of a ladder")
	}
}
