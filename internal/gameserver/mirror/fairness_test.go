//go:build unix

package mirror_test

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"tasidecar/internal/records"
	"tasidecar/internal/records/local"
	sim "tasidecar/internal/sim/console"
)

// oneCommandATick is RCON as on Spigot 1.12.2, without the socket, so that time can be faked.
type oneCommandATick struct{ *sim.Server }

func (s oneCommandATick) Execute(_ context.Context, command string) (string, error) {
	time.Sleep(50 * time.Millisecond)
	return s.Run(command), nil
}

func TestFarmersOnSlowRCONDelayOnlyTheirOwnRewards(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	t.Parallel()
	var mu sync.Mutex
	var paid []string
	server, err := sim.Start(sim.Options{Dialect: sim.Old, Other: func(command string) (string, bool) {
		mu.Lock()
		defer mu.Unlock()
		paid = append(paid, command)
		return "Done", true
	}})
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()

	synctest.Test(t, func(t *testing.T) {
		r := &rig{T: t, server: server, client: oneCommandATick{server}, online: map[string]bool{"Ann": true}, stop: func() {}}
		r.store, err = records.Open(t.Context(), records.Options{DataDir: t.TempDir()})
		r.check(err)
		defer r.store.Close()
		r.journal, err = local.Open(t.TempDir())
		r.check(err)
		defer r.journal.Close()
		r.commands.OnFinish = []string{"pay {player}", "thank {player}", "cheer {player}"}
		for i := range 10 {
			r.courses = append(r.courses, newCourse(fmt.Sprint("c", i), fmt.Sprint("c", i)))
			f := dashIn("Cheat", 50)
			f.Course = r.courses[i].ID
			r.must(r.store.Record(t.Context(), f))
		}
		r.courses = append(r.courses, newCourse("dash", "dash"))
		r.start()
		defer r.stop()
		r.settle()

		farming, stopFarming := context.WithCancel(t.Context())
		var farmers sync.WaitGroup
		defer farmers.Wait()
		defer stopFarming()
		farmers.Go(func() {
			for i := 0; farming.Err() == nil; i++ {
				r.setOnline(fmt.Sprint("Farmer", i%3), true)
				r.finish(fmt.Sprint("Farmer", i%3), 5000)
				time.Sleep(time.Second / 3)
			}
		})
		r.importPlayers("dash", 200)
		time.Sleep(40 * time.Second)

		within := func(limit time.Duration, what string, happened func() bool) {
			began := time.Now()
			for !happened() && time.Since(began) <= limit {
				time.Sleep(50 * time.Millisecond)
			}
			if t.Logf("%s: %v", what, time.Since(began)); !happened() {
				t.Errorf("%s took over %v", what, limit)
			}
		}
		rewritten := len(server.Scores("ta.runs.dash"))
		within(20*time.Second, "rewriting 10 more players", func() bool { return len(server.Scores("ta.runs.dash")) >= rewritten+10 })

		r.finish("Ann", 9000)
		within(5*time.Second, "another player's reward", func() bool {
			mu.Lock()
			defer mu.Unlock()
			return slices.Contains(paid, "pay Ann")
		})

		r.must(r.store.SetHidden(t.Context(), id("Cheat"), true))
		within(10*time.Second, "hiding a player on 10 courses", func() bool {
			return server.Run("scoreboard players list Cheat") == "Player Cheat has no scores recorded"
		})
	})
}
