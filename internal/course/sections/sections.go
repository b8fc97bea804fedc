// Package sections cuts runs into stretches and compares those, for the game and the site alike.
// Two times are set side by side only if they are for the same stretch.
package sections

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"tasidecar/timing"
)

// None stands for a time that a run does not have. Zero is a time: two checkpoints can fall on one tick.
const None time.Duration = -1

// Run is a finished run, or an attempt so far.
type Run struct {
	// Zones names the start, each checkpoint in the course's order, and the finish. A name changes when its zone moves.
	Zones []string
	// Splits has a time for each checkpoint, and Time is the finish's. Any may be None.
	Splits []time.Duration
	Time   time.Duration
	// Path is needed only where there are no checkpoints to compare by.
	Path []timing.Point
}

// Disputed goes before the name of a checkpoint whose time may be that of a move which the server rejected.
// The sections on both sides of it are no bests, and are compared with none.
const Disputed = "?"

// Stretch leads from one zone to the next that a runner reached.
type Stretch struct{ From, To string }

// Section is a part of one run.
type Section struct {
	Stretch // empty for a cut by distance
	// End is on the run's clock, and Time what the section took.
	End, Time time.Duration
	// Others has the time of each run that it was compared with, or None.
	Others []time.Duration
}

// By says where sections end.
type By string

// The ways to cut. With Whole there is one section.
const (
	Whole       By = ""
	Checkpoints By = "checkpoints"
	Distance    By = "distance"
)

// pass is a zone reached.
type pass struct {
	zone string
	at   time.Duration
}

// passes are in the order of the run.
func (r Run) passes() []pass {
	if len(r.Zones) != len(r.Splits)+2 {
		return nil
	}
	all := []pass{{r.Zones[0], 0}}
	for i, at := range append(slices.Clip(r.Splits), r.Time) {
		if at != None {
			all = append(all, pass{r.Zones[i+1], at})
		}
	}
	slices.SortStableFunc(all, func(a, b pass) int { return cmp.Compare(a.at, b.at) })
	return all
}

// passesAmong leaves out the zones that another run's course did not have.
func (r Run) passesAmong(zones []string) []pass {
	return slices.DeleteFunc(r.passes(), func(p pass) bool { return !slices.Contains(zones, p.zone) })
}

func between(passes []pass) (all []Section) {
	for i := 1; i < len(passes); i++ {
		from, to := passes[i-1], passes[i]
		all = append(all, Section{Stretch: Stretch{from.zone, to.zone}, End: to.at, Time: to.at - from.at})
	}
	return all
}

// Sections cuts the run at its checkpoints.
func (r Run) Sections() []Section { return between(r.passes()) }

// SplitOf gives when another run had come as far as this one has: to the same zone, by the same others. Otherwise it is None.
func (r Run) SplitOf(other Run) time.Duration {
	own, theirs := r.passesAmong(other.Zones), other.passesAmong(r.Zones)
	last, all := len(own)-1, r.passes()
	if last < 1 || len(theirs) <= last || own[0] != all[0] || own[last] != all[len(all)-1] || own[last].zone != theirs[last].zone {
		return None
	}
	for _, p := range own {
		if !slices.ContainsFunc(theirs[:last+1], func(their pass) bool { return their.zone == p.zone }) {
			return None
		}
	}
	return theirs[last].at
}

// Compare cuts a run at its checkpoints. If it has none that another run can be compared by, it cuts at places on the fastest path.
func Compare(run Run, others ...Run) (By, []Section) {
	all, paired := run.Sections(), len(others) == 0
	for _, other := range others {
		theirs := Bests{}
		theirs.Add(between(other.passesAmong(run.Zones)))
		for i, s := range all {
			all[i].Others = append(s.Others, theirs.Of(s.Stretch))
			paired = paired || theirs.Of(s.Stretch) != None
		}
	}
	if len(run.Splits) == 0 || !paired {
		if parts := byDistance(run, others); len(parts) > 1 {
			return Distance, parts
		}
	}
	if len(run.Splits) == 0 {
		return Whole, all
	}
	return Checkpoints, all
}

// Bests has the least time on each stretch.
type Bests map[Stretch]time.Duration

// Of is None for a stretch with no time.
func (b Bests) Of(stretch Stretch) time.Duration {
	if best, known := b[stretch]; known {
		return best
	}
	return None
}

// Note keeps a time if it is the least so far.
func (b Bests) Note(stretch Stretch, took time.Duration) {
	if strings.HasPrefix(stretch.From, Disputed) || strings.HasPrefix(stretch.To, Disputed) {
		return
	}
	if best := b.Of(stretch); best == None || took < best {
		b[stretch] = took
	}
}

// Add notes each section.
func (b Bests) Add(all []Section) {
	for _, s := range all {
		b.Note(s.Stretch, s.Time)
	}
}

// Sum is what a finished run would have taken with the best time on each of its stretches.
func (b Bests) Sum(route Run) (sum time.Duration) {
	for _, s := range route.Sections() {
		if best := b.Of(s.Stretch); best != None {
			s.Time = min(s.Time, best)
		}
		sum += s.Time
	}
	return sum
}
