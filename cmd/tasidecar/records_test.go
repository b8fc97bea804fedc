package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/rogpeppe/go-internal/testscript"

	"tasidecar/internal/course"
	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/gameserver/mirror"
	"tasidecar/internal/gameserver/rewards"
	"tasidecar/internal/records"
	"tasidecar/internal/records/database"
	"tasidecar/internal/records/local"
	simconsole "tasidecar/internal/sim/console"
	"tasidecar/internal/sim/model"
	"tasidecar/rcon"
	"tasidecar/timing"
)

const recordsConfig = `listen = "127.0.0.1:0"
data_dir = "data"
[backend]
address = "127.0.0.1:25566"
forwarding = "none"
[auth]
mode = "offline"
[rcon]
address = %q
password = "secret"
[[course]]
id = "dash"
name = "&bダッシュ"
start = { from = [0, 64, -2], to = [2, 67, 2] }
finish = { from = [40, 64, -2], to = [41, 67, 2] }
`

func TestRecords(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:   "testdata/records",
		Setup: setUpRecords,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"console": onConsole, "event": declareEvent, "finish": recordFinish,
			"follow": followRecords, "score": awaitScore, "timerun": timeRun,
		},
	})
}

// setUpRecords gives a script a server, and two configs: sidecar.toml and other/sidecar.toml.
func setUpRecords(env *testscript.Env) error {
	server, err := simconsole.Start(simconsole.Options{Password: "secret"})
	if err != nil {
		return err
	}
	env.Defer(server.Close)
	env.Values["server"] = server
	env.Setenv("TZ", "UTC")
	if err := os.Mkdir(env.WorkDir+"/other", 0o755); err != nil {
		return err
	}
	for _, name := range []string{"/sidecar.toml", "/other/sidecar.toml"} {
		if err := os.WriteFile(env.WorkDir+name, fmt.Appendf(nil, recordsConfig, server.Addr()), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func scriptServer(ts *testscript.TestScript) *simconsole.Server {
	return ts.Value("server").(*simconsole.Server)
}

func scriptStore(ts *testscript.TestScript) *records.Store {
	s, err := records.Open(context.Background(), records.Options{DataDir: ts.MkAbs("data")})
	ts.Check(err)
	ts.Defer(func() { s.Close() })
	return s
}

// onConsole is "console old", "console stop", or "console COMMAND...", which prints the reply.
func onConsole(ts *testscript.TestScript, _ bool, args []string) {
	switch server := scriptServer(ts); args[0] {
	case "old":
		server.SetDialect(simconsole.Old)
	case "stop":
		server.Stop()
	default:
		fmt.Fprintln(ts.Stdout(), server.Run(strings.Join(args, " ")))
	}
}

// followRecords is "follow": it holds the data directory and mirrors it, as the service does.
func followRecords(ts *testscript.TestScript, _ bool, _ []string) {
	unlock, err := database.Lock(ts.MkAbs("data"))
	ts.Check(err)
	client := rcon.New(scriptServer(ts).Addr(), "secret")
	journal, err := local.Open(ts.MkAbs("data"))
	ts.Check(err)
	m := mirror.New(mirror.Options{Store: scriptStore(ts), Journal: journal, Console: console.New(client), Online: func() map[uuid.UUID]string { return nil }})
	m.Configure(rewards.Terms{Courses: []*course.Course{{Course: timing.Course{ID: "dash"}, Short: "dash"}}})
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { m.Run(ctx) })
	ts.Defer(func() { cancel(); running.Wait(); client.Close(); journal.Close(); _ = unlock() })
}

// awaitScore is "score HOLDER OBJECTIVE VALUE", where VALUE may be "none".
func awaitScore(ts *testscript.TestScript, _ bool, args []string) {
	var got string
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		got = "none"
		if value, ok := scriptServer(ts).Score(args[0], args[1]); ok {
			got = fmt.Sprint(value)
		}
		if got == args[2] {
			return
		}
	}
	ts.Fatalf("the score is still %s", got)
}

// declareEvent is "event ID SCORING COURSE...". It declares an event of March 2026, as the service would.
func declareEvent(ts *testscript.TestScript, _ bool, args []string) {
	from := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	ts.Check(scriptStore(ts).SetEvents(context.Background(), []course.Event{
		{ID: args[0], Scoring: course.Scoring(args[1]), Courses: args[2:], From: from, To: from.AddDate(0, 1, 0)},
	}))
}

// recordFinish is "finish NAME COURSE TIME METHOD DAY".
func recordFinish(ts *testscript.TestScript, _ bool, args []string) {
	took, err := time.ParseDuration(args[2])
	ts.Check(err)
	day, err := time.Parse(time.DateOnly, args[4])
	ts.Check(err)
	_, err = scriptStore(ts).Record(context.Background(), records.Finish{
		Player: uuid.NewMD5(uuid.Nil, []byte(args[0])), Name: args[0], Course: args[1], Time: took, AtMost: took + timing.Tick, Method: args[3], At: day,
	})
	ts.Check(err)
}

// timeRun is "timerun NAME [forged|damaged|untraced]". It stores a run of 80 ticks
// with a stall of 600 ms and a rubber band.
func timeRun(ts *testscript.TestScript, _ bool, args []string) {
	player := timing.NewPlayer(timing.NewCourses([]timing.Course{{
		ID: "dash", Revision: "r1",
		Start:  timing.Zone{{From: [3]int{0, 64, -2}, To: [3]int{2, 67, 2}}},
		Finish: timing.Zone{{From: [3]int{40, 64, -2}, To: [3]int{41, 67, 2}}},
	}}))
	began := time.Date(2026, 3, 14, 18, 30, 0, 0, time.UTC)
	player.Step(began, timing.Input{Kind: timing.Joined, Cadence: timing.EveryTick})
	var result *timing.Result
	pos := timing.Vec{X: 0.5, Y: 64}
	for tick := 1; result == nil && tick < 200; tick++ {
		at := began.Add(time.Duration(tick) * timing.Tick)
		if tick >= 20 && tick < 32 {
			at = began.Add(32 * timing.Tick)
		}
		if tick == 50 {
			pos.X -= 3
			player.Step(at, timing.Input{Kind: timing.Teleported, Pos: pos})
			player.Step(at, timing.Input{Kind: timing.TeleportAnswered, Pos: pos})
		}
		pos.X += 0.5
		for _, outcome := range model.Step(player, at, timing.Input{Kind: timing.Move, Pos: pos, Ground: true}) {
			result = outcome.Result
		}
	}
	if result == nil {
		ts.Fatalf("the run did not finish")
		return
	}
	f := records.Finish{
		Player: uuid.NewMD5(uuid.Nil, []byte(args[0])), Name: args[0], Course: "dash", Revision: "r1", At: began,
		Time: result.Time, WallClock: result.WallClock, Ticks: result.Ticks, Counted: result.Counted,
		Method: result.Method.String(), Protocol: 47, Rules: timing.RulesVersion, Trace: result.Trace, AtMost: result.AtMost,
	}
	switch args[len(args)-1] {
	case "forged":
		f.Time -= time.Second
	case "damaged":
		f.Trace = f.Trace[:len(f.Trace)/2]
	case "translated":
		f.ClientProtocol, f.Translator = 340, "ViaVersion"
	case "untraced":
		f.Trace = nil
	}
	_, err := scriptStore(ts).Record(context.Background(), f)
	ts.Check(err)
}
