package travel

import (
	"slices"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/session"
	"tasidecar/timing"
)

// fallQueryTimeout is how long a falling player waits for the records.
const fallQueryTimeout = time.Second

func (t *travel) back(s *session.Session, at time.Time, _ []string) {
	if p := session.State[traveller](s).practice; p != nil {
		t.sendInPractice(s, &p.place, false)
		return
	}
	run, running := currentRun(s, at)
	switch c := currentCourse(s, at); {
	case c == nil:
		s.Tell("back_elsewhere", nil)
	case running && (run.Reached > 0 || run.Course == c.ID):
		t.sendBack(s, run, trip{ifDown: "teleport_down"})
	case session.State[traveller](s).staysOn(c):
		t.bringBack(s, at, c, trip{ifDown: "teleport_down"})
	default:
		t.restartOn(s, at, c)
	}
}

// bringBack leads to the checkpoint of a run that waits, or else to the saved one, or else to the start.
func (t *travel) bringBack(s *session.Session, at time.Time, c *course.Course, next trip) {
	own := session.State[traveller](s)
	toStart := func() {
		next.course, next.to = c, placesOn(c)[0]
		t.sendOnCourse(s, next)
	}
	switch run, running := runOn(s, at, c.ID); {
	case running:
		t.sendBack(s, run, next)
	case !own.staysOn(c) || own.stay.atStart || isFinishing(s, at, c.ID):
		toStart()
	default:
		own.heading.until = at.Add(headingTime)
		t.withFoothold(s, c, fallQueryTimeout, func(f *timing.Foothold, _ error) {
			if !own.staysOn(c) {
				return
			}
			if f == nil {
				toStart()
			} else {
				t.resumeAt(s, c, f, next)
			}
		})
	}
}

// fell returns a runner, unless they have since gone on to another course.
func (t *travel) fell(s *session.Session, at time.Time, id string) {
	own := session.State[traveller](s)
	for _, run := range s.Runs(at) {
		// Courses that share a start may share the fall too.
		if run.Course == id && run.Fallen && run.Current && !own.fellAt.Equal(at) {
			own.fellAt = at
			t.sendBack(s, run, trip{ifDown: "fell_down", afterFall: true})
		}
	}
}

// sendBack fills in where a trip leads.
func (t *travel) sendBack(s *session.Session, run timing.Progress, next trip) {
	c := s.Settings().Catalog.ByID(run.Course)
	if c == nil {
		return
	}
	switch spawn := c.CheckpointSpawn(run.Checkpoint); {
	case run.Reached == 0 && c.Spawn != nil:
		next.to = *c.Spawn
	case run.Reached > 0 && spawn != nil && s.Timer().Reached(c.ID, position(*spawn)):
		next.to = *spawn
	default:
		next.to, next.intoAir = course.SpawnAt(run.Back), next.intoAir || s.Timer().BackInAir(c.ID)
	}
	next.course = c
	t.sendOnCourse(s, next)
	session.State[traveller](s).goingBack = &run
}

// sendBackAgain is for a run that waits because its way back changed while the teleport was under way.
func (t *travel) sendBackAgain(s *session.Session, at time.Time, id string) {
	asked := session.State[traveller](s).goingBack
	if c := s.Settings().Catalog.ByID(id); c == nil || asked == nil || asked.Course != id || !isAt(s, c) {
		return
	}
	for _, run := range s.Runs(at) {
		if run.Course == id && run.Back != asked.Back {
			t.sendBack(s, run, trip{ifDown: "teleport_down"})
			return
		}
	}
}

// sendOnCourse is a return. It leaves the player on the course, so that they can restart from there.
func (t *travel) sendOnCourse(s *session.Session, next trip) {
	world, arrived := next.aimAtCourse(s), next.done
	next.done = func() {
		if session.State[traveller](s).lastRan = (placeOnCourse{next.course.ID, world, position(next.to)}); arrived != nil {
			arrived()
		}
		s.Travel(session.Returned, next.course)
	}
	t.send(s, next)
}

func tellTouchAgain(s *session.Session, run *timing.Progress) {
	if s.Timer().MustTouchAgain(run.Course) {
		s.Tell("touch_again", i18n.Args{"number": text.Number(run.Checkpoint + 1)})
	}
}

func (t *travel) restart(s *session.Session, at time.Time, _ []string) {
	p := session.State[traveller](s).practice
	switch c := currentCourse(s, at); {
	case p != nil && p.course.Spawn != nil:
		t.sendInPractice(s, p.course.Spawn, false)
	case p != nil:
		s.Tell("restart_off", i18n.Args{"course": text.Parse(p.course.Name)})
	case c == nil:
		s.Tell("restart_elsewhere", nil)
	default:
		t.restartOn(s, at, c)
	}
}

func (t *travel) restartOn(s *session.Session, at time.Time, c *course.Course) {
	if c.Spawn == nil {
		s.Tell("restart_off", i18n.Args{"course": text.Parse(c.Name)})
		return
	}
	if own := session.State[traveller](s); own.staysOn(c) {
		own.stay.atStart = true
	}
	s.Observe(at, timing.Input{Kind: timing.GiveUp, Course: c.ID})
	t.sendOnCourse(s, trip{course: c, to: *c.Spawn, ifDown: "teleport_down"})
}

// tellMissed keeps quiet about a course that only shares its finish with the one being run.
func tellMissed(s *session.Session, at time.Time, missed timing.Outcome) {
	c := s.Settings().Catalog.ByID(missed.Course)
	onAnother := func(run timing.Progress) bool { return run.Course != missed.Course && run.Finishing }
	if c == nil || slices.ContainsFunc(s.Runs(at), onAnother) {
		return
	}
	s.Tell("missed_checkpoint", i18n.Args{
		"course": text.Parse(c.Name), "number": text.Number(missed.Checkpoint + 1), "total": text.Number(len(c.Checkpoints)),
	})
}
