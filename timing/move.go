package timing

import "slices"

const (
	// longestStep is the most blocks that one tick may cover.
	longestStep = 10
	// A run is under way once it is this many blocks nearer to its first goal.
	underwayReach = 1
)

// move applies a Move or a VehicleMove.
func (p *Player) move(in Input) {
	var s sample
	if in.Kind == Move {
		s = p.counter.move(p.now, in.Pos, in.Ground, p.active)
	} else if vehicle, ok := p.counter.vehicle(p.now); ok {
		s = vehicle
	} else {
		return
	}
	if (p.teleports > 0 || p.respawning) && p.now-p.awaitedAt > answerTimeout {
		p.teleports, p.respawning, p.placed = 0, false, false
	}
	p.yaw, p.pitch = in.Yaw, in.Pitch

	from, to := p.pos, in.Pos
	step := to.minus(from).length()
	switch {
	case !to.valid():
		p.record(s)
		p.endPresent(ReasonBadPosition)
		p.placed = false
	case p.teleports > 0 || p.respawning:
		p.record(s) // The server will ignore this move.
	case !p.placed:
		p.record(s)
		p.place(to)
	case step > longestStep && p.carried:
		p.record(s)
		p.ride.teleported = true // It stands for the teleport of getting on or off.
		p.place(to)
	case step > longestStep:
		p.record(s)
		p.endPresent(ReasonLongStep)
		p.place(to)
	default:
		s.pos, s.placed, s.facing = toGrid(to), true, toFacing(in.Yaw, in.Pitch)
		p.record(s)
		p.pos = to
		p.moves++
		if p.carried {
			step = 0
		} else {
			p.stand(from, in)
		}
		p.followDrop(from, in.Ground || p.carried)
		p.ride.moved(step)
		// On a lap, one move both finishes a run and goes back into the start.
		for _, r := range p.runs {
			if r.state == stateRunning {
				p.follow(r, from)
			}
		}
		if p.carried {
			from = to // The way here took more than this tick, so it starts nothing.
		}
		p.passStarts(from)
		p.landed, p.carried = false, false
		p.resumeRuns(false)
	}
}

// idle applies an Idle.
func (p *Player) idle(in Input) {
	riding := p.active&Riding != 0
	if riding && !p.counter.driving {
		p.carried = true
		p.ride.unreported++
	}
	if s, ok := p.counter.idle(p.now, in.Ground, riding); ok {
		p.record(s)
	}
	if p.placed && p.teleports == 0 && !p.carried {
		p.stand(p.pos, in)
	}
}

func (p *Player) here() Spot { return Spot{p.pos, p.yaw, p.pitch} }

// follow tests a move against a run's zones.
func (p *Player) follow(r *run, from Vec) {
	p.doubt.noteGround(r)
	if r.unseated {
		p.followUnseated(r)
		from = p.pos
	}
	if r.fall == fallen && r.inLastCheckpoint(p.pos) && r.hasEarned(p.pos) && !p.View().HasFallen(r.course) {
		r.fall, from = notFallen, p.pos
	}
	if !r.zonesOn() {
		return
	}
	r.sentBack = false
	if p.active&Riding != 0 {
		r.stood = p.here()
	}
	r.cover(from, p.pos)
	r.underway = r.underway || r.nearerToGoal(p.pos)
	p.passCheckpoints(r, from, p.pos)
	p.passFinish(r, from)
	if r.state == stateRunning && (r.course.IsFall(from, p.pos) || p.drop.isTooDeep(r.course)) {
		p.judgeFall(r, from)
	}
}

// nearerToGoal reports whether a place is on the way from the start to a zone that may come first.
func (r *run) nearerToGoal(pos Vec) bool {
	nearer := func(goal Zone) bool { return goal.distance(pos) <= goal.distance(r.startedAt)-underwayReach }
	switch checkpoints := r.course.Checkpoints; {
	case len(checkpoints) == 0:
		return nearer(r.course.Finish)
	case r.course.AnyOrder:
		return slices.ContainsFunc(checkpoints, nearer)
	default:
		return nearer(checkpoints[0])
	}
}

func (p *Player) passCheckpoints(r *run, from, to Vec) {
	if r.checkpointState == checkpointOwed {
		return
	}
	for i, checkpoint := range r.course.Checkpoints {
		if r.timeline.splits[i] != notReached {
			continue
		}
		if checkpoint.reached(from, to) {
			r.reached++
			r.checkpoint, r.advancedAt, r.underway = i, p.moves, true
			p.keepWayBack(r)
			r.note(p.now, sampleCheckpoint, i)
			p.emit(r, Outcome{Kind: Split, Checkpoint: i, Reached: r.reached, Time: duration(r.timeline.splits[i]), Splits: r.splits()})
		} else if !r.course.AnyOrder {
			break
		}
	}
}

func (p *Player) passFinish(r *run, from Vec) {
	finish := r.course.Finish
	switch {
	case r.onFinish:
		r.onFinish = finish.Touches(p.pos)
	case !finish.reached(from, p.pos):
		r.toldMissed = false
	case r.reached == len(r.course.Checkpoints) && r.checkpointState != checkpointOwed:
		p.holdFinish(r, from)
	case r.underway && !r.toldMissed:
		r.toldMissed = true
		missed := slices.Index(r.timeline.splits, notReached)
		if r.checkpointState == checkpointOwed {
			missed = r.checkpoint
		}
		p.emit(r, Outcome{Kind: Missed, Checkpoint: missed, Reached: r.reached})
	}
}

// passStarts tests a move against the starts around it.
func (p *Player) passStarts(from Vec) {
	p.nearStart = false
	for course := range p.inSight(p.pos) {
		p.nearStart = p.plays()
		p.passStart(course, from)
	}
	// Of courses that share a start, the player means the one whose rules they keep.
	if slices.ContainsFunc(p.out, func(o Outcome) bool { return o.Kind == Started }) {
		p.barred = barred{}
	}
}

func (p *Player) passStart(course *Course, from Vec) {
	wasOn := course.Start.Touches(from)
	if !wasOn && !course.Start.reached(from, p.pos) {
		return
	}
	if slices.ContainsFunc(p.runs, func(r *run) bool { return r.course == course && r.state == stateRunning && r.kept() }) {
		return
	}
	if course.StartOn == StartOnEnter {
		if wasOn && !p.landed {
			return
		}
		starts := p.mayStart(course)
		p.restart(course, starts)
		if starts {
			r := p.start(course, 0, p.pos)
			r.onFinish = course.Finish.Touches(p.pos)
			p.doubt.noteGround(r)
		}
		return
	}
	starts := !course.Start.Touches(p.pos) && p.mayStart(course)
	p.restart(course, starts)
	if starts {
		r := p.start(course, 1, from)
		// A move that crosses a whole lap line must not finish on it as well.
		r.onFinish = course.Finish.Touches(from) || course.Finish.Overlaps(course.Start)
		p.follow(r, from)
	}
}
