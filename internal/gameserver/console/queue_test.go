package console_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"tasidecar/internal/gameserver/console"
	"tasidecar/rcon"
)

// slowServer takes one command a tick, and notes the first letter of each.
type slowServer struct{ ran string }

func (s *slowServer) Execute(_ context.Context, command string) (string, error) {
	time.Sleep(50 * time.Millisecond)
	if strings.Contains(command, "scoreboard") {
		return "Usage: /scoreboard", nil
	}
	s.ran += strings.TrimPrefix(command, "minecraft:")[:1]
	return "Teleported Alice", nil
}

func TestWorkTakesTurnsAndTeleportsGoFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := &slowServer{}
		con := console.New(server)
		check := func(err error) {
			if err != nil {
				t.Error(err)
			}
		}
		check(con.SaveWorld(t.Context())) // so that the dialect is known
		var workers sync.WaitGroup
		for _, kind := range []string{"a", "b"} {
			workers.Go(func() {
				for range 3 {
					_, err := con.Execute(t.Context(), kind)
					check(err)
				}
			})
			synctest.Wait()
		}
		for range 5 {
			workers.Go(func() { check(con.Teleport(t.Context(), "Alice", "", ledge, nil)) })
		}
		impatient, cancel := context.WithTimeout(t.Context(), 70*time.Millisecond)
		defer cancel()
		if _, err := con.Execute(impatient, "x"); !errors.Is(err, rcon.ErrNotSent) || !con.Connected() {
			t.Errorf("a command that gave up its turn ended with %v", err)
		}
		workers.Wait()
		if want := "satttbttabab"; server.ran != want {
			t.Errorf("ran %s, want %s", server.ran, want)
		}
	})
}
