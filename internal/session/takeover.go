package session

import (
	"slices"
	"time"

	"tasidecar/timing"
)

// A player can be logged in twice, if the server lets them. Only the newest
// connection is timed, and when it leaves, the one before it takes over again.

// situation is the few inputs that tell the timer where a connection stands:
// its world, its game mode, what it is doing. The first is a Joined.
type situation []timing.Input

func (inputs *situation) note(in timing.Input) {
	if in.Kind == timing.Joined {
		*inputs = append((*inputs)[:0], in)
	}
	if len(*inputs) == 0 {
		return
	}
	forget := func(kinds ...timing.InputKind) {
		*inputs = slices.DeleteFunc(*inputs, func(old timing.Input) bool { return slices.Contains(kinds, old.Kind) })
	}
	switch in.Kind {
	case timing.WorldChanged:
		(*inputs)[0].World = in.World
		forget(timing.WorldNamed, timing.ActivityChanged)
	case timing.Respawned:
		forget(timing.ActivityChanged)
	case timing.WorldNamed, timing.GameMode, timing.ActivityChanged, timing.TickRate, timing.Translated:
		*inputs = slices.DeleteFunc(*inputs, func(old timing.Input) bool { return old.Kind == in.Kind && old.Activity == in.Activity })
		*inputs = append(*inputs, in)
	}
}

// close needs the player's lock.
func (s *Session) close(at time.Time) {
	p := s.player
	p.inWorld = slices.DeleteFunc(p.inWorld, func(other *Session) bool { return other == s })
	if !s.Current() {
		return
	}
	s.depart(at)
	if len(p.inWorld) > 0 {
		older := p.inWorld[len(p.inWorld)-1]
		for _, e := range slices.Clone(older.situation) {
			older.Observe(at, e)
		}
	}
}
