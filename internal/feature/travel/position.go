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

// runOn is the unfinished run on a course, which may be waiting.
func runOn(s *session.Session, at time.Time, id string) (timing.Progress, bool) {
	for _, run := range s.Runs(at) {
		if run.Course == id && !run.Finishing {
			return run, true
		}
	}
	return timing.Progress{}, false
}

// isFinishing reports whether a finish is being held. The saved checkpoint is then as good as gone.
func isFinishing(s *session.Session, at time.Time, id string) bool {
	return slices.ContainsFunc(s.Runs(at), func(run timing.Progress) bool { return run.Course == id && run.Finishing })
}

// currentCourse is the course that the player is running, has just run or stays on, or nil.
// The second comes first, since a run that was left long ago may still be going.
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
	if st := session.State[traveller](s).stay; st != nil && isAt(s, st.course) {
		return st.course
	}
	return nil
}

// isAt reports whether the player is in a course's world, and within its reach.
func isAt(s *session.Session, c *course.Course) bool {
	world, _, _ := s.Timer().Position()
	return (s.Settings().Catalog.IsIn(c, world) || s.Timer().IsOn(c.ID)) && isWithinReach(s, c)
}

// isByStart counts height too, since a tower's start is under all of it.
func isByStart(c *course.Course, pos timing.Vec) bool {
	start := areaOf(c.Spawn, c.Start)
	return start.distance(pos) <= startReach/2 && math.Abs(pos.Y-placesOn(c)[0].Y) <= startReach/2
}

// whenPlaced does work once the player's place is known, and their world too unless the server does not say.
func whenPlaced(s *session.Session, work func()) {
	own := session.State[traveller](s)
	own.whenPlaced, own.placedBy = append(own.whenPlaced, work), time.Now().Add(timing.WorldWait)
	own.checkPlaced(s, time.Now())
}

func (own *traveller) checkPlaced(s *session.Session, at time.Time) {
	if _, _, known := s.Timer().Position(); !known || !s.Current() || s.Timer().WorldInDoubt() && at.Before(own.placedBy) {
		return
	}
	waiting := own.whenPlaced
	own.whenPlaced = nil
	for _, work := range waiting {
		work()
	}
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
