package wrap

import (
	"context"
	"encoding/json"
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
	// lockTime covers the moment in which a dying wrap still holds its lock.
	lockTime = 2 * time.Second
)

// stopTime is how long a stop usually takes at most. It is a variable for the tests.
var stopTime = time.Minute

func lockPath(dir string) string { return filepath.Join(dir, detect.WrapDir, "wrap.lock") }

// lock lets one process at a time change a server's files.
func lock(ctx context.Context, dir string, wait time.Duration) (*flock.Flock, error) {
	if err := os.MkdirAll(filepath.Join(dir, detect.WrapDir), 0o750); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	l := flock.New(lockPath(dir))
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
// Until it has ended, its files stay changed and no second one is started.
func stopOrphan(ctx context.Context, out io.Writer, dir string, console remoteConsole) error {
	if serverIsGone(dir) {
		return nil
	}
	go fmt.Fprintln(out, i18n.T("wrap_waiting_for_stop")) // the terminal may be stuck
	defer time.AfterFunc(stopTime+time.Second, func() { fmt.Fprintln(out, i18n.T("wrap_still_waiting")) }).Stop()
	stopping, cancel := context.WithCancel(ctx)
	defer cancel()
	go console.keepStopping(stopping, func() {})
	if !awaitEnd(ctx, dir, console) {
		return i18n.Error("wrap_server_still_running")
	}
	return nil
}

// Guard reads the journals that a wrap sends until that wrap dies, and then does as Restore does.
func Guard(ctx context.Context, in io.Reader, dir string) error {
	var last *journal
	for decoder := json.NewDecoder(in); ; {
		var j journal
		if decoder.Decode(&j) != nil {
			break
		}
		last = &j
	}
	if last == nil {
		return nil
	}
	l, err := lock(ctx, dir, lockTime)
	if err != nil {
		return err
	}
	defer l.Close()
	if !exists(journalPath(dir)) {
		if err := last.save(dir); err != nil {
			return err
		}
	}
	_, err = restore(ctx, io.Discard, dir)
	return err
}

// startGuard starts `tasidecar unwrap --guard`, which calls Guard. Its input closes when this process dies, however it dies.
func startGuard(dir string) (input io.Writer, dismiss func(), err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, nil, err
	}
	guard := exec.Command(self, "unwrap", "--guard")
	guard.Dir, guard.SysProcAttr = dir, detached()
	if input, err = guard.StdinPipe(); err != nil {
		return nil, nil, err
	}
	if err := guard.Start(); err != nil {
		return nil, nil, err
	}
	return input, func() {
		_ = guard.Process.Kill()
		_ = guard.Wait()
	}, nil
}
