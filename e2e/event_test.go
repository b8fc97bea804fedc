package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"tasidecar/e2e/rig"
	"tasidecar/internal/i18n"
	"tasidecar/internal/sim/console"
)

const cup = `
[discord]
webhook_url = %q
[[course]]
id = "dash"
start = { from = [0, 5, 6], to = [2, 8, 10] }
finish = { from = [18, 5, 6], to = [19, 8, 10] }
[[event]]
id = "cup"
name = "&6Winter Cup"
courses = ["dash"]
from = %q
to = %q
on_place = { 1 = ["prize {player} gold"], 1-2 = ["prize {player} {rank} {name}"] }
`

// The sidecar is killed twice: while the event is open, and between its two winners' prizes.
func TestBotsPlayAnEventThroughTwoCrashes(t *testing.T) {
	posts := make(chan string, 100)
	discord := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), "Winter Cup") {
			posts <- string(body)
		}
	}))
	defer discord.Close()
	rcon, err := console.Start(console.Options{Password: "secret"})
	if err != nil {
		t.Fatal(err)
	}
	defer rcon.Close()
	options := squidSpawn()
	options["version"] = "1.12.2"
	s := &squid{t: t, version: "1.12.2", console: rcon, server: rig.StartNode(t, "squid-server.js", options)}
	backend := fmt.Sprint("127.0.0.1:", s.server.Await("listening", nil)["port"])
	s.server.Await("ready", nil)

	path := rig.WriteConfig(t, "")
	schedule := func(from, to time.Time) {
		config := rig.OfflineConfig(backend, rcon.Addr()) + fmt.Sprintf(cup, discord.URL, from.Format(time.RFC3339), to.Format(time.RFC3339))
		if err := os.WriteFile(path, []byte(config), 0o600); err != nil {
			t.Fatal(err)
		}
		if s.sidecar != nil {
			s.sidecar.Signal(syscall.SIGHUP)
		}
	}
	var log string
	crash := func() {
		s.sidecar.Stop(syscall.SIGKILL)
		log += s.sidecar.Log()
		s.sidecar = rig.StartSidecar(t, path)
	}
	prizes := func() []string {
		return slices.DeleteFunc(rcon.Commands(), func(c string) bool { return !strings.HasPrefix(c, "prize ") })
	}
	tomorrow := time.Now().Add(24 * time.Hour)
	schedule(tomorrow, tomorrow.Add(time.Hour))
	s.sidecar = rig.StartSidecar(t, path)

	alice := s.join("Alice", "en_us")
	alice.ask("/ta event", "Winter Cup begins in")
	opens := time.Now().Add(time.Second)
	schedule(opens, tomorrow)
	alice.reads("message", "Winter Cup has begun")
	aliceTime := alice.run(squidStartEdge, squidFinishEdge, 0)
	alice.reads("message", "Your place in Winter Cup: 1 of 1")

	crash()
	bob := s.join("Bob", "ja_jp")
	bobTime := bob.run(squidStartEdge, squidFinishEdge, 0)
	bob.reads("message", "Winter Cup での順位: 2人中")
	schedule(opens, time.Now().Add(time.Second))
	bob.reads("message", "Winter Cup の最終結果")
	bob.reads("message", "Alice "+i18n.Clock(time.Duration(aliceTime)*time.Millisecond))
	bob.reads("message", "賞品")

	// The bots run alike, so they often tie.
	earned := func(name string, millis int) []string {
		if millis == min(aliceTime, bobTime) {
			return []string{"prize " + name + " gold", "prize " + name + " 1 Winter Cup"}
		}
		return []string{"prize " + name + " 2 Winter Cup"}
	}
	want := earned("Bob", bobTime)
	// A post is repeated if the sidecar dies before it has Discord's answer.
	rig.Eventually(t, "Bob's prize and the post", func() bool {
		return slices.Equal(prizes(), want) && len(posts) == 1 && strings.Contains(s.sidecar.Log(), "posted an event's result")
	})

	crash()
	s.join("Bob", "ja_jp").ask("/ta event", "Winter Cup の最終結果")
	s.join("Alice", "en_us").reads("message", "Here is your prize")
	want = append(want, earned("Alice", aliceTime)...)
	rig.Eventually(t, "Alice's prize and the objective", func() bool { return len(prizes()) >= len(want) && len(rcon.Scores("ta.evt.cup")) == 3 })
	s.sidecar.Stop(syscall.SIGTERM)
	log += s.sidecar.Log()

	if got := prizes(); !slices.Equal(got, want) {
		t.Errorf("paid %q, want %q", got, want)
	}
	if post := <-posts; len(posts) > 0 || !strings.Contains(post, "Alice") || !strings.Contains(post, "Bob") {
		t.Errorf("Discord got %s and %d more", post, len(posts))
	}
	for _, announcement := range []string{"announcing that an event has opened", "announcing the result"} {
		if n := strings.Count(log, announcement); n != 1 {
			t.Errorf("%s %d times", announcement, n)
		}
	}
}
