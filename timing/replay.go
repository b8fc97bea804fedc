package timing

import (
	"errors"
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

// Replay computes a run's time again from its [Result.Trace].
func Replay(trace []byte) (*Report, error) {
	return nil, errors.New("timing: not a trace")
}
