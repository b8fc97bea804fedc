package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/Tnze/go-mc/offline"

	"tasidecar/e2e/rig"
	"tasidecar/internal/records"
)

// Steps lead up to a ledge 6 blocks high. After it comes a gap, whose floor is the start's, and then the finish.
const towerCourse = `
[[course]]
id = "tower"
name = "塔"
start = { from = [0, 5, 6], to = [2, 8, 10] }
checkpoints = [{ from = [15, 11, 6], to = [17, 14, 10], spawn = [16.5, 11, 8.5] }]
finish = { from = [26, 11, 6], to = [27, 14, 10] }
spawn = [1.5, 5, 8.5]
lobby = [-3.5, 5, 8.5]
buttons = [[-3, 4, 8]]
fall_distance = 4
joinable = true
hotbar = true
on_first = ["scoreboard objectives add first{ms} dummy"]
`

func TestBotClimbsATowerOverTwoVisitsOnFlyingSquid(t *testing.T) {
	for _, version := range squidVersions {
		t.Run(version, func(t *testing.T) {
			s := startSquid(t, version, map[string]any{"spawn": []float64{-3.5, 5, 8.5}}, towerCourse)
			build := func(fromX, toX, top int) {
				s.server.Order("fill", map[string]any{"from": []int{fromX, 5, 7}, "to": []int{toX, top, 9}, "stone": true})
				s.server.Await("filled", nil)
			}
			for step := range 5 {
				build(4+2*step, 5+2*step, 5+step)
			}
			build(14, 20, 10)
			build(23, 31, 10)
			items := func(want int) {
				rig.Eventually(t, "the items", func() bool { return len(s.console.Inventory("Alice")) == want })
			}

			bot := s.join("Alice", "en_us")
			bot.Order("clickBlock", map[string]any{"at": []int{-3, 4, 8}})
			bot.reads("message", "You are at 塔")
			bot.Await("teleported", func(e rig.Event) bool { return e["x"] == 1.5 }) // which also turns it
			items(3)
			bot.Order("climb", map[string]any{"to": 16})
			if y := bot.Await("climbed", nil)["y"]; y != 11.0 {
				t.Fatalf("the bot climbed to %v", y)
			}
			bot.reads("message", "Checkpoint 1/1")
			bot.Order("walkOff", nil)
			if back := bot.Await("returned", nil); back["y"] != 11.0 || back["x"].(float64) > 18 {
				t.Fatalf("the fall led to %v", back)
			}
			bot.Order("useItem", map[string]any{"slot": 2})
			bot.reads("message", "You have left 塔")
			items(0)
			bot.ask("/ta join tower", "You reached checkpoint 1/1")
			items(3)

			rig.Eventually(t, "the checkpoint on disk", func() bool { return isSaved(t, s) })
			s.sidecar.Stop(os.Kill)
			s.sidecar = rig.StartSidecar(t, s.config)
			bot = s.join("Alice", "ja_jp")
			bot.reads("message", "チェックポイント 1/1 まで進んでいます")
			bot.ask("/ta resume", "タイム・順位・メダルはつきません")
			bot.Await("teleported", func(e rig.Event) bool { return e["x"] == 16.5 })
			bot.Order("run", map[string]any{"from": 0, "to": 27, "jumpAt": 20, "jumpAtOnce": true})
			bot.reads("message", "塔 をクリア！")
			s.awaitScore("Alice", "ta.clears", 1)
			rig.Eventually(t, "on_first", func() bool { return s.console.Scores("first0") != nil })
			if times := s.console.Scores("ta.best.tower"); len(times) > 0 {
				t.Errorf("a clear gave %v", times)
			}
		})
	}
}

func isSaved(t *testing.T, s *squid) bool {
	store, err := records.Peek(t.Context(), records.Options{DataDir: filepath.Join(filepath.Dir(s.config), "data")})
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	saved, _ := store.SavedProgress(t.Context(), records.PlayerOnCourse{Player: offline.NameToUUID("Alice"), Course: "tower"})
	return len(saved.Passed) > 0
}
