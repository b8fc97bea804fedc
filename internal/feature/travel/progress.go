package travel

import (
	"context"
	"slices"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
	"tasidecar/timing"
)

// newCheckpoint is one that a run has just reached. It is saved once the server has had its time to
// reject the way there, even if the run has ended by then, and again if its way back gets better.
type newCheckpoint struct {
	course    *course.Course
	zone      timing.Zone
	reachedAt time.Time
	overtaken bool             // by a later one, so its foothold stays as it is
	contested bool             // the server sent a teleport in that time
	foothold  *timing.Foothold // nil while there is none
	saved     *timing.Foothold
}

func (n *newCheckpoint) settlesIn(at time.Time) time.Duration {
	return n.reachedAt.Add(timing.RejectionTime).Sub(at)
}

func (t *travel) watchCheckpoint(s *session.Session, at time.Time, c *course.Course, checkpoint int) {
	own := session.State[traveller](s)
	for _, n := range own.checkpoints {
		n.overtaken = n.overtaken || n.course.ID == c.ID
	}
	own.checkpoints = append(own.checkpoints, &newCheckpoint{course: c, zone: c.Checkpoints[checkpoint], reachedAt: at})
	s.After(timing.RejectionTime, func() { t.followCheckpoints(s, time.Now(), timing.Input{Kind: timing.Wake}) })
}

func (t *travel) followCheckpoints(s *session.Session, at time.Time, in timing.Input) {
	own := session.State[traveller](s)
	own.checkpoints = slices.DeleteFunc(own.checkpoints, func(n *newCheckpoint) (done bool) {
		if n.saved != nil && in.Kind != timing.CaughtUp {
			return n.overtaken
		}
		settled := n.settlesIn(at) <= 0
		switch {
		case in.Kind == timing.Teleported && !settled && !own.heading.isTo(in.Pos) && !n.zone.Touches(in.Pos):
			n.contested = true
		case in.Kind == timing.TeleportAnswered && n.contested:
			n.contested, n.foothold = false, nil
		}
		if f, ok := s.Timer().Foothold(n.course.ID); ok && !n.overtaken {
			n.foothold = &f
		}
		if !settled || n.contested {
			return false
		}
		t.saveCheckpoint(s, n)
		return n.overtaken || n.saved != nil && !n.saved.Before && !n.saved.InAir || !s.Timer().IsOn(n.course.ID)
	})
}

func (t *travel) saveCheckpoint(s *session.Session, n *newCheckpoint) {
	f, c := n.foothold, n.course
	if f == nil || n.contested || n.saved != nil && n.saved.Back.Pos == f.Back.Pos {
		return
	}
	n.saved = f
	t.changeProgress(s, c.ID, func(old course.Progress) course.Progress { return old.With(c, *f) })
}

// saveCheckpoints is for a connection that ends.
func (t *travel) saveCheckpoints(s *session.Session) {
	own := session.State[traveller](s)
	for _, n := range own.checkpoints {
		t.saveCheckpoint(s, n)
	}
	own.checkpoints = nil
}

// forgetProgress follows a finish.
func (t *travel) forgetProgress(s *session.Session, c *course.Course) {
	own := session.State[traveller](s)
	own.checkpoints = slices.DeleteFunc(own.checkpoints, func(n *newCheckpoint) bool { return n.course.ID == c.ID })
	if own.finishes++; len(c.Checkpoints) > 0 {
		t.changeProgress(s, c.ID, func(course.Progress) course.Progress { return course.Progress{} })
	}
}

func (t *travel) changeProgress(s *session.Session, id string, apply func(course.Progress) course.Progress) {
	t.Recorder.ChangeProgress(records.ProgressChange{PlayerOnCourse: records.PlayerOnCourse{Player: s.Conn.UUID, Course: id}, Apply: apply})
}

// withFoothold reads the player's furthest checkpoint on a course, which is nil if they have none.
// then runs under their lock, unless they have left or the course has changed.
func (t *travel) withFoothold(s *session.Session, c *course.Course, timeout time.Duration, then func(*timing.Foothold, error)) {
	now := time.Now()
	if len(c.Checkpoints) == 0 {
		then(nil, nil)
		return
	}
	for _, n := range session.State[traveller](s).checkpoints {
		if n.course.ID == c.ID && n.settlesIn(now) > 0 {
			s.After(n.settlesIn(now), func() { t.withFoothold(s, c, timeout, then) })
			return
		}
	}
	t.followCheckpoints(s, now, timing.Input{Kind: timing.Wake})
	own := session.State[traveller](s)
	finishes := own.finishes
	s.Background(timeout, func(ctx context.Context) {
		saved, err := t.Recorder.SavedProgress(ctx, records.PlayerOnCourse{Player: s.Conn.UUID, Course: c.ID})
		s.Later(func() {
			switch f, found := saved.Foothold(c); {
			case !s.Current() || !isUnchanged(s, c):
			case found && err == nil && finishes == own.finishes && !isFinishing(s, time.Now(), c.ID):
				then(&f, nil)
			default:
				then(nil, err)
			}
		})
	})
}

func isUnchanged(s *session.Session, c *course.Course) bool {
	now := s.Settings().Catalog.ByID(c.ID)
	return now != nil && now.Revision == c.Revision
}
