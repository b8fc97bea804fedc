package timing

// longestStep is the most blocks that one tick may cover.
const longestStep = 10

// move applies a Move or a VehicleMove.
func (p *Player) move(e Event) {
	var s sample
	if e.Kind == Move {
		s = p.counter.move(p.now, e.Pos, e.Ground, p.active)
	} else if vehicle, ok := p.counter.vehicle(p.now); ok {
		s = vehicle
	} else {
		return
	}
	if (p.teleports > 0 || p.respawning) && p.now-p.awaitedAt > answerTimeout {
		p.teleports, p.respawning, p.placed = 0, false, false
	}

	from, to := p.pos, e.Pos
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
	case to.minus(from).length() > longestStep:
		p.record(s)
		p.endPresent(ReasonLongStep)
		p.place(to)
	default:
		s.pos, s.placed, s.facing = toGrid(to), true, toFacing(e.Yaw, e.Pitch)
		p.record(s)
		p.pos = to
		// On a lap, one move both finishes a run and goes back into the start.
		for _, r := range p.runs {
			if r.live() {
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

// follow tests a move against a run's checkpoints and finish.
func (p *Player) follow(r *run, from Vec) {
	r.visited.add(p.pos)
	checkpoints := r.course.Checkpoints
	for i := range checkpoints {
		if r.timeline.splits[i] != notReached {
			continue
		}
		if checkpoints[i].reached(from, p.pos) {
			r.reached++
			r.mark(p.now, sampleCheckpoint, i)
			p.emit(r, Outcome{Kind: Split, Checkpoint: i, Reached: r.reached, Time: duration(r.timeline.splits[i])})
		} else if !r.course.AnyOrder {
			break
		}
	}
	if r.onFinish {
		r.onFinish = r.course.Finish.Touches(p.pos)
	} else if r.reached == len(checkpoints) && r.course.Finish.reached(from, p.pos) {
		p.holdFinish(r)
	}
}

// passStarts tests a move against the starts around it.
func (p *Player) passStarts(from Vec) {
	p.nearStart = false
	for _, courses := range p.courses.around(p.pos) {
		for _, course := range courses {
			if course.World == p.world && course.Start.inSight(p.pos) {
				p.nearStart = p.nearStart || p.mode.plays()
				p.passStart(course, from)
			}
		}
	}
}

func (p *Player) passStart(course *Course, from Vec) {
	wasOn := course.Start.Touches(from)
	if !wasOn && !course.Start.reached(from, p.pos) {
		return
	}
	if course.StartOn == StartOnEnter {
		if wasOn && !p.landed {
			return
		}
		starts := p.mayRun(course)
		p.restart(course, starts)
		if starts {
			p.start(course, 0, p.pos).onFinish = course.Finish.Touches(p.pos)
		}
		return
	}
	starts := !course.Start.Touches(p.pos) && p.mayRun(course)
	p.restart(course, starts)
	if starts {
		r := p.start(course, 1, from)
		// A move that crosses a whole lap line must not finish on it as well.
		r.onFinish = course.Finish.Touches(from) || course.Finish.Overlaps(course.Start)
		p.follow(r, from)
	}
}
