package timing

import (
	"slices"
)

// shortestStall is the least hold-up, in ms, that a report lists.
const shortestStall = 250

// describe fills in the path and what happened along it.
func (r *Report) describe(t *parsedTrace) {
	samples := slices.Concat(t.thinned, t.samples)
	// A sample's rise is how far the offset is, from there on, above the run's least.
	rises, end := make([]int64, len(samples)), 0
	tick, least := t.counted, int64(unknown)
	for i, s := range slices.Backward(samples) {
		if s.kind == sampleTick {
			least = min(least, s.at-tick*tickMillis)
		}
		if s.kind == sampleFinish && end == 0 {
			end = i
		}
		rises[i], tick = least-t.leastOffset, tick-int64(s.steps)
	}

	var point Point
	hidden := hiddenTicks{total: int64(r.Estimated)}
	var clocked, lasting int64
	offline, running := false, len(t.thinned) > 0
	for i, s := range samples[:end] {
		tick += int64(s.steps)
		thinned := i < len(t.thinned)
		switch s.kind {
		case sampleStart:
			running = true
		case sampleOffline:
			offline = true
		case sampleFell:
			r.FellAt = append(r.FellAt, point)
		case sampleTeleport:
			if running && !thinned {
				r.Teleports = append(r.Teleports, Teleport{Time: point.Time, From: point.Pos, To: s.pos.vec()})
				point.Pos = s.pos.vec()
			}
			point.Teleported = running && len(r.Path) > 0
		}
		if s.kind != sampleTick || tick < 0 {
			continue
		}

		stall := Stall{Time: duration(clocked), Length: -point.Lag}
		lastingBefore := lasting
		if running {
			maxHidden := int64(s.value)
			if thinned {
				maxHidden = hidden.total
			}
			lasting = hidden.explain(rises[i], maxHidden)
			clocked = max(clocked, min(int64(r.Clocked), wholeTicks(lasting)))
		}
		point.Time = duration(tick + hidden.sofar + clocked)
		if tick >= t.finish.counted {
			point.Time = r.Time
		}
		point.Lag = millis(max(0, s.at-(tick+hidden.sofar)*tickMillis-t.leastOffset))

		stall.Time, stall.Length = stall.Time+duration(tick+hidden.sofar), stall.Length+point.Lag
		switch {
		case offline:
			stall.Cause, offline = StallOffline, false
		case millis(lasting-lastingBefore) > stall.Length/2:
			stall.Cause = StallLasting
		}
		if thinned {
			r.Summarised = point.Time
		} else if stall.Length >= millis(shortestStall) {
			r.Stalls = append(r.Stalls, stall)
		}
		if s.placed {
			point.Pos = s.pos.vec()
			r.Path = append(r.Path, point)
			point.Teleported = false
		}
	}
}

// hiddenTicks places a run's hidden ticks along its path: at the gaps across
// which the offset rose.
type hiddenTicks struct {
	total, sofar int64
	// What the latest ticks left of the rise. One alone may have come late.
	left [10]int64
	next int
}

// explain takes the next tick, and gives how much of its rise hidden ticks leave unexplained.
func (h *hiddenTicks) explain(rise, maxHidden int64) int64 {
	if maxHidden > 0 {
		h.sofar = max(h.sofar, min(h.total, h.sofar+maxHidden, wholeTicks(rise-slices.Min(h.left[:]))))
	}
	left := rise - h.sofar*tickMillis
	h.left[h.next], h.next = max(0, left), (h.next+1)%len(h.left)
	return left
}
