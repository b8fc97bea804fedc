package timing

import "cmp"

// joinGrace is how long after joining a server may still send a player to
// spawn. Many first put them where they left.
const joinGrace = 10_000

func (p *Player) expiry(r *run) int64 { return r.leftAt + p.OfflineExpiry.Milliseconds() }

func (p *Player) leave() {
	for _, r := range p.runs {
		if r.state == stateFinishing {
			p.closeHold(r)
		}
		if r.state == stateRunning && r.explainBy != 0 {
			p.end(r, ReasonTeleport)
		} else if r.state == stateRunning {
			r.state, r.leftAt = stateWaiting, p.now
		}
	}
	p.online, p.placed, p.leftAt = false, false, p.now
}

func (p *Player) join(in Input) {
	if p.online {
		p.leave()
	}
	p.connection = connection{online: true, caughtUpAt: p.now, mode: in.Mode, counter: counter{cadence: in.Cadence}, own: p.own, drop: p.drop, rejoined: true}
	p.world = cmp.Or(in.World, Overworld)
	for _, r := range p.runs {
		if r.state != stateEnded {
			r.note(p.now, sampleOffline, int(p.now-p.leftAt))
			r.told, r.mayTeleport, r.graceUntil = false, false, p.now+joinGrace
		}
	}
}

// resumesAt keeps a run from resuming only to fall, unless it had fallen already.
func (r *run) resumesAt(pos Vec) bool {
	return r.goesOnAt(pos) && (r.fall == fallen || !r.course.IsFall(pos, pos))
}

// resumeRuns lets the waiting runs go on whose player is back at a place where
// they may. With tell, the player hears of those that still wait.
func (p *Player) resumeRuns(tell bool) {
	for _, r := range p.runs {
		switch {
		case !r.waits():
		case p.mayRun(r.course) && r.resumesAt(p.pos):
			r.state, r.mayTeleport, r.onFinish = stateRunning, false, r.course.Finish.Touches(p.pos)
			r.unseated, r.seatBy, r.explainBy = false, 0, 0
			if r.goOn(p.pos); p.ownTeleportTo(p.pos) != nil {
				r.arrive(p.pos)
			}
			r.record(sample{kind: sampleTeleport, at: p.now, pos: toGrid(p.pos), placed: true})
			p.emit(r, Outcome{Kind: Resumed, Time: r.byClock(p.now), Reached: r.reached})
		case tell:
			p.tellWaiting(r)
		}
	}
}

func (p *Player) tellWaiting(r *run) {
	if !r.told {
		r.told = true
		p.emit(r, Outcome{Kind: Waiting, Time: r.byClock(p.now), Reached: r.reached})
	}
}
