package events_test

import (
	"fmt"
	"testing"
	"time"

	"go.uber.org/goleak"

	"tasidecar/internal/sim/playtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func eventConfig(id, name string, from, to time.Duration, rest string) string {
	now := time.Now()
	return fmt.Sprintf("[[event]]\nid = %q\nname = %q\ncourses = ['dash']\nfrom = %q\nto = %q\n%s\n",
		id, name, now.Add(from).Format(time.RFC3339), now.Add(to).Format(time.RFC3339), rest)
}

func TestEventStandingsInChatAndOnTheScoreboard(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash+eventConfig("cup", "Cup 2", -time.Hour, 49*time.Hour+10*time.Minute, "")+
		eventConfig("next", "Next", 90*time.Minute+20*time.Second, 3*time.Hour, "scoring = 'points'"))
	alice := w.Join("Alice", playtest.V1_8)
	alice.Hears("Cup 2 has begun! It ends in 2 d 1 h. Courses: Dash")
	alice.Ask("/ta event", "No times yet")
	alice.Hears("Other events: Next")
	alice.Ask("/ta event next", "Next begins in 1 h 30 min")
	alice.Ask("/ta event nope", "Name an event: Cup 2, Next")

	for i := range 11 {
		w.Join(fmt.Sprint("p", i), playtest.V1_8).Dash(40 + i/2)
	}
	w.AwaitScore("p10", "ta.evt.cup", 11)
	alice.Dash(60)
	alice.Hears("Your place in Cup 2: 12 of 12, with 00:03.000")
	alice.Ask("/ta event Cup 2", "3. p3 00:02.050")
	alice.Hears("Page 1 of 2")
	alice.Ask("/ta event cup 99", "12. Alice 00:03.000")

	w.AwaitScore("Alice", "ta.evt.cup", 12)
	w.Server.Console.Save()
	alice.Quit()
	gone := func() bool {
		scores := w.Server.Console.Scores("ta.evt.cup")
		return scores["Alice"] == 0 && scores["p1"] == 1
	}
	w.Eventually("the place of a player who left to go", gone)
	w.Server.Console.RollBack()
	w.Join("Bob", playtest.V1_8).Dash(45)
	w.AwaitScore("Bob", "ta.evt.cup", 11)
	w.Eventually("the place that a crash brought back to go", gone)
}
