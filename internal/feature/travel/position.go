package travel

import (
	"math"
	"slices"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/session"
	"tasidecar/timing"
)

// restartReach is how far, in blocks, a player may stray from where they last
// ran and still restart. Without a bound the command would be a free teleport.
const restartReach = 32

// placeOnCourse is the latest place that a player reached on the course that they
// last made progress on. It is not where the run ended, which can be a teleport's
// target, or anywhere at all for a run that waits.
type placeOnCourse struct {
	course, world string
	pos           timing.Vec
}

func (p *placeOnCourse) follow(s *session.Session) {
	if s.Timer().IsOn(p.course) {
		p.world, p.pos, _ = s.Timer().Position()
	}
}

// currentRun is the unfinished run that the player is on.
func currentRun(s *session.Session, at time.Time) (timing.Progress, bool) {
	for _, run := range slices.Backward(s.Runs(at)) {
		if run.Current && !run.Finishing {
			return run, true
		}
	}
	return timing.Progress{}, false
}

// currentCourse is the course that the player is running, or has just run, or nil.
// The latter comes first, since a run that was left long ago may still be going.
func currentCourse(s *session.Session, at time.Time) *course.Course {
	catalog, last := s.Settings().Catalog, session.State[traveller](s).lastRan
	// Height is left out, so that it works after a fall.
	if world, pos, known := s.Timer().Position(); known && world == last.world && math.Hypot(pos.X-last.pos.X, pos.Z-last.pos.Z) <= restartReach {
		if c := catalog.ByID(last.course); c != nil && isWithinReach(s, c) {
			return c
		}
	}
	if run, ok := currentRun(s, at); ok {
		if c := catalog.ByID(run.Course); c != nil && isWithinReach(s, c) {
			return c
		}
	}
	return nil
}

// isWithinReach bounds all our teleports but a join, since a run goes on wherever the player walks.
func isWithinReach(s *session.Session, c *course.Course) bool {
	_, pos, _ := s.Timer().Position()
	if c.Spawn != nil {
		if start := areaOf(c.Spawn, c.Start); start.distance(pos) <= restartReach {
			return true
		}
	}
	return c.Reaches(pos)
}

// area is a rectangle of a world, at any height.
type area struct{ west, east, north, south float64 }

// areaOf encloses zones, and a spawn if there is one.
func areaOf(spawn *course.Spawn, zones ...timing.Zone) area {
	a := area{math.Inf(1), math.Inf(-1), math.Inf(1), math.Inf(-1)}
	if spawn != nil {
		a.include(spawn.X, spawn.Z)
	}
	for _, box := range slices.Concat(zones...) {
		a.include(float64(box.From[0])+0.5, float64(box.From[2])+0.5)
		a.include(float64(box.To[0])+0.5, float64(box.To[2])+0.5)
	}
	return a
}

func (a *area) include(x, z float64) {
	*a = area{min(a.west, x), max(a.east, x), min(a.north, z), max(a.south, z)}
}

func (a *area) distance(pos timing.Vec) float64 {
	return math.Hypot(max(0, a.west-pos.X, pos.X-a.east), max(0, a.north-pos.Z, pos.Z-a.south))
}
