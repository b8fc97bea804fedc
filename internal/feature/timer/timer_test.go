package timer_test

import (
	"strings"
	"testing"

	"go.uber.org/goleak"

	"tasidecar/internal/sim/playtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestTheTimerPreferenceLasts(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash)
	w.Join("Alice", playtest.V1_8).Ask("/ta timer", "The live timer is off")
	w.Stop()
	w.Start()
	alice := w.Join("Alice", playtest.V1_8)
	alice.Ask("/ta best", "No times yet")
	alice.Hears(alice.Dash(50))
	if bars := alice.ActionBars(); len(bars) > 0 {
		t.Errorf("she saw %q", bars)
	}
}

func TestTheLiveTimerStopsOnTheFinalTime(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash)
	alice := w.Join("Alice", 340)
	alice.Ask("/ta timer on", "The live timer is on")
	alice.Dash(50)
	final := strings.Fields(alice.Hears("Finished"))[3]
	if bars := alice.ActionBars(); len(bars) == 0 || bars[len(bars)-1] != "Dash "+final {
		t.Errorf("she finished in %s, and saw %q", final, bars)
	}
}
