package triggers

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/course"
	"tasidecar/internal/gameserver/console"
	"tasidecar/timing"
)

// slowServer takes one command a tick.
type slowServer struct {
	ran  []string
	last time.Time
}

func (s *slowServer) Execute(_ context.Context, command string) (string, error) {
	time.Sleep(timing.Tick)
	s.ran, s.last = append(s.ran, command), time.Now()
	return "", nil
}

// play reports outcomes for a minute, and returns what the server got.
func play(t *testing.T, players func(report func(name string, o timing.Outcome))) *slowServer {
	server := &slowServer{}
	triggers := newTriggers(console.New(server))
	tower := &course.Course{Course: timing.Course{ID: "tower"}, Name: "&bThe @ Tower", Commands: course.Commands{
		OnStart: []string{"start {player}"}, OnCheckpoint: []string{"reach {player} {course} {name} {checkpoint} {ms} {time}"},
	}}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	go players(func(name string, o timing.Outcome) { triggers.add(uuid.NewMD5(uuid.Nil, []byte(name)), name, tower, o) })
	triggers.run(ctx)
	return server
}

var started = timing.Outcome{Kind: timing.Started}

func TestOnePlayerCannotCrowdOutAnother(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := play(t, func(report func(string, timing.Outcome)) {
			report("Eve", started)
			synctest.Wait()
			for range 500 {
				report("Eve", started)
			}
			report("@a", started)
			report("Ann", started)
			report("Ann", timing.Outcome{Kind: timing.Split, Checkpoint: 1, Time: 1500 * time.Millisecond})
			report("Ann", timing.Outcome{Kind: timing.Voided})
		})
		if want := []string{"start Eve", "start Eve", "start Ann", "reach Ann tower The ＠ Tower 2 1500 00:01.500"}; !slices.Equal(server.ran, want) {
			t.Errorf("ran %q, want %q", server.ran, want)
		}
	})
}

func TestLateCommandsAreDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		server := play(t, func(report func(string, timing.Outcome)) {
			for i := range 300 {
				report(fmt.Sprint("p", i), started)
			}
		})
		if late := server.last.Sub(began); len(server.ran) < 20 || late > staleAfter+timing.Tick {
			t.Errorf("ran %d commands, the last after %v", len(server.ran), late)
		}
	})
}
