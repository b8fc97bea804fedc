// Package restart is /ta restart: back to the spawn of the course that a player is on.
package restart

import (
	"context"
	"math"
	"slices"
	"time"

	"tasidecar/internal/chat"
	"tasidecar/internal/console"
	"tasidecar/internal/course"
	"tasidecar/internal/players"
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

// New gives the verb.
func New(server *console.Console) players.Feature {
	run := func(s *players.Session, at time.Time, _ []string) { restart(s, at, server) }
	return players.Feature{
		Verbs: []players.Verb{{Name: "restart", Help: chat.HelpRestart, Run: run}},
		Event: leaveFootprint,
		Outcome: func(s *players.Session, _ time.Time, o timing.Outcome) {
			if o.Reason == timing.ReasonSentToStart {
				*players.State[footprint](s) = footprint{o.Course, o.World, o.Place}
			}
		},
	}
}

func leaveFootprint(s *players.Session, at time.Time, e timing.Event) {
	if e.Kind != timing.Move && e.Kind != timing.VehicleMove {
		return
	}
	if id := runningCourse(s, at); id != "" {
		world, pos, _ := s.Timer().Position()
		*players.State[footprint](s) = footprint{id, world, pos}
	}
}

// runningCourse is the id of the newest run that is not waiting, or empty.
func runningCourse(s *players.Session, at time.Time) string {
	for _, run := range slices.Backward(s.Runs(at)) {
		if !run.Waiting {
			return run.Course
		}
	}
	return ""
}

func restart(s *players.Session, at time.Time, server *console.Console) {
	c := courseUnderfoot(s, at)
	if c == nil {
		s.Tell(chat.RestartElsewhere, nil)
		return
	}
	if c.Spawn == nil {
		s.Tell(chat.RestartOff, chat.Args{"course": chat.Parse(c.Name)})
		return
	}
	// A teleport back could be taken for the server rejecting a finish that is still held.
	var hold time.Duration
	if slices.ContainsFunc(s.Runs(at), func(run timing.Progress) bool { return run.Finishing }) {
		hold = s.Timer().Deadline().Sub(at)
	}
	s.CancelQuietly(at)
	s.Background(hold+players.QueryTimeout, func(ctx context.Context) {
		select {
		case <-time.After(hold):
		case <-ctx.Done():
			return
		}
		if err := server.Teleport(ctx, s.Conn.Name, "", *c.Spawn); err != nil {
			s.Failed(err)
		}
	})
}

// courseUnderfoot is the course that the player is running, or has just run, or nil.
func courseUnderfoot(s *players.Session, at time.Time) *course.Course {
	catalog := s.Settings().Catalog
	if id := runningCourse(s, at); id != "" {
		return catalog.ByID(id)
	}
	// Height is left out, so that it works after a fall.
	world, pos, known := s.Timer().Position()
	if last := players.State[footprint](s); known && world == last.world && math.Hypot(pos.X-last.pos.X, pos.Z-last.pos.Z) <= restartReach {
		return catalog.ByID(last.course)
	}
	return nil
}
