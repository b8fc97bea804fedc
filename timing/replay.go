package timing

import (
	"errors"
	"slices"
	"time"
)

// Report is what [Replay] finds in a trace.
type Report struct {
	Result // computed again; without Trace

	Course    string
	Rules     int           // the RulesVersion that timed the run
	Estimated int           // ticks added by the estimate
	Clocked   int           // ticks added by the clock, time offline included
	Offline   time.Duration // spent disconnected
	Path      []Point       // from the start to the finish
	Stalls    []Stall
	Teleports []Teleport

	// Summarised is how much of the beginning of a long run was cut for size.
	// For that part the trace holds the timer's totals and a thinned Path, so
	// it is taken as recorded and not computed again. It is zero for most runs.
	Summarised time.Duration
}

// Point is a position that the client reported.
type Point struct {
	Time       time.Duration // on the run's clock
	Pos        Vec           // to 1/32 of a block
	Lag        time.Duration // how much later it arrived than the promptest point did
	Teleported bool          // the player did not walk here from the point before
}

// Stall is a time when the client's packets were held up for 250 ms or more.
type Stall struct {
	Time   time.Duration // on the run's clock
	Length time.Duration
}

// Teleport is a teleport that the run survived.
type Teleport struct {
	Time     time.Duration // on the run's clock
	From, To Vec
}

// shortestStall is the least hold-up, in ms, that a report lists.
const shortestStall = 250

// Replay computes a run's time again from its [Result.Trace], under the rules
// of this release.
func Replay(trace []byte) (*Report, error) {
	t, err := parseTrace(trace)
	if err != nil {
		return nil, err
	}
	if !t.finish.set {
		return nil, errors.New("timing: the trace has no finish")
	}
	result, hidden, clocked := t.verdict()
	report := &Report{
		Result: result, Course: t.course, Rules: t.rules,
		Estimated: int(hidden), Clocked: int(clocked), Offline: millis(t.offline),
	}
	report.describe(t, hidden+clocked)
	return report, nil
}

// describe fills in the path and what happened along it. The time has extra
// ticks beyond the count; they are shown where the offset rose for good.
func (r *Report) describe(t *parsedTrace, extra int64) {
	samples := slices.Concat(t.thinned, t.samples)
	floors, end := make([]int64, len(samples)), 0
	tick, floor := t.counted, int64(unknown)
	for i, s := range slices.Backward(samples) {
		if s.kind == sampleTick {
			floor = min(floor, s.at-tick*tickMillis)
		}
		if s.kind == sampleFinish && end == 0 {
			end = i
		}
		floors[i], tick = floor, tick-int64(s.steps)
	}

	var now, lag time.Duration
	var pos Vec
	teleported, running := false, len(t.thinned) > 0
	for i, s := range samples[:end] {
		tick += int64(s.steps)
		running = running || s.kind == sampleStart
		if s.kind == sampleTeleport && running {
			if i >= len(t.thinned) {
				r.Teleports = append(r.Teleports, Teleport{Time: now, From: pos, To: s.pos.vec()})
				pos = s.pos.vec()
			}
			teleported = true
		}
		if s.kind != sampleTick || tick < 0 {
			continue
		}
		ticks := tick
		switch {
		case tick >= t.finish.counted:
			ticks += extra
		case running:
			ticks += min(extra, wholeTicks(floors[i]-t.leastOffset))
		}
		lagBefore := lag
		now, lag = duration(ticks), millis(max(0, s.at-ticks*tickMillis-t.leastOffset))
		if i < len(t.thinned) {
			r.Summarised = now
		} else if lag-lagBefore >= millis(shortestStall) {
			r.Stalls = append(r.Stalls, Stall{Time: now, Length: lag - lagBefore})
		}
		if s.placed {
			pos = s.pos.vec()
			r.Path = append(r.Path, Point{Time: now, Pos: pos, Lag: lag, Teleported: teleported && len(r.Path) > 0})
			teleported = false
		}
	}
}

func millis(n int64) time.Duration { return time.Duration(n) * time.Millisecond }
