package timing

import "cmp"

// repeatReach is how far, in blocks, a repeated teleport may lead from the first.
const repeatReach = 0.01

func (p *Player) teleportSent() {
	p.teleports++
	p.respawning, p.awaitedAt = false, p.now
	for _, r := range p.runs {
		if r.hold != nil && !r.ended {
			p.contest(r)
		}
	}
}

func (p *Player) teleportAnswered(to Vec) {
	switch p.teleports {
	case 0:
		p.respawning = false
	case 1:
		p.record(sample{kind: sampleHeard, at: p.now, value: int32(min(p.now-p.awaitedAt, longestTrip))})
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
	repeated := p.placed && p.landed && to.minus(p.pos).length() <= repeatReach
	p.pos, p.placed, p.landed, p.carried = to, true, true, false
	for _, r := range p.runs {
		if r.hold != nil && !r.ended {
			p.judgeHold(r)
		} else if r.live() && !repeated {
			p.judgeTeleport(r)
		}
		r.onFinish = r.course.Finish.Touches(to)
	}
	p.record(sample{kind: sampleTeleport, at: p.now, pos: toGrid(to), placed: true})
	p.resumeRuns(true)
	p.unsure = p.unsure && p.teleports > 0

	p.nearStart = false
	for _, courses := range p.courses.around(to) {
		for _, course := range courses {
			p.nearStart = p.nearStart || p.mode.plays() && course.World == p.world && course.Start.inSight(to)
		}
	}
}

func (p *Player) judgeTeleport(r *run) {
	course, inStart := r.course, r.course.Start.Touches(p.pos)
	known := r.visited.near(p.pos)
	allowed := r.mayTeleport || course.Teleports == TeleportsAllow ||
		course.Teleports == TeleportsVisited && (known || course.TeleportTo.Touches(p.pos))
	justJoined, strayed := p.now < r.graceUntil, p.unsure && !known
	r.mayTeleport = false
	switch {
	case !inStart && !strayed && (allowed || justJoined && known):
		r.visited.add(p.pos)
	case justJoined:
		r.waiting, r.told = true, false
	case inStart:
		p.end(r, ReasonSentToStart)
	case strayed:
		p.end(r, ReasonWorldChange)
	default:
		p.end(r, ReasonTeleport)
	}
}

// respawn forgets the position until the teleport that follows a respawn is answered.
func (p *Player) respawn() {
	p.placed, p.respawning, p.awaitedAt = false, true, p.now
	p.counter.remade()
	for _, r := range p.runs {
		if r.hold != nil {
			p.end(r, 0)
		}
	}
	p.setState(p.mode, 0)
}

func (p *Player) changeWorld(world string) {
	for _, r := range p.runs {
		if r.live() && p.now < r.graceUntil {
			r.waiting, r.told = true, false
		}
	}
	p.endPresent(ReasonWorldChange)
	p.world = cmp.Or(world, Overworld)
}
