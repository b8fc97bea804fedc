// Package rig runs the built sidecar and Node programs for the end-to-end tests.
package rig

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// WaitLimit is how long a test waits for something that should happen at once.
// It is long, so that a busy machine fails no test.
const WaitLimit = 60 * time.Second

// Binary is the path of the sidecar that Main built.
var Binary string

// Main builds the sidecar, runs the tests and removes the build. Call it from TestMain.
func Main(m *testing.M, buildFlags ...string) int {
	dir, err := os.MkdirTemp("", "tasidecar-e2e")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(dir)
	Binary = filepath.Join(dir, "tasidecar")
	arguments := append(append([]string{"build", "-o", Binary}, buildFlags...), "tasidecar/cmd/tasidecar")
	if out, err := exec.Command("go", arguments...).CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "building the sidecar: %v\n%s", err, out)
		return 1
	}
	return m.Run()
}

// Eventually waits until done says so, and fails the test if it never does.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(WaitLimit); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// OfflineConfig is the head of a config with no accounts, and the RCON password "secret".
func OfflineConfig(backend, rcon string) string {
	return fmt.Sprintf(`listen = "127.0.0.1:0"
data_dir = "data"
[backend]
address = %q
forwarding = "none"
[auth]
mode = "offline"
[rcon]
address = %q
password = "secret"
`, backend, rcon)
}

// WriteConfig puts a config in a new folder and returns its path.
func WriteConfig(t testing.TB, toml string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "sidecar.toml")
	if err := os.WriteFile(path, []byte(toml), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Sidecar is a running `tasidecar run`.
type Sidecar struct {
	*process
	// Addr is where players connect.
	Addr string
}

var listening = regexp.MustCompile(`msg=listening address=(\S+)`)

// StartSidecar returns once the sidecar listens. It is killed when the test ends.
func StartSidecar(t testing.TB, configPath string, env ...string) *Sidecar {
	t.Helper()
	command := exec.Command(Binary, "run", "--config", configPath)
	command.Env = append(os.Environ(), env...)
	return startSidecar(t, command)
}

// StartLimitedSidecar is StartSidecar under the shell's ulimit, such as "-n 256".
func StartLimitedSidecar(t testing.TB, configPath, ulimit string) *Sidecar {
	t.Helper()
	return startSidecar(t, exec.Command("sh", "-c", "ulimit "+ulimit+` && exec "$0" run --config "$1"`, Binary, configPath))
}

func startSidecar(t testing.TB, command *exec.Cmd) *Sidecar {
	t.Helper()
	s := &Sidecar{process: start(t, "sidecar", command)}
	Eventually(t, "the sidecar to listen", func() bool { return listening.MatchString(s.Log()) || s.Exited() })
	match := listening.FindStringSubmatch(s.Log())
	if match == nil {
		t.Fatal("the sidecar did not start")
	}
	s.Addr = match[1]
	return s
}

// process is a child whose output is shown if the test fails.
type process struct {
	command *exec.Cmd
	exited  chan struct{}

	mu  sync.Mutex // guards log
	log strings.Builder
}

func start(t testing.TB, name string, command *exec.Cmd) *process {
	t.Helper()
	p := &process{command: command, exited: make(chan struct{})}
	command.Stdout, command.Stderr = p, p
	if err := command.Start(); err != nil {
		t.Fatalf("starting %s: %v", name, err)
	}
	go func() {
		_ = command.Wait()
		close(p.exited)
	}()
	t.Cleanup(func() {
		p.Stop(syscall.SIGKILL)
		if log := p.Log(); t.Failed() {
			t.Logf("the end of the output of %s:\n%s", name, log[max(0, len(log)-6000):])
		}
	})
	return p
}

func (p *process) Write(b []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.log.Write(b)
}

// Log is all that the process has printed.
func (p *process) Log() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.log.String()
}

// Pid is the process's id.
func (p *process) Pid() int { return p.command.Process.Pid }

// Signal sends a signal. A process that has ended ignores it.
func (p *process) Signal(signal os.Signal) { _ = p.command.Process.Signal(signal) }

// Stop sends a signal, waits for the end and returns the exit code.
func (p *process) Stop(signal os.Signal) int {
	p.Signal(signal)
	<-p.exited
	return p.command.ProcessState.ExitCode()
}

// Exited says whether the process has ended.
func (p *process) Exited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}
