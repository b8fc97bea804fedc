// Package outline shows one admin a course's zones, in coloured particles.
package outline

import (
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/session"
	"tasidecar/timing"
)

const (
	// Lasts is how long the zones are shown.
	Lasts = 20 * time.Second
	// Reach is how far from the admin they are drawn, in blocks.
	Reach = 48

	// Particles fade, so all of them are drawn again in each round, a part with each write.
	interval       = 100 * time.Millisecond
	writesPerRound = 5
	// budget is the most particles in a round.
	budget = 400
)

// The colours, which are also those of chat's &a, &e, &b and &c.
const (
	startColor      = 0x55FF55
	checkpointColor = 0xFFFF55
	finishColor     = 0x55FFFF
	fallColor       = 0xFF5555
)

// showing is one connection's state.
type showing struct {
	course *timing.Course // nil while nothing is shown
	until  time.Time
	// dots is this round's, of which each write draws every writesPerRound-th.
	dots    []dot
	writes  int
	payload []byte // reused
}

// Show outlines the zones that the course has, in place of any shown before,
// until the time is up or the player leaves their world. The course is kept,
// so it must not change. Show needs the player's lock.
func Show(s *session.Session, course *timing.Course) {
	*session.State[showing](s) = showing{course: course, until: time.Now().Add(Lasts)}
}

func stop(s *session.Session, _ time.Time) { *session.State[showing](s) = showing{} }

// Hooks draws what Show has asked for.
func Hooks() session.Feature {
	return session.Feature{
		Left: stop,
		Input: func(s *session.Session, at time.Time, in timing.Input) {
			if in.Kind == timing.WorldChanged {
				stop(s, at)
			}
		},
		Interval: func(s *session.Session, _ time.Time) time.Duration {
			if session.State[showing](s).course == nil {
				return 0
			}
			return interval
		},
		Update: draw,
	}
}

func draw(s *session.Session, at time.Time) {
	o := session.State[showing](s)
	if at.After(o.until) {
		stop(s, at)
		return
	}
	part := o.writes % writesPerRound
	if o.writes++; part == 0 {
		_, pos, _ := s.Timer().Position()
		o.dots = dots(o.course, pos)
	}
	for i := part; i < len(o.dots); i += writesPerRound {
		o.payload = s.Conn.Version.AppendDust(o.payload[:0], protocol.Position(o.dots[i].pos), o.dots[i].color)
		s.Conn.Decorate(o.payload) // the next round makes up for one that is refused
	}
}
