package travel

import (
	"maps"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/session"
	"tasidecar/timing"
)

// Distances are in blocks.
const (
	// Practice can begin this far from a course's start or spawn, with no run.
	startReach = 8
	// A player who is this near to where they began needs no teleport to leave.
	beginReach = 1

	// Until a server has had its time to reject a move, the position is not trusted.
	setbackTime = timing.RejectionTime

	// The client fades an action bar after 2 s.
	reminderInterval = time.Second
)

// practice is the state of a player who is practising, and so is not timed.
type practice struct {
	course       *course.Course
	world        string
	began, place course.Spawn

	// setAt is when place was set. before is the one that it replaced, or nil if it is where they began.
	setAt  time.Time
	before *course.Spawn

	fallen    bool // and not yet teleported
	leaving   bool // it ends once they are where they began
	returning bool // from a respawn, which may be anywhere
	exits     bool // and they then leave the course
	leftAt    time.Time
}

func (t *travel) switchPractice(s *session.Session, at time.Time, words []string) {
	switch p, word := session.State[traveller](s).practice, session.Fold(words); {
	case word != "" && word != "on" && word != "off":
		s.RefuseWords("practice", words)
	case p == nil && word == "off":
		s.Tell("not_practising", i18n.Args{"command": command(s, "practice")})
	case p == nil:
		beginPractice(s, at)
	case word == "on":
		p.leaving, p.exits = false, false
		tellPractice(s, p)
	default:
		t.leavePractice(s, at, p)
	}
}

func beginPractice(s *session.Session, at time.Time) {
	c := courseToPractise(s, at)
	spot, standing := s.Timer().Standing()
	switch {
	case c == nil:
		s.Tell("practice_elsewhere", nil)
	case !c.Practice:
		s.Tell("practice_off", i18n.Args{"course": text.Parse(c.Name)})
	case !standing:
		s.Tell("not_standing", nil)
	default:
		p := &practice{course: c, began: course.SpawnAt(spot), place: course.SpawnAt(spot), setAt: at}
		p.world, _, _ = s.Timer().Position()
		session.State[traveller](s).practice = p
		s.Observe(at, timing.Input{Kind: timing.Paused, On: true})
		s.Observe(at, timing.Input{Kind: timing.GiveUp})
		tellPractice(s, p)
	}
}

func tellPractice(s *session.Session, p *practice) {
	s.Tell("practice_on", i18n.Args{
		"course": text.Parse(p.course.Name), "set": command(s, "set"), "back": command(s, "back"), "leave": command(s, "practice", "off"),
	})
}

// courseToPractise is the course being run, or else the one whose start is nearest.
func courseToPractise(s *session.Session, at time.Time) *course.Course {
	current := currentCourse(s, at)
	if run, ok := currentRun(s, at); ok && current != nil && run.Course == current.ID {
		return current
	}
	world, pos, known := s.Timer().Position()
	found, least := current, float64(startReach)
	for _, c := range s.Settings().Catalog.All() {
		start := areaOf(c.Spawn, c.Start)
		if distance := start.distance(pos); known && s.Settings().Catalog.IsIn(c, world) && distance < least {
			found, least = c, distance
		}
	}
	return found
}

func (t *travel) leavePractice(s *session.Session, at time.Time, p *practice) {
	if _, pos, _ := s.Timer().Position(); p.isWhereItBegan(pos) {
		t.finishPractice(s, at, p)
		return
	}
	p.leaving = true
	t.send(s, trip{course: p.course, notBefore: p.setAt.Add(setbackTime), place: func() course.Spawn { return p.began }, ifDown: "practice_leave_down"})
}

func (p *practice) isWhereItBegan(pos timing.Vec) bool {
	return pos.Distance(position(p.began)) <= beginReach
}

// finishPractice ends it where it began, which may be in the middle of the course.
func (t *travel) finishPractice(s *session.Session, at time.Time, p *practice) {
	endPractice(s, at, "practice_over")
	if p.exits {
		t.exitAndTell(s, p.course)
	} else if !isByStart(p.course, position(p.began)) {
		t.tellNoRun(s, p.course)
	}
}

func endPractice(s *session.Session, at time.Time, message i18n.Key) {
	own := session.State[traveller](s)
	s.Tell(message, i18n.Args{"course": text.Parse(own.practice.course.Name)})
	own.practice = nil
	s.Observe(at, timing.Input{Kind: timing.Paused})
}

func setPlace(s *session.Session, at time.Time, _ []string) {
	p := session.State[traveller](s).practice
	switch spot, standing := s.Timer().Standing(); {
	case p == nil:
		s.Tell("not_practising", i18n.Args{"command": command(s, "practice")})
	case !standing || p.course.IsFall(spot.Pos, spot.Pos):
		s.Tell("not_standing", nil)
	default:
		if at.Sub(p.setAt) >= setbackTime {
			p.before = new(p.place)
		}
		p.place, p.setAt = course.SpawnAt(spot), at
		s.Tell("place_set", i18n.Args{"command": command(s, "back")})
	}
}

// sendInPractice goes to a place that a setback may yet correct.
func (t *travel) sendInPractice(s *session.Session, to *course.Spawn, afterFall bool) {
	p := session.State[traveller](s).practice
	p.leaving, p.exits = false, false
	next := trip{
		course: p.course, notBefore: p.setAt.Add(setbackTime), place: func() course.Spawn { return *to }, ifDown: "teleport_down", afterFall: afterFall,
		done: func() { s.Travel(session.Returned, p.course) },
	}
	next.aimAtCourse(s)
	t.send(s, next)
}

// followSetback gives up a place that the server may just have rejected, or we would teleport the player through walls.
func (p *practice) followSetback(at time.Time, in timing.Input) {
	if in.Kind != timing.Teleported || at.Sub(p.setAt) >= setbackTime {
		return
	}
	if p.before != nil {
		p.place = *p.before
		return
	}
	p.began = course.Spawn{X: in.Pos.X, Y: in.Pos.Y, Z: in.Pos.Z}
	p.place = p.began
}

func (t *travel) followPractice(s *session.Session, at time.Time, in timing.Input) {
	own := session.State[traveller](s)
	p := own.practice
	world, pos, known := s.Timer().Position()
	p.followSetback(at, in)
	if !known || in.Kind != timing.Move && in.Kind != timing.VehicleMove && in.Kind != timing.TeleportAnswered {
		return
	}
	p.returning = p.returning && own.isUnderWay(at)
	switch {
	case p.returning:
	case world != p.world || !isWithinReach(s, p.course):
		own.next = nil
		endPractice(s, at, "practice_left_course")
	case p.leaving && p.isWhereItBegan(pos):
		own.lastRan = placeOnCourse{p.course.ID, world, pos}
		t.finishPractice(s, at, p)
	case !s.Timer().HasFallen(&p.course.Course):
		// Below a thin fall zone the player is still falling.
		p.fallen = p.fallen && in.Kind != timing.TeleportAnswered && !in.Ground
	case !p.fallen && !p.leaving:
		p.fallen = true
		t.sendInPractice(s, &p.place, true)
	}
}

// checkPracticeAllowed follows an edit of the course.
func (t *travel) checkPracticeAllowed(s *session.Session, at time.Time) {
	p := session.State[traveller](s).practice
	if p == nil {
		return
	}
	if c := s.Settings().Catalog.ByID(p.course.ID); c != nil && c.Practice {
		p.course = c
	} else if !p.leaving {
		t.leavePractice(s, at, p)
	}
}

// keepPractice keeps practice over a logout, which would otherwise end it without the teleport back.
func (t *travel) keepPractice(s *session.Session, at time.Time) {
	own := session.State[traveller](s)
	if own.practice == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	maps.DeleteFunc(t.offline, func(_ uuid.UUID, p *practice) bool { return p.expired(s, at) })
	own.practice.leftAt, t.offline[s.Conn.UUID] = at, own.practice
	own.practice = nil
}

func (p *practice) expired(s *session.Session, at time.Time) bool {
	return at.Sub(p.leftAt) > s.Settings().Runs.OfflineExpiry
}

func (t *travel) resumePractice(s *session.Session, at time.Time) {
	t.mu.Lock()
	p := t.offline[s.Conn.UUID]
	delete(t.offline, s.Conn.UUID)
	t.mu.Unlock()
	if p == nil || p.expired(s, at) {
		return
	}
	if c := s.Settings().Catalog.ByID(p.course.ID); c != nil && c.Practice {
		p.course, p.leaving, p.fallen = c, false, false
		session.State[traveller](s).practice = p
		s.WhenReady(func() { tellPractice(s, p) })
	}
}

func practiceInterval(s *session.Session, _ time.Time) time.Duration {
	if session.State[traveller](s).practice == nil {
		return 0
	}
	return reminderInterval
}

func showPractice(s *session.Session, _ time.Time) {
	p := session.State[traveller](s).practice
	if message := s.Render("practising", i18n.Args{"course": text.Parse(p.course.Name)}); len(message) > 0 {
		s.Conn.Queue(s.Conn.Version.AppendActionBar(nil, message))
	}
}
