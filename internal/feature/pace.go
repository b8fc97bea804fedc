package feature

import (
	"tasidecar/internal/course/sections"
	"tasidecar/internal/session"
)

// Pace is what one connection's runs are compared with, by course. It needs the player's lock.
type Pace struct {
	// Best is the player's own in this season. Ghost is the run that they race.
	Best, Ghost map[string]sections.Run
}

// PaceOf gives the connection's.
func PaceOf(s *session.Session) *Pace {
	pace := session.State[Pace](s)
	if pace.Best == nil {
		*pace = Pace{map[string]sections.Run{}, map[string]sections.Run{}}
	}
	return pace
}
