package session_test

import (
	"strings"
	"testing"
	"time"

	"tasidecar/internal/sim/playtest"
	"tasidecar/timing"
)

// These tests cross real sockets, which fake time cannot, so their expiry is short instead.
const shortExpiry = "[runs]\noffline_expiry = \"1s\"\nexpiry_schedule = \"@every 1s\"\n"

// resume comes back from spawn, as a script would bring them, and finishes.
func resume(r playtest.Runner) {
	r.World.T.Helper()
	r.Hears("Your run on Dash is waiting")
	r.Teleport(20)
	r.Strides(20.2)
	r.Hears("Your run on Dash goes on")
	r.Strides(29, 38, 40.5)
	r.Hears("Finished Dash")
}

func lastTime(w *playtest.World, holder string) time.Duration {
	w.AwaitScore(holder, "ta.runs.dash", 1)
	millis, _ := w.Server.Console.Score(holder, "ta.last.dash")
	return time.Duration(millis) * time.Millisecond
}

func TestARunResumesAndTimeOfflineCounts(t *testing.T) {
	w := playtest.NewWorld(t, playtest.AwayFromSpawn)
	alice := w.Join("Alice", playtest.V1_8)
	alice.Strides(8.5, 12, 20)
	alice.Hears("Go!")
	alice.Quit()
	left := time.Now()
	bob := w.Join("Bob", playtest.V1_8) // his finish is held for half a second, which is her time away
	bob.Strides(8.5, 17, 26, 35, 40.5)
	bob.Hears("Finished")
	away := time.Since(left)

	resume(w.Join("Alice", playtest.V1_8))
	if got := lastTime(w, "Alice"); got < away {
		t.Errorf("her time is %v, after %v away", got, away)
	}
}

func TestTheCronJobExpiresARun(t *testing.T) {
	w := playtest.NewWorld(t, shortExpiry+playtest.AwayFromSpawn)
	alice := w.Join("Alice", playtest.V1_8)
	alice.Strides(8.5, 12, 20)
	alice.Hears("Go!")
	alice.Quit()
	w.AwaitLog("player=Alice course=dash reason=expired")

	w.Stop() // the news outlasts a restart
	w.Start()
	alice = w.Join("Alice", playtest.V1_8)
	alice.Hears("Your run on Dash is over: you were away for too long.")
	alice.Quit()
	w.Join("Alice", playtest.V1_8).NeverHeard("is over")
}

func TestARunSurvivesARestartOfTheSidecar(t *testing.T) {
	w := playtest.NewWorld(t, playtest.AwayFromSpawn)
	alice := w.Join("Alice", playtest.V1_21)
	alice.Strides(8.5, 12, 20)
	alice.Hears("Go!")
	w.Stop()
	left := time.Now()
	<-alice.Done()
	if !strings.Contains(alice.Err().Error(), "Runs in progress are saved") {
		t.Errorf("she was told: %v", alice.Err())
	}
	w.Start()
	away := time.Since(left)
	resume(w.Join("Alice", playtest.V1_21))
	if got := lastTime(w, "Alice"); got < away {
		t.Errorf("her time is %v, after %v away", got, away)
	}
}

func TestJoiningTwiceLeavesOneTimedConnection(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash)
	first := w.Join("Alice", playtest.V1_8)
	second := w.Join("Alice", playtest.V1_8)
	first.Close()
	second.Hears(second.Dash(50))
	if n := w.Sidecar.Online(); n != 1 {
		t.Errorf("%d online", n)
	}
}

func TestTheOlderConnectionIsTimedAgainWhenADuplicateLeaves(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash)
	first := w.Join("Alice", playtest.V1_8)
	firstOnServer := w.Server.Player("Alice")
	second := w.Join("Alice", playtest.V1_8)
	playtest.Must(t, firstOnServer.SetGameMode(timing.Creative)) // while it is not the one being timed
	playtest.Must(t, firstOnServer.Tell("now creative"))
	first.Hears("now creative")
	second.Close()
	w.Eventually("the older connection to be answered", func() bool {
		playtest.Must(t, first.Type("/ta cancel"))
		return strings.Contains(strings.Join(first.Messages(), "\n"), "no run in progress")
	})
	first.Dash(45)
	playtest.Must(t, firstOnServer.SetGameMode(timing.Survival))
	playtest.Must(t, firstOnServer.Teleport(playtest.At(0.5)))
	playtest.Must(t, first.AwaitPosition(w.Ctx, playtest.At(0.5)))
	first.Hears(first.Dash(50))
	w.AwaitScore("Alice", "ta.best.dash", 2500)
}
