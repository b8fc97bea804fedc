package timing

import (
	"errors"
	"slices"
	"time"
)

// Report is what [Replay] finds in a trace.
type Report struct {
	Result // computed again; without Trace

	Strict    bool          // the time is the bound, AtMost
	Rules     int           // the RulesVersion that timed the run
	Estimated int           // ticks added by the estimate, or on a strict course by the bound
	Clocked   int           // ticks added by the clock, time offline included
	Offline   time.Duration // spent disconnected
	Path      []Point       // from the start to the finish
	Stalls    []Stall
	Teleports []Teleport
	FellAt    []Point // where the runner fell

	// Summarised is how much of the beginning of a long run was cut for size.
	// For that part the trace holds the timer's totals and a thinned Path, so
	// it is taken as recorded and not computed again. It is zero for most runs.
	Summarised time.Duration
}

// Point is a position that the client reported.
type Point struct {
	Time time.Duration // on the run's clock
	Pos  Vec           // to 1/32 of a block
	// Lag is how much later it arrived than the client's ticks explain. It stays
	// up after a lasting delay, a freeze or time offline.
	Lag        time.Duration
	Teleported bool // the player did not walk here from the point before
}

// StallCause says what the trace shows of a [Stall].
type StallCause uint8

const (
	// StallPassing is lag that the client caught up from.
	StallPassing StallCause = iota
	// StallLasting is a delay that stayed, a freeze or a death, which packets do not tell apart.
	StallLasting
	// StallOffline is time spent disconnected.
	StallOffline
)

// String gives "passing", "lasting" or "offline". These names never change.
func (c StallCause) String() string { return name(c, []string{"passing", "lasting", "offline"}) }

// Stall is a time when the client's packets were held up for 250 ms or more.
type Stall struct {
	Time   time.Duration // on the run's clock
	Length time.Duration
	Cause  StallCause
}

// Teleport is a teleport after which the run went on.
type Teleport struct {
	Time     time.Duration // on the run's clock
	From, To Vec
}

// Replay computes a run's time again from its [Result.Trace], under the rules
// that timed it.
func Replay(trace []byte) (*Report, error) {
	t, err := parseTrace(trace, false)
	if err != nil {
		return nil, err
	}
	if !t.finish.set {
		return nil, errors.New("timing: the trace has no finish")
	}
	// Format 1 does not record a translator, whose probes prove nothing, but it proved no tick behind one.
	provesTick := func(s sample) bool { return s.kind == sampleTick && s.value == 0 }
	if t.format == 1 && !slices.ContainsFunc(t.samples, provesTick) {
		t.flags |= unbounded
	}
	result, hidden, clocked := t.verdict()
	report := &Report{
		Result: result, Strict: t.strict(), Rules: t.rules,
		Estimated: int(hidden), Clocked: int(clocked), Offline: millis(t.offline),
	}
	report.describe(t)
	return report, nil
}

// TopSpeed is the most blocks a second, on the level, over any half second or more without a teleport.
func (r *Report) TopSpeed() (most float64) {
	const window = 10 * Tick
	from := 0
	for i, p := range r.Path {
		if p.Teleported {
			from = i
		}
		for from+1 < i && p.Time-r.Path[from+1].Time >= window {
			from++
		}
		// A run that is over sooner is taken whole.
		if took := p.Time - r.Path[from].Time; took >= window || took > 0 && from == 0 && i == len(r.Path)-1 {
			most = max(most, p.Pos.minus(r.Path[from].Pos).across()/took.Seconds())
		}
	}
	return most
}
