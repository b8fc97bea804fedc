package travel

import (
	"time"

	"tasidecar/internal/chat"
	"tasidecar/internal/players"
	"tasidecar/timing"
)

func offerJoinable(s *players.Session) (ids []string) {
	for _, c := range s.Settings().Catalog.All() {
		if c.Joinable && c.Spawn != nil {
			ids = append(ids, c.Typed())
		}
	}
	return ids
}

func (t *travel) join(s *players.Session, at time.Time, words []string) {
	c := s.FindCourse(words)
	if c == nil {
		return
	}
	args := chat.Args{"course": chat.Parse(c.Name)}
	switch {
	case !c.Joinable:
		s.Tell(chat.JoinOff, args)
		return
	case c.Spawn == nil:
		s.Tell(chat.JoinNoSpawn, args)
		return
	}
	next := trip{course: c, to: *c.Spawn, ifDown: chat.TeleportDown}
	world, _, _ := s.Timer().Position()
	if !s.Settings().Catalog.IsIn(c, world) {
		next.world, world = c.World, c.World
	}
	next.done = func() {
		own := players.State[traveller](s)
		own.lastRan = placeOnCourse{c.ID, world, position(*c.Spawn)}
		if own.practice != nil {
			endPractice(s, chat.PracticeOver)
		}
		s.Tell(chat.Joined, args)
	}
	s.Observe(at, timing.Event{Kind: timing.GiveUp, Course: c.ID})
	t.send(s, next)
}
