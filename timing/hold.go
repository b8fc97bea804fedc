package timing

import "time"

const (
	holdMillis = 500 // for the server to reject the finishing move

	// A finish that looks late is held for up to lateMillis, since delayed ticks may yet
	// show that it was only lag. It is not, once they have come as late as ever for steadyMillis.
	steadyMillis  = 750
	recheckMillis = 250
	lateMillis    = 3000

	longestHold = 2 * settleSamples // in samples: the estimate cannot drop old ones during a hold, so a flood must end it

	// During a run we ask for a CaughtUp this often. After backlogMillis
	// without one, what we read may have been sent long ago.
	catchUpEveryMillis = 500
	backlogMillis      = 1000
)

// hold is a finish that is not confirmed yet.
type hold struct {
	since, until int64
	place        Vec
	before       []gridPos // the places of the last moves before the finish, latest first

	contested  bool   // a teleport was sent in time to be a rejection
	backlogged bool   // it may have been sent long before we read it
	announced  bool   // a script has said that it will teleport the player
	ending     Reason // why the run cannot go on if the finish is rejected, or 0
}

func (p *Player) holdFinish(r *run, from Vec) {
	r.state, r.hold = stateFinishing, &hold{since: p.now, until: p.now + holdMillis, place: p.pos, before: []gridPos{toGrid(from)}}
	for age, ticks := 1, int32(0); age < p.recent.size && ticks < rejectTicks; age++ {
		s := p.recent.back(age)
		if ticks += s.steps; s.placed {
			r.hold.before = append(r.hold.before, s.pos)
		}
	}
	r.note(p.now, sampleFinish, 0)
}

// WantsCatchUp reports whether the caller should read all that the server has sent, and
// then step a [CaughtUp]. No finish is confirmed while its rejection may be waiting unread.
func (p *Player) WantsCatchUp() bool {
	if !p.online {
		return false
	}
	for _, r := range p.runs {
		if h := r.hold; r.state == stateFinishing && (p.caughtUpAt < h.since || p.now >= h.since+holdMillis && p.unread(h)) {
			return true
		}
		if r.state == stateRunning && p.now-p.caughtUpAt >= catchUpEveryMillis {
			return true
		}
	}
	return false
}

// mayBeRejected reports whether a rejection of the finish may still be waiting to be read.
func (p *Player) unread(h *hold) bool { return p.caughtUpAt < h.since+holdMillis }

func (p *Player) backlogged() bool { return p.now-p.caughtUpAt > backlogMillis }

func (p *Player) catchUp(at int64) {
	p.caughtUpAt = max(p.caughtUpAt, at)
	for _, r := range p.runs {
		if r.state == stateFinishing {
			p.checkHold(r)
		}
	}
}

// contest deals with a teleport that the server sent during a hold. Unless its
// target shows it to be a rejection, the hold lasts until the client's answer.
func (p *Player) contest(r *run, to Vec) {
	h := r.hold
	if h.contested || p.now-h.since > holdMillis && !p.unread(h) {
		return
	}
	h.contested, h.backlogged, h.until = true, p.backlogged(), p.now+answerTimeout
	if p.isRejection(r, to) {
		p.reject(r)
		r.mayTeleport = true
	}
}

// checkHold confirms a finish whose time has come.
func (p *Player) checkHold(r *run) {
	h, l := r.hold, &r.timeline
	switch flooded := l.size >= longestHold-8; {
	case flooded && p.unread(h):
		p.reject(r)
	case flooded:
		p.confirm(r)
	case p.now < h.until || p.unread(h):
	case p.now-h.since < lateMillis && l.tickAt-l.finish.lateSince < steadyMillis && l.finishLooksLate():
		h.until = p.now + recheckMillis
	default:
		p.confirm(r)
	}
}

// judgeHold confirms a finish after a teleport, unless the teleport undid it.
func (p *Player) judgeHold(r *run) {
	h := r.hold
	switch inTime := h.contested || p.now-h.since <= holdMillis; {
	case inTime && p.isRejection(r, p.pos):
		p.reject(r)
	case h.contested || !p.unread(h):
		p.confirm(r)
	}
}

// closeHold decides a finish when the connection ends. It stands only if
// nothing that the server had sent by then can have been left unread.
func (p *Player) closeHold(r *run) {
	if h := r.hold; p.unread(h) && !h.contested && (p.caughtUpAt < h.since || p.backlogged()) {
		p.reject(r)
	} else {
		p.confirm(r)
	}
}

// confirmHolds is for a respawn, or a change of world or game mode. The server
// would have sent a rejection before those.
func (p *Player) confirmHolds() {
	for _, r := range p.runs {
		if r.state == stateFinishing {
			p.confirm(r)
		}
	}
}

// reject takes a finish back, and the run goes on.
func (p *Player) reject(r *run) {
	p.restart(r.course, true) // The next lap has not begun after all.
	ending := r.hold.ending
	r.state, r.hold = stateRunning, nil
	r.note(p.now, sampleRejected, 0)
	if ending != 0 {
		p.end(r, ending)
	}
}

func (p *Player) confirm(r *run) {
	if r.underway = true; r.untimed {
		p.emit(r, Outcome{Kind: Cleared, Reached: r.reached})
	} else {
		result, _, _ := r.timeline.verdict()
		result.Trace = r.timeline.trace()
		p.emit(r, Outcome{Kind: Finished, Time: result.Time, Reached: r.reached, Disputed: r.disputed, Result: &result})
	}
	finished := &p.out[len(p.out)-1]
	finished.Place, finished.At = r.hold.place, p.epoch.Add(millis(r.hold.since))
	p.waitForWorld(r)
	r.state, r.hold = stateEnded, nil
}

// Undecided gives the [Outcome.At] of the oldest finish that is yet to be confirmed or refused, or zero if there is none.
func (v View) Undecided() (at time.Time) {
	consider := func(crossed time.Time) {
		if at.IsZero() || crossed.Before(at) {
			at = crossed
		}
	}
	for _, w := range v.p.doubt.finishes {
		consider(w.outcome.At)
	}
	for _, r := range v.p.runs {
		if r.state == stateFinishing {
			consider(v.p.epoch.Add(millis(r.hold.since)))
		}
	}
	return at
}
