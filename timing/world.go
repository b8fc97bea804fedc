package timing

import (
	"cmp"
	"iter"
	"slices"
	"time"
)

// WorldWait is the longest that a finish waits to learn which world it was in.
const WorldWait = 10 * time.Second

// doubt is the time from a WorldAsked to its answer. Runs go on meanwhile in any world that looks like their own.
type doubt struct {
	open       bool
	trusted    bool      // if the server cannot say, the runs rank
	unanswered bool      // the server could not say, though it still may
	runs       []*run    // those that have gained ground
	finishes   []waiting // oldest first
}

// waiting is a finish that the server has not rejected, in a world that is in doubt.
type waiting struct {
	course  *Course
	outcome Outcome
	until   int64
}

// isIn reports whether the player is, or may be, in a course's world.
func (p *Player) isIn(course *Course) bool {
	if p.InWorld == nil {
		return course.World == p.world
	}
	return p.InWorld(course, p.world, !p.doubt.open)
}

// inSight goes through the courses whose start the player has in sight from a place.
func (p *Player) inSight(from Vec) iter.Seq[*Course] {
	return func(yield func(*Course) bool) {
		if p.courses == nil {
			return
		}
		for _, courses := range [2][]*Course{p.courses.cells[cellAt(from.X, from.Z)], p.courses.vast} {
			for _, course := range courses {
				if course.Start.inSight(from) && p.isIn(course) && !yield(course) {
					return
				}
			}
		}
	}
}

func (p *Player) askWorld(trusted bool) {
	p.closeDoubt()
	p.doubt = doubt{open: true, trusted: trusted}
}

// noteGround remembers a run that gains ground in a world that is in doubt.
func (d *doubt) noteGround(r *run) {
	if d.open && !slices.Contains(d.runs, r) {
		d.runs = append(slices.DeleteFunc(d.runs, func(r *run) bool { return r.state == stateEnded }), r)
	}
}

// nameWorld ends the doubt, and with it what was run in the wrong world.
func (p *Player) nameWorld(world string) {
	was := p.doubt
	p.doubt, p.world = doubt{}, cmp.Or(world, Overworld)
	for _, w := range was.finishes {
		p.release(w, p.isIn(w.course), ReasonWorldChange)
	}
	for _, r := range p.runs {
		switch {
		case r.state == stateEnded || p.isIn(r.course):
		case slices.Contains(was.runs, r):
			p.disown(r, ReasonWorldChange)
		case r.state == stateRunning && p.now < r.graceUntil:
			r.state, r.told = stateWaiting, false
		case r.state == stateRunning:
			p.end(r, ReasonWorldChange)
		}
	}
}

// closeDoubt is for when no answer can come any more, since the player has moved on or left.
func (p *Player) closeDoubt() {
	was := p.doubt
	p.doubt = doubt{}
	for _, w := range was.finishes {
		p.release(w, was.trusted, ReasonWorldUnknown)
	}
	if !was.trusted {
		for _, r := range was.runs {
			p.disown(r, ReasonWorldUnknown)
		}
	}
}

// disown ends a run even if it has touched the finish.
func (p *Player) disown(r *run, reason Reason) {
	if r.state == stateFinishing {
		r.state, r.hold = stateRunning, nil
	}
	p.end(r, reason)
}

// waitForWorld takes back the Finished that has just been emitted, if its world is in doubt.
func (p *Player) waitForWorld(r *run) {
	if d, last := &p.doubt, len(p.out)-1; d.open {
		d.finishes = append(d.finishes, waiting{r.course, p.out[last], r.hold.since + WorldWait.Milliseconds()})
		p.out = p.out[:last]
		p.releaseOverdue()
	}
}

// releaseOverdue decides the finishes that wait in vain.
func (p *Player) releaseOverdue() {
	d := &p.doubt
	for len(d.finishes) > 0 && (p.now >= d.finishes[0].until || d.trusted && d.unanswered || len(d.finishes) > maxRuns) {
		p.release(d.finishes[0], d.trusted, ReasonWorldUnknown)
		d.finishes = d.finishes[1:]
	}
}

func (p *Player) release(w waiting, ranks bool, otherwise Reason) {
	o := w.outcome
	if o.World = p.world; !ranks {
		o.Kind, o.Reason, o.Result, o.Time, o.At = Voided, otherwise, nil, 0, time.Time{}
	}
	p.out = append(p.out, o)
}

// WorldInDoubt reports whether a [WorldAsked] has yet to be answered.
func (v View) WorldInDoubt() bool { return v.p.doubt.open }
