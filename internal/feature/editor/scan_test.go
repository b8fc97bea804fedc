package editor_test

import (
	"fmt"
	"slices"
	"testing"

	"tasidecar/internal/sim/playtest"
	"tasidecar/internal/sim/worldtest"
)

func padWorld(t *testing.T, schedule string) (dir, config string) {
	dir = t.TempDir()
	worldtest.WriteLevel(dir, worldtest.V1_12)
	worldtest.Write(dir, worldtest.V1_12, worldtest.Start(100, 63, 0, "alone"))
	return dir, fmt.Sprintf("%s[pads]\nworlds = [%q]\nschedule = %q\n", playtest.Admins, dir, schedule)
}

func buildTower(dir string) {
	worldtest.Write(dir, worldtest.V1_12, worldtest.Start(100, 63, 0, "alone"), worldtest.Start(5, 63, 0, "&6塔"), worldtest.Finish(20, 63, 0, "&6塔"))
}

func TestAnAdminScansForPads(t *testing.T) {
	dir, config := padWorld(t, "@yearly")
	w := playtest.NewWorld(t, config)
	w.AwaitLog("alone")
	buildTower(dir)
	alice := w.Join("Alice", playtest.V1_8)
	alice.Ask("/ta scan", "Courses from pads: 1")
	alice.Hears("The pad alone at 100 63 0 is part of no course")
	if commands := w.Server.Console.Commands(); !slices.Contains(commands, "save-all flush") {
		t.Errorf("the server was not asked to save: %q", commands)
	}
	alice.Strides(3, 5.5, 12, 18, 20.5)
	alice.Hears("Finished 塔 in 00:00.150")
}

func TestTheCronJobFindsNewPads(t *testing.T) {
	dir, config := padWorld(t, "@every 1s")
	w := playtest.NewWorld(t, config)
	w.AwaitLog("alone")
	alice := w.Join("Alice", playtest.V1_8)
	buildTower(dir)
	w.AwaitLog("pads changed the courses")
	alice.Strides(slices.Repeat([]float64{0.7, 0.5}, 50)...) // the ticks that a real client would have sent meanwhile
	alice.Strides(3, 5.5, 12, 18, 20.5)
	alice.Hears("Finished 塔 in 00:00.150")
}
