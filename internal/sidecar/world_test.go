package sidecar

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"tasidecar/internal/i18n"
	"tasidecar/internal/sim"
	"tasidecar/internal/sim/console"
	"tasidecar/timing"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	waitLimit = 30 * time.Second
	// v1_8 clients report every tick, so the tests' instant steps are counted exactly.
	v1_8   = 47
	v1_21  = 769
	dash   = "[[course]]\nid = \"dash\"\nname = \"&bDash\"\nstart = { from = [0, 64, -2], to = [2, 67, 2] }\nfinish = { from = [40, 64, -2], to = [41, 67, 2] }\n"
	header = `listen = "127.0.0.1:0"
data_dir = "data"
[backend]
address = %q
forwarding = "none"
[auth]
mode = "offline"
[rcon]
address = %q
password = "rcon-secret"
`
)

// testWorld is a simulated server with the real sidecar in front of it.
type testWorld struct {
	t       *testing.T
	ctx     context.Context
	server  *sim.Server
	path    string
	sidecar *Running

	mu  sync.Mutex // guards log
	log bytes.Buffer
}

func newWorld(t *testing.T, config string) *testWorld {
	ctx, cancel := context.WithTimeout(t.Context(), 2*waitLimit)
	t.Cleanup(cancel)
	server, err := sim.StartServer(sim.ServerOptions{Password: "rcon-secret", Dialect: console.New})
	must(t, err)
	t.Cleanup(server.Close)
	w := &testWorld{t: t, ctx: ctx, server: server, path: filepath.Join(t.TempDir(), "sidecar.toml")}
	slog.SetDefault(slog.New(slog.NewTextHandler(w, nil)))
	w.configure(config)
	w.start()
	t.Cleanup(func() {
		w.stop()
		if t.Failed() {
			t.Log(w.logged())
		}
		if log := w.logged(); strings.Contains(log, "rcon-secret") || strings.Contains(log, "panic") {
			t.Errorf("a secret or a panic is in the log:\n%s", log)
		}
	})
	return w
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (w *testWorld) Write(b []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.log.Write(b)
}

func (w *testWorld) logged() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.log.String()
}

func (w *testWorld) configure(config string) {
	must(w.t, os.WriteFile(w.path, []byte(fmt.Sprintf(header, w.server.Addr(), w.server.Console.Addr())+config), 0o600))
}

func (w *testWorld) start() {
	var err error
	w.sidecar, err = Start(w.ctx, w.path)
	must(w.t, err)
}

func (w *testWorld) stop() {
	if w.sidecar != nil {
		must(w.t, w.sidecar.Close())
		w.sidecar = nil
	}
}

func (w *testWorld) eventually(what string, done func() bool) {
	w.t.Helper()
	for deadline := time.Now().Add(waitLimit); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (w *testWorld) awaitLog(text string) {
	w.t.Helper()
	w.eventually(text+" in the log", func() bool { return strings.Contains(w.logged(), text) })
}

func (w *testWorld) awaitScore(holder, objective string, want int64) {
	w.t.Helper()
	w.eventually(fmt.Sprint(holder, " ", objective, " = ", want), func() bool {
		got, set := w.server.Console.Score(holder, objective)
		return set && int64(got) == want
	})
}

type runner struct {
	*sim.Client
	w *testWorld
}

func (w *testWorld) join(name string, protocol int32) runner {
	w.t.Helper()
	client, err := sim.Dial(w.ctx, w.sidecar.Addr().String(), name, protocol)
	must(w.t, err)
	w.t.Cleanup(client.Close)
	r := runner{client, w}
	must(w.t, r.Step(at(0.5)))
	return r
}

func at(x float64) timing.Vec { return timing.Vec{X: x, Y: 64, Z: 0.5} }

func (r runner) hears(text string) string {
	r.w.t.Helper()
	ctx, cancel := context.WithTimeout(r.w.ctx, waitLimit)
	defer cancel()
	message, err := r.Await(ctx, text)
	if err != nil {
		r.w.t.Fatalf("%s never heard %q (%v), only %q", r.Name, text, err, r.Messages())
	}
	return message
}

func (r runner) ask(command, answer string) {
	r.w.t.Helper()
	must(r.w.t, r.Type(command))
	r.hears(answer)
}

// neverHeard first waits for an answer, so that all before it has arrived.
func (r runner) neverHeard(text string) {
	r.w.t.Helper()
	r.ask("/ta help", "Time attack")
	if slices.ContainsFunc(r.Messages(), func(m string) bool { return strings.Contains(m, text) }) {
		r.w.t.Errorf("%s heard %q in %q", r.Name, text, r.Messages())
	}
}

// strides takes one tick to each place.
func (r runner) strides(xs ...float64) {
	r.w.t.Helper()
	for _, x := range xs {
		must(r.w.t, r.Step(at(x)))
	}
}

// dash runs from the start to the finish in so many ticks (at least 40), and gives the time as players read it.
func (r runner) dash(ticks int) string {
	r.w.t.Helper()
	r.strides(2, 3)
	for i := 1; i < ticks; i++ {
		r.strides(3.5 + 35*float64(i)/float64(ticks))
	}
	r.strides(40.5)
	return i18n.Clock(time.Duration(ticks) * timing.Tick)
}

func (r runner) teleport(x float64) {
	r.w.t.Helper()
	must(r.w.t, r.w.server.Player(r.Name).Teleport(at(x)))
	must(r.w.t, r.AwaitPosition(r.w.ctx, at(x)))
}

func (r runner) quit() {
	r.w.t.Helper()
	online := r.w.sidecar.Online()
	r.Close()
	r.w.eventually(r.Name+" to leave", func() bool { return r.w.sidecar.Online() < online })
}
