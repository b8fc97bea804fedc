package triggers_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"tasidecar/internal/sim/playtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestACoursesOwnCommandsRun(t *testing.T) {
	w := playtest.NewWorld(t, "[commands]\non_finish = ['pay all {runs}']\n"+playtest.Dash+`checkpoints = [{ from = [20, 64, -2], to = [21, 67, 2] }]
medals = { gold = "2s", silver = "3s" }
on_start = ["pay start {player} {name}"]
on_checkpoint = ["pay checkpoint {checkpoint}"]
on_first = ["pay first"]
on_medal = ["pay {medal}"]
`)
	w.Join("Alice", playtest.V1_8).Dash(50)
	w.AwaitScore("Alice", "ta.med.dash", 2)
	want := []string{"pay all 1", "pay checkpoint 1", "pay first", "pay silver", "pay start Alice Dash"}
	w.Eventually(fmt.Sprint(want), func() bool {
		paid := slices.DeleteFunc(w.Server.Console.Commands(), func(c string) bool { return !strings.HasPrefix(c, "pay ") })
		return slices.Equal(slices.Sorted(slices.Values(paid)), want)
	})
}
