package timing

import "cmp"

// afterFlight is how long, in ms, no run starts after forbidden flight, which
// could carry speed into it.
const afterFlight = 2000

// flown is the flight that the player last ended.
type flown struct {
	kinds Activity
	at    int64
	ticks int64 // the most that the client can have run since
}

// lately gives the kinds of flight that ended too recently for a start. Ticks
// must pass as well as time, or holding packets back would do.
func (f flown) lately(now int64) Activity {
	if now-f.at < afterFlight || f.ticks < afterFlight/tickMillis {
		return f.kinds
	}
	return 0
}

func (m Mode) plays() bool { return m != Creative && m != Spectator }

// plays reports whether the player could start a run, on some course.
func (p *Player) plays() bool { return p.mode.plays() && !p.paused }

// flying gives the kinds of flight that the player is in.
func (p *Player) flying() Activity {
	if p.mode == Spectator {
		return Flight
	}
	return p.active & (Flight | Gliding)
}

func (p *Player) changeActivity(in Input) {
	active := p.active &^ in.Activity
	if in.On {
		active = p.active | in.Activity&^Walking
	}
	switch {
	case in.Activity&Riding == 0:
	case in.On:
		p.changeRide(cmp.Or(in.Mount, MountOther))
	case p.active&Riding != 0:
		p.changeRide(0)
	}
	p.setState(p.mode, active)
}

// setState changes the game mode and the activities, and voids the runs that they rule out.
func (p *Player) setState(mode Mode, active Activity) {
	wasFlying, modeChanged := p.flying(), mode != p.mode
	p.carried = p.carried || p.active&^active&Riding != 0
	p.mode, p.active = mode, active
	if ended := wasFlying &^ p.flying(); ended != 0 {
		p.flown = flown{kinds: ended | p.flown.lately(p.now), at: p.now}
	}
	if modeChanged {
		p.confirmHolds()
	}
	for _, r := range p.runs {
		switch reason := p.objection(r.course); {
		case r.waits() || reason == 0:
		case reason == ReasonWalking && r.state == stateRunning:
			p.unseat(r)
		default:
			p.end(r, reason)
		}
	}
}

// objection is why the player cannot be on a course just now, or 0.
func (p *Player) objection(course *Course) Reason {
	doing := p.active
	if doing&Riding == 0 {
		doing |= Walking
	}
	switch forbidden := doing & course.Forbid; {
	case !p.mode.plays():
		return ReasonGameMode
	case forbidden&Flight != 0:
		return ReasonFlight
	case forbidden&Gliding != 0:
		return ReasonGliding
	case forbidden&Riding != 0:
		return ReasonRiding
	case doing&Riding != 0 && course.Mounts != 0 && course.Mounts&p.ride.mount == 0:
		return ReasonMount
	case forbidden&Effects != 0:
		return ReasonEffects
	case forbidden&Walking != 0:
		return ReasonWalking
	}
	return 0
}

// mayRun reports whether a run on the course may start or resume.
func (p *Player) mayRun(course *Course) bool {
	return !p.paused && !p.dead && p.isIn(course) && p.objection(course) == 0 && p.flown.lately(p.now)&course.Forbid == 0
}

// barred is a start that a rule kept the player from.
type barred struct {
	course string
	reason Reason
}

// mayStart is mayRun for a start that the player has just passed. It notes a rule that stands in the way.
func (p *Player) mayStart(course *Course) bool {
	if p.mayRun(course) {
		return true
	}
	reason := p.objection(course)
	switch flown := p.flown.lately(p.now) & course.Forbid; {
	case reason != 0:
	case flown&Flight != 0:
		reason = ReasonFlight
	case flown&Gliding != 0:
		reason = ReasonGliding
	}
	if reason != 0 && !p.paused && p.mode != Spectator {
		p.barred = barred{course.ID, reason}
	}
	return false
}

// Barred gives the course that the latest input would have started but for a rule, and that rule. Otherwise the reason is 0.
func (v View) Barred() (course string, reason Reason) { return v.p.barred.course, v.p.barred.reason }
