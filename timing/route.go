package timing

import "slices"

const (
	routeProbes = 20 // a longer round trip that lasts this many probes, 2 s or so, is a new route
	routeStep   = 40 // a smaller change of the least round trip is jitter
)

// route is a stretch of probes with one least round trip.
type route struct {
	end    int   // the index of the first probe after it
	trip   int64 // its least round trip
	before int64 // the least round trip that the connection had before it
}

// findRoutes divides the round trips of a window into routes. There is always
// at least one.
func findRoutes(routes []route, trips []int64, before int64) []route {
	if len(trips) == 0 {
		return append(routes, route{})
	}
	current, begin := route{trip: trips[0], before: before}, 0
	for i, trip := range trips {
		rose := i+routeProbes <= len(trips) && slices.Min(trips[i:i+routeProbes]) > current.trip+routeStep
		fell := trip < current.trip-routeStep && i-begin >= routeProbes
		if !rose && !fell {
			current.trip = min(current.trip, trip)
			continue
		}
		current.end = i
		if last := len(routes) - 1; last >= 0 && i-begin < routeProbes && current.trip > routes[last].trip {
			routes[last].end = i // These probes went out by one route and came back by the next.
		} else {
			routes = append(routes, current)
		}
		current, begin = route{trip: trip, before: min(current.before, current.trip)}, i
	}
	current.end = len(trips)
	return append(routes, current)
}

// routeNear gives the route of a move that came just before the probe with the
// given index. Around a change it picks the shorter route: a move that was
// slower than its route only looks late, which does no harm.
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
