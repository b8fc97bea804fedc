package timing

import (
	"cmp"
	"slices"
)

// samePlace allows for the rounding in a command or a translator.
func samePlace(a, b Vec) bool { return a.minus(b).length() <= 0.01 }

func (p *Player) teleportSent(to Vec) {
	p.teleports++
	p.respawning, p.awaitedAt = false, p.now
	p.ride.teleportSent(p.now)
	for _, r := range p.runs {
		if r.state == stateFinishing {
			p.contest(r, to)
		}
	}
}

func (p *Player) teleportAnswered(to Vec) {
	switch p.teleports {
	case 0:
		p.respawning = false
	case 1:
		p.record(sample{kind: sampleAnswer, at: p.now, value: int32(min(p.now-p.awaitedAt, longestTrip))})
	}
	p.teleports = max(0, p.teleports-1)
	p.counter.teleported(to)
	switch {
	case !to.valid():
		p.endPresent(ReasonBadPosition)
		p.placed = false
	case !p.respawning: // Otherwise it answers a teleport from before the respawn.
		p.place(to)
	}
}

// place puts the player somewhere that they did not walk to.
func (p *Player) place(to Vec) {
	// A server sends a teleport again while its answer is late.
	repeated := p.placed && p.landed && samePlace(to, p.pos)
	from, own, ride := p.pos, p.ownTeleportTo(to), p.explainByRide(to)
	p.pos, p.placed, p.landed, p.carried, p.grounded = to, true, true, false, false
	// Leaving the game in mid-fall does not make the fall shorter.
	if !p.rejoined || to.minus(from).length() > visitedReach {
		p.drop = drop{from: to.Y}
	}
	p.rejoined = false
	for _, r := range p.runs {
		switch {
		case r.state == stateFinishing:
			p.judgeHold(r)
		case r.state != stateRunning:
		case own != nil:
			p.judgeOwnTeleport(r, own)
		case !repeated:
			p.judgeTeleport(r, from, ride)
		}
		r.onFinish, r.placedAt = r.course.Finish.Touches(to), to
	}
	if own != nil {
		own.arrived = true
	}
	if !slices.ContainsFunc(p.runs, func(r *run) bool { return r.state == stateRunning && r.underway }) {
		p.putAt = to
	}
	p.record(sample{kind: sampleTeleport, at: p.now, pos: toGrid(to), placed: true})
	p.resumeRuns(true)
	p.unsure = p.unsure && p.teleports > 0
	p.lookForStarts()
}

// judgeTeleport decides what the teleport that led from a place to p.pos does to a run.
func (p *Player) judgeTeleport(r *run, from Vec, ride rideExplanation) {
	course, known := r.course, r.near(p.pos)
	// A run that is kept may be in the start already, and only be corrected there.
	inStart := course.Start.Touches(p.pos) && !(r.kept() && p.pos.minus(from).length() <= visitedReach)
	justJoined, strayed := p.now < r.graceUntil, p.unsure && !known
	if ride.certain && !inStart && !strayed {
		p.coverRide(r, ride.from, p.pos)
		return
	}
	allowed := r.mayTeleport || course.Teleports == TeleportsAllow ||
		course.Teleports == TeleportsVisited && (known || course.TeleportTo.Touches(p.pos))
	// Being sent on just after joining is a part of the absence, so the player chose it.
	isShort := p.pos.minus(from).length() <= visitedReach || ride.possible && p.active&Riding != 0
	sentOn := justJoined && !isShort && !r.mayTeleport && !course.TeleportTo.Touches(p.pos)
	r.mayTeleport = false
	switch {
	case sentOn && r.goesOnAt(p.pos):
		r.goOn(p.pos)
		p.noteSetback(r)
		r.arrive(p.pos)
	case !sentOn && !inStart && !strayed && (allowed || justJoined && known):
		if ride.possible && ride.unreported {
			p.coverRide(r, ride.from, p.pos)
		} else if known {
			p.noteSetback(r)
		}
		r.arrive(p.pos)
	case justJoined:
		r.state, r.told = stateWaiting, false
	case inStart || p.justFinished(course):
		p.end(r, ReasonSentToStart)
	case strayed:
		p.end(r, ReasonWorldChange)
	case ride.possible && course.Forbid&Riding == 0 && r.explainBy == 0:
		r.explainBy, r.explainFrom = p.now+rideWindow, ride.from
	default:
		p.end(r, ReasonTeleport)
	}
}

// justFinished reports whether this call has confirmed a finish on the course,
// so that a run on it is only the lap that the player coasted into.
func (p *Player) justFinished(course *Course) bool {
	return slices.ContainsFunc(p.out, func(o Outcome) bool { return (o.Kind == Finished || o.Kind == Cleared) && o.Course == course.ID })
}

// arrive lets a run go on from the target of a teleport.
func (r *run) arrive(at Vec) {
	r.cover(at, at)
	if !r.course.IsFall(at, at) {
		r.fall = notFallen
	}
}

// respawn forgets the position until the teleport that follows a respawn is answered.
func (p *Player) respawn() {
	p.placed, p.respawning, p.awaitedAt, p.dead = false, true, p.now, false
	p.counter.remade()
	p.confirmHolds()
	p.setState(p.mode, 0)
	p.ride = ride{}
}

func (p *Player) changeWorld(world string) {
	p.confirmHolds()
	for _, r := range p.runs {
		if r.state == stateRunning && p.now < r.graceUntil {
			r.state, r.told = stateWaiting, false
		} else if r.state == stateRunning && p.sentToAnotherWorld() {
			p.setAside(r)
		}
	}
	p.endPresent(ReasonWorldChange)
	p.world = cmp.Or(world, Overworld)
}
