// Package travel has all that moves a runner: /ta back, restart, join, leave, practice
// and set, and the return after a fall. The server's console does the moving,
// and the timer hears of each teleport first, so that it costs no run.
package travel

import (
	"sync"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/feature"
	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/session"
	"tasidecar/timing"
)

type travel struct {
	server *console.Console

	mu       sync.Mutex // guards what is kept of players who are offline
	offline  map[uuid.UUID]*practice
	cushions map[uuid.UUID]*cushion
}

// traveller is one connection's state.
type traveller struct {
	lastRan  placeOnCourse
	fellAt   time.Time
	practice *practice // nil while being timed
	// lastDraft is the id of the one that /ta course next went to.
	lastDraft string
	entity    int32
	cushion   *cushion // nil until they have arrived

	// One teleport is with the console at a time. Of those asked for meanwhile, the latest is next.
	sending bool
	next    *trip
	// goingBack is the run, as it then stood, if the latest teleport is to its checkpoint.
	goingBack *timing.Progress
}

// New gives the verbs and their hooks.
func New(parts feature.Parts) session.Feature {
	t := &travel{server: parts.Console, offline: map[uuid.UUID]*practice{}, cushions: map[uuid.UUID]*cushion{}}
	return session.Feature{
		Verbs: []session.Verb{
			{Name: "back", Help: "help_back", Run: t.back},
			{Name: "restart", Help: "help_restart", Run: t.restart},
			{Name: "join", Help: "help_join", MaxWords: session.AnyWords, Complete: offerJoinable, Run: t.join},
			{Name: "leave", Help: "help_leave", Run: t.leave},
			{Name: "practice", Help: "help_practice", MaxWords: 1, Complete: session.Offer("on", "off"), Run: t.switchPractice},
			{Name: "set", Help: "help_set", Run: setPlace},
			{Name: "course tp", Help: "help_course_tp", Admin: true, MaxWords: session.AnyWords, Complete: session.OfferCourses, Run: t.visit},
			{Name: "course next", Help: "help_course_next", Admin: true, Run: t.visitNextDraft},
		},
		Arrived: func(s *session.Session, at time.Time) {
			t.resumeCushion(s, at)
			t.resumePractice(s, at)
		},
		Left: func(s *session.Session, at time.Time) {
			t.keepCushion(s, at)
			t.keepPractice(s, at)
		},
		FromServer:      watchResistance,
		SettingsChanged: t.checkPracticeAllowed,
		Outcome:         t.outcome,
		Input:           t.follow,
		Interval:        practiceInterval,
		Update:          showPractice,
	}
}

func (t *travel) outcome(s *session.Session, at time.Time, o timing.Outcome) {
	switch own := session.State[traveller](s); o.Kind {
	case timing.Started, timing.Split, timing.Resumed:
		own.lastRan = placeOnCourse{o.Course, o.World, o.Place}
	case timing.Reset:
		if c := s.Settings().Catalog.ByID(o.Course); c != nil && o.Reason == timing.ReasonSentToStart && c.Start.Touches(o.Place) {
			own.lastRan = placeOnCourse{o.Course, o.World, o.Place}
		}
	case timing.Fell:
		t.fell(s, at, o.Course)
	case timing.Waiting:
		t.sendBackAgain(s, at, o.Course)
	case timing.Missed:
		tellMissed(s, at, o)
	}
}

func (t *travel) follow(s *session.Session, at time.Time, in timing.Input) {
	own := session.State[traveller](s)
	if own.cushion.follow(at, in) {
		t.liftWhenDue(s, own)
	}
	switch {
	case own.practice != nil && in.Kind == timing.Joined: // Practice outlasts a connection, and a pause does not.
		s.Observe(at, timing.Input{Kind: timing.Paused, On: true})
	case own.practice != nil:
		t.followPractice(s, at, in)
	case in.Kind == timing.Move || in.Kind == timing.VehicleMove:
		own.lastRan.follow(s)
	case in.Kind == timing.TeleportAnswered && own.goingBack != nil:
		tellTouchAgain(s, own.goingBack)
	}
}
