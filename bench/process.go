//go:build linux

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"strings"
	"syscall"
	"time"

	"tasidecar/internal/minecraft/auth"
	"tasidecar/internal/sidecar"
	"tasidecar/internal/sim/console"
)

// profiledConfigVariable makes this program act as the sidecar, which has no profiler of its own.
const profiledConfigVariable = "BENCH_PROFILED_CONFIG"

// process is a proxy under test.
type process struct {
	command *exec.Cmd
	address string
	metrics string // the sidecar's only
	logPath string
	servers []func() // each stops a server that the proxy uses
}

func (b *bench) startHAProxy(_ scenario, backend string) (*process, error) {
	p := &process{address: freeAddress()}
	config := filepath.Join(b.dir, "haproxy.cfg")
	p.command = exec.Command(b.haproxy, "-db", "-f", config)
	return p, p.start(config, fmt.Sprintf(`
global
  maxconn 1500
listen game
  mode tcp
  timeout connect 5s
  timeout client 1m
  timeout server 1m
  bind %s
  server game %s
`, p.address, backend))
}

func (b *bench) startSidecar(s scenario, backend string) (*process, error) {
	dir, err := os.MkdirTemp(b.dir, "")
	if err != nil {
		return nil, err
	}
	rcon, err := console.Start(console.Options{Password: "secret"})
	if err != nil {
		return nil, err
	}
	sessions := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = json.NewEncoder(w).Encode(auth.OfflineProfile(r.FormValue("username")))
	}))
	p := &process{address: freeAddress(), metrics: freeAddress(), servers: []func(){rcon.Close, sessions.Close}}
	config := filepath.Join(dir, "sidecar.toml")
	p.command = exec.Command(b.sidecar, "run", "--config", config)
	if b.profile != "" {
		p.command = exec.Command(os.Args[0], "-profile", b.profile)
		p.command.Env = append(os.Environ(), profiledConfigVariable+"="+config)
	}
	mode, forwarding := `mode = "offline"`, `forwarding = "none"`
	if s.encryption == bothSides {
		forwarding = fmt.Sprintf("forwarding = \"session\"\nsession_listen = %q", freeAddress())
	}
	if s.encryption != neitherSide {
		mode = fmt.Sprintf("mode = \"online\"\nsession_server = %q", sessions.URL)
	}
	return p, p.start(config, fmt.Sprintf(`
listen = %q
data_dir = "data"
[backend]
address = %q
%s
[auth]
%s
[rcon]
address = %q
password = "secret"
[metrics]
listen = %q
[limits] # every player comes from one address
logins_per_address = 2000
logins_per_minute = 2000
%s%s`, p.address, backend, forwarding, mode, rcon.Addr(), p.metrics, courses(s.courses), s.holograms()))
}

// courses gives the one that everybody runs and never finishes, and others on a grid around its path.
func courses(count int) string {
	const course = `
[[course]]
id = "c%d"
start = { from = [%d, 64, %d], to = [%d, 67, %d] }
finish = { from = [%d, 64, %[3]d], to = [%[6]d, 67, %[5]d] }
`
	var toml strings.Builder
	fmt.Fprintf(&toml, course, 0, 0, -2, 2, 2, finishX)
	for i := 1; i < count; i++ {
		x, z := i%32*20, i/32*10-155
		fmt.Fprintf(&toml, course, i, x, z, x+2, z+2, x+15)
	}
	return toml.String()
}

func serveProfiled(config, profile string) error {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	file, err := os.Create(profile)
	if err != nil {
		return err
	}
	defer file.Close()
	running, err := sidecar.Start(ctx, config)
	if err != nil {
		return err
	}
	defer running.Close()
	if err := pprof.StartCPUProfile(file); err != nil {
		return err
	}
	<-ctx.Done()
	pprof.StopCPUProfile()
	heap, err := os.Create(profile + ".heap")
	if err != nil {
		return err
	}
	defer heap.Close()
	runtime.GC() // the profile is as of the last collection
	return pprof.WriteHeapProfile(heap)
}

// freeAddress is empty if no port can be had, which the proxy then reports.
func freeAddress() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return ""
	}
	defer listener.Close()
	return listener.Addr().String()
}

// start writes the config and returns once the proxy listens.
func (p *process) start(configPath, config string) error {
	if err := os.WriteFile(configPath, []byte(config), 0o600); err != nil {
		return err
	}
	p.logPath = configPath + ".log"
	log, err := os.Create(p.logPath)
	if err != nil {
		return err
	}
	defer log.Close()
	p.command.Stdout, p.command.Stderr = log, log
	if err := p.command.Start(); err != nil {
		return err
	}
	for range 100 {
		time.Sleep(200 * time.Millisecond)
		if conn, err := net.Dial("tcp", p.address); err == nil {
			time.Sleep(200 * time.Millisecond) // for the rest of its start
			return conn.Close()
		}
	}
	p.stop()
	return fmt.Errorf("it did not start:\n%s", p.log())
}

func (p *process) stop() {
	_ = p.command.Process.Signal(syscall.SIGTERM)
	_ = p.command.Wait()
	for _, stop := range p.servers {
		stop()
	}
}

// log is the end of what the proxy has printed.
func (p *process) log() []byte {
	text, _ := os.ReadFile(p.logPath)
	return text[max(0, len(text)-2000):]
}

type usage struct {
	at          time.Time
	cpu         time.Duration
	residentKiB int
	allocations float64
}

func (p *process) usage() (usage, error) {
	u := usage{at: time.Now()}
	proc := fmt.Sprintf("/proc/%d/", p.command.Process.Pid)
	// The scheduler's count is exact, where the one in "stat" is sampled.
	threads, _ := filepath.Glob(proc + "task/*/schedstat")
	for _, thread := range threads {
		var ran time.Duration
		text, _ := os.ReadFile(thread)
		if _, err := fmt.Sscan(string(text), &ran); err != nil {
			return u, fmt.Errorf("reading %s: %w", thread, err)
		}
		u.cpu += ran
	}
	status, _ := os.ReadFile(proc + "status")
	if err := scanAfter(status, "VmRSS:", &u.residentKiB); err != nil || p.metrics == "" {
		return u, err
	}
	response, err := http.Get("http://" + p.metrics + "/metrics")
	if err != nil {
		return u, err
	}
	defer response.Body.Close()
	metrics, _ := io.ReadAll(response.Body)
	err = scanAfter(metrics, "go_memstats_mallocs_total ", &u.allocations)
	return u, err
}

func scanAfter(text []byte, label string, into any) error {
	_, rest, _ := strings.Cut(string(text), "\n"+label)
	if _, err := fmt.Sscan(rest, into); err != nil {
		return fmt.Errorf("reading %s: %w", label, err)
	}
	return nil
}
