package accuracy

import (
	"reflect"
	"strings"
	"testing"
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
// a share of a percent, so it takes the cases whose targets leave room.
func TestTargetsHoldOnASmallSample(t *testing.T) {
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
			t.Errorf("%s: %+v, want %s", row.Name, row.All.Ours, row.Target.Text)
		}
		// If a wall clock did well too, the links would be testing nothing.
		if wall := row.All.Healthy; wall.atLeast(wall.Exact, 60) || wall.atMost(wall.Faster, 25) {
			t.Errorf("%s: a wall clock scores %+v", row.Name, wall)
		}
	}
}

func TestTheSeedDecidesTheFigures(t *testing.T) {
	measure := func(seed uint64) []Scores {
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

func TestAMissedTargetIsReported(t *testing.T) {
	row := Row{Case: named(t, "1.8, no stops")[0]}
	for _, miss := range []int{0, 0, -1, 3} {
		row.All.Ours.add(miss)
	}
	var out strings.Builder
	if err := Report(&out, []Row{row}); err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(strings.Fields(out.String()), " "); !strings.Contains(got, "4 50.00% 25.00% 25.00% -1 to +3 MISSED: 100% exact") {
		t.Errorf("got %s", out.String())
	}
}
