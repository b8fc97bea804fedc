package travel

import (
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/session"
	"tasidecar/timing"
)

// death is that of a player who is to be brought back to a course.
type death struct {
	course    *course.Course
	respawned bool
}

// watchHealth leaves a passer-by to respawn as anyone does.
func watchHealth(s *session.Session, at time.Time, body []byte) {
	own, dead := session.State[traveller](s), protocol.IsDeath(body)
	if !dead && own.death != nil && !own.death.respawned { // A plugin has called it off.
		own.death = nil
		s.Observe(at, timing.Input{Kind: timing.Died})
	}
	if !dead || own.death != nil && !own.death.respawned {
		return
	}
	var c *course.Course
	switch run, running := currentRun(s, at); {
	case own.practice != nil:
		c = own.practice.course
	case running && run.Reached > 0:
		c = s.Settings().Catalog.ByID(run.Course)
	case own.stay != nil:
		c = own.stay.course
	}
	if c != nil && isAt(s, c) && s.Timer().Obstacle(&c.Course) != timing.ReasonGameMode {
		own.death, own.next = &death{course: c}, nil
		s.Observe(at, timing.Input{Kind: timing.Died, Course: c.ID, On: true})
	}
}

func (t *travel) followDeath(s *session.Session, in timing.Input) {
	own := session.State[traveller](s)
	d := own.death
	if d.respawned || in.Kind != timing.Respawned && in.Kind != timing.WorldChanged {
		return
	}
	d.respawned = true
	whenPlaced(s, func() {
		if own.death != d {
			return
		}
		own.death = nil
		switch c := s.Settings().Catalog.ByID(d.course.ID); {
		case c == nil || s.Timer().IsOn(c.ID) || s.Timer().WorldInDoubt():
		case own.practice != nil:
			own.practice.returning = true
			t.sendInPractice(s, &own.practice.place, true)
		default:
			t.bringBack(s, time.Now(), c, trip{ifDown: "teleport_down", afterFall: true})
		}
	})
}

// endFalls is for a player who left in mid-fall. The server may have kept the distance fallen.
func (t *travel) endFalls(s *session.Session) {
	whenPlaced(s, func() {
		if !session.State[traveller](s).fellAt.IsZero() { // They have fallen since, and are being returned.
			return
		}
		for _, run := range s.Runs(time.Now()) {
			if c := s.Settings().Catalog.ByID(run.Course); run.Fallen && c != nil && isAt(s, c) && !s.Timer().WorldInDoubt() {
				t.sendBack(s, run, trip{ifDown: "fell_down", afterFall: true, intoAir: true})
				return
			}
		}
	})
}
