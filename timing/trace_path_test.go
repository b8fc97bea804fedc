package timing_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"tasidecar/timing"
)

func TestLagShowsWhatStoppedTheClock(t *testing.T) {
	for _, c := range []struct {
		name    string
		trouble func(*client)
		cause   timing.StallCause
		lasts   time.Duration
	}{
		{"a stall", func(c *client) { c.stalled = c.made + 1055*time.Millisecond }, timing.StallPassing, 0},
		{"a lasting delay", func(c *client) { c.delay += time.Second }, timing.StallLasting, time.Second},
		{"a freeze", func(c *client) { c.made += time.Second }, timing.StallLasting, time.Second},
		{"time offline", func(c *client) {
			c.send(timing.Input{Kind: timing.Left})
			c.made += time.Second
			c.join("")
			c.teleport(at(10))
		}, timing.StallOffline, time.Second},
	} {
		for name, cadence := range cadences {
			runner := ready(cadence, dash())
			runner.walk(10, 0.25)
			c.trouble(runner)
			runner.walk(21, 0.25)
			runner.stand(80)
			r := checkReplay(t, runner.results()[0])
			if want := []timing.Stall{{Time: 28 * timing.Tick, Length: time.Second, Cause: c.cause}}; !slices.Equal(r.Stalls, want) {
				t.Errorf("%s, %s: stalls = %v, want %v", c.name, name, r.Stalls, want)
			}
			if before, after := r.Path[27].Lag, r.Path[len(r.Path)-1].Lag; before != 0 || after != c.lasts {
				t.Errorf("%s, %s: the lag goes from %v to %v, want 0 to %v", c.name, name, before, after, c.lasts)
			}
		}
	}
}

func TestAStopIsNotTakenForAnEarlierDelay(t *testing.T) {
	c := ready(timing.SilentCoarse, dash())
	c.walk(6, 0.25)
	c.delay += 300 * time.Millisecond
	c.walk(18, 0.25)
	c.stand(13)
	c.walk(18.25, 0.125)
	c.walk(21, 0.25)
	c.stand(80)
	if p := checkReplay(t, c.results()[0]).Path[35]; p.Time != 35*timing.Tick || p.Lag != 300*time.Millisecond {
		t.Errorf("between the delay and the stop: %+v", p)
	}
}

func TestATraceKeepsTheFacing(t *testing.T) {
	c := ready(timing.TickEnds, dash())
	c.walk(10, 0.25)
	c.state.Yaw, c.pitch = 720+45, -22.5
	c.walk(15, 0.25)
	c.state.Yaw, c.pitch = float32(math.Inf(1)), float32(math.NaN())
	c.walk(21, 0.25)
	c.stand(20)
	checkReplay(t, c.results()[0])
	_, facings := timing.Stored(c.results()[0].Trace)
	for index, want := range map[int][2]float32{0: {-90, 0}, 27: {-90, 0}, 28: {45, -22.5}, 47: {45, -22.5}, 48: {0, 0}} {
		if got := facings[index]; got != want {
			t.Errorf("point %d faces %v, want %v", index, got, want)
		}
	}
}
