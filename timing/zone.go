package timing

import "math"

// reach is how far a player's footprint extends from their position.
const reach = 0.3

// Vec is the position of a player's feet.
type Vec struct{ X, Y, Z float64 }

// Distance is in a straight line.
func (v Vec) Distance(o Vec) float64 { return v.minus(o).length() }

func (v Vec) plus(o Vec) Vec  { return Vec{v.X + o.X, v.Y + o.Y, v.Z + o.Z} }
func (v Vec) minus(o Vec) Vec { return Vec{v.X - o.X, v.Y - o.Y, v.Z - o.Z} }
func (v Vec) length() float64 { return math.Sqrt(v.X*v.X + v.Y*v.Y + v.Z*v.Z) }
func (v Vec) across() float64 { return math.Sqrt(v.X*v.X + v.Z*v.Z) }

// valid reports whether v is finite and small enough to count in blocks.
// The game's own limit is 30 million.
func (v Vec) valid() bool {
	const limit = 6e7
	return math.Abs(v.X) < limit && math.Abs(v.Y) < limit && math.Abs(v.Z) < limit
}

// Box is a box of whole blocks, as x, y, z. Both corners are included, and
// they may come in any order.
type Box struct{ From, To [3]int }

// span gives the box's extent along an axis; high is just outside it.
func (b Box) span(axis int) (low, high float64) {
	return float64(min(b.From[axis], b.To[axis])), float64(max(b.From[axis], b.To[axis])) + 1
}

func (b Box) touches(p Vec) bool {
	x0, x1 := b.span(0)
	y0, y1 := b.span(1)
	z0, z1 := b.span(2)
	return p.X > x0-reach && p.X < x1+reach && p.Y >= y0 && p.Y < y1 && p.Z > z0-reach && p.Z < z1+reach
}

// crosses reports whether a player touches the box anywhere between two positions.
func (b Box) crosses(from, to Vec) bool {
	origin, step := [3]float64{from.X, from.Y, from.Z}, [3]float64{to.X - from.X, to.Y - from.Y, to.Z - from.Z}
	enter, leave := 0.0, 1.0
	for axis, margin := range [3]float64{reach, 0, reach} {
		if step[axis] == 0 {
			continue // The test of the midpoint covers this axis.
		}
		low, high := b.span(axis)
		t0, t1 := (low-margin-origin[axis])/step[axis], (high+margin-origin[axis])/step[axis]
		enter, leave = max(enter, min(t0, t1)), min(leave, max(t0, t1))
	}
	if enter >= leave {
		return false
	}
	t := (enter + leave) / 2
	return b.touches(Vec{from.X + step[0]*t, from.Y + step[1]*t, from.Z + step[2]*t})
}

func (b Box) overlaps(o Box) bool {
	for axis := range 3 {
		low, high := b.span(axis)
		otherLow, otherHigh := o.span(axis)
		if low >= otherHigh || otherLow >= high {
			return false
		}
	}
	return true
}

// Zone is a part of a course, made of boxes.
type Zone []Box

// Touches reports whether the footprint of a player at p overlaps the zone.
// The footprint is 0.6 blocks wide, at the height of the feet.
func (z Zone) Touches(p Vec) bool {
	for _, box := range z {
		if box.touches(p) {
			return true
		}
	}
	return false
}

// Overlaps reports whether the two zones share a block.
func (z Zone) Overlaps(other Zone) bool {
	for _, a := range z {
		for _, b := range other {
			if a.overlaps(b) {
				return true
			}
		}
	}
	return false
}

// distance is how far a place is from the zone's nearest block.
func (z Zone) distance(p Vec) float64 {
	least := math.Inf(1)
	for _, box := range z {
		var outside [3]float64
		for axis, at := range [3]float64{p.X, p.Y, p.Z} {
			low, high := box.span(axis)
			outside[axis] = max(0, low-at, at-high)
		}
		least = min(least, Vec{outside[0], outside[1], outside[2]}.length())
	}
	return least
}

// reached reports whether a move touches the zone, at its end or on the way.
func (z Zone) reached(from, to Vec) bool {
	for _, box := range z {
		if box.touches(to) || box.crosses(from, to) {
			return true
		}
	}
	return false
}
