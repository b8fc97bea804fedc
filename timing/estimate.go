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
// last answered probe was sent, which gives a lower bound. The estimate hops
// from streak to streak along those whose bounds are tightest.

const (
	unknown = math.MaxInt32 * 1024 // beyond any offset or round trip

	pieceMillis  = 5000 // a long streak is cut, to have somewhere to settle
	pieceSamples = 200
)

// piece is a part of one streak, on one route.
type piece struct {
	index        int   // of its first sample in the window
	at           int64 // when that sample came
	room         int64 // the most ticks that can be hidden before it; one value for each streak
	route        *route
	ticks        int64
	upper, lower int64 // bounds on its offset

	hidden int64 // ticks hidden since the anchor, by the best way here
	doubt  int64 // how loose the bounds on that way are
}

// probed is the offset that the probes suggest. On a steady link it is a
// little under the upper bound.
func (p *piece) probed() int64 { return p.lower + p.route.trip }

func (p *piece) gap() int64 { return p.upper - p.probed() }

// survey is the working space of one estimate.
type survey struct {
	samples []sample
	trips   []int64
	routes  []route
	pieces  []piece
	frame   int64 // a client's frame lasts at least this long
}

var surveys = sync.Pool{New: func() any { return new(survey) }}

// estimate works out how many ticks are hidden between the sample at anchor
// and each later piece.
func (v *survey) estimate(anchor int, bestTrip int64) {
	v.trips = v.trips[:0]
	for _, s := range v.samples {
		if s.kind == sampleProbe {
			v.trips = append(v.trips, int64(s.value))
		}
	}
	v.routes = findRoutes(v.routes[:0], v.trips, bestTrip)
	v.cutPieces()
	v.shareBounds()

	start := v.pieceOf(anchor)
	for i := range v.pieces {
		to := &v.pieces[i]
		if to.room <= start.room {
			continue
		}
		var best *piece
		to.doubt = unknown
		for j := range v.pieces[:i] {
			if from := &v.pieces[j]; from.room >= start.room {
				if doubt := from.doubt + hopDoubt(from, to); doubt < to.doubt {
					best, to.doubt = from, doubt
				}
			}
		}
		to.hidden = best.hidden + v.hop(best, to)
	}
}

func (v *survey) cutPieces() {
	v.pieces, v.frame = v.pieces[:0], 0
	var last *piece
	var counted, room int64
	probes, sent := 0, int64(-unknown)
	for i, s := range v.samples {
		if s.kind == sampleProbe {
			probes++
		}
		if s.kind == sampleProbe || s.kind == sampleHeard {
			sent = max(sent, s.at-int64(s.value))
		}
		if s.kind != sampleTick {
			continue
		}
		counted, room = counted+int64(s.steps), room+int64(s.value)
		on := routeNear(v.routes, probes)
		if last == nil || last.room != room || last.route != on || s.at-last.at > pieceMillis || i-last.index > pieceSamples {
			v.pieces = append(v.pieces, piece{index: i, at: s.at, room: room, route: on, upper: unknown, lower: -unknown})
			last = &v.pieces[len(v.pieces)-1]
		}
		last.ticks++
		last.upper = min(last.upper, s.at-counted*tickMillis)
		last.lower = max(last.lower, sent-counted*tickMillis)
	}
}

// shareBounds lends each piece the bounds of its neighbours on the same route.
// Offsets only rise, and by no more than there is room for.
func (v *survey) shareBounds() {
	for i := len(v.pieces) - 1; i > 0; i-- {
		if early, late := &v.pieces[i-1], &v.pieces[i]; early.route == late.route {
			early.upper = min(early.upper, late.upper)
			early.lower = max(early.lower, late.lower-(late.room-early.room)*tickMillis)
		}
	}
	for i := 1; i < len(v.pieces); i++ {
		if early, late := &v.pieces[i-1], &v.pieces[i]; early.route == late.route {
			late.lower = max(late.lower, early.lower)
			late.upper = min(late.upper, early.upper+(late.room-early.room)*tickMillis)
		}
	}
	// The bounds cross when some ticks waited longer for their frame than others.
	for i := range v.pieces {
		v.frame = max(v.frame, v.pieces[i].probed()-v.pieces[i].upper)
	}
}

// pieceOf gives the last piece of the streak that the sample at index is in.
func (v *survey) pieceOf(index int) *piece {
	found := &piece{}
	for i := range v.pieces {
		if p := &v.pieces[i]; i == 0 || p.index <= index || p.room == found.room {
			found = p
		}
	}
	return found
}

// settlingPlace picks a well-measured piece in the later part of the window,
// with enough after it to tell a new route from lag.
func (v *survey) settlingPlace(anchor int) *piece {
	best := &v.pieces[len(v.pieces)-1]
	end, least := v.samples[len(v.samples)-1].at, int64(unknown)
	for i := range v.pieces {
		p := &v.pieces[i]
		if doubt := p.doubt + p.looseness(); p.index > anchor+(len(v.samples)-anchor)/3 && p.at < end-leadInMillis && doubt <= least {
			best, least = p, doubt
		}
	}
	return best
}
