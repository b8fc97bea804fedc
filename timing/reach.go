package timing

import (
	"iter"
	"math"
	"slices"
)

// A course names only its zones, so how far it reaches is a guess. Distances are in blocks, and leave height out.
const (
	// A leg reaches past the rectangle around its two zones by its own length and onRoute, within these limits.
	leastReach, mostReach = 64, 256
	// Within onRoute of the straight line along a leg, a player is taken to be running it.
	onRoute = 32

	// freeFall is the speed, in blocks a tick, after a drop of some 3 blocks. No stairs give that.
	freeFall = 0.6
)

// rectangle is a part of a world, at any height.
type rectangle struct{ west, east, north, south float64 }

func around(zones ...Zone) rectangle {
	a := rectangle{math.Inf(1), math.Inf(-1), math.Inf(1), math.Inf(-1)}
	for _, zone := range zones {
		for _, box := range zone {
			west, east := box.span(0)
			north, south := box.span(2)
			a = rectangle{min(a.west, west), max(a.east, east), min(a.north, north), max(a.south, south)}
		}
	}
	return a
}

func (a rectangle) middle() Vec       { return Vec{X: (a.west + a.east) / 2, Z: (a.north + a.south) / 2} }
func (a rectangle) diagonal() float64 { return math.Hypot(a.east-a.west, a.south-a.north) }

func (a rectangle) distance(p Vec) float64 {
	return math.Hypot(max(0, a.west-p.X, p.X-a.east), max(0, a.north-p.Z, p.Z-a.south))
}

func (a rectangle) reaches(p Vec) bool {
	return a.distance(p) <= min(max(a.diagonal()+onRoute, leastReach), mostReach)
}

// legs goes through each zone with the next one.
func (c *Course) legs() iter.Seq2[Zone, Zone] {
	return func(yield func(from, to Zone) bool) {
		from := c.Start
		for _, to := range c.Checkpoints {
			if !yield(from, to) {
				return
			}
			from = to
		}
		yield(from, c.Finish)
	}
}

// Reaches reports whether a place in the course's world, at any height, may be a part of the course. Each
// leg between two zones reaches 64 to 256 blocks, and the longer it is the further, since it may wind.
func (c *Course) Reaches(pos Vec) bool {
	for from, to := range c.legs() {
		if around(from, to).reaches(pos) {
			return true
		}
	}
	isNear := func(box Box) bool { return around(Zone{box}).distance(pos) <= leastReach }
	return slices.ContainsFunc(c.FallZones, isNear) || slices.ContainsFunc(c.TeleportTo, isNear) ||
		c.AnyOrder && around(c.Checkpoints...).reaches(pos)
}

func (c *Course) isOnRoute(pos Vec) bool {
	for from, to := range c.legs() {
		a, b := around(from), around(to)
		leg, way := b.middle().minus(a.middle()), pos.minus(a.middle())
		share := min(max((way.X*leg.X+way.Z*leg.Z)/max(leg.X*leg.X+leg.Z*leg.Z, 1), 0), 1)
		if min(math.Hypot(way.X-share*leg.X, way.Z-share*leg.Z), a.distance(pos), b.distance(pos)) <= onRoute {
			return true
		}
	}
	return false
}

// IsFall reports whether a move ends below the course, or touches its fall zones. It does not ask [Course.Reaches].
func (c *Course) IsFall(from, to Vec) bool {
	return c.FallBelow != nil && to.Y < *c.FallBelow || c.FallZones.reached(from, to)
}

// judgeFall tells a runner's fall from a passer-by's way downstairs. Someone with no checkpoint
// may only have crossed the start, so away from the route they must really be falling.
func (p *Player) judgeFall(r *run, from Vec) {
	course, drop := r.course, from.Y-p.pos.Y
	switch reaches := course.Reaches(p.pos); {
	case course.FallZones.reached(from, p.pos), reaches && (r.reached > 0 || course.isOnRoute(p.pos)):
		p.fall(r)
	case reaches && !p.grounded && drop > 0:
		if drop > freeFall {
			p.fall(r)
		}
	case r.reached > 0:
		p.setAside(r)
		p.tellWaiting(r)
	default:
		r.underway = false
		p.end(r, ReasonLeftCourse)
	}
}

// wanderedOff reports whether the player only crossed the start, and has since gone beyond the course's reach.
func (r *run) wanderedOff() bool {
	return r.reached == 0 && r.course != nil && !r.course.Reaches(r.stood.Pos)
}
