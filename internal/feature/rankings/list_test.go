package rankings_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tasidecar/internal/sim/playtest"
)

func TestTheListIsGroupedSortedAndMarked(t *testing.T) {
	config := playtest.Admins + playtest.Dash + "category = 'Beginner'\n"
	for i, c := range [][2]string{{"lv10", "Advanced"}, {"lv2", "advanced"}, {"lv1", "Beginner"}, {"maze", ""}} {
		config += fmt.Sprintf("[[course]]\nid = %q\ncategory = %q\nstart = { from = [0, 9, %[3]d], to = [0, 9, %[3]d] }\nfinish = { from = [9, 9, %[3]d], to = [9, 9, %[3]d] }\n", c[0], c[1], 100*i)
	}
	config = strings.Replace(config, `category = ""`, "", 1)
	alice := playtest.NewWorld(t, config).Finisher("Alice", 60)
	list := func(command, last string, want ...string) {
		t.Helper()
		before := len(alice.Messages())
		alice.Ask(command, last)
		got := alice.Messages()[before:]
		got = got[slices.IndexFunc(got, func(m string) bool { return strings.HasPrefix(m, "Courses") }):]
		if !slices.EqualFunc(got, want, strings.HasPrefix) {
			t.Errorf("%s gave %q", command, got)
		}
	}
	list("/ta list", "lv10", "Courses (cleared: 1/5) [Not yet cleared]", "maze", "- Beginner -", "✔ Dash 00:03.000", "lv1", "- advanced -", "lv2", "lv10")
	alice.Hears("maze no time")
	alice.Ask("/ta course set maze category 「&6Ice Boat」", "Set category")
	alice.Hears("is ready to run")
	list("/ta list uncleared", "maze no time", "Courses (cleared: 1/5) [All]", "- Beginner -", "lv1", "- advanced -", "lv2", "lv10", "- Ice Boat -", "maze")
}

func TestDraftsAreNotNoCourses(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Admins)
	alice, bob := w.Join("Alice", playtest.V1_8), w.Join("Bob", playtest.V1_8)
	bob.Ask("/ta list", "no courses yet")
	alice.Ask("/ta course start tower", "still needs a finish")
	alice.Ask("/ta list", "Drafts: 1")
	bob.Ask("/ta top", "courses here are still being built")
	bob.Ask("/ta join tower", "tower is still being built")
}
