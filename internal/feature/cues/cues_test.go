package cues_test

import (
	"strings"
	"testing"

	"go.uber.org/goleak"

	"tasidecar/internal/sim/playtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestEachFinishHasOneCue(t *testing.T) {
	course := playtest.Dash + "checkpoints = [{ from = [20, 64, -2], to = [20, 67, 2] }]\nmedals = { gold = \"2.5s\" }\n"
	w := playtest.NewWorld(t, course+"[scene]\nsounds = true\ntitles = true\n[scene.sound]\nfinish = \"pack:done\"\n")
	w.Finisher("Alice", 45)
	bob := w.JoinViewer("Bob")
	for i, c := range []struct {
		ticks int
		cue   string
	}{
		{70, "entity.player.levelup|Personal best! Dash |00:03.500"},
		{80, "pack:done|Dash +0.500|00:04.000"},
		{50, "entity.firework_rocket.twinkle|New medal: gold! Dash -1.000|00:02.500"},
		{40, "ui.toast.challenge_complete|Course record! Dash -0.250|00:02.000"},
	} {
		bob.Teleport(0.25 * float64(i+1))
		bob.Dash(c.ticks)
		w.Eventually("two cues", func() bool { return len(bob.Look().Cues) == 6*(i+1) })
		if got := strings.Join(bob.Look().Cues[6*i:], "|"); !strings.HasPrefix(got, "block.note_block.pling|1/1 00:0") || !strings.HasSuffix(got, "||"+c.cue) {
			t.Errorf("after %d ticks: %s", c.ticks, got)
		}
	}
}
