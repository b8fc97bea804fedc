package session

import (
	"slices"
	"time"

	"tasidecar/timing"
)

// A player can be logged in twice, if the server lets them. Only the newest
// connection is timed, and when it leaves, the one before it takes over again.

// situation is the few events that tell the timer where a connection stands:
// its world, its game mode, what it is doing. The first is a Joined.
type situation []timing.Event

func (events *situation) note(e timing.Event) {
	if e.Kind == timing.Joined {
		*events = append((*events)[:0], e)
	}
	if len(*events) == 0 {
		return
	}
	forget := func(kinds ...timing.EventKind) {
		*events = slices.DeleteFunc(*events, func(old timing.Event) bool { return slices.Contains(kinds, old.Kind) })
	}
	switch e.Kind {
	case timing.WorldChanged:
		(*events)[0].World = e.World
		forget(timing.WorldNamed, timing.ActivityChanged)
	case timing.Respawned:
		forget(timing.ActivityChanged)
	case timing.WorldNamed, timing.GameMode, timing.ActivityChanged, timing.TickRate, timing.Translated:
		*events = slices.DeleteFunc(*events, func(old timing.Event) bool { return old.Kind == e.Kind && old.Activity == e.Activity })
		*events = append(*events, e)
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
