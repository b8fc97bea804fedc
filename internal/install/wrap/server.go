package wrap

import (
	"context"
	"errors"
	"net"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"tasidecar/internal/i18n"
	"tasidecar/internal/install/detect"
	"tasidecar/rcon"
)

// startedByUs is in the server's environment, which it keeps however a script starts it.
const startedByUs = "TASIDECAR_WRAPPED=1"

// markerPath is a file that the server, and any script around it, inherits open.
// So it shows whether they still run, even to another process, and never after a reboot.
func markerPath(dir string) string { return filepath.Join(dir, detect.WrapDir, "server.lock") }

// runServer returns the server's exit status. When ctx ends, it asks the server to
// stop, but never kills it: that could damage the world.
func runServer(ctx context.Context, dir string, server *exec.Cmd, console remoteConsole) (status int, err error) {
	// Linux sends its signal of a parent's death when the thread that started the child ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := startHolding(server, markerPath(dir)); err != nil {
		return 0, i18n.Error("wrap_cannot_start", err)
	}
	running, ended := context.WithCancel(context.Background())
	defer ended()
	defer context.AfterFunc(ctx, func() {
		console.keepStopping(running, func() { _ = server.Process.Signal(syscall.SIGTERM) }) // Windows has no such signal
	})()
	if err := server.Wait(); server.ProcessState == nil {
		return 0, err
	}
	if result := server.ProcessState.Sys().(syscall.WaitStatus); result.Signaled() {
		return 128 + int(result.Signal()), nil // as a shell reports it
	}
	return server.ProcessState.ExitCode(), nil
}

// serverIsGone says that nothing is left of what the start command began.
func serverIsGone(dir string) bool { return !markerIsHeld(dir) && findServer(dir) == nil }

// awaitEnd waits for a server that is not our child, however long it takes, and reports false if ctx ends first.
// Anything else that its script started is waited for only until stopTime has passed without a server.
func awaitEnd(ctx context.Context, dir string, console remoteConsole) bool {
	for seen := time.Now(); ; {
		switch runs := findServer(dir); {
		case runs != nil:
			for runs() && sleep(ctx, pollInterval) {
			}
			seen = time.Now()
		case !markerIsHeld(dir):
			return true
		case time.Since(seen) < stopTime:
		case listens(console.Address):
			seen = time.Now()
		default:
			return true
		}
		if !sleep(ctx, pollInterval) {
			return false
		}
	}
}

// remoteConsole is the server's RCON.
type remoteConsole struct {
	Address  string `json:"address"`
	Password string `json:"password"`
}

// keepStopping sends "stop" until ctx ends. That reaches a server on any system and
// through any script. It calls terminate once, if the server cannot hear it or does not obey.
func (c remoteConsole) keepStopping(ctx context.Context, terminate func()) {
	const retryTime, obeyTime = time.Second, 30 * time.Second
	client := rcon.New(c.Address, c.Password)
	defer client.Close()
	for {
		if _, err := client.Execute(ctx, "stop"); !errors.Is(err, rcon.ErrNotSent) && !sleep(ctx, obeyTime) {
			return
		}
		terminate()
		terminate = func() {}
		if !sleep(ctx, retryTime) {
			return
		}
	}
}

// listens says whether a port is open. RCON's is once the worlds have loaded.
func listens(address string) bool {
	conn, err := net.DialTimeout("tcp", address, time.Second)
	if err == nil {
		conn.Close()
	}
	return err == nil
}

// sleep reports false if ctx ends first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
