package sidecar

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tasidecar/internal/records/database"
	"tasidecar/internal/sim"
)

func TestFinishesAreToldRankedAndScored(t *testing.T) {
	w := newWorld(t, dash)
	alice, bob := w.join("Alice", v1_8), w.join(".Bedrock_1", v1_21)
	must(t, bob.SetLocale("ja_jp"))

	alice.dash(100)
	alice.hears("Go! Dash")
	alice.hears("Finished Dash in 00:05.000 (rank 1)")
	alice.hears("New course record!")
	bob.hears("Alice が Dash のコースレコード 00:05.000")
	if bars := alice.ActionBars(); bars[len(bars)-1] != "Dash 00:05.000" {
		t.Errorf("the live timer ended on %q", bars[len(bars)-1])
	}

	bob.dash(120)
	bob.hears("Dash を 00:06.000 でゴール！（2位）")
	alice.hears(".Bedrock_1 set a personal best of 00:06.000 on Dash (rank 2)")

	alice.teleport(0.5)
	alice.dash(105)
	alice.hears("Finished Dash in 00:05.250 +0.250 (your best is rank 1)")
	bob.hears("00:05.250 でゴール（自己ベストは1位）")
	bob.teleport(0.5)
	bob.dash(100)
	bob.hears("00:05.000 でゴール！（1位） -1.000")
	bob.hears("自己ベスト更新") // equalling the record does not beat it

	w.awaitScore("Alice", "ta.runs.dash", 2)
	w.awaitScore("Alice", "ta.last.dash", 5250)
	w.awaitScore("Alice", "ta.best.dash", 5000)
	w.awaitScore(".Bedrock_1", "ta.rank.dash", 1)
}

func TestCheckpointShowsTheGapToTheBest(t *testing.T) {
	w := newWorld(t, dash+"checkpoints = [{ from = [20, 64, -2], to = [20, 67, 2] }]\n")
	alice := w.join("Alice", v1_8)
	alice.strides(3, 10, 19, 20.5, 30, 39, 40.5)
	alice.hears("Checkpoint 1/1: 00:00.150")
	alice.hears("New course record!")
	alice.teleport(0.5)
	alice.strides(3, 12, 20.5)
	alice.hears("Checkpoint 1/1: 00:00.100 -0.050")
}

func TestAnnouncementsCanBeLimited(t *testing.T) {
	for level, want := range map[string]int{"all": 3, "bests": 2, "records": 1, "none": 0} {
		t.Run(level, func(t *testing.T) {
			w := newWorld(t, "[chat]\nannounce = \""+level+"\"\n"+dash)
			alice, bob, watcher := w.join("Alice", v1_8), w.join("Bob", v1_8), w.join("Watcher", v1_8)
			alice.hears(alice.dash(50))
			bob.hears(bob.dash(60))
			alice.teleport(0.5)
			alice.hears(alice.dash(70))
			w.awaitScore("Alice", "ta.runs.dash", 2)
			watcher.ask("/ta help", "Time attack")
			if heard := watcher.Messages(); len(heard)-1 != want {
				t.Errorf("want %d announcements, heard %q", want, heard)
			}
		})
	}
}

func TestAVoidRunSaysWhyOnce(t *testing.T) {
	w := newWorld(t, dash)
	alice := w.join("Alice", v1_21)
	alice.strides(3, 4, 5)
	alice.hears("Go!")
	alice.teleport(40.5)
	alice.strides(40.6, 40.7)
	alice.hears("Your run on Dash is over: you were teleported.")
	alice.neverHeard("Finished")
	if n := strings.Count(strings.Join(alice.Messages(), "\n"), "is over"); n != 1 {
		t.Errorf("told %d times", n)
	}
	w.awaitLog(`reason=teleport world=minecraft:overworld place=`)
}

func TestQuittingOnTheFinishStillCounts(t *testing.T) {
	w := newWorld(t, dash)
	alice := w.join("Alice", v1_8)
	alice.dash(50)
	must(t, alice.Type("/hello"))
	w.eventually("the moves to arrive", func() bool { return len(w.server.Player("Alice").Commands()) > 0 })
	alice.quit()
	w.awaitScore("Alice", "ta.best.dash", 2500)
}

func TestScoresCatchUpAndComeBack(t *testing.T) {
	w := newWorld(t, dash)
	w.server.Console.Stop()
	alice := w.join("Alice", v1_8)
	alice.hears(alice.dash(50))
	must(t, w.server.Console.Resume())
	w.awaitScore("Alice", "ta.runs.dash", 1)

	w.server.Stop()
	w.server.Console.Stop()
	w.server.Console.Wipe()
	_, err := sim.Dial(w.ctx, w.sidecar.Addr().String(), "Bob", v1_21)
	if kicked := (sim.Kicked{}); !errors.As(err, &kicked) || !strings.Contains(kicked.Reason, "The server is not running") {
		t.Errorf("joining a server that is down: %v", err)
	}
	must(t, w.server.Console.Resume())
	w.awaitScore("Alice", "ta.best.dash", 2500)
}

func TestANameThatIsASelectorNeverReachesRCON(t *testing.T) {
	w := newWorld(t, "[commands]\non_finish = [\"give {player} cake\"]\n"+dash+"spawn = [0.5, 64, 0.5]\n")
	for _, name := range []string{"@a", "**"} {
		everyone := w.join(name, v1_8)
		everyone.hears("Finished Dash in " + everyone.dash(50))
		everyone.ask("/ta restart", "Your name cannot be used")
	}
	alice := w.join("Alice", v1_8)
	alice.dash(60)
	w.eventually("the reward", func() bool { return slices.Contains(w.server.Console.Commands(), "give Alice cake") })
	if all := strings.Join(w.server.Console.Commands(), "\n"); strings.Contains(all, "@a") {
		t.Errorf("RCON got:\n%s", all)
	}
}

func TestASecondSidecarIsRefused(t *testing.T) {
	w := newWorld(t, dash)
	if _, err := Start(w.ctx, w.path); !errors.Is(err, database.ErrLocked) {
		t.Errorf("got %v", err)
	}
}

func TestARecordReachesDiscordTheWebAndTheMetrics(t *testing.T) {
	posts := make(chan string, 1)
	webhook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		posts <- string(body)
	}))
	defer webhook.Close()
	w := newWorld(t, "[web]\nlisten = \"127.0.0.1:0\"\n[metrics]\nlisten = \"127.0.0.1:0\"\n[discord]\nwebhook_url = \""+webhook.URL+"/hook\"\n"+dash)
	alice := w.join("Alice", v1_8)
	alice.hears(alice.dash(50))
	if post := <-posts; !strings.Contains(post, "Alice") || !strings.Contains(post, "00:02.500") {
		t.Errorf("posted %s", post)
	}

	metrics := regexp.MustCompile(`"serving metrics" address=(\S+)`).FindStringSubmatch(w.logged())[1]
	defer http.DefaultClient.CloseIdleConnections()
	for url, want := range map[string]string{
		"http://" + w.sidecar.WebAddr().String() + "/": "00:02.500",
		"http://" + metrics + "/metrics":               `{method="counted"} 1`,
	} {
		response, err := http.Get(url)
		must(t, err)
		body, _ := io.ReadAll(response.Body)
		response.Body.Close()
		if !strings.Contains(string(body), want) {
			t.Errorf("%s lacks %s:\n%s", url, want, body)
		}
	}
}
