package players

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"tasidecar/internal/chat"
	"tasidecar/internal/course"
	"tasidecar/internal/mirror"
	"tasidecar/rcon"
	"tasidecar/timing"
)

// restartReach is how far, in blocks, a player may stray from where they last
// ran and still restart. Without a bound the command would be a free teleport.
const restartReach = 32

// footprint is a place that a player reached on a run. Where a run ends will not
// do: that can be a teleport's target, or anywhere at all for a run that waits.
type footprint struct {
	course, world string
	pos           timing.Vec
}

func (s *session) leaveFootprint(at time.Time) {
	if id := s.runningCourse(at); id != "" {
		world, pos, _ := s.timer.Position()
		s.lastRan = footprint{id, world, pos}
	}
}

// runningCourse is the id of the newest run that is not waiting, or empty.
func (s *session) runningCourse(at time.Time) string {
	for _, run := range slices.Backward(s.runs(at)) {
		if !run.Waiting {
			return run.Course
		}
	}
	return ""
}

func (s *session) restart(at time.Time) {
	c := s.courseUnderfoot(at)
	if c == nil {
		s.tell(chat.RestartElsewhere, nil)
		return
	}
	if c.Spawn == nil {
		s.tell(chat.RestartOff, chat.Args{"course": chat.Parse(c.Name)})
		return
	}
	// A teleport back could be taken for the server rejecting a finish that is still held.
	var hold time.Duration
	if slices.ContainsFunc(s.runs(at), func(run timing.Progress) bool { return run.Finishing }) {
		hold = s.timer.Deadline().Sub(at)
	}
	for _, outcome := range s.timer.Step(at, timing.Event{Kind: timing.Cancel}) {
		if outcome.Kind == timing.Voided {
			outcome.Kind = timing.Reset // the player asked for it, and needs no message
		}
		s.react(at, []timing.Outcome{outcome})
	}
	s.background(hold+patience, func(ctx context.Context) {
		select {
		case <-time.After(hold):
		case <-ctx.Done():
			return
		}
		if err := teleport(ctx, s.roster.options.Console, s.conn.Name, *c.Spawn); err != nil {
			s.failed(err)
		}
	})
}

// courseUnderfoot is the course that the player is running, or has just run, or nil.
func (s *session) courseUnderfoot(at time.Time) *course.Course {
	catalog := s.settings().catalog
	if id := s.runningCourse(at); id != "" {
		return catalog.ByID(id)
	}
	// Height is left out, so that it works after a fall.
	world, pos, known := s.timer.Position()
	if last := s.lastRan; known && world == last.world && math.Hypot(pos.X-last.pos.X, pos.Z-last.pos.Z) <= restartReach {
		return catalog.ByID(last.course)
	}
	return nil
}

// teleport moves a player within the world that they are in.
func teleport(ctx context.Context, console *rcon.Client, name string, to course.Spawn) error {
	if !mirror.SafeInCommand(name) {
		return errors.New("the player's name is not safe in a console command")
	}
	command := fmt.Sprintf("tp %s %.3f %.3f %.3f", name, to.X, to.Y, to.Z)
	if to.Facing {
		command += fmt.Sprintf(" %.1f %.1f", to.Yaw, to.Pitch)
	}
	// From 1.13 the console's tp leads to the overworld. The client's version
	// does not tell the server's, but only older servers answer this with a usage line.
	reply, err := console.Execute(ctx, "scoreboard players get")
	if err != nil {
		return err
	}
	if !strings.Contains(reply, "Usage: ") {
		command = "execute at " + name + " run " + command
	}
	_, err = console.Execute(ctx, command)
	return err
}
