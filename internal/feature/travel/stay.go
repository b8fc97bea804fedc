package travel

import (
	"context"
	"log/slog"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/session"
	"tasidecar/timing"
)

// fallingSpeed, in blocks a tick, is more than that of a step down from where a server places a player.
const fallingSpeed = 0.6

// stay is a player's time on a course that they came to by /ta join or resume. It lasts, over
// runs and connections, until they leave it, go beyond its reach, or the server takes them off it.
type stay struct {
	course *course.Course
	// atStart is set while a fall with no run leads to the start, and not to their saved checkpoint.
	atStart bool
	// Until they first stand, they may be dropping from where we put them, or from where they logged in.
	sent, loggedIn bool
	fallen         bool // and not yet teleported
	toldFinish     bool // that it does not count, on this visit to it
	pos            timing.Vec
}

func (own *traveller) staysOn(c *course.Course) bool {
	return own.stay != nil && own.stay.course.ID == c.ID
}

// stayPreference has the course's id in the records, which the sidecars of a network share.
func (t *travel) stayPreference() string { return "course on " + t.SidecarID }

func (t *travel) enter(s *session.Session, c *course.Course, atStart bool) {
	own := session.State[traveller](s)
	if own.stay != nil && own.stay.course.ID != c.ID {
		t.exit(s, own.stay.course)
	}
	if own.stay == nil {
		t.Recorder.SetPreference(s.Conn.UUID, t.stayPreference(), c.ID)
	}
	own.stay = &stay{course: c, atStart: atStart, sent: true, pos: own.heading.to}
	s.Travel(session.Entered, c)
}

// exit is also for a course that the player walked onto.
func (t *travel) exit(s *session.Session, c *course.Course) {
	own := session.State[traveller](s)
	if own.lastRan.course == c.ID {
		own.lastRan = placeOnCourse{}
	}
	if own.stay != nil {
		was := own.stay.course
		own.stay = nil
		t.Recorder.SetPreference(s.Conn.UUID, t.stayPreference(), "")
		if was.ID != c.ID {
			s.Travel(session.Exited, was)
		}
	}
	s.Travel(session.Exited, c)
}

func (t *travel) exitAndTell(s *session.Session, c *course.Course) {
	t.exit(s, c)
	s.Tell("left_course", i18n.Args{"course": text.Parse(c.Name)})
}

// restoreStay takes up the stay of an earlier connection, and offers the checkpoints of runs that have ended since.
func (t *travel) restoreStay(s *session.Session) {
	own, lost := session.State[traveller](s), map[string]bool{}
	for _, run := range s.Missed() {
		lost[run.Course] = true
	}
	s.Background(session.QueryTimeout, func(ctx context.Context) {
		id, err := t.Store.Preference(ctx, s.Conn.UUID, t.stayPreference())
		if err != nil {
			slog.Warn("cannot read which course a player was on", "player", s.Conn.Name, "error", err)
		}
		s.Later(func() {
			whenPlaced(s, func() {
				catalog := s.Settings().Catalog
				switch c := catalog.ByID(id); {
				case c == nil:
				case own.stay == nil && (isAt(s, c) || own.death != nil):
					_, pos, _ := s.Timer().Position()
					own.stay, lost[id] = &stay{course: c, loggedIn: true, pos: pos}, true
					s.Travel(session.Entered, c)
				case own.stay == nil:
					own.stay = &stay{course: c}
					t.exit(s, c)
				case own.stay.course.ID != id:
					s.Travel(session.Exited, c)
				}
				for id := range lost {
					if c := catalog.ByID(id); c != nil {
						t.offerResume(s, c)
					}
				}
			})
		})
	})
}

func (t *travel) followStay(s *session.Session, at time.Time, in timing.Input) {
	own := session.State[traveller](s)
	st, c := own.stay, own.stay.course
	_, pos, known := s.Timer().Position()
	if !known || in.Kind != timing.Move && in.Kind != timing.VehicleMove && in.Kind != timing.TeleportAnswered {
		return
	}
	before := st.pos
	st.pos, st.sent = pos, st.sent || in.Kind == timing.TeleportAnswered && own.heading.isTo(pos)
	if own.isUnderWay(at) {
		return
	}
	inFall, justSent, justLoggedIn := c.IsFall(pos, pos), st.sent, st.loggedIn
	if in.Ground {
		st.sent, st.loggedIn = false, false
	}
	// Or /spawn or a login, at a hub that is near and lower, would be a fall.
	takenOff := in.Kind == timing.TeleportAnswered && before.Distance(pos) > startReach &&
		!own.heading.isTo(pos) && !s.Timer().IsOn(c.ID) && own.practice == nil && !isByStart(c, pos)
	if takenOff || justLoggedIn && inFall && in.Ground && !s.Timer().IsOn(c.ID) || !isAt(s, c) && !s.Timer().WorldInDoubt() {
		t.exitAndTell(s, c)
		return
	}
	// A run, or practice, sees to its own falls.
	run, _ := currentRun(s, at)
	if running := s.Settings().Catalog.ByID(run.Course); own.practice != nil || running != nil && running.Reaches(pos) {
		st.fallen = false
		return
	}
	onFinish := c.Finish.Touches(pos)
	if onFinish && !st.toldFinish && !st.atStart && !s.Timer().IsOn(c.ID) {
		t.tellNoRun(s, c)
	}
	switch st.toldFinish = onFinish; {
	case !s.Timer().HasFallen(&c.Course):
		// Below a thin fall zone the player is still falling.
		st.fallen = st.fallen && in.Kind != timing.TeleportAnswered && !in.Ground
	case justSent && !inFall, justLoggedIn && before.Y-pos.Y < fallingSpeed:
	case !st.fallen && in.Kind != timing.TeleportAnswered && mayBeCaught(s, c):
		st.fallen = true
		t.bringBack(s, at, c, trip{ifDown: "teleport_down", afterFall: true})
	}
}

// mayBeCaught leaves a builder alone, and a player whose spawn is itself a fall.
func mayBeCaught(s *session.Session, c *course.Course) bool {
	start := position(placesOn(c)[0])
	return s.Timer().Obstacle(&c.Course) != timing.ReasonGameMode && !s.Timer().WorldInDoubt() && !c.IsFall(start, start)
}

func (t *travel) tellNoRun(s *session.Session, c *course.Course) {
	s.Tell("no_run_here", i18n.Args{"course": text.Parse(c.Name), "restart": command(s, "restart")})
	t.offerResume(s, c)
}

// followStayOutcome follows where the player's runs have got to.
func (t *travel) followStayOutcome(s *session.Session, o timing.Outcome) {
	st, finished := session.State[traveller](s).stay, o.Kind == timing.Finished || o.Kind == timing.Cleared
	switch {
	case st == nil || o.Kind != timing.Split && !finished:
	case o.Course == st.course.ID:
		st.atStart = finished
	case !s.Timer().IsOn(st.course.ID) && !st.course.Finish.Touches(o.Place):
		t.exit(s, st.course)
	}
}

// checkStay follows an edit of the course.
func (t *travel) checkStay(s *session.Session) {
	st := session.State[traveller](s).stay
	if st == nil {
		return
	}
	if c := s.Settings().Catalog.ByID(st.course.ID); c == nil {
		t.exitAndTell(s, st.course)
	} else if was := st.course; c != was {
		if st.course = c; c.Hotbar != was.Hotbar || c.Practice != was.Practice {
			s.Travel(session.Entered, c)
		}
	}
}
