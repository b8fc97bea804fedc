package timing

// climbingSpeed, in blocks a tick, is more than that of going down a ladder or sinking in water.
const climbingSpeed = 0.2

// drop follows how far the player is below where they last stood.
type drop struct {
	from, speed float64
	// depth is that of the latest move, even if it landed.
	depth float64
}

// followDrop takes a move from a place to p.pos.
func (p *Player) followDrop(from Vec, ground bool) {
	d, speed := &p.drop, from.Y-p.pos.Y
	// A fall gains speed.
	if held := !ground && speed > 0 && speed <= climbingSpeed && speed <= d.speed+1e-6; held {
		d.from = min(d.from, p.pos.Y)
	}
	if p.active&(Flight|Gliding|Riding) != 0 {
		d.from = p.pos.Y
	}
	if d.speed, d.depth = speed, d.from-p.pos.Y; ground {
		d.from = p.pos.Y
	}
}

// isTooDeep allows for the rounding in a height.
func (d drop) isTooDeep(c *Course) bool { return c.FallDistance > 0 && d.depth > c.FallDistance-1e-6 }

// HasFallen reports whether the player is in a course's fall, or their latest move dropped too far for it. It does not ask [Course.Reaches].
func (v View) HasFallen(c *Course) bool { return c.IsFall(v.p.pos, v.p.pos) || v.p.drop.isTooDeep(c) }
