package timing

import "time"

// longestRun includes time offline.
const longestRun = 24 * time.Hour

// run is one attempt at a course.
type run struct {
	course   *Course
	timeline timeline
	base     int64 // the player's time at which the timeline's is 0
	visited  visited
	reached  int // checkpoints

	onFinish    bool // the player did not walk onto the finish, so must leave it first
	mayTeleport bool
	hold        *hold
	ended       bool // it is dropped at the end of the call

	waiting    bool  // offline, or not yet back on the course
	told       bool  // that it is waiting
	leftAt     int64 // when the wait began
	graceUntil int64 // until then, being sent away makes it wait again
}

// live reports whether the run's zones are on.
func (r *run) live() bool { return !r.ended && !r.waiting && r.hold == nil }

func (r *run) record(s sample) {
	s.at -= r.base
	if r.waiting {
		if s.kind == sampleTeleport {
			return
		}
		s.placed = false // The way back from spawn is no part of the path.
	}
	r.timeline.add(s)
}

func (r *run) mark(now int64, kind sampleKind, value int) {
	r.record(sample{kind: kind, at: now, value: int32(value)})
}

func (r *run) byClock(now int64) time.Duration {
	return duration((now - r.base - r.timeline.zeroAt) / tickMillis)
}

func (r *run) tooLong(now int64) bool {
	return r.byClock(now) > longestRun || duration(r.timeline.counted) > longestRun || len(r.visited) > maxBricks
}

func (p *Player) emit(r *run, o Outcome) {
	o.Course, o.World, o.Place = r.timeline.course, p.world, p.pos
	p.out = append(p.out, o)
}

// start begins a run whose tick number, 0 or 1, is the move just recorded.
func (p *Player) start(course *Course, tick int, from Vec) *run {
	p.makeRoom()
	r := &run{
		course: course, base: p.now - leadInMillis, visited: visited{},
	}
	r.timeline = p.startTimeline(course, r.base, tick)
	if p.slowed {
		r.mark(p.now, sampleSlowed, 0)
	}
	r.visited.add(from)
	r.visited.add(p.pos)
	p.runs = append(p.runs, r)
	p.emit(r, Outcome{Kind: Started})
	return r
}

func (p *Player) makeRoom() {
	var oldest *run
	count := 0
	for _, r := range p.runs {
		if !r.ended {
			if count++; oldest == nil {
				oldest = r
			}
		}
	}
	if count >= maxRuns {
		p.end(oldest, ReasonTooManyRuns)
	}
}

// end ends a run. A finish that is being held is confirmed instead.
func (p *Player) end(r *run, reason Reason) {
	switch {
	case r.ended:
	case r.hold != nil:
		p.confirm(r)
	case reason == ReasonRestarted || reason == ReasonSentToStart:
		p.emit(r, Outcome{Kind: Reset, Reason: reason})
	default:
		p.emit(r, Outcome{Kind: Voided, Reason: reason})
	}
	r.ended = true
}

func (p *Player) endAll(reason Reason) {
	for _, r := range p.runs {
		p.end(r, reason)
	}
}

// endPresent ends the runs that the player is on, and leaves those that wait.
func (p *Player) endPresent(reason Reason) {
	for _, r := range p.runs {
		if !r.waiting {
			p.end(r, reason)
		}
	}
}

// restart ends the unfinished run on a course, if there is one.
func (p *Player) restart(course *Course, waitingToo bool) {
	for _, r := range p.runs {
		if r.course == course && r.hold == nil && (waitingToo || !r.waiting) {
			p.end(r, ReasonRestarted)
		}
	}
}
