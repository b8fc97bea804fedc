package timing

import (
	"slices"
	"time"
)

const (
	holdMillis = 500 // for the server to reject the finishing move

	// A finish that looks late is held longer, in steps, for the client to catch
	// up. One whose ticks keep coming as late as ever is not going to.
	steadyMillis  = 750
	recheckMillis = 250
	catchUpMillis = 3000

	rejectTicks = 40 // a rejected player is put back within this many ticks of the finish
	rejectReach = 1  // blocks

	longestHold = 2 * settleSamples // samples in a window that cannot be settled yet
)

// hold is a finish that is not confirmed yet.
type hold struct {
	since, until int64
	contested    bool // a teleport was sent in time to be a rejection
	before       []gridPos
	place        Vec
	elapsed      time.Duration
}

func (p *Player) holdFinish(r *run) {
	r.hold = &hold{since: p.now, until: p.now + holdMillis, place: p.pos}
	r.hold.elapsed = duration(r.timeline.elapsed(p.now-r.base, p.counter.silent()))
	for age, ticks := 1, int32(0); age < p.recent.size && ticks < rejectTicks; age++ {
		s := p.recent.back(age)
		if ticks += s.steps; s.placed {
			r.hold.before = append(r.hold.before, s.pos)
		}
	}
	r.mark(p.now, sampleFinish, 0)
}

// contest holds a finish until the client's answer says where a teleport led.
func (p *Player) contest(r *run) {
	if h := r.hold; !h.contested && p.now-h.since <= holdMillis {
		h.contested, h.until = true, p.now+answerTimeout
	}
}

// checkHold confirms a finish whose time has come.
func (p *Player) checkHold(r *run) {
	h, l := r.hold, &r.timeline
	flooded := l.size >= longestHold-8
	if r.ended || p.now < h.until && !flooded {
		return
	}
	if !flooded && p.now-h.since < catchUpMillis && l.tickAt-l.finish.caughtUp < steadyMillis && l.finishLooksLate() {
		h.until = p.now + recheckMillis
		return
	}
	p.confirm(r)
}

// judgeHold confirms a finish after a teleport, unless the teleport undid it.
func (p *Player) judgeHold(r *run) {
	rejected := (r.hold.contested || p.now-r.hold.since <= holdMillis) &&
		!r.course.Start.Touches(p.pos) && !r.course.Finish.Touches(p.pos) &&
		slices.ContainsFunc(r.hold.before, func(g gridPos) bool { return g.vec().minus(p.pos).length() <= rejectReach })
	if !rejected {
		p.confirm(r)
		return
	}
	p.restart(r.course, true) // The next lap has not begun after all.
	r.hold = nil
	r.mark(p.now, sampleRejected, 0)
}

func (p *Player) confirm(r *run) {
	result, _, _ := r.timeline.verdict()
	result.Trace = r.timeline.trace()
	p.emit(r, Outcome{Kind: Finished, Time: result.Time, Reached: r.reached, Result: &result})
	p.out[len(p.out)-1].Place = r.hold.place
	r.ended = true
}
