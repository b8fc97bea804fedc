package wrap

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"tasidecar/internal/i18n"
	"tasidecar/internal/install/detect"
)

const (
	pollInterval = 100 * time.Millisecond
	// stopTime is how long a server that is not our child gets to save its world.
	stopTime = time.Minute
	// lockTime covers the moment in which a dying wrap still holds its lock.
	lockTime = 2 * time.Second
)

// lock lets one process at a time change a server's files.
func lock(ctx context.Context, dir string, wait time.Duration) (*flock.Flock, error) {
	if err := os.MkdirAll(filepath.Join(dir, detect.WrapDir), 0o750); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	l := flock.New(filepath.Join(dir, detect.WrapDir, "wrap.lock"))
	if _, err := l.TryLockContext(ctx, pollInterval); err != nil {
		if ctx.Err() != nil {
			err = i18n.Error("wrap_locked")
		}
		return nil, err
	}
	return l, nil
}

// Restore puts back what a wrap that was killed has left changed in dir, and
// reports whether there was anything. It stops that wrap's server first.
func Restore(ctx context.Context, out io.Writer, dir string) (restored bool, err error) {
	if _, err := os.Stat(journalPath(dir)); os.IsNotExist(err) {
		return false, nil
	}
	l, err := lock(ctx, dir, lockTime)
	if err != nil {
		return false, err
	}
	defer l.Close()
	return restore(ctx, out, dir)
}

// restore needs the lock.
func restore(ctx context.Context, out io.Writer, dir string) (restored bool, err error) {
	j, err := readJournal(dir)
	if j == nil {
		return false, err
	}
	if err := stopOrphan(ctx, out, dir, j.RCON); err != nil {
		return false, err
	}
	return true, j.undo(dir)
}

// stopOrphan stops a server that has outlived the script that started it, or its wrap.
func stopOrphan(ctx context.Context, out io.Writer, dir string, console remoteConsole) error {
	if serverIsGone(dir) {
		return nil
	}
	go fmt.Fprintln(out, i18n.T("wrap_waiting_for_stop")) // the terminal may be stuck
	stopping, cancel := context.WithTimeout(ctx, stopTime)
	defer cancel()
	go console.keepStopping(stopping, func() {})
	for !serverIsGone(dir) {
		if sleep(stopping, pollInterval) {
			continue
		}
		if ctx.Err() != nil || console.listens() {
			return i18n.Error("wrap_server_still_running")
		}
		break // what is left is not a server, but something else that its script started
	}
	return nil
}

// startGuard starts `tasidecar unwrap --guard`, which waits for its input to close
// and then calls Restore. The input closes when this process dies, however it dies.
func startGuard(dir string) (dismiss func(), err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	guard := exec.Command(self, "unwrap", "--guard")
	guard.Dir, guard.SysProcAttr = dir, detached()
	if _, err := guard.StdinPipe(); err != nil {
		return nil, err
	}
	if err := guard.Start(); err != nil {
		return nil, err
	}
	return func() {
		_ = guard.Process.Kill()
		_ = guard.Wait()
	}, nil
}
