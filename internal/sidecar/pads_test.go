package sidecar

import (
	"fmt"
	"slices"
	"testing"

	"tasidecar/internal/sim/worldtest"
)

func padWorld(t *testing.T, schedule string) (dir, config string) {
	dir = t.TempDir()
	worldtest.WriteLevel(dir, worldtest.V1_12)
	worldtest.Write(dir, worldtest.V1_12, worldtest.Start(100, 63, 0, "alone"))
	return dir, fmt.Sprintf("%s[pads]\nworlds = [%q]\nschedule = %q\n", admins, dir, schedule)
}

func buildTower(dir string) {
	worldtest.Write(dir, worldtest.V1_12, worldtest.Start(100, 63, 0, "alone"), worldtest.Start(5, 63, 0, "&6塔"), worldtest.Finish(20, 63, 0, "&6塔"))
}

func TestAnAdminScansForPads(t *testing.T) {
	dir, config := padWorld(t, "@yearly")
	w := newWorld(t, config)
	w.awaitLog("alone")
	buildTower(dir)
	alice := w.join("Alice", v1_8)
	alice.ask("/ta scan", "Courses from pads: 1")
	alice.hears("The pad alone at 100 63 0 is part of no course")
	if commands := w.server.Console.Commands(); !slices.Contains(commands, "save-all flush") {
		t.Errorf("the server was not asked to save: %q", commands)
	}
	alice.strides(3, 5.5, 12, 18, 20.5)
	alice.hears("Finished 塔 in 00:00.150")
}

func TestTheCronJobFindsNewPads(t *testing.T) {
	dir, config := padWorld(t, "@every 1s")
	w := newWorld(t, config)
	w.awaitLog("alone")
	alice := w.join("Alice", v1_8)
	buildTower(dir)
	w.awaitLog("pads changed the courses")
	alice.strides(3, 5.5, 12, 18, 20.5)
	alice.hears("Finished 塔 in 00:00.150")
}
