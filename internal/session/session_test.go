package session

import (
	"os"
	"slices"
	"testing"
	"time"

	"tasidecar/internal/i18n"
	"tasidecar/timing"
)

// Most of this package is tested over sockets, with package playtest.

func TestEveryReasonAndMethodHasWords(t *testing.T) {
	var keys []i18n.Key
	for reason := timing.ReasonTeleport; reason <= timing.ReasonFault; reason++ {
		keys = append(keys, i18n.Key("reason_"+reason.String()))
	}
	for method := timing.Counted; method <= timing.ByClock; method++ {
		keys = append(keys, i18n.Key("method_"+method.String()))
	}
	for _, key := range keys {
		if !slices.Contains(i18n.Keys(), key) {
			t.Errorf("no message %q", key)
		}
	}
}

func TestSuspendedFormat1Opens(t *testing.T) {
	state, err := os.ReadFile("testdata/suspended-1.json")
	if err != nil {
		t.Fatal(err)
	}
	dash := timing.Course{ID: "dash", Start: timing.Zone{{To: [3]int{1, 1, 1}}}, Finish: timing.Zone{{From: [3]int{40, 0, 0}, To: [3]int{41, 1, 1}}}}
	p := &player{timer: timing.NewPlayer(timing.NewCourses([]timing.Course{dash}))}
	saved := time.Date(2026, 12, 1, 12, 0, 0, 0, time.UTC)
	if err := p.restore(saved.Add(time.Minute), state); err != nil {
		t.Fatal(err)
	}
	if runs := p.runs(saved.Add(time.Minute)); p.name != "Alice" || len(runs) != 1 || runs[0].Course != "dash" || !runs[0].Waiting {
		t.Errorf("%s has %+v", p.name, runs)
	}
	if want := []LostRun{{"tower", "expired", saved}}; !slices.Equal(p.missed, want) {
		t.Errorf("missed %+v", p.missed)
	}
}

func TestFoldKeepsTheSignsThatTellNamesApart(t *testing.T) {
	if got := Fold([]string{"ＴＯＰ", "Ａｎｎ①"}); got != "top ann①" {
		t.Errorf("got %q", got)
	}
}
