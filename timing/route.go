package timing

import "slices"

const (
	routeProbes = 20 // a longer round trip that lasts this many probes, 2 s or so, is a new route
	drainProbes = 2  // at least these last probes before a shorter route are on the way down to it
	routeStep   = 20 // a smaller change of the least round trip is never a new route

	evenChange = 250 // a change of round trip up to this is taken as half each way
)

// route is a stretch of probes with one least round trip.
type route struct {
	end    int   // the index of the first probe after it
	trip   int64 // its least round trip
	jitter int64 // how much longer its median round trip is
	before int64 // the least round trip that the connection had before it
	shaped bool  // it follows a fall that a player could have made
}

// findRoutes divides the round trips of a window into routes, of which there
// is always one at least. It reorders trips.
func findRoutes(routes []route, trips []int64, before int64) []route {
	if len(trips) == 0 {
		return append(routes, route{})
	}
	routes = divide(routes, trips, before)
	begin := 0
	for i := range routes {
		r := &routes[i]
		own := trips[begin:r.end]
		slices.Sort(own)
		r.jitter, r.shaped = own[len(own)/2]-own[0], i > 0 && routes[i-1].fallsSuspiciously(r)
		begin = r.end
	}
	return routes
}

func divide(routes []route, trips []int64, before int64) []route {
	begin, least := 0, trips[0]
	for i, trip := range trips {
		// The window may have opened well into its first route.
		end, long := i, i-begin >= routeProbes || begin == 0 && i >= routeProbes/2
		if long && trip < least {
			end = begin + beforeDrain(trips[begin:i])
		}
		switch {
		case i+routeProbes <= len(trips) && above(trips[i:i+routeProbes], least):
			end = i
		case end < i && above(trips[max(begin, end-routeProbes):end], trip):
		default:
			least = min(least, trip)
			continue
		}
		ended := route{end: end, trip: slices.Min(trips[begin:end]), before: before}
		if last := len(routes) - 1; last >= 0 && !long && ended.trip > routes[last].trip {
			routes[last].end = end // These probes went out by one route and came back by the next.
		} else {
			routes = append(routes, ended)
		}
		begin, least, before = end, slices.Min(trips[end:i+1]), min(before, ended.trip)
	}
	return append(routes, route{end: len(trips), trip: least, before: before})
}

// above reports whether a row of round trips is longer than another round trip
// by more than its own jitter explains. The trips that a stall held up differ
// widely, so they never are.
func above(trips []int64, other int64) bool {
	if slices.Min(trips) <= other+routeStep {
		return false
	}
	sorted := append(make([]int64, 0, routeProbes), trips...)
	slices.Sort(sorted)
	jitter := max(2*(sorted[len(sorted)/4]-sorted[0]), sorted[len(sorted)/2]-sorted[0])
	return sorted[0] > other+routeStep+jitter
}

// beforeDrain gives how many of the round trips before a fall are not part of
// the way down. When a delay ends, what it held arrives at once, so each probe
// takes less than the one before.
func beforeDrain(trips []int64) int {
	end := len(trips) - drainProbes
	for end > routeProbes/4 && trips[end-1] < trips[end-2]-routeStep {
		end--
	}
	return end
}

// fallsSuspiciously reports whether the round trip fell a long way, or back to
// what it was before, as it does when a player drops a delay that they added.
func (r *route) fallsSuspiciously(to *route) bool {
	return r.trip-to.trip > evenChange || to.trip < r.trip && r.before <= to.trip+2*routeStep
}

// routeNear gives the route of a move that came just before the probe with the
// given index. Around a change it picks the shorter route: a move that was
// slower than its route only looks late, which its bounds show.
func routeNear(routes []route, probe int) *route {
	var best *route
	begin := 0
	for i := range routes {
		r := &routes[i]
		if begin <= probe+1 && r.end >= probe && (best == nil || r.trip < best.trip) {
			best = r
		}
		begin = r.end
	}
	return best
}
