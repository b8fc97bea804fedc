package sections

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"tasidecar/internal/sim/property"
	"tasidecar/timing"
)

func secs(s float64) time.Duration { return time.Duration(math.Round(s*1000)) * time.Millisecond }

// runner makes a run without checkpoints, at five blocks a second.
type runner struct{ path []timing.Point }

func start() *runner { return &runner{[]timing.Point{{}}} }

func (r *runner) tick(pos timing.Vec, teleported bool) *runner {
	r.path = append(r.path, timing.Point{Time: time.Duration(len(r.path)) * timing.Tick, Pos: pos, Teleported: teleported})
	return r
}

func (r *runner) to(x, y, z float64) *runner {
	from, goal := r.path[len(r.path)-1].Pos, timing.Vec{X: x, Y: y, Z: z}
	ticks := math.Round(from.Distance(goal) * 4)
	for i := 1.0; i <= ticks; i++ {
		r.tick(along(from, goal, i/ticks), false)
	}
	return r
}

func (r *runner) teleport(x, y, z float64) *runner { return r.tick(timing.Vec{X: x, Y: y, Z: z}, true) }

func (r *runner) wait(seconds float64) *runner {
	for range secs(seconds) / timing.Tick {
		r.tick(r.path[len(r.path)-1].Pos, false)
	}
	return r
}

func (r *runner) finish() Run {
	return Run{Zones: []string{"start", "finish"}, Time: r.path[len(r.path)-1].Time, Path: r.path}
}

// losses gives what the run lost to the other in each section, and checks that the sections make up the run.
func losses(t *testing.T, run, other Run) string {
	t.Helper()
	by, all := Compare(run, other)
	words, sum := []string{string(by)}, time.Duration(0)
	for _, s := range all {
		if sum += s.Time; s.End != sum {
			t.Errorf("a section ends at %s, after %s", s.End, sum)
		}
		if s.Others[0] == None {
			words = append(words, "-")
		} else {
			words = append(words, fmt.Sprint((s.Time - s.Others[0]).Seconds()))
		}
	}
	if sum != run.Time {
		t.Errorf("the sections of %s make %s", run.Time, sum)
	}
	return strings.Join(words, " ")
}

func TestTimeIsLostWhereItWasLost(t *testing.T) {
	line := func() *runner { return start().to(100, 0, 0) }
	lap := func(r *runner, pause float64) *runner {
		return r.to(30, 0, 0).to(30, 0, 30).wait(pause).to(0, 0, 30).to(0, 0, 0)
	}
	floors := func(pause float64) *runner { // four, each above the last
		r := start()
		for y := 0.0; y < 16; y += 4 {
			if r.to(10, y, 0).to(10, y, 10); y == 8 {
				r.wait(pause)
			}
			r.to(0, y, 10).to(0, y+4, 0)
		}
		return r
	}
	for name, c := range map[string]struct {
		run, other *runner
		want       string
	}{
		"the last jump, tried twice":       {start().to(95, 0, 0).to(95, -6.75, 0).teleport(70, 0, 0).to(100, 0, 0), line(), "0 0 0 6.4"},
		"the last jump, from the start":    {start().to(95, 0, 0).teleport(0, 0, 0).to(100, 0, 0), line(), "0 0 0 19.05"},
		"a fall and a walk back":           {start().to(40, 0, 0).to(40, -5, 0).to(10, -5, 0).to(10, 0, 0).to(100, 0, 0), line(), "0 14 0 0"},
		"two pauses":                       {start().to(10, 0, 0).wait(1).to(60, 0, 0).wait(2.5).to(100, 0, 0), line(), "1 0 2.5 0"},
		"the faster run has a retry too":   {start().to(90, 0, 0).wait(9).to(100, 0, 0), start().to(40, 0, 0).teleport(10, 0, 0).to(100, 0, 0), "0 -6.05 0 9"},
		"the viewed run is the faster":     {line(), start().to(95, 0, 0).teleport(70, 0, 0).to(100, 0, 0), "0 0 0 -5.05"},
		"a pause in the third of 4 laps":   {lap(lap(lap(lap(start(), 0), 0), 3), 0), lap(lap(lap(lap(start(), 0), 0), 0), 0), "0 0 3 0"},
		"out and back":                     {start().to(60, 0, 0).to(60, 0, 2).to(40, 0, 2).wait(2).to(0, 0, 2), start().to(60, 0, 0).to(60, 0, 2).to(0, 0, 2), "0 0 2 0"},
		"a tower":                          {floors(4), floors(0), "0 0 4 0"},
		"a teleport is part of the course": {start().to(40, 0, 0).teleport(5000, 0, 0).to(5005, 0, 0).wait(2).to(5060, 0, 0), start().to(40, 0, 0).teleport(5000, 0, 0).to(5060, 0, 0), "0 2 0 0"},
		// No cut is made in the middle, where one run was far from the other.
		"another way round": {start().to(30, 0, 0).to(30, 0, 25).to(70, 0, 25).to(70, 0, 0).to(100, 0, 0), line(), "0 10 0"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := losses(t, c.run.finish(), c.other.finish()); got != "distance "+c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

// through reads "a 5 b 9" as a run that reached a at 5 s, and finished at b.
func through(zonesAndTimes ...any) Run {
	r := Run{Zones: []string{"start"}}
	for i := 0; i < len(zonesAndTimes); i += 2 {
		r.Zones, r.Splits = append(r.Zones, zonesAndTimes[i].(string)), append(r.Splits, time.Duration(zonesAndTimes[i+1].(int))*time.Second)
	}
	r.Splits, r.Time = r.Splits[:len(r.Splits)-1], r.Splits[len(r.Splits)-1]
	return r
}

func TestOnlyTheSameStretchesArePaired(t *testing.T) {
	run := through("a", 5, "b", 11, "c", 18, "finish", 26)
	for name, c := range map[string]struct {
		other Run
		want  string
	}{
		"the same course":       {through("a", 4, "b", 8, "c", 12, "finish", 16), "1 2 3 4"},
		"a checkpoint moved":    {through("a", 4, "old b", 8, "c", 12, "finish", 16), "1 - - 4"},
		"a checkpoint added":    {through("a", 4, "c", 12, "finish", 16), "1 - - 4"},
		"a checkpoint removed":  {through("a", 4, "gone", 6, "b", 8, "c", 12, "finish", 16), "1 2 3 4"},
		"taken in other orders": {through("a", 8, "b", 4, "c", 12, "finish", 16), "- - - 4"},
	} {
		if got := losses(t, run, c.other); got != "checkpoints "+c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestTheGapAtACheckpointIsToTheSameProgress(t *testing.T) {
	attempt := func(a, b, c time.Duration) Run {
		return Run{Zones: []string{"start", "a", "b", "c", "finish"}, Splits: []time.Duration{a, b, c}, Time: None}
	}
	best := through("a", 8, "b", 4, "c", 12, "finish", 16)
	for i, c := range []struct {
		attempt, other Run
		want           time.Duration
	}{
		{attempt(None, secs(5), None), best, secs(4)},
		{attempt(secs(5), None, None), best, None}, // The best had b by then.
		{attempt(secs(5), secs(9), secs(13)), best, secs(12)},
		{attempt(secs(5), secs(9), None), through("a", 4, "old b", 8, "c", 12, "finish", 16), None},
		{attempt(secs(5), secs(9), secs(13)), through("a", 4, "old b", 8, "c", 12, "finish", 16), secs(12)},
		{attempt(secs(5), None, None), Run{}, None},
	} {
		if got := c.attempt.SplitOf(c.other); got != c.want {
			t.Errorf("case %d: got %s, want %s", i, got, c.want)
		}
	}
}

func TestAnyTwoPathsGiveSectionsThatMakeUpBothRuns(t *testing.T) {
	wander := func(t *rapid.T) Run {
		r := start()
		for range rapid.IntRange(1, 8).Draw(t, "legs") {
			x, z := float64(rapid.IntRange(-20, 20).Draw(t, "x")), float64(rapid.IntRange(-6, 6).Draw(t, "z"))
			if rapid.IntRange(0, 3).Draw(t, "how") == 0 {
				r.teleport(x, 0, z)
			} else {
				r.to(x, 0, z)
			}
		}
		return r.wait(0.05).finish()
	}
	property.Check(t, func(t *rapid.T) {
		run, other := wander(t), wander(t)
		_, all := Compare(run, other)
		var own, theirs time.Duration
		for _, s := range all {
			if own, theirs = own+s.Time, theirs+s.Others[0]; s.Time < 0 || s.Others[0] < 0 {
				t.Fatalf("%+v", all)
			}
		}
		if own != run.Time || theirs != other.Time {
			t.Fatalf("%s and %s give %+v", run.Time, other.Time, all)
		}
	})
}
