// Package travel has all that moves a runner: /ta back, restart, join, resume, leave, practice
// and set, buttons, and the return after a fall or a death. The server's console does the moving,
// and the timer hears of each teleport first, so that it costs no run.
package travel

import (
	"sync"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/course"
	"tasidecar/internal/feature"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/session"
	"tasidecar/timing"
)

type travel struct {
	feature.Parts

	mu       sync.Mutex // guards what is kept of players who are offline
	offline  map[uuid.UUID]*practice
	cushions map[uuid.UUID]*cushion
}

// traveller is one connection's state.
type traveller struct {
	lastRan  placeOnCourse
	fellAt   time.Time
	practice *practice // nil while being timed
	stay     *stay     // nil unless they have joined a course
	death    *death
	stranded *course.Course // one that they have left, until they are in its lobby
	// checkpoints are yet to be saved. offered has the ids of the courses for which /ta resume has been offered.
	checkpoints []*newCheckpoint
	offered     map[string]bool
	finishes    int       // tells a reading of the saved checkpoint that one has come between
	clickedAt   time.Time // a button
	whenPlaced  []func()
	placedBy    time.Time
	// lastDraft is the id of the one that /ta course next went to.
	lastDraft string
	entity    int32
	cushion   *cushion // nil until they have arrived

	// One teleport is with the console at a time. Of those asked for meanwhile, the latest is next.
	sending bool
	next    *trip
	heading heading
	// goingBack is the run, as it then stood, if the latest teleport is to its checkpoint.
	goingBack *timing.Progress
}

// New gives the verbs and their hooks.
func New(parts feature.Parts) session.Feature {
	t := &travel{Parts: parts, offline: map[uuid.UUID]*practice{}, cushions: map[uuid.UUID]*cushion{}}
	return session.Feature{
		Verbs: []session.Verb{
			{Name: "back", Help: "help_back", Run: t.back},
			{Name: "restart", Help: "help_restart", Run: t.restart},
			{Name: "join", Help: "help_join", MaxWords: session.AnyWords, Complete: offerJoinable, Run: t.join},
			{Name: "resume", Help: "help_resume", MaxWords: session.AnyWords, Complete: session.OfferCourses, Run: t.resume},
			{Name: "leave", Help: "help_leave", Run: t.leave},
			{Name: "practice", Help: "help_practice", MaxWords: 1, Complete: session.Offer("on", "off"), Run: t.switchPractice},
			{Name: "set", Help: "help_set", Run: setPlace},
			{Name: "course tp", Help: "help_course_tp", Admin: true, MaxWords: session.AnyWords, Complete: session.OfferCourses, Run: t.visit},
			{Name: "course next", Help: "help_course_next", Admin: true, Run: t.visitNextDraft},
		},
		Arrived: func(s *session.Session, at time.Time) {
			t.resumeCushion(s, at)
			t.resumePractice(s, at)
			t.restoreStay(s)
			t.endFalls(s)
		},
		Left: func(s *session.Session, at time.Time) {
			t.keepCushion(s, at)
			t.keepPractice(s, at)
			t.saveCheckpoints(s)
			own := session.State[traveller](s)
			own.stay, own.death, own.whenPlaced = nil, nil, nil
		},
		FromClient: t.watchClicks,
		FromServer: func(s *session.Session, at time.Time, kind protocol.Kind, body []byte) {
			if watchResistance(s, at, kind, body); kind == protocol.Health && s.Current() {
				watchHealth(s, at, body)
			}
		},
		SettingsChanged: func(s *session.Session, at time.Time) {
			t.checkPracticeAllowed(s, at)
			t.checkStay(s)
		},
		Outcome:  t.outcome,
		Input:    t.follow,
		Interval: practiceInterval,
		Update:   showPractice,
	}
}

func (t *travel) outcome(s *session.Session, at time.Time, o timing.Outcome) {
	own, c := session.State[traveller](s), s.Settings().Catalog.ByID(o.Course)
	if c == nil {
		return
	}
	switch t.followStayOutcome(s, o); o.Kind {
	case timing.Started:
		if own.lastRan = (placeOnCourse{o.Course, o.World, o.Place}); !own.offered[c.ID] {
			t.offerResume(s, c)
		}
	case timing.Split, timing.Resumed:
		if own.lastRan = (placeOnCourse{o.Course, o.World, o.Place}); o.Kind == timing.Split {
			t.watchCheckpoint(s, at, c, o.Checkpoint)
		}
	case timing.Finished, timing.Cleared:
		t.forgetProgress(s, c)
	case timing.Voided:
		if o.Reached > 0 {
			whenPlaced(s, func() { t.offerResume(s, c) })
		}
	case timing.Reset:
		if o.Reason == timing.ReasonSentToStart && c.Start.Touches(o.Place) {
			own.lastRan = placeOnCourse{o.Course, o.World, o.Place}
		}
		if o.Reached > 0 && c.Start.Touches(o.Place) { // as by a fall from a tower
			t.offerResume(s, c)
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
	if in.Kind == timing.TeleportAnswered && own.heading.isTo(in.Pos) {
		own.heading.until = time.Time{}
	}
	if t.followCheckpoints(s, at, in); own.whenPlaced != nil {
		own.checkPlaced(s, at)
	}
	switch {
	case own.death != nil:
		t.followDeath(s, in)
		return
	case own.practice != nil && in.Kind == timing.Joined: // Practice outlasts a connection, and a pause does not.
		s.Observe(at, timing.Input{Kind: timing.Paused, On: true})
	case own.practice != nil:
		t.followPractice(s, at, in)
	case in.Kind == timing.Move || in.Kind == timing.VehicleMove:
		own.lastRan.follow(s)
	case in.Kind == timing.TeleportAnswered && own.goingBack != nil:
		tellTouchAgain(s, own.goingBack)
	}
	if own.stay != nil {
		t.followStay(s, at, in)
	}
}
