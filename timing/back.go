package timing

import (
	"math"
	"slices"
)

const (
	ownTeleportMillis = 30_000 // after this, an announced teleport is taken to have failed
	maxOwnTeleports   = 16

	// A checkpoint that was passed in the air leads back to the take-off,
	// if that is within takeOffReach blocks and takeOffHeight up or down.
	takeOffReach, takeOffHeight = 8, 3
)

// Spot is a place to stand, and the way to face there in degrees.
type Spot struct {
	Pos        Vec
	Yaw, Pitch float32
}

// ownTeleport is a teleport that the caller has announced. It outlasts the
// connection and a restart, since a slow console may carry it out after those.
type ownTeleport struct {
	to           Vec
	course       string
	changesWorld bool
	arrived      bool // it is kept, since a server may repeat it
	until        int64
}

func (own ownTeleport) isDue(now int64) bool { return !own.arrived && now < own.until }

func (p *Player) announceTeleport(in Input) {
	if !in.Pos.valid() {
		return
	}
	if len(p.own) == maxOwnTeleports {
		spent := max(0, slices.IndexFunc(p.own, func(own ownTeleport) bool { return !own.isDue(p.now) }))
		p.own = slices.Delete(p.own, spent, spent+1)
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
	return slices.ContainsFunc(p.own, func(own ownTeleport) bool { return own.changesWorld && own.isDue(p.now) })
}

// judgeOwnTeleport never voids a run and never gives it new ground, whatever
// the course says of teleports.
func (p *Player) judgeOwnTeleport(r *run, own *ownTeleport) {
	switch {
	case r.goesOnAt(p.pos):
		r.sentBack, r.explainBy = true, 0
		r.goOn(p.pos)
		r.arrive(p.pos)
		if r.backState == backInAir && samePlace(p.pos, r.back.Pos) {
			r.backState = backOnTrial
		}
	case r.course.Start.Touches(p.pos) && !r.kept(), own.course == r.course.ID && !r.hasReached(p.pos):
		p.end(r, ReasonSentToStart)
	default:
		p.setAside(r)
	}
}

// setAside makes a run wait for a player who is still in the game.
func (p *Player) setAside(r *run) {
	if r.underway {
		r.state, r.told, r.leftAt = stateWaiting, false, p.now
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
			r.back, r.backState = r.stood, backFirm
			r.sinceCheckpoint.add(r.back.Pos)
		} else if r.backState == backOnTrial {
			r.backState = backInAir
		}
	}
}

// keepWayBack notes where a checkpoint was just reached, and chooses where
// it leads back to until the runner stands in it.
func (p *Player) keepWayBack(r *run) {
	r.takeOffEarned = r.reached == 1 || r.sinceCheckpoint.has(r.stood.Pos)
	r.checkpointAt, r.checkpointState, r.sinceCheckpoint = p.now, checkpointTrusted, visited{}
	r.touch, r.touchTick = p.vehiclePos(), r.timeline.counted
	r.sinceCheckpoint.add(r.touch)
	r.back, r.takeOff, r.backState = r.stood, r.stood, backFirm
	switch way := r.stood.Pos.minus(p.pos); {
	case r.touch != p.pos: // The server's vehicle is only roughly there, perhaps in a wall.
	case p.active&Riding != 0 || p.grounded && way.length() > takeOffReach:
		r.back = p.here()
	case p.active&Gliding != 0:
		r.back, r.takeOff, r.backState = p.here(), p.here(), backInAir
	case way.length() > takeOffReach || math.Abs(way.Y) > takeOffHeight || r.course.Start.Touches(r.stood.Pos):
		r.back, r.backState = p.here(), backInAir
	}
	r.visited.add(r.back.Pos)
}

func (p *Player) fall(r *run) {
	// A way back that only leads to another fall would drop the runner for ever.
	if r.takeOff != r.back && (r.backState == backOnTrial || r.backState == backInAir && r.course.IsFall(r.back.Pos, r.back.Pos)) {
		r.back, r.backState = r.takeOff, backFirm
		r.visited.add(r.back.Pos)
	}
	r.fall, r.underway = fallen, true
	r.note(p.now, sampleFell, 0)
	p.emit(r, Outcome{Kind: Fell, Reached: r.reached})
}
