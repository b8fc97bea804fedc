package timing

import (
	"math"
	"slices"
)

const (
	rejectTicks = 40 // a rejected player is put back within this many ticks of the finish
	rejectReach = 1  // blocks; anti-cheats may add a tick of their own physics
)

// isRejection reports whether a teleport during a hold undoes the finishing
// move. A server that rejects a move puts the player back where they had just
// been, while a deliberate teleport leads to a place that someone chose. What
// could be either is a rejection.
func (p *Player) isRejection(r *run, to Vec) bool {
	h, course := r.hold, r.course
	own := p.ownTeleportTo(to)
	if h.announced || own != nil && !own.arrived || course.Start.Touches(to) || course.Finish.Touches(to) {
		return false
	}
	// A run that is over at once may have been set back to its very beginning.
	lap := course.Finish.Overlaps(course.Start)
	if (lap || r.timeline.counted > rejectTicks) && samePlace(to, r.setOutFrom) {
		return false
	}
	if h.backlogged && r.near(to) {
		return true // The server may have ignored every move since it.
	}
	near := func(g gridPos) bool { return g.vec().minus(to).length() <= rejectReach }
	if !slices.ContainsFunc(h.before, near) {
		return false
	}
	if !isBlockMiddle(to) || slices.Contains(h.before, toGrid(to)) {
		return true
	}
	// Region plugins put a player in the middle of the block that they came from.
	// A lap's grid lies on the last stretch, so there only the last move counts.
	if lap {
		return near(h.before[0])
	}
	return slices.ContainsFunc(h.before, func(g gridPos) bool {
		return math.Floor(g.vec().X) == math.Floor(to.X) && math.Floor(g.vec().Z) == math.Floor(to.Z)
	})
}

// isBlockMiddle reports whether a place is where a teleport to a block leads.
func isBlockMiddle(p Vec) bool { return p.X-math.Floor(p.X) == 0.5 && p.Z-math.Floor(p.Z) == 0.5 }
