package e2e

import (
	"testing"

	"tasidecar/e2e/rig"
)

func TestBotBuildsEditsAndUndoesACourse(t *testing.T) {
	for _, version := range squidVersions {
		t.Run(version, func(t *testing.T) {
			s := startSquid(t, version, squidSpawn(), "[chat]\nadmins = [\"Alice\"]\n")
			alice := s.join("Alice", "en_us")
			goTo := func(x float64) {
				s.server.Order("teleport", map[string]any{"player": "Alice", "to": []float64{x, 5, 8.5}})
				alice.Await("teleported", func(e rig.Event) bool { return e["x"] == x })
			}
			s.signIn(alice)
			alice.ask("/ta course start 天空の塔", "Began a new course: 天空の塔")
			for _, x := range []float64{6.5, 12.5} {
				goTo(x)
				alice.ask("/ta course checkpoint 天空の塔", " is marked")
			}
			goTo(19.5)
			alice.ask("/ta course finish 天空の塔", "ready to run")
			alice.ask("/ta course info 天空の塔", "Checkpoint 2: 11 5 7 .. 13 7 9, spawn 12.5 5.0 8.5")
			goTo(1.25)
			s.awaitScore("Alice", "ta.best.pdhgifxu", alice.run(squidStartEdge, squidFinishEdge, 0))

			alice.ask("/ta course remove 天空の塔 checkpoint 2", "would no longer rank")
			alice.ask("/ta course keep", "Checkpoint 2 is removed. Checkpoints left: 1")
			alice.reads("message", "ready to run")
			alice.ask("/ta course spawn 天空の塔", "ready to run")
			alice.ask("/ta course info 天空の塔", "(-90, 0)") // She has run east.
			alice.ask("/ta course remove 天空の塔", "would remove all")
			alice.ask("/ta course confirm", "are removed")
			for _, command := range []string{"remove 天空の塔", "spawn 天空の塔", "remove 天空の塔 checkpoint 2"} {
				alice.ask("/ta course undo", "Undone: /ta course "+command)
			}
			alice.ask("/ta course list", "天空の塔 (pdhgifxu) - checkpoints: 2")
			alice.ask("/ta top 天空", "1. Alice")
		})
	}
}
