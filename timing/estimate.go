package timing

import (
	"math"
	"sync"
)

// How ticks that a silent client hid are estimated.
//
// A streak is a row of ticks with none hidden between them. Its offset is its
// time less 50 ms for each counted tick, so each hidden tick raises the offset
// of all later streaks by 50 ms. Lag can only make a move arrive later, so the
// earliest arrival is an upper bound on the offset. A move was made after the
// last answered probe was sent, which gives a lower bound. The estimate goes
// from streak to streak, by way of those whose bounds are tightest.

const (
	unknown = math.MaxInt32 * 1024 // beyond any offset or round trip

	segmentMillis  = 5000 // a long streak is cut, to have somewhere to settle
	segmentSamples = 200
)

// segment is a part of one streak, on one route.
type segment struct {
	index        int   // of its first sample in the window
	at           int64 // when that sample came
	maxHidden    int64 // the most ticks that can be hidden before it; one value for each streak
	route        *route
	ticks        int64
	upper, lower int64 // bounds on its offset

	hidden      int64 // ticks hidden since the anchor, by the best way here
	uncertainty int64 // how loose the bounds on that way are
}

// probed is the offset that the probes suggest. On a steady link it is a
// little under the upper bound.
func (p *segment) probed() int64 { return p.lower + p.route.trip }

func (p *segment) spread() int64 { return p.upper - p.probed() }

// estimator is the working space of one estimate.
type estimator struct {
	rules    int
	samples  []sample
	trips    []int64
	routes   []route
	segments []segment
	frame    int64 // a client's frame lasts at least this long
}

var estimators = sync.Pool{New: func() any { return new(estimator) }}

// estimate works out how many ticks are hidden between the sample at anchor
// and each later segment.
func (e *estimator) estimate(anchor int, bestTrip int64) {
	e.trips = e.trips[:0]
	for _, s := range e.samples {
		if s.kind == sampleProbe {
			e.trips = append(e.trips, int64(s.value))
		}
	}
	e.routes = findRoutes(e.routes[:0], e.trips, bestTrip)
	e.cutSegments()
	e.shareBounds()

	start := e.segmentOf(anchor)
	for i := range e.segments {
		to := &e.segments[i]
		if to.maxHidden <= start.maxHidden {
			continue
		}
		var best *segment
		to.uncertainty = unknown
		for j := range e.segments[:i] {
			if from := &e.segments[j]; from.maxHidden >= start.maxHidden {
				if uncertainty := from.uncertainty + gapUncertainty(from, to); uncertainty < to.uncertainty {
					best, to.uncertainty = from, uncertainty
				}
			}
		}
		to.hidden = best.hidden + e.hiddenBetween(best, to)
	}
}

func (e *estimator) cutSegments() {
	e.segments, e.frame = e.segments[:0], 0
	var last *segment
	var counted, maxHidden int64
	probes, sent := 0, int64(-unknown)
	for i, s := range e.samples {
		if s.kind == sampleProbe {
			probes++
		}
		if s.kind == sampleProbe || s.kind == sampleAnswer {
			sent = max(sent, s.at-int64(s.value))
		}
		if s.kind != sampleTick {
			continue
		}
		counted, maxHidden = counted+int64(s.steps), maxHidden+int64(s.value)
		on := routeNear(e.routes, probes)
		if last == nil || last.maxHidden != maxHidden || last.route != on || s.at-last.at > segmentMillis || i-last.index > segmentSamples {
			e.segments = append(e.segments, segment{index: i, at: s.at, maxHidden: maxHidden, route: on, upper: unknown, lower: -unknown})
			last = &e.segments[len(e.segments)-1]
		}
		last.ticks++
		last.upper = min(last.upper, s.at-counted*tickMillis)
		last.lower = max(last.lower, sent-counted*tickMillis)
	}
}

// shareBounds lends each segment the bounds of its neighbours on the same route.
// Offsets only rise, and by no more than the gaps can hide.
func (e *estimator) shareBounds() {
	for i := len(e.segments) - 1; i > 0; i-- {
		if early, late := &e.segments[i-1], &e.segments[i]; early.route == late.route {
			early.upper = min(early.upper, late.upper)
			early.lower = max(early.lower, late.lower-(late.maxHidden-early.maxHidden)*tickMillis)
		}
	}
	for i := 1; i < len(e.segments); i++ {
		if early, late := &e.segments[i-1], &e.segments[i]; early.route == late.route {
			late.lower = max(late.lower, early.lower)
			late.upper = min(late.upper, early.upper+(late.maxHidden-early.maxHidden)*tickMillis)
		}
	}
	// The bounds cross when some ticks waited longer for their frame than others.
	for i := range e.segments {
		e.frame = max(e.frame, e.segments[i].probed()-e.segments[i].upper)
	}
}

// segmentOf gives the last segment of the streak that the sample at index is in.
func (e *estimator) segmentOf(index int) *segment {
	found := &segment{}
	for i := range e.segments {
		if p := &e.segments[i]; i == 0 || p.index <= index || p.maxHidden == found.maxHidden {
			found = p
		}
	}
	return found
}

// settlingPlace picks a well-measured segment in the later part of the window,
// with enough after it to tell a new route from lag.
func (e *estimator) settlingPlace(anchor int) *segment {
	best := &e.segments[len(e.segments)-1]
	end, least := e.samples[len(e.samples)-1].at, int64(unknown)
	for i := range e.segments {
		p := &e.segments[i]
		if uncertainty := p.uncertainty + p.looseness(); p.index > anchor+(len(e.samples)-anchor)/3 && p.at < end-leadInMillis && uncertainty <= least {
			best, least = p, uncertainty
		}
	}
	return best
}
