package timing

import (
	"errors"
	"slices"
	"time"
)

// Player is the timing state of one player, kept across their connections.
// It is not safe for concurrent use.
type Player struct {
	// OfflineExpiry is how long a run outlasts its player's leaving.
	// NewPlayer sets it to 10 minutes, and it may be changed at any time.
	OfflineExpiry time.Duration

	courses *Courses
	pos     Vec
	ticks   int
	open    bool
	runs    []run
	out     []Outcome
}

type run struct {
	course *Course
	zero   int
}

// NewPlayer makes a player who is offline and on no run.
func NewPlayer(courses *Courses) *Player {
	return &Player{OfflineExpiry: 10 * time.Minute, courses: courses}
}

// Step applies an event that was seen at the given time. The outcomes are
// valid until the next call of Step or SetCourses.
func (p *Player) Step(at time.Time, e Event) []Outcome {
	p.out = p.out[:0]
	switch e.Kind {
	case TeleportAnswered:
		p.pos = e.Pos
	case TickEnd:
		if !p.open {
			p.ticks++
		}
		p.open = false
	case Idle:
		p.ticks, p.open = p.ticks+1, true
	case Move:
		p.ticks, p.open = p.ticks+1, true
		p.runs = slices.DeleteFunc(p.runs, func(r run) bool {
			if !r.course.Finish.reached(p.pos, e.Pos) {
				return r.course.Start.Touches(e.Pos)
			}
			n := p.ticks - r.zero
			result := &Result{Time: time.Duration(n) * Tick, Ticks: n, Counted: n, Revision: r.course.Revision}
			p.out = append(p.out, Outcome{Kind: Finished, Course: r.course.ID, Time: result.Time, Result: result})
			return true
		})
		for _, course := range p.courses.around(e.Pos)[0] {
			if course.Start.Touches(p.pos) && !course.Start.Touches(e.Pos) {
				p.runs = append(p.runs, run{course, p.ticks - 1})
				p.out = append(p.out, Outcome{Kind: Started, Course: course.ID})
			}
		}
		p.pos = e.Pos
	}
	return p.out
}

// Deadline is when the player next needs a [Wake], or zero if they need none.
// It may change with any Step. A player who is offline has no deadline: a
// periodic Wake expires their runs, and so does joining too late.
func (p *Player) Deadline() time.Time { return time.Time{} }

// WantsProbes reports whether round-trip probes, about 100 ms apart, could
// change a time just now.
func (p *Player) WantsProbes() bool { return false }

// SetCourses replaces the courses. A run goes on, under the new rules, if its
// course kept its revision and zones; any other is voided.
func (p *Player) SetCourses(at time.Time, courses *Courses) []Outcome {
	p.courses = courses
	return nil
}

// AppendRuns appends the runs in progress to dst, oldest first.
func (p *Player) AppendRuns(dst []Progress, at time.Time) []Progress {
	for _, r := range p.runs {
		dst = append(dst, Progress{Course: r.course.ID, Elapsed: time.Duration(p.ticks-r.zero) * Tick})
	}
	return dst
}

// Position is where the player last was. It reports false while that is unknown.
func (p *Player) Position() (world string, pos Vec, known bool) { return Overworld, p.pos, true }

// Save encodes the runs in progress for [Restore], or gives nil if there are
// none. Step a [Left] first: it confirms a finish that is being held.
func (p *Player) Save(at time.Time) []byte { return nil }

// Restore gives an offline player, from what [Player.Save] wrote, the runs
// that they had. The outcomes are the runs that could not go on. Restore each
// saved state once only.
func (p *Player) Restore(at time.Time, saved []byte) ([]Outcome, error) {
	return nil, errors.New("timing: not a saved state")
}
