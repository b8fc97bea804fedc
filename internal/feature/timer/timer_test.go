package timer_test

import (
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
