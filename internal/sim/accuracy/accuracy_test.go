package accuracy

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"tasidecar/internal/sim/model"
)

func named(t *testing.T, name string) []Case {
	for _, c := range Cases() {
		if c.Name == name {
			return []Case{c}
		}
	}
	t.Fatalf("no case %q", name)
	return nil
}

// The full sample is "tasidecar bench accuracy". This one is too small to judge
// a share of a percent, so it takes the cases whose targets are not close.
func TestTargetsHoldOnASmallSample(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	var cases []Case
	for _, c := range Cases() {
		if strings.HasSuffix(c.Name, "no stops") || strings.HasSuffix(c.Name, "three stops") || strings.HasSuffix(c.Name, "ladder") {
			cases = append(cases, c)
		}
	}
	rows, err := Measure(t.Context(), cases, 100, 2)
	if err != nil || len(rows) != 10 {
		t.Fatal(len(rows), err)
	}
	for _, row := range rows {
		if row.Missed() {
			t.Errorf("%s: %+v, want %s", row.Name, row.All, row.Target.Text)
		}
		// If a wall clock did well too, the links would be testing nothing.
		if wall := row.All.Healthy; wall.exact() >= 60 || wall.faster() <= 25 {
			t.Errorf("%s: a wall clock scores %+v", row.Name, wall)
		}
	}
}

func TestTheProofCostsAsLittleAsItsTargetsSay(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	// The second family differs only in its threshold.
	cases := slices.DeleteFunc(pingCases(), func(c Case) bool { return c.Target.met == nil || strings.HasPrefix(c.Name, silentFamilies[1].Name) })
	rows, err := Measure(t.Context(), cases, 100, 2)
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows {
		if row.Missed() {
			t.Errorf("%s: errors %v, want %s", row.Name, row.All.Ours, row.Target.Text)
		}
	}
}

// In these runs a stall covers the start or the finish, and the client is silent soon after it.
func TestAStallIsNotTakenForSlowMotion(t *testing.T) {
	for _, index := range []int{15, 570, 778, 876, 1561} {
		var scores Scores
		c := named(t, "1.9-1.18.1, no stops")[0]
		if err := scores.add(c.trial(model.Mobile, 1, index), c.trial(model.Mobile, 1, index)); err != nil || scores.Ours[0] != 1 || scores.Estimate[0] != 1 {
			t.Errorf("run %d: errors %v, estimated %v (%v)", index, scores.Ours, scores.Estimate, err)
		}
	}
}

func TestTheSeedDecidesTheFigures(t *testing.T) {
	measure := func(seed uint64) map[string]*Scores {
		rows, err := Measure(t.Context(), named(t, "1.9-1.18.1, three stops"), 20, seed)
		if err != nil {
			t.Fatal(err)
		}
		return rows[0].Links
	}
	if !reflect.DeepEqual(measure(1), measure(1)) || reflect.DeepEqual(measure(1), measure(2)) {
		t.Error("want the same figures from one seed, and others from another")
	}
}

func TestAShaperBeatsTheEstimateButNotTheBound(t *testing.T) {
	rows, err := Measure(t.Context(), named(t, "1.9-1.18.1, delay moved to the download"), 40, 2)
	if err != nil {
		t.Fatal(err)
	}
	if all := rows[0].All; all.Estimate.faster() < 50 || all.AtMost.faster() > 0 || all.Ours.faster() > 0 {
		t.Errorf("errors: estimated %v, at most %v, by default %v", all.Estimate, all.AtMost, all.Ours)
	}
}

func TestNoTranslatorMakesATimeFaster(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	rows, err := Measure(t.Context(), translatedCases(), 50, 2)
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows {
		if row.Missed() {
			t.Errorf("%s: errors %v, of those called counted %v, on broadband %v", row.Name, row.All.Ours, row.All.Counted, row.Links["broadband"].Ours)
		}
	}
}

func TestAMissedTargetIsReported(t *testing.T) {
	for want, spoil := range map[string]func(*Scores){
		"6 83.33% 16.67% +0 (-1 to +0) 100.00% / 0.00% (0 to +0) MISSED: 100% exact": func(s *Scores) { s.Ours.add(-1) },
		"+0 (0 to +0) 100.00% / 16.67% (-1 to +0) MISSED":                            func(s *Scores) { s.Estimate.add(-1) },
		"5 100.00% 0.00% +0 (0 to +0) 100.00% / 0.00% (0 to +0) MISSED":              func(s *Scores) { s.AtMost.add(-2) },
		"100.00% / 0.00% (0 to +0) MISSED":                                           func(s *Scores) { s.Counted.add(1) },
	} {
		rows, err := Measure(t.Context(), named(t, "1.8, no stops"), 1, 1)
		if err != nil {
			t.Fatal(err)
		}
		spoil(&rows[0].All)
		var out strings.Builder
		if err := Report(&out, rows); err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(strings.Join(strings.Fields(out.String()), " "), want) {
			t.Errorf("want %q in %s", want, out.String())
		}
	}
}
