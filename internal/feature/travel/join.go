package travel

import (
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/session"
	"tasidecar/timing"
)

func offerJoinable(s *session.Session) (ids []string) {
	for _, c := range s.Settings().Catalog.All() {
		if c.Joinable && c.Spawn != nil {
			ids = append(ids, c.Typed())
		}
	}
	return ids
}

func (t *travel) join(s *session.Session, at time.Time, words []string) {
	c := s.FindCourse(words)
	if c == nil {
		return
	}
	if !c.Joinable {
		s.Tell("join_off", i18n.Args{"course": text.Parse(c.Name)})
		return
	}
	t.joinCourse(s, at, c)
}

func (t *travel) joinCourse(s *session.Session, at time.Time, c *course.Course) {
	args := i18n.Args{"course": text.Parse(c.Name)}
	if c.Spawn == nil {
		s.Tell("join_no_spawn", args)
		return
	}
	t.goTo(s, at, c, *c.Spawn, func() {
		t.enter(s, c, true)
		s.Tell("joined", args)
		t.offerResume(s, c)
	})
}

// goTo sends a player to a place on a course, from anywhere.
func (t *travel) goTo(s *session.Session, at time.Time, c *course.Course, to course.Spawn, arrived func()) {
	next := trip{course: c, to: to, ifDown: "teleport_down"}
	world := next.aimAtCourse(s)
	next.done = func() {
		own := session.State[traveller](s)
		own.lastRan = placeOnCourse{c.ID, world, position(to)}
		if own.practice != nil {
			endPractice(s, time.Now(), "practice_over")
		}
		if own.stay != nil && !own.staysOn(c) {
			t.exit(s, own.stay.course)
		}
		arrived()
	}
	s.Observe(at, timing.Input{Kind: timing.GiveUp, Course: c.ID})
	t.send(s, next)
}

// leave reaches the lobby only from a course, or it would be a free teleport. The player has left even if that fails.
func (t *travel) leave(s *session.Session, at time.Time, _ []string) {
	own, c := session.State[traveller](s), currentCourse(s, at)
	if own.practice != nil {
		c = own.practice.course
	}
	if c == nil && own.stranded != nil && isAt(s, own.stranded) {
		t.sendToLobby(s, own.stranded)
		return
	} else if c == nil {
		s.Tell("leave_elsewhere", nil)
		return
	}
	s.Observe(at, timing.Input{Kind: timing.GiveUp})
	if own.practice != nil && c.Lobby == nil {
		own.practice.exits = true
		t.leavePractice(s, at, own.practice)
		return
	} else if own.practice != nil {
		endPractice(s, at, "practice_over")
	}
	if t.exitAndTell(s, c); c.Lobby != nil {
		t.sendToLobby(s, c)
	}
}

func (t *travel) sendToLobby(s *session.Session, c *course.Course) {
	own := session.State[traveller](s)
	own.stranded = c
	t.send(s, trip{course: c, to: c.Lobby.Spawn, world: worldToReach(s, c.Lobby), toLobby: true, ifDown: "teleport_down", done: func() { own.stranded = nil }})
}

// worldToReach is empty if the player is in the lobby's world.
func worldToReach(s *session.Session, lobby *course.Lobby) string {
	catalog := s.Settings().Catalog
	world := catalog.ScriptWorld(lobby.World)
	if here, _, _ := s.Timer().Position(); lobby.World == "" || here == world {
		return ""
	}
	return world
}
