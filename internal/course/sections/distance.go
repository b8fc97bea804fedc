package sections

import (
	"math"
	"slices"
	"time"

	"tasidecar/timing"
)

// A cut by distance is a gate across the fastest run's route. A run passes it when it first crosses it the
// right way, so a retry counts against the place where it went wrong. Lengths are in blocks.
const (
	parts = 4
	// The gates in between follow a run round a course that passes one place several times.
	gatesPerPart = 8
	gateCount    = parts*gatesPerPart - 1
	// A run may miss so many gates in a row and not be taken to have gone another way.
	missable = 3

	// stride is more than a jump on the spot.
	stride = 2
	// A gate reaches as far to each side as the next is away, within these limits.
	leastWidth, mostWidth = 4, 16
)

type gate struct {
	at, ahead timing.Vec
	width     float64
}

func minus(a, b timing.Vec) timing.Vec { return timing.Vec{X: a.X - b.X, Y: a.Y - b.Y, Z: a.Z - b.Z} }
func dot(a, b timing.Vec) float64      { return a.X*b.X + a.Y*b.Y + a.Z*b.Z }

func along(from, to timing.Vec, share float64) timing.Vec {
	step := minus(to, from)
	return timing.Vec{X: from.X + share*step.X, Y: from.Y + share*step.Y, Z: from.Z + share*step.Z}
}

// routeOf is a path in strides, without what a teleport back undid.
func routeOf(path []timing.Point) (route []timing.Point) {
	for i, p := range path {
		if p.Teleported {
			for j, earlier := range slices.Backward(route) {
				if earlier.Pos.Distance(p.Pos) <= stride {
					route, p.Teleported = route[:j], earlier.Teleported
					break
				}
			}
		}
		if len(route) == 0 || path[i].Teleported || i == len(path)-1 || route[len(route)-1].Pos.Distance(p.Pos) >= stride {
			route = append(route, p)
		}
	}
	return route
}

func gatesOn(route []timing.Point) (gates []gate) {
	covered := make([]float64, len(route))
	for i := 1; i < len(route); i++ {
		if covered[i] = covered[i-1]; !route[i].Teleported {
			covered[i] += route[i-1].Pos.Distance(route[i].Pos)
		}
	}
	length := covered[len(route)-1]
	if length < parts*stride {
		return nil
	}
	spacing := length / (gateCount + 1)
	for n := 1.0; n <= gateCount; n++ {
		i, _ := slices.BinarySearch(covered, n*spacing)
		from, to := route[i-1].Pos, route[i].Pos
		share := (n*spacing - covered[i-1]) / (covered[i] - covered[i-1])
		gates = append(gates, gate{along(from, to, share), minus(to, from), min(max(spacing, leastWidth), mostWidth)})
	}
	return gates
}

// crossed gives the tick at which a step passed the gate, or None.
func (g gate) crossed(from, to timing.Point) time.Duration {
	const rounding = 1e-6
	before, after := dot(minus(from.Pos, g.at), g.ahead), dot(minus(to.Pos, g.at), g.ahead)
	if to.Teleported || before >= -rounding || after < -rounding {
		return None
	}
	share := min(1, before/(before-after))
	if along(from.Pos, to.Pos, share).Distance(g.at) > g.width {
		return None
	}
	// A long run is stored with fewer points than ticks.
	ticks := math.Ceil(share*float64((to.Time-from.Time)/timing.Tick) - rounding)
	return from.Time + time.Duration(ticks)*timing.Tick
}

// passingTimes has a time or None for each gate.
func passingTimes(path []timing.Point, gates []gate) []time.Duration {
	times, next, step := slices.Repeat([]time.Duration{None}, len(gates)), 0, 1
	advance := func(within int) bool {
		for i := step; i < len(path); i++ {
			for n := next; n < min(len(gates), next+within); n++ {
				if at := gates[n].crossed(path[i-1], path[i]); at != None {
					times[n], next, step = at, n+1, i
					return true
				}
			}
		}
		return false
	}
	for found := true; found; {
		found = advance(missable+1) || advance(len(gates))
	}
	return times
}

// byDistance gives nothing unless the run has a path, and so does another if there are any.
func byDistance(run Run, others []Run) (all []Section) {
	runs, fastest := append([]Run{run}, others...), run
	hasPath := func(r Run) bool { return len(r.Path) > 1 && r.Time != None }
	if !hasPath(run) || len(run.Zones) < 2 || len(others) > 0 && !slices.ContainsFunc(others, hasPath) {
		return nil
	}
	for _, other := range others {
		if hasPath(other) && other.Time < fastest.Time {
			fastest = other
		}
	}
	gates := gatesOn(routeOf(fastest.Path))
	if gates == nil {
		return nil
	}
	// Each run's times begin with the start and end with the finish, where those are the first run's.
	times := make([][]time.Duration, len(runs))
	for i, r := range runs {
		start, finish := None, None
		if len(r.Zones) > 1 && r.Zones[0] == run.Zones[0] {
			start = 0
		}
		if len(r.Zones) > 1 && r.Zones[len(r.Zones)-1] == run.Zones[len(run.Zones)-1] {
			finish = r.Time
		}
		times[i] = slices.Concat([]time.Duration{start}, passingTimes(r.Path, gates), []time.Duration{finish})
	}
	from := 0
	for _, to := range append(chooseCuts(times), gateCount+1) {
		s := Section{End: times[0][to], Time: times[0][to] - times[0][from]}
		for _, other := range times[1:] {
			if s.Others = append(s.Others, other[to]-other[from]); other[from] == None || other[to] == None {
				s.Others[len(s.Others)-1] = None
			}
		}
		all, from = append(all, s), to
	}
	return all
}

// chooseCuts takes, near the end of each part, the gate that most runs passed. The first run must have, and another if there are any.
func chooseCuts(times [][]time.Duration) (cuts []int) {
	for part := 1; part < parts; part++ {
		chosen, most := 0, min(1, len(times)-1)
		for _, offset := range []int{0, -1, 1, -2, 2, -3, 3} {
			n, passed := part*gatesPerPart+offset, 0
			for _, one := range times {
				if one[n] != None {
					passed++
				}
			}
			if times[0][n] != None && passed > most {
				chosen, most = n, passed
			}
		}
		if chosen > 0 {
			cuts = append(cuts, chosen)
		}
	}
	return cuts
}
