// Package model makes seeded runs whose true time is known, and says how a
// vanilla client would send them and a network deliver them. It does no I/O.
package model

import (
	"math/rand/v2"
	"slices"
	"time"

	"tasidecar/timing"
)

// NewRand gives the random source for a seed.
func NewRand(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0x7a51deca)) }

// Habit is how and where a runner stops.
type Habit uint8

// The habits.
const (
	Slide            Habit = iota // lets go of the keys, anywhere on the course
	StandOnPad                    // the same, but the first stop is on a start pad
	HitWall                       // stops dead
	JumpInPlace                   // keeps jumping
	HangOnLadder                  // climbs a little, hangs and slides down
	HaltAfterStart                // the first stop is just outside the start
	HaltBeforeFinish              // the last stop is just short of the finish
)

// Plan describes a run.
type Plan struct {
	Length int // the finish's x; a runner covers about 6.5 blocks a second
	Stops  int // each of 0.3 to 2.5 s
	Habit  Habit
}

// State is the player at the end of a tick.
type State struct {
	Pos    timing.Vec
	Yaw    float32
	Ground bool
}

// Spawn is the player before the first tick.
var Spawn = State{Pos: timing.Vec{X: 0.5, Y: floor, Z: 0.5}, Yaw: -90, Ground: true}

const (
	floor     = 64
	startEdge = 3.3 // a player from here on has left the start
	padEdge   = 2.7 // a player beyond here is on the pad
)

// Course is the course that the plan is run on. It goes along +x at y = 64.
func (p Plan) Course(id string) timing.Course {
	strip := func(from, to int) timing.Zone {
		return timing.Zone{{From: [3]int{from, floor, -2}, To: [3]int{to, floor + 3, 2}}}
	}
	course := timing.Course{ID: id, Start: strip(0, 2), Finish: strip(p.Length, p.Length+1), Forbid: timing.DefaultForbid}
	if p.Habit == StandOnPad {
		course.Start, course.StartOn = strip(3, 3), timing.StartOnEnter
	}
	return course
}

// Run is what a player did, tick by tick: they wait at Spawn for 1.25 to 2.5 s,
// sprint and jump to the finish, and rest beyond it for about 3 s.
type Run struct {
	Ticks  []State
	Zero   int // the index of the run's tick 0
	Finish int // the index of the first tick on the finish
}

// Time is the run's true time.
func (r Run) Time() time.Duration { return time.Duration(r.Finish-r.Zero) * timing.Tick }

// FirstStop is the index of the run's first tick at a standstill, or else of its finish.
func (r Run) FirstStop() int {
	stop := r.Zero + 1
	for stop < r.Finish && r.Ticks[stop].Pos.X-r.Ticks[stop-1].Pos.X > 0.01 {
		stop++
	}
	return stop
}

// Play makes a run.
func Play(rng *rand.Rand, plan Plan) Run {
	r := runner{rng: rng, State: Spawn}
	r.rest(25 + rng.IntN(26))
	finishEdge := float64(plan.Length) - 0.3
	for i, x := range plan.stopPlaces(rng) {
		// Near the finish, a jump could carry the stop over the line.
		exact := i == 0 && (plan.Habit == StandOnPad || plan.Habit == HaltAfterStart) || x > finishEdge-6
		r.runTo(x, exact)
		r.stop(plan.Habit, 6+rng.IntN(45))
	}
	r.runTo(float64(plan.Length), false)
	r.rest(70)

	// The truth comes from x alone, so that it owes nothing to the code under test.
	first := func(beyond float64) int {
		return slices.IndexFunc(r.ticks, func(s State) bool { return s.Pos.X > beyond })
	}
	run := Run{Ticks: r.ticks, Zero: first(startEdge) - 1, Finish: first(finishEdge)}
	if plan.Habit == StandOnPad {
		run.Zero = first(padEdge)
	}
	return run
}

func (p Plan) stopPlaces(rng *rand.Rand) []float64 {
	places := make([]float64, p.Stops)
	for i := range places {
		places[i] = between(rng, startEdge+1, float64(p.Length)-3)
	}
	slices.Sort(places)
	switch {
	case p.Stops == 0:
	case p.Habit == StandOnPad:
		places[0] = padEdge
	case p.Habit == HaltAfterStart:
		places[0] = startEdge
	case p.Habit == HaltBeforeFinish:
		places[p.Stops-1] = float64(p.Length) - between(rng, 1, 1.5)
	}
	return places
}

// runner follows the game's movement on flat, ordinary blocks.
type runner struct {
	State
	rng    *rand.Rand
	vx, vy float64
	ticks  []State
}

// runTo sprints until the runner is on the ground beyond x. To arrive exactly,
// they make no jump that could carry them past it.
func (r *runner) runTo(x float64, exact bool) {
	for r.Pos.X <= x || !r.Ground {
		r.tick(true, r.rng.Float64() < 0.3 && (!exact || r.Pos.X < x-5))
	}
}

func (r *runner) rest(ticks int) {
	for range ticks {
		r.tick(false, false)
	}
}

func (r *runner) stop(habit Habit, ticks int) {
	switch habit {
	case HitWall:
		r.vx = 0
		r.rest(ticks)
	case JumpInPlace:
		r.rest(6)
		for i := 0; i < ticks || !r.Ground; i++ {
			r.tick(false, i < ticks)
		}
	case HangOnLadder:
		r.vx = 0
		for range 5 + r.rng.IntN(12) {
			r.climb(0.1176)
		}
		for range ticks {
			r.climb(0)
		}
		for !r.Ground {
			r.climb(-0.15)
		}
	default:
		r.rest(ticks)
	}
}

func (r *runner) climb(by float64) {
	r.Pos.Y = max(floor, r.Pos.Y+by)
	r.Ground = r.Pos.Y == floor
	r.record()
}

func (r *runner) tick(sprint, jump bool) {
	push, friction := 0.02548, 0.91
	if r.Ground {
		push, friction = 0.1274, 0.546
		if jump {
			r.vy = 0.42
			if sprint {
				r.vx += 0.2
			}
		}
	}
	if sprint {
		r.vx += push
	}
	r.Pos.X += r.vx
	if r.vx *= friction; r.vx < 0.003 {
		r.vx = 0
	}
	r.Pos.Y = max(floor, r.Pos.Y+r.vy)
	r.vy = (r.vy - 0.08) * 0.98
	if r.Ground = r.Pos.Y == floor; r.Ground {
		r.vy = 0
	}
	r.record()
}

func (r *runner) record() {
	if r.rng.Float64() < 0.25 {
		r.Yaw += float32(between(r.rng, -0.5, 0.5))
	}
	r.ticks = append(r.ticks, r.State)
}

func between(rng *rand.Rand, low, high float64) float64 { return low + rng.Float64()*(high-low) }
