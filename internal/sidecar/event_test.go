package sidecar

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

func eventConfig(id, name string, from, to time.Duration, rest string) string {
	now := time.Now()
	return fmt.Sprintf("[[event]]\nid = %q\nname = %q\ncourses = ['dash']\nfrom = %q\nto = %q\n%s\n",
		id, name, now.Add(from).Format(time.RFC3339), now.Add(to).Format(time.RFC3339), rest)
}

func TestEventStandingsInChatAndOnTheScoreboard(t *testing.T) {
	w := newWorld(t, dash+eventConfig("cup", "Cup 2", -time.Hour, 49*time.Hour+10*time.Minute, "")+
		eventConfig("next", "Next", 90*time.Minute+20*time.Second, 3*time.Hour, "scoring = 'points'"))
	alice := w.join("Alice", v1_8)
	alice.hears("Cup 2 has begun! It ends in 2 d 1 h. Courses: Dash")
	alice.ask("/ta event", "No times yet")
	alice.hears("Other events: Next")
	alice.ask("/ta event next", "Next begins in 1 h 30 min")
	alice.ask("/ta event nope", "Name an event: Cup 2, Next")

	for i := range 11 {
		w.join(fmt.Sprint("p", i), v1_8).dash(40 + i/2)
	}
	w.awaitScore("p10", "ta.evt.cup", 11)
	alice.dash(60)
	alice.hears("Your place in Cup 2: 12 of 12, with 00:03.000")
	alice.ask("/ta event Cup 2", "3. p3 00:02.050")
	alice.hears("Page 1 of 2")
	alice.ask("/ta event cup 99", "12. Alice 00:03.000")

	w.awaitScore("Alice", "ta.evt.cup", 12)
	w.server.Console.Save()
	alice.quit()
	gone := func() bool {
		scores := w.server.Console.Scores("ta.evt.cup")
		return scores["Alice"] == 0 && scores["p1"] == 1
	}
	w.eventually("the place of a player who left to go", gone)
	w.server.Console.RollBack()
	w.join("Bob", v1_8).dash(45)
	w.awaitScore("Bob", "ta.evt.cup", 11)
	w.eventually("the place that a crash brought back to go", gone)
}

func TestACoursesOwnCommandsRun(t *testing.T) {
	w := newWorld(t, "[commands]\non_finish = ['pay all {runs}']\n"+dash+`checkpoints = [{ from = [20, 64, -2], to = [21, 67, 2] }]
medals = { gold = "2s", silver = "3s" }
on_start = ["pay start {player} {name}"]
on_checkpoint = ["pay checkpoint {checkpoint}"]
on_first = ["pay first"]
on_medal = ["pay {medal}"]
`)
	w.join("Alice", v1_8).dash(50)
	w.awaitScore("Alice", "ta.med.dash", 2)
	want := []string{"pay all 1", "pay checkpoint 1", "pay first", "pay silver", "pay start Alice Dash"}
	w.eventually(fmt.Sprint(want), func() bool {
		paid := slices.DeleteFunc(w.server.Console.Commands(), func(c string) bool { return !strings.HasPrefix(c, "pay ") })
		return slices.Equal(slices.Sorted(slices.Values(paid)), want)
	})
}
