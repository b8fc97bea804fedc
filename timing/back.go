package timing

import "slices"

const (
	ownTeleportMillis = 30_000 // after this, an announced teleport is taken to have failed
	maxOwnTeleports   = 8

	// A checkpoint that was passed in the air leads back to the take-off, if that is within this many blocks.
	takeOffReach = 8
)

// Spot is a place to stand, and the way to face there in degrees.
type Spot struct {
	Pos        Vec
	Yaw, Pitch float32
}

// ownTeleport is a teleport that the caller has announced.
type ownTeleport struct {
	to           Vec
	course       string
	changesWorld bool
	arrived      bool // it is kept, since a server may repeat it
	until        int64
}

func (p *Player) announceTeleport(in Input) {
	if len(p.own) == maxOwnTeleports {
		p.own = slices.Delete(p.own, 0, 1)
	}
	p.own = append(p.own, ownTeleport{to: in.Pos, course: in.Course, changesWorld: in.On, until: p.now + ownTeleportMillis})
}

// ownTeleportTo gives the latest announced teleport that leads to a place, or nil.
func (p *Player) ownTeleportTo(to Vec) *ownTeleport {
	for i := len(p.own) - 1; i >= 0; i-- {
		if own := &p.own[i]; p.now < own.until && samePlace(own.to, to) {
			return own
		}
	}
	return nil
}

func (p *Player) sentToAnotherWorld() bool {
	return slices.ContainsFunc(p.own, func(own ownTeleport) bool { return own.changesWorld && !own.arrived && p.now < own.until })
}

// judgeOwnTeleport never voids a run and never gives it new ground, whatever
// the course says of teleports.
func (p *Player) judgeOwnTeleport(r *run, own *ownTeleport) {
	switch {
	case r.course.Start.Touches(p.pos) && !r.kept():
		p.end(r, ReasonSentToStart)
	case r.goesOnAt(p.pos):
		r.sentBack, r.explainBy = true, 0
		r.arrive(p.pos)
	case own.course == r.course.ID && !r.hasReached(p.pos):
		p.end(r, ReasonSentToStart)
	default:
		p.setAside(r)
	}
}

// goesOnAt reports whether a teleport of ours to a place saves the runner nothing. Ground from
// before the latest checkpoint will not do: on the way back from it, that would be a shortcut.
func (r *run) goesOnAt(pos Vec) bool {
	if !r.hasReached(pos) || r.reached == 0 {
		return r.hasReached(pos)
	}
	atCheckpoint := r.checkpointState == checkpointTrusted && r.course.Checkpoints[r.checkpoint].distance(pos) <= visitedReach
	return atCheckpoint || samePlace(pos, r.back.Pos) || r.sinceCheckpoint.has(pos) || r.sinceCheckpoint.has(Vec{pos.X, pos.Y + 1, pos.Z})
}

// noteSetback follows the server's teleport to earlier ground. Just after a checkpoint it may
// reject the moves that led there, and we must not carry the runner over them.
func (p *Player) noteSetback(r *run) {
	if r.reached > 0 && (p.now-r.checkpointAt <= holdMillis || p.backlogged()) && r.course.Checkpoints[r.checkpoint].distance(p.pos) > visitedReach {
		r.checkpointState, r.sinceCheckpoint = checkpointDisputed, visited{}
		r.back, r.stood = p.here(), p.here()
	}
}

// cover gives a run the line between two places.
func (r *run) cover(from, to Vec) {
	r.visited.addLine(from, to)
	if r.reached > 0 {
		r.sinceCheckpoint.addLine(from, to)
		if r.checkpointState == checkpointDisputed && r.inLastCheckpoint(to) {
			r.checkpointState = checkpointTrusted
		}
	}
}

// setAside makes a run wait for the player whom we took away from it.
func (p *Player) setAside(r *run) {
	if r.underway {
		r.state, r.told, r.leftAt = stateSetAside, false, p.now
	} else {
		p.end(r, ReasonTeleport)
	}
}

// stand notes what a tick that went from a place to p.pos says of the ground.
// The game moves a player down before it moves them sideways, so the ground
// flag vouches for where the tick began: its end may be over the edge.
func (p *Player) stand(from Vec, in Input) {
	onGround := in.Ground && p.active&Riding == 0
	if onGround && p.pos.Y > from.Y {
		return // A step up, from a place that is inside the step at this height.
	}
	if p.grounded = onGround; !onGround {
		return
	}
	p.footing = Spot{Vec{from.X, p.pos.Y, from.Z}, in.Yaw, in.Pitch}
	for _, r := range p.runs {
		if !r.zonesOn() || r.course.IsFall(p.footing.Pos, p.footing.Pos) {
			continue
		}
		if r.stood = p.footing; r.inLastCheckpoint(r.stood.Pos) {
			r.back = r.stood
		}
	}
}

func (r *run) inLastCheckpoint(pos Vec) bool {
	return r.reached > 0 && r.course.Checkpoints[r.checkpoint].Touches(pos)
}

// keepWayBack chooses where a checkpoint that was just reached leads back to,
// until the runner stands in it.
func (p *Player) keepWayBack(r *run) {
	r.back, r.checkpointAt, r.checkpointState, r.sinceCheckpoint = r.stood, p.now, checkpointTrusted, visited{}
	if p.active&(Riding|Gliding) != 0 || p.pos.minus(r.stood.Pos).length() > takeOffReach || r.course.Start.Touches(r.stood.Pos) {
		r.back = p.here()
	}
	r.visited.add(r.back.Pos)
}

// IsFall reports whether a move ends below the course, or touches its fall zones.
func (c *Course) IsFall(from, to Vec) bool {
	return c.FallBelow != nil && to.Y < *c.FallBelow || c.FallZones.reached(from, to)
}

func (p *Player) fall(r *run) {
	r.fall, r.underway = fallen, true
	r.note(p.now, sampleFell, 0)
	p.emit(r, Outcome{Kind: Fell, Reached: r.reached})
}
