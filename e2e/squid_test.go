package e2e

import (
	"fmt"
	"net"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"tasidecar/e2e/rig"
	"tasidecar/internal/i18n"
	"tasidecar/internal/sim/console"
)

var squidVersions = []string{"1.8.8", "1.12.2", "1.21.4"}

// squid is a flying-squid server, a stand-in for its RCON port, and the sidecar in front.
type squid struct {
	t       *testing.T
	version string
	server  *rig.Node
	console *console.Server
	sidecar *rig.Sidecar
	config  string // its path
}

// startSquid takes the server's options, and the part of the config that follows [rcon].
func startSquid(t *testing.T, version string, options map[string]any, config string) *squid {
	options["version"] = version
	s := &squid{t: t, version: version, server: rig.StartNode(t, "squid-server.js", options)}
	port := s.server.Await("listening", nil)["port"]
	s.server.Await("ready", nil)

	dialect, tp := console.Old, "tp %s %f %f %f %f"
	if version == "1.21.4" {
		dialect, tp = console.New, "execute at Alice run "+tp
	}
	var err error
	s.console, err = console.Start(console.Options{Password: "secret", Dialect: dialect, Other: func(command string) (string, bool) {
		var player string
		var x, y, z, yaw float64
		if n, _ := fmt.Sscanf(command, tp, &player, &x, &y, &z, &yaw); n < 4 {
			return "", false
		}
		s.server.Order("teleport", map[string]any{"player": player, "to": []float64{x, y, z}, "yaw": yaw})
		return "Teleported " + player, true
	}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.console.Close)

	s.config = rig.WriteConfig(t, rig.OfflineConfig(fmt.Sprint("127.0.0.1:", port), s.console.Addr())+config)
	s.sidecar = rig.StartSidecar(t, s.config)
	return s
}

type squidBot struct{ *rig.Node }

func (s *squid) join(name, locale string) squidBot {
	_, port, _ := net.SplitHostPort(s.sidecar.Addr)
	number, _ := strconv.Atoi(port)
	bot := squidBot{rig.StartNode(s.t, "squid-bot.js", map[string]any{"port": number, "name": name, "version": s.version, "locale": locale})}
	bot.Await("spawned", nil)
	return bot
}

// signIn does what an admin must in offline mode.
func (s *squid) signIn(admin squidBot) {
	admin.ask("/ta login", "/ta login")
	login := regexp.MustCompile(`/ta login \w+`)
	rig.Eventually(s.t, "a code", func() bool { return login.MatchString(s.sidecar.Log()) })
	admin.Order("chat", map[string]any{"text": login.FindString(s.sidecar.Log())})
}

func (s *squid) awaitScore(holder, objective string, want int) {
	s.t.Helper()
	var got int32
	rig.Eventually(s.t, objective, func() (set bool) {
		got, set = s.console.Score(holder, objective)
		return set
	})
	if int(got) != want {
		s.t.Fatalf("%s of %s is %d, want %d", objective, holder, got, want)
	}
}

// run gives the bot's own count of its ticks from x = from to x = to, in milliseconds.
func (b squidBot) run(from, to float64, stallMillis int) int {
	b.Order("run", map[string]any{"from": from, "to": to, "stallMs": stallMillis})
	return int(b.Await("ran", nil)["ticks"].(float64)) * 50
}

func (b squidBot) reads(event, text string) rig.Event {
	return b.Await(event, func(e rig.Event) bool { return strings.Contains(e["text"].(string), text) })
}

func (b squidBot) ask(command, answer string) {
	b.Order("chat", map[string]any{"text": command})
	b.reads("message", answer)
}

const squidCourse = `
[chat]
admins = ["Alice"]
script_token = "a-token-for-scripts"
[[course]]
id = "dash"
name = "&bDash 塔"
start = { from = [0, 5, 6], to = [2, 8, 10] }
checkpoints = [{ from = [9, 5, 6], to = [9, 8, 10] }]
finish = { from = [18, 5, 6], to = [19, 8, 10] }
spawn = [1.5, 5, 8.5]
`

// A footprint reaches 0.3 beyond the player's position.
const squidStartEdge, squidFinishEdge = 3.3, 17.7

func squidSpawn() map[string]any { return map[string]any{"spawn": []float64{1.5, 5, 8.5}} }

func TestBotRunsACourseOnFlyingSquid(t *testing.T) {
	for _, version := range squidVersions {
		t.Run(version, func(t *testing.T) {
			s := startSquid(t, version, squidSpawn(), squidCourse)
			millis := s.join("Alice", "en_us").run(squidStartEdge, squidFinishEdge, 1000)
			s.awaitScore("Alice", "ta.runs.dash", 1)
			s.awaitScore("Alice", "ta.last.dash", millis)
			s.awaitScore("Alice", "ta.best.dash", millis)
			s.awaitScore("Alice", "ta.rank.dash", 1)
			t.Logf("the bot counted %d ms, and so did the sidecar", millis)
		})
	}
}

func TestBotFallsIsReturnedAndFinishesOnFlyingSquid(t *testing.T) {
	course := squidCourse + "fall_below = 3\npractice = true\njoinable = true\n"
	for _, version := range squidVersions {
		t.Run(version, func(t *testing.T) {
			s := startSquid(t, version, squidSpawn(), course)
			s.server.Order("fill", map[string]any{"from": []int{14, 0, 6}, "to": []int{15, 4, 10}})
			s.server.Await("filled", nil)
			bot := s.join("Alice", "en_us")
			bot.Order("run", map[string]any{"from": squidStartEdge, "to": squidFinishEdge, "jumpAt": 13})
			ran := bot.Await("ran", nil)
			if ran["teleports"] != 1.0 {
				t.Errorf("the bot was teleported %v times, want once", ran["teleports"])
			}
			millis := int(ran["ticks"].(float64)) * 50
			s.awaitScore("Alice", "ta.last.dash", millis)
			bot.reads("message", "Falls: 1")
			t.Logf("the bot counted %d ms, and so did the sidecar", millis)

			bot.ask("/ta practice", "You are practising")
			bot.reads("actionBar", "Practising Dash 塔")
			bot.run(0, 24, 0)
			bot.ask("/ta set", "Place kept")
			bot.run(0, 28, 0)
			bot.Order("chat", map[string]any{"text": "/ta back"})
			bot.Await("teleported", func(e rig.Event) bool { return e["x"].(float64) > 24 && e["x"].(float64) < 28 })
			bot.ask("/ta practice", "Practice is over")
			bot.ask("/ta join dash", "You are at Dash 塔")
		})
	}
}

func TestBotsUseEveryCommandInBothLanguages(t *testing.T) {
	for _, version := range squidVersions {
		t.Run(version, func(t *testing.T) {
			s := startSquid(t, version, squidSpawn(), squidCourse)
			alice, bob := s.join("Alice", "en_us"), s.join("Bob", "ja_jp")
			bob.ask("/ta scan", "管理者のみ")
			bob.ask("/ta restart", "コース上でのみ")
			squidTour(t, s, alice, bob, [...]string{
				"Time attack", "No times yet", "Go! Dash 塔", "Checkpoint 1/1: 00:0", "Finished Dash 塔 in %s (rank 1)", "A wall clock would say",
				"New course record!", "Alice が Dash 塔 のコースレコード %s", "1. Alice %s", "Your best on Dash 塔: %s (rank 1)",
				"The live timer is off", "The live timer is on", "it was cancelled", "You have no run in progress",
				"still needs a finish", "needs a checkpoint", "are removed", "The config is reloaded", "under [pads]",
			})
		})
		t.Run(version+" in Japanese", func(t *testing.T) {
			s := startSquid(t, version, squidSpawn(), squidCourse)
			alice, bob := s.join("Alice", "ja_jp"), s.join("Bob", "en_gb")
			bob.ask("/ta reload", "Only the timer's admins")
			bob.ask("/ta restart", "only while you are on a course")
			squidTour(t, s, alice, bob, [...]string{
				"タイムアタック", "まだ記録がありません", "スタート！ Dash 塔", "チェックポイント 1/1: 00:0", "Dash 塔 を %s でゴール！（1位）", "ストップウォッチの値",
				"コースレコード更新！", "Alice set the record on Dash 塔: %s", "1位 Alice %s", "Dash 塔 の自己ベスト: %s（1位）",
				"オフにしました", "オンにしました", "キャンセルされました", "計測中のコースはありません",
				"まだゴールがありません", "チェックポイントが必要です", "削除しました", "再読み込みしました", "[pads] にワールド",
			})
		})
	}
}

// squidTour takes the messages in the order in which they come; %s is the run's time.
func squidTour(t *testing.T, s *squid, alice, bob squidBot, messages [19]string) {
	var clock string
	left := messages[:]
	next := func() string {
		message := strings.ReplaceAll(left[0], "%s", clock)
		left = left[1:]
		return message
	}
	alice.ask("/ta help", next())
	alice.ask("/ta top", next())

	clock = i18n.Clock(time.Duration(alice.run(squidStartEdge, squidFinishEdge, 0)) * time.Millisecond)
	alice.reads("message", next())
	alice.reads("message", next())
	if finish, hover := alice.reads("message", next()), next(); !strings.Contains(finish["json"].(string), hover) {
		t.Errorf("no %q under the pointer in %s", hover, finish["json"])
	}
	alice.reads("actionBar", "Dash 塔 00:01.")
	alice.reads("actionBar", "Dash 塔 "+clock)
	alice.reads("message", next())
	bob.reads("message", next())
	alice.ask("/ta top dash", next())
	s.server.Order("tell", map[string]any{"player": "Alice", "text": "a-token-for-scripts best"})
	alice.reads("message", next())
	alice.ask("/ta timer", next())
	alice.ask("/ta timer", next())

	for alice.Take("teleported", nil) != nil { // those of joining
	}
	alice.Order("chat", map[string]any{"text": "/ta restart"})
	alice.Await("teleported", func(e rig.Event) bool { return e["x"] == 1.5 })
	alice.run(squidStartEdge, 5, 0)
	alice.ask("/ta cancel", next())
	alice.ask("/ta cancel", next())

	s.signIn(alice)
	alice.ask("/ta course start lap", next())
	alice.ask("/ta course finish lap", next())
	alice.ask("/ta course remove lap", "/ta course confirm")
	alice.ask("/ta course confirm", next())
	alice.ask("/ta reload", next())
	alice.ask("/ta scan", next())

	if s.version != "1.21.4" { // later clients complete from the command tree
		alice.Order("complete", map[string]any{"text": "/ta t"})
		if got := alice.Await("completed", nil)["matches"]; got != `["top","timer"]` {
			t.Errorf("completions are %v", got)
		}
	}
	if shown := alice.Take("message", func(e rig.Event) bool { return strings.Contains(e["json"].(string), "a-token") }); shown != nil {
		t.Errorf("the player saw %v", shown)
	}
}
