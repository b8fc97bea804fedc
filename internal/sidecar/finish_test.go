package sidecar_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tasidecar/internal/course"
	"tasidecar/internal/records"
	"tasidecar/internal/records/database"
	"tasidecar/internal/sidecar"
	"tasidecar/internal/sim"
	"tasidecar/internal/sim/playtest"
)

func TestQuittingOnTheFinishStillCounts(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash)
	alice := w.Join("Alice", playtest.V1_8)
	alice.Dash(50)
	playtest.Must(t, alice.Type("/hello"))
	w.Eventually("the moves to arrive", func() bool { return len(w.Server.Player("Alice").Commands()) > 0 })
	alice.Quit()
	w.AwaitScore("Alice", "ta.best.dash", 2500)
}

func TestScoresCatchUpAndComeBack(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash)
	w.Server.Console.Stop()
	alice := w.Join("Alice", playtest.V1_8)
	alice.Hears(alice.Dash(50))
	playtest.Must(t, w.Server.Console.Resume())
	w.AwaitScore("Alice", "ta.runs.dash", 1)

	w.Server.Stop()
	w.Server.Console.Stop()
	w.Server.Console.Wipe()
	_, err := sim.Dial(w.Ctx, w.Sidecar.Addr().String(), "Bob", playtest.V1_21)
	if kicked := (sim.Kicked{}); !errors.As(err, &kicked) || !strings.Contains(kicked.Reason, "The server is not running") {
		t.Errorf("joining a server that is down: %v", err)
	}
	playtest.Must(t, w.Server.Console.Resume())
	w.AwaitScore("Alice", "ta.best.dash", 2500)
}

func TestANameThatIsASelectorNeverReachesRCON(t *testing.T) {
	w := playtest.NewWorld(t, "[commands]\non_finish = [\"give {player} cake\"]\n"+playtest.Dash+"spawn = [0.5, 64, 0.5]\n")
	for _, name := range []string{"@a", "**"} {
		everyone := w.Join(name, playtest.V1_8)
		everyone.Hears("Finished Dash in " + everyone.Dash(50))
		everyone.Ask("/ta restart", "Your name cannot be used")
	}
	alice := w.Join("Alice", playtest.V1_8)
	alice.Dash(60)
	w.Eventually("the reward", func() bool { return slices.Contains(w.Server.Console.Commands(), "give Alice cake") })
	if all := strings.Join(w.Server.Console.Commands(), "\n"); strings.Contains(all, "@a") {
		t.Errorf("RCON got:\n%s", all)
	}
}

func TestASecondSidecarIsRefused(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash)
	if _, err := sidecar.Start(w.Ctx, w.Path); !errors.Is(err, database.ErrLocked) {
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
	w := playtest.NewWorld(t, "[web]\nlisten = \"127.0.0.1:0\"\npublic_url = \"https://example.net\"\n[metrics]\nlisten = \"127.0.0.1:0\"\n[discord]\nwebhook_url = \""+webhook.URL+"/hook\"\n"+playtest.Dash)
	alice := w.Join("Alice", playtest.V1_8)
	alice.Hears(alice.Dash(50))
	if post := <-posts; !strings.Contains(post, "Alice") || !strings.Contains(post, "00:02.500") || !strings.Contains(post, "https://example.net/runs/1") {
		t.Errorf("posted %s", post)
	}

	metrics := regexp.MustCompile(`"serving metrics" address=(\S+)`).FindStringSubmatch(w.Logged())[1]
	defer http.DefaultClient.CloseIdleConnections()
	for url, want := range map[string]string{
		"http://" + w.Sidecar.WebAddr().String() + "/": "00:02.500",
		"http://" + metrics + "/metrics":               `{method="counted"} 1`,
	} {
		response, err := http.Get(url)
		playtest.Must(t, err)
		body, _ := io.ReadAll(response.Body)
		response.Body.Close()
		if !strings.Contains(string(body), want) {
			t.Errorf("%s lacks %s:\n%s", url, want, body)
		}
	}
}

func TestAFinishRecoveredAtTheStartKeepsItsMedal(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash+"medals = { gold = \"3s\" }\n")
	w.Finisher("Alice", 50)
	w.Stop()
	files, err := filepath.Glob(filepath.Join(filepath.Dir(w.Path), "data", database.RecordsFile+"*"))
	playtest.Must(t, err)
	for _, file := range files {
		playtest.Must(t, os.Remove(file))
	}

	w.Start()
	var run records.Run
	w.Eventually("the finish to be recovered", func() bool {
		run, err = w.Records().Run(w.Ctx, 1)
		return err == nil
	})
	if medal := run.Then.Medal; medal != course.Gold {
		t.Errorf("its medal is %s", medal)
	}
}
