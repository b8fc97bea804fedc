package travel

import (
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/session"
	"tasidecar/timing"
)

func mayResume(s *session.Session, c *course.Course) bool { return c.Joinable || isAt(s, c) }

func (t *travel) resume(s *session.Session, at time.Time, words []string) {
	c := currentCourse(s, at)
	if c == nil || len(words) > 0 {
		if c = s.FindCourse(words); c == nil {
			return
		}
	}
	args := i18n.Args{"course": text.Parse(c.Name)}
	t.withFoothold(s, c, session.QueryTimeout, func(f *timing.Foothold, err error) {
		switch run, running := runOn(s, time.Now(), c.ID); {
		case err != nil:
			s.Failed(err)
		case f == nil:
			s.Tell("resume_none", args)
		case !mayResume(s, c):
			s.Tell("resume_elsewhere", args)
		case running && !run.Untimed && run.Reached >= len(f.Passed): // It may still get a time.
			t.sendBack(s, run, trip{ifDown: "teleport_down", done: func() { t.enter(s, c, false) }})
		default:
			t.resumeAt(s, c, f, trip{ifDown: "teleport_down"})
		}
	})
}

// resumeAt begins an untimed run, and sends the player to it.
func (t *travel) resumeAt(s *session.Session, c *course.Course, f *timing.Foothold, next trip) {
	now := time.Now()
	s.Observe(now, timing.Input{Kind: timing.Resume, Course: c.ID, Foothold: f})
	run, running := runOn(s, now, c.ID)
	if !running {
		return
	}
	next.failed = func() { s.Observe(time.Now(), timing.Input{Kind: timing.GiveUp, Course: c.ID}) }
	next.done = func() {
		if session.State[traveller](s).practice != nil {
			endPractice(s, time.Now(), "practice_over")
		}
		t.enter(s, c, false)
		args := checkpointArgs(s, c, f)
		s.Tell("resume_done", args)
		// Whoever must ride is about to be handed a mount.
		if rule := s.Timer().Obstacle(&c.Course); rule != 0 && rule != timing.ReasonWalking {
			args["rule"] = s.Render(i18n.Key("barred_"+rule.String()), nil)
			s.Tell("resume_barred", args)
		}
	}
	t.sendBack(s, run, next)
}

func checkpointArgs(s *session.Session, c *course.Course, f *timing.Foothold) i18n.Args {
	return i18n.Args{
		"course": text.Parse(c.Name), "number": text.Number(len(f.Passed)), "total": text.Number(len(c.Checkpoints)),
		"command": text.Literal(s.Command("resume")), "restart": command(s, "restart"),
	}
}

// offerResume says nothing unless that would take the player further than a run of theirs has come.
func (t *travel) offerResume(s *session.Session, c *course.Course) {
	own := session.State[traveller](s)
	if own.offered == nil {
		own.offered = map[string]bool{}
	}
	own.offered[c.ID] = true
	t.withFoothold(s, c, session.QueryTimeout, func(f *timing.Foothold, _ error) {
		if run, _ := runOn(s, time.Now(), c.ID); f != nil && run.Reached < len(f.Passed) && mayResume(s, c) && own.practice == nil {
			s.Send(s.Clickable(s.Render("resume_offer", checkpointArgs(s, c, f)), "resume", c.ID))
		}
	})
}
