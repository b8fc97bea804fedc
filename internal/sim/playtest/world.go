// Package playtest lets a test play on a simulated server with the real sidecar in front of it.
// A world takes over the default logger, so a package's tests of this kind run one at a time.
package playtest

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"tasidecar/internal/records"
	"tasidecar/internal/sidecar"
	"tasidecar/internal/sim"
	"tasidecar/internal/sim/console"
)

const WaitLimit = 30 * time.Second

// World is a simulated server with the real sidecar in front of it.
type World struct {
	T       *testing.T
	Ctx     context.Context
	Server  *sim.Server
	Path    string
	Sidecar *sidecar.Running
	store   *records.Store // nil until a test asks for it

	mu  sync.Mutex // guards log
	log bytes.Buffer
}

func NewWorld(t *testing.T, config string) *World { return NewWorldOn(t, console.New, config) }

// NewWorldOn is NewWorld with a server of another age.
func NewWorldOn(t *testing.T, dialect console.Dialect, config string) *World {
	ctx, cancel := context.WithTimeout(t.Context(), 2*WaitLimit)
	t.Cleanup(cancel)
	server, err := sim.StartServer(sim.ServerOptions{Password: "rcon-secret", Dialect: dialect})
	Must(t, err)
	t.Cleanup(server.Close)
	w := &World{T: t, Ctx: ctx, Server: server, Path: filepath.Join(t.TempDir(), "sidecar.toml")}
	slog.SetDefault(slog.New(slog.NewTextHandler(w, nil)))
	w.Configure(config)
	w.Start()
	t.Cleanup(func() {
		w.Stop()
		if t.Failed() {
			t.Log(w.Logged())
		}
		if log := w.Logged(); strings.Contains(log, "rcon-secret") || strings.Contains(log, "panic") {
			t.Errorf("a secret or a panic is in the log:\n%s", log)
		}
	})
	return w
}

func Must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (w *World) Write(b []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.log.Write(b)
}

func (w *World) Logged() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.log.String()
}

func (w *World) Configure(config string) {
	Must(w.T, os.WriteFile(w.Path, []byte(fmt.Sprintf(header, w.Server.Addr(), w.Server.Console.Addr())+config), 0o600))
}

func (w *World) Start() {
	var err error
	w.Sidecar, err = sidecar.Start(w.Ctx, w.Path)
	Must(w.T, err)
}

func (w *World) Stop() {
	if w.store != nil {
		Must(w.T, w.store.Close())
		w.store = nil
	}
	if w.Sidecar != nil {
		Must(w.T, w.Sidecar.Close())
		w.Sidecar = nil
	}
}

func (w *World) Eventually(what string, done func() bool) {
	w.T.Helper()
	for deadline := time.Now().Add(WaitLimit); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.T.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (w *World) AwaitLog(text string) {
	w.T.Helper()
	w.Eventually(text+" in the log", func() bool { return strings.Contains(w.Logged(), text) })
}

func (w *World) AwaitScore(holder, objective string, want int64) {
	w.T.Helper()
	w.Eventually(fmt.Sprint(holder, " ", objective, " = ", want), func() bool {
		got, set := w.Server.Console.Score(holder, objective)
		return set && int64(got) == want
	})
}
