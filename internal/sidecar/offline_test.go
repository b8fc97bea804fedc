package sidecar

import (
	"strings"
	"testing"
	"time"
)

// These tests cross real sockets, which fake time cannot, so their expiry is short instead.
const shortExpiry = "[runs]\noffline_expiry = \"1s\"\nexpiry_schedule = \"@every 1s\"\n"

// resume comes back from spawn, as a script would bring them, and finishes.
func (r runner) resume() {
	r.w.t.Helper()
	r.hears("Your run on Dash is waiting")
	r.teleport(20)
	r.strides(20.2)
	r.hears("Your run on Dash goes on")
	r.strides(29, 38, 40.5)
	r.hears("Finished Dash")
}

// The spawn is outside this course's start, so that joining does not reset the run.
var awayFromSpawn = strings.Replace(dash, "from = [0, 64, -2], to = [2, 67, 2]", "from = [8, 64, -2], to = [9, 67, 2]", 1)

func (w *testWorld) lastTime(holder string) time.Duration {
	w.awaitScore(holder, "ta.runs.dash", 1)
	millis, _ := w.server.Console.Score(holder, "ta.last.dash")
	return time.Duration(millis) * time.Millisecond
}

func TestARunResumesAndTimeOfflineCounts(t *testing.T) {
	w := newWorld(t, awayFromSpawn)
	alice := w.join("Alice", v1_8)
	alice.strides(8.5, 12, 20)
	alice.hears("Go!")
	alice.quit()
	left := time.Now()
	bob := w.join("Bob", v1_8) // his finish is held for half a second, which is her time away
	bob.strides(8.5, 17, 26, 35, 40.5)
	bob.hears("Finished")
	away := time.Since(left)

	w.join("Alice", v1_8).resume()
	if got := w.lastTime("Alice"); got < away {
		t.Errorf("her time is %v, after %v away", got, away)
	}
}

func TestTheCronJobExpiresARun(t *testing.T) {
	w := newWorld(t, shortExpiry+awayFromSpawn)
	alice := w.join("Alice", v1_8)
	alice.strides(8.5, 12, 20)
	alice.hears("Go!")
	alice.quit()
	w.awaitLog("player=Alice course=dash reason=expired")

	w.stop() // the news outlasts a restart
	w.start()
	alice = w.join("Alice", v1_8)
	alice.hears("Your run on Dash is over: you were away for too long.")
	alice.quit()
	w.join("Alice", v1_8).neverHeard("is over")
}

func TestARunSurvivesARestartOfTheSidecar(t *testing.T) {
	w := newWorld(t, awayFromSpawn)
	alice := w.join("Alice", v1_21)
	alice.strides(8.5, 12, 20)
	alice.hears("Go!")
	w.stop()
	left := time.Now()
	<-alice.Done()
	if !strings.Contains(alice.Err().Error(), "Runs in progress are saved") {
		t.Errorf("she was told: %v", alice.Err())
	}
	w.start()
	away := time.Since(left)
	w.join("Alice", v1_21).resume()
	if got := w.lastTime("Alice"); got < away {
		t.Errorf("her time is %v, after %v away", got, away)
	}
}

func TestJoiningTwiceLeavesOneTimedConnection(t *testing.T) {
	w := newWorld(t, dash)
	first := w.join("Alice", v1_8)
	second := w.join("Alice", v1_8)
	first.Close()
	second.hears(second.dash(50))
	if n := w.sidecar.Online(); n != 1 {
		t.Errorf("%d online", n)
	}
}
