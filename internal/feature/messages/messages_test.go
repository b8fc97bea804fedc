package messages_test

import (
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"tasidecar/internal/sim/playtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestFinishesAreToldRankedAndScored(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash)
	alice, bob := w.Join("Alice", playtest.V1_8), w.Join(".Bedrock_1", playtest.V1_21)
	playtest.Must(t, bob.SetLocale("ja_jp"))

	alice.Dash(100)
	alice.Hears("Go! Dash")
	alice.Hears("Finished Dash in 00:05.000 (rank 1)")
	alice.Hears("New course record!")
	bob.Hears("Alice が Dash のコースレコード 00:05.000")
	if bars := alice.ActionBars(); bars[len(bars)-1] != "Dash 00:05.000" {
		t.Errorf("the live timer ended on %q", bars[len(bars)-1])
	}

	bob.Dash(120)
	bob.Hears("Dash を 00:06.000 でゴール！（2位）")
	alice.Hears(".Bedrock_1 set a personal best of 00:06.000 on Dash (rank 2)")

	alice.Teleport(0.5)
	alice.Dash(105)
	alice.Hears("Finished Dash in 00:05.250 +0.250 (your best is rank 1)")
	bob.Hears("00:05.250 でゴール（自己ベストは1位）")
	bob.Teleport(0.5)
	bob.Dash(100)
	bob.Hears("00:05.000 でゴール！（1位） -1.000")
	bob.Hears("自己ベスト更新") // equalling the record does not beat it

	w.AwaitScore("Alice", "ta.runs.dash", 2)
	w.AwaitScore("Alice", "ta.last.dash", 5250)
	w.AwaitScore("Alice", "ta.best.dash", 5000)
	w.AwaitScore(".Bedrock_1", "ta.rank.dash", 1)
}

func TestCheckpointShowsTheGapToTheBest(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash+"checkpoints = [{ from = [20, 64, -2], to = [20, 67, 2] }]\n")
	alice := w.Join("Alice", playtest.V1_8)
	alice.Strides(3, 10, 19, 20.5, 30, 39, 40.5)
	alice.Hears("Checkpoint 1/1: 00:00.150")
	alice.Hears("New course record!")
	alice.Teleport(0.5)
	alice.Strides(3, 12, 20.5)
	alice.Hears("Checkpoint 1/1: 00:00.100 -0.050")
}

func TestAnnouncementsCanBeLimited(t *testing.T) {
	for level, want := range map[string]int{"all": 3, "bests": 2, "records": 1, "none": 0} {
		t.Run(level, func(t *testing.T) {
			w := playtest.NewWorld(t, "[chat]\nannounce = \""+level+"\"\n"+playtest.Dash)
			alice, bob, watcher := w.Join("Alice", playtest.V1_8), w.Join("Bob", playtest.V1_8), w.Join("Watcher", playtest.V1_8)
			alice.Hears(alice.Dash(50))
			bob.Hears(bob.Dash(60))
			alice.Teleport(0.5)
			alice.Hears(alice.Dash(70))
			// Finishes are told one at a time, so the watcher's own comes after all news of the others.
			watcher.Hears(watcher.Dash(80))
			heard := slices.DeleteFunc(watcher.Messages(), func(m string) bool { return !strings.Contains(m, "Alice") && !strings.Contains(m, "Bob") })
			if len(heard) != want {
				t.Errorf("want %d announcements, heard %q", want, heard)
			}
		})
	}
}

func TestAVoidRunSaysWhyOnce(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash)
	alice := w.Join("Alice", playtest.V1_21)
	alice.Strides(3, 4, 5)
	alice.Hears("Go!")
	alice.Teleport(40.5)
	alice.Strides(40.6, 40.7)
	alice.Hears("Your run on Dash is over: you were teleported.")
	alice.NeverHeard("Finished")
	if n := strings.Count(strings.Join(alice.Messages(), "\n"), "is over"); n != 1 {
		t.Errorf("told %d times", n)
	}
	w.AwaitLog(`reason=teleport world=minecraft:overworld place=`)
}

func TestOnePlayerCannotFloodTheChatWithFinishes(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash)
	alice, watcher := w.Join("Alice", playtest.V1_8), w.Join("Watcher", playtest.V1_8)
	for _, ticks := range []int{50, 61, 62, 63, 64, 65, 45} {
		alice.Hears(alice.Dash(ticks))
		alice.Teleport(0.5)
	}
	watcher.Hears("Alice set the record on Dash: 00:02.250")
	if heard := strings.Join(watcher.Messages(), "\n"); strings.Count(heard, "Alice finished") != 3 {
		t.Errorf("heard:\n%s", heard)
	}
}
