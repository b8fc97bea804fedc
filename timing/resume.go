package timing

import (
	"slices"
	"time"
)

// RejectionTime is how long a server has to set a player back from a move that it rejects.
const RejectionTime = holdMillis * time.Millisecond

// Foothold is how far a run has come, in a form that outlasts it. A [Resume] goes on from there, with no time.
type Foothold struct {
	// Passed has the indexes of its checkpoints, and the last is the latest.
	Passed []int
	// Back is the way back, and TakeOff the one for when that only leads to another fall.
	Back, TakeOff Spot
	// Before says that Back is before the latest checkpoint, and InAir that it may have no ground under it.
	Before, InAir bool
}

// Foothold gives that of the run on a course. There is none before the first
// checkpoint, nor once the server has rejected the way to the latest, which it may do for [RejectionTime].
func (v View) Foothold(course string) (Foothold, bool) {
	p := v.p
	i := slices.IndexFunc(p.runs, func(r *run) bool { return r.course.ID == course && r.state == stateRunning })
	if i < 0 || p.doubt.open && !p.doubt.trusted {
		return Foothold{}, false
	}
	r := p.runs[i]
	if r.reached == 0 || r.checkpointState == checkpointDisputed {
		return Foothold{}, false
	}
	f := Foothold{Back: r.back, TakeOff: r.back, Before: !r.hasEarned(r.back.Pos), InAir: r.backState != backFirm}
	if f.Before && !r.takeOffEarned || r.course.Start.Touches(r.back.Pos) {
		return Foothold{}, false
	}
	if r.takeOffEarned && !r.course.Start.Touches(r.takeOff.Pos) {
		f.TakeOff = r.takeOff
	}
	for checkpoint, split := range r.timeline.splits {
		if split != notReached && checkpoint != r.checkpoint {
			f.Passed = append(f.Passed, checkpoint)
		}
	}
	f.Passed = append(f.Passed, r.checkpoint)
	return f, true
}

func (f *Foothold) fits(course *Course) bool {
	isUnknown := func(checkpoint int) bool { return checkpoint < 0 || checkpoint >= len(course.Checkpoints) }
	return len(f.Passed) > 0 && !slices.ContainsFunc(f.Passed, isUnknown) && f.Back.Pos.valid() && f.TakeOff.Pos.valid()
}

// resume makes an untimed run, which waits for the player at its way back.
func (p *Player) resume(id string, f *Foothold) {
	course := p.courses.find(id)
	if course == nil || f == nil || !f.fits(course) {
		return
	}
	p.giveUp(id, ReasonRestarted)
	p.limitRuns()
	p.moves++
	r := &run{
		course: course, base: p.now - leadInMillis, untimed: true, state: stateWaiting, leftAt: p.now, underway: true,
		visited: visited{}, sinceCheckpoint: visited{}, startedAt: f.Back.Pos, advancedAt: p.moves,
		checkpoint: f.Passed[len(f.Passed)-1], checkpointAt: p.now - holdMillis - 1,
		stood: f.Back, back: f.Back, takeOff: f.TakeOff, takeOffEarned: true,
	}
	r.timeline = p.startTimeline(course, r.base, 0)
	for _, checkpoint := range f.Passed {
		if r.timeline.splits[checkpoint] == notReached {
			r.reached++
			r.note(p.now, sampleCheckpoint, checkpoint)
		}
	}
	if f.InAir {
		r.backState = backInAir
	}
	if r.visited.add(f.Back.Pos); f.Before {
		r.checkpointState = checkpointOwed
	} else {
		r.touch = f.Back.Pos
		r.sinceCheckpoint.add(r.touch)
	}
	p.runs = append(p.runs, r)
}

// die makes the run on a course wait, so that it outlasts the respawn.
func (p *Player) die(course string, dead bool) {
	p.dead = dead
	for _, r := range p.runs {
		if dead && r.course.ID == course && r.state == stateRunning {
			r.state, r.told, r.leftAt = stateWaiting, true, p.now
		}
	}
}
