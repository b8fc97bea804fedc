package travel

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/session"
	"tasidecar/timing"
)

// consoleTimeout covers the wait for a turn, and the few commands of that turn.
const consoleTimeout = 3 * session.QueryTimeout

// trip is a teleport of ours.
type trip struct {
	course *course.Course
	to     course.Spawn
	world  string // empty for the one that the player is in
	from   string // the world that they asked in
	// It is not sent before notBefore. place, if set, is asked for the target then, in place of to.
	notBefore time.Time
	place     func() course.Spawn
	// afterFall marks the return that nobody asked for, and intoAir a target that may have no ground under it.
	afterFall, intoAir bool
	toLobby            bool
	// ifDown is what to say if the console cannot be reached.
	ifDown i18n.Key
	// done, if set, runs under the player's lock once the server has agreed, and failed if it has not.
	done, failed func()
}

// aimAtCourse makes the trip lead to its course's world, and gives that as the player will know it.
func (t *trip) aimAtCourse(s *session.Session) (world string) {
	if world, _, _ = s.Timer().Position(); !s.Settings().Catalog.IsIn(t.course, world) && !s.Timer().IsOn(t.course.ID) {
		t.world, world = t.course.World, t.course.World
	}
	return world
}

// headingTime is how long after the server's word a teleport may still arrive.
const headingTime = 5 * time.Second

// heading is our latest teleport.
type heading struct {
	to    timing.Vec
	until time.Time // zero once it has arrived or failed
}

func (h heading) isTo(pos timing.Vec) bool { return h.to.Distance(pos) < 0.1 }

// isUnderWay reports whether the player is about to be somewhere else.
func (own *traveller) isUnderWay(at time.Time) bool {
	return own.next != nil || at.Before(own.heading.until)
}

func position(spawn course.Spawn) timing.Vec { return spawn.Spot().Pos }

// send asks for a teleport. It gives the timer no input before it returns, so an Outcome hook may call it.
func (t *travel) send(s *session.Session, next trip) {
	own := session.State[traveller](s)
	next.from, _, _ = s.Timer().Position()
	if own.next, own.goingBack = &next, nil; !own.sending {
		t.sendNext(s, own)
	}
}

func (t *travel) sendNext(s *session.Session, own *traveller) {
	if own.sending = t.liftIfDue(s, own); own.sending {
		return
	}
	next := own.next
	own.next, own.sending = nil, next != nil
	if next != nil {
		own.heading.until = time.Now().Add(headingTime)
		s.Background(session.QueryTimeout, func(context.Context) {
			time.Sleep(time.Until(next.notBefore))
			s.Later(func() { t.setOff(s, own, next) })
		})
	}
}

func (t *travel) setOff(s *session.Session, own *traveller, next *trip) {
	// In another world, the same numbers could be rock or lava.
	if world, _, _ := s.Timer().Position(); !s.Current() || next.world == "" && world != next.from {
		t.sendNext(s, own)
		return
	}
	if next.place != nil {
		next.to = next.place()
	}
	s.Observe(time.Now(), timing.Input{Kind: timing.OwnTeleport, Course: next.course.ID, Pos: position(next.to), On: next.world != ""})
	own.heading = heading{position(next.to), time.Now().Add(consoleTimeout + headingTime)}
	cushion := own.cushion
	cushion.expect(new(position(next.to)))
	s.Background(consoleTimeout, func(ctx context.Context) {
		err := t.Console.Teleport(ctx, s.Conn.Name, next.world, next.to, func() (bool, error) { return cushion.lay(time.Now(), next) })
		s.Later(func() {
			if err != nil && !console.Unanswered(err) {
				cushion.expect(nil)
			}
			if err != nil {
				own.heading.until = time.Time{}
			} else if !own.heading.until.IsZero() {
				own.heading.until = time.Now().Add(headingTime)
			}
			t.liftWhenDue(s, own)
			if s.Current() {
				next.report(s, err)
			}
			// The server's reply can come before the packet that tells us of the new world.
			if next.world != "" && err == nil && own.next != nil && own.next.world == "" {
				own.next = nil
			}
			t.sendNext(s, own)
		})
	})
}

func (t *trip) report(s *session.Session, err error) {
	if err == nil {
		if t.done != nil {
			t.done()
		}
		return
	}
	if t.failed != nil {
		t.failed()
	}
	if errors.Is(err, errCaughtTooOften) {
		s.Tell("teleport_falling", nil)
		return
	}
	slog.Warn("cannot teleport a player", "player", s.Conn.Name, "course", t.course.ID, "error", err)
	args := i18n.Args{"course": text.Parse(t.course.Name), "command": command(s, "back"), "world": text.Literal(strings.TrimPrefix(t.world, "minecraft:"))}
	switch {
	case !console.SafeName(s.Conn.Name):
		s.Tell("teleport_bad_name", nil)
	case errors.Is(err, console.ErrOtherWorld) && t.toLobby:
		s.Tell("lobby_other_world", nil)
	case errors.Is(err, console.ErrOtherWorld):
		s.Tell("join_other_world", args)
	case errors.Is(err, console.ErrRefused):
		s.Tell("teleport_refused", args)
	default:
		s.Tell(t.ifDown, args)
	}
}

// command is one of ours, for a message, which a click runs.
func command(s *session.Session, words ...string) text.Text {
	return s.Clickable(text.Literal(s.Command(words...)), words...)
}
