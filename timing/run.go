package timing

import (
	"cmp"
	"slices"
	"time"
)

// LongestRun includes time offline.
const LongestRun = 24 * time.Hour

// run is one attempt at a course.
type run struct {
	course   *Course
	timeline timeline
	base     int64 // the player's time at which the timeline's is 0
	visited  visited
	state    runState
	hold     *hold // in stateFinishing
	untimed  bool  // see Resume

	setOutFrom Vec  // where the server last put the player before the run
	startedAt  Vec  // at tick 0
	underway   bool // see Outcome.Underway

	reached    int   // checkpoints
	checkpoint int   // the latest of them
	advancedAt int64 // the player's count of moves then, or at the start

	checkpointAt    int64
	sinceCheckpoint visited
	checkpointState checkpointState
	disputed        []int // every checkpoint that has been
	touch           Vec   // where the runner reached the latest checkpoint
	touchTick       int64 // and the ticks counted by then
	takeOffEarned   bool  // they stood somewhere between the checkpoint before and this one

	stood     Spot // where the runner last stood or rode
	takeOff   Spot // where they did so before the latest checkpoint
	back      Spot // see Progress.Back
	backState backState
	fall      fallState

	onFinish    bool // the player did not walk onto the finish, so must leave it first
	toldMissed  bool // of a missing checkpoint, on this visit to the finish
	mayTeleport bool

	// A teleport from explainFrom voids the run at explainBy, unless the player gets on or off first.
	explainBy   int64
	explainFrom Vec

	// A driver on foot must be seated by seatBy, unless we sent them back.
	unseated, sentBack bool
	seatBy             int64
	placedAt           Vec // where they got off, or were last put

	told       bool  // the player knows that it waits
	leftAt     int64 // when the wait began
	graceUntil int64 // until then, being sent away makes it wait again
}

// kept reports whether the run goes on through its own start.
func (r *run) kept() bool { return r.course.Reenter == ReenterKeep && r.reached > 0 }

func (r *run) record(s sample) {
	s.at -= r.base
	if r.waits() {
		if s.kind == sampleTeleport {
			return
		}
		s.placed = false // The way back from spawn is no part of the path.
	}
	r.timeline.add(s)
}

// note records a sample that is no tick.
func (r *run) note(now int64, kind sampleKind, value int) {
	r.record(sample{kind: kind, at: now, value: int32(value)})
}

func (r *run) splits() []time.Duration {
	splits := slices.Repeat([]time.Duration{notReached}, len(r.timeline.splits))
	for i, ticks := range r.timeline.splits {
		if ticks != notReached && !r.untimed {
			splits[i] = duration(ticks)
		}
	}
	return splits
}

func (r *run) byClock(now int64) time.Duration {
	return duration((now - r.base - r.timeline.zeroAt) / tickMillis)
}

func (r *run) tooLong(now int64) bool {
	return r.byClock(now) > LongestRun || duration(r.timeline.counted) > LongestRun || len(r.visited) > maxBricks
}

func (p *Player) emit(r *run, o Outcome) {
	o.Course, o.World, o.Place = r.timeline.course, p.world, p.pos
	o.Underway, o.LastStood = r.underway, r.stood.Pos
	if o.Untimed = r.untimed; o.Untimed {
		o.Time = 0
	}
	p.out = append(p.out, o)
}

// start begins a run whose tick number, 0 or 1, is the move just recorded.
func (p *Player) start(course *Course, tick int, from Vec) *run {
	p.limitRuns()
	r := &run{
		course: course, base: p.now - leadInMillis, visited: visited{},
		setOutFrom: p.putAt, startedAt: from, advancedAt: p.moves, stood: Spot{from, p.yaw, p.pitch},
	}
	if p.active&Riding == 0 && course.Start.Touches(p.footing.Pos) {
		r.stood = p.footing
	}
	r.back = r.stood
	r.timeline = p.startTimeline(course, r.base, tick)
	if p.slowed {
		r.note(p.now, sampleSlowed, 0)
	}
	r.visited.add(from)
	p.runs = append(p.runs, r)
	p.emit(r, Outcome{Kind: Started})
	return r
}

func (p *Player) limitRuns() {
	var oldest *run
	count := 0
	for _, r := range p.runs {
		if r.state != stateEnded {
			if count++; oldest == nil && r.unfinished() {
				oldest = r
			}
		}
	}
	if count >= maxRuns && oldest != nil {
		p.end(oldest, ReasonTooManyRuns)
	}
}

// end ends a run. A finish that is being held stays held, and the run ends only if it is rejected.
func (p *Player) end(r *run, reason Reason) {
	if r.unfinished() && r.wanderedOff() {
		r.underway = false
	}
	switch {
	case r.state == stateEnded:
	case r.state == stateFinishing:
		r.hold.ending = cmp.Or(r.hold.ending, reason)
		return
	case reason == ReasonRestarted || reason == ReasonSentToStart || !r.underway && reason != ReasonCancelled:
		p.emit(r, Outcome{Kind: Reset, Reason: reason, Reached: r.reached})
	default:
		p.emit(r, Outcome{Kind: Voided, Reason: reason, Reached: r.reached})
	}
	r.state = stateEnded
}

// giveUp ends the unfinished runs on a course, or with no ID on all.
func (p *Player) giveUp(course string, reason Reason) {
	for _, r := range p.runs {
		if r.unfinished() && (course == "" || r.timeline.course == course) {
			p.end(r, reason)
		}
	}
}

func (p *Player) endAll(reason Reason) {
	for _, r := range p.runs {
		p.end(r, reason)
	}
}

// endPresent ends the runs that the player is on, and leaves those that wait.
func (p *Player) endPresent(reason Reason) {
	for _, r := range p.runs {
		if !r.waits() {
			p.end(r, reason)
		}
	}
}

// restart ends the unfinished run on a course, if there is one.
func (p *Player) restart(course *Course, waitingToo bool) {
	for _, r := range p.runs {
		if r.timeline.course == course.ID && (r.state == stateRunning || waitingToo && r.waits()) {
			p.end(r, ReasonRestarted)
		}
	}
}
