package travel

import (
	"time"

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
	args := i18n.Args{"course": text.Parse(c.Name)}
	switch {
	case !c.Joinable:
		s.Tell("join_off", args)
		return
	case c.Spawn == nil:
		s.Tell("join_no_spawn", args)
		return
	}
	next := trip{course: c, to: *c.Spawn, ifDown: "teleport_down"}
	world, _, _ := s.Timer().Position()
	if !s.Settings().Catalog.IsIn(c, world) {
		next.world, world = c.World, c.World
	}
	next.done = func() {
		own := session.State[traveller](s)
		own.lastRan = placeOnCourse{c.ID, world, position(*c.Spawn)}
		if own.practice != nil {
			endPractice(s, time.Now(), "practice_over")
		}
		s.Tell("joined", args)
	}
	s.Observe(at, timing.Input{Kind: timing.GiveUp, Course: c.ID})
	t.send(s, next)
}
