package wrap

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"tasidecar/internal/config"
	"tasidecar/internal/i18n"
	"tasidecar/internal/install/detect"
	"tasidecar/internal/install/doctor"
	"tasidecar/internal/sidecar"
)

// startTime is how long a large modpack takes to start.
const startTime = 10 * time.Minute

// wrapper holds the lock of a server's folder.
type wrapper struct {
	dir string
	// out takes what is said to the owner.
	out   io.Writer
	lock  *flock.Flock
	guard io.Writer
	// restarts says that Spigot has been given our restart script.
	restarts bool
}

// lockFolder takes the working directory as it is.
func lockFolder(ctx context.Context, out io.Writer, wait time.Duration) (*wrapper, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	l, err := lock(ctx, dir, wait)
	if err != nil {
		return nil, err
	}
	return &wrapper{dir: dir, out: out, lock: l}, nil
}

// claimFolder takes the working directory for a new start, and puts back what an earlier one has left changed.
func claimFolder(ctx context.Context, out io.Writer) (*wrapper, error) {
	w, err := lockFolder(ctx, out, lockTime)
	if err != nil && ctx.Err() == nil { // a restart can come before the last start has cleared up
		fmt.Fprintln(out, i18n.T("wrap_waiting", err))
		w, err = lockFolder(ctx, out, stopTime)
	}
	if err != nil {
		return nil, err
	}
	restored, err := restore(ctx, out, w.dir)
	if err != nil {
		w.release()
		return nil, err
	}
	if restored {
		fmt.Fprintln(out, i18n.T("wrap_recovered"))
	}
	return w, nil
}

func (w *wrapper) release() { w.lock.Close() }

// plan makes the journal of a start. The command that starts the server is nil for the jar.
func (w *wrapper) plan(prepared *detect.Prepared, command []string) (*journal, error) {
	os.Remove(filepath.Join(w.dir, restartRequest)) // from a start that was killed
	if w.restarts = restartsAlone(prepared.RestartScript(), command); w.restarts {
		prepared.SetRestartScript(restartScript)
	}
	j, err := newJournal(w.dir, remoteConsole{prepared.Config.RCON.Address, string(prepared.Config.RCON.Password)}, prepared)
	if err == nil {
		j.guard = w.guard
	}
	return j, err
}

// whileChanged starts the sidecar, changes the files, calls serve, and puts the files back.
func (w *wrapper) whileChanged(ctx context.Context, prepared *detect.Prepared, j *journal, serve func(context.Context) error) error {
	// The sidecar comes first: a busy port then changes nothing, and the server asks it for keys as it starts.
	stopSidecar, err := startSidecar(ctx, prepared.ConfigSource)
	if err != nil {
		return err
	}
	if err = cmp.Or(w.keepOwnFiles(ctx), j.apply(w.dir)); err == nil && ctx.Err() == nil {
		err = serve(ctx)
	}
	return errors.Join(err, stopSidecar(), j.undo(w.dir))
}

// startSidecar runs the sidecar until ctx ends or stop is called, which waits for it.
func startSidecar(ctx context.Context, source detect.ConfigSource) (stop func() error, err error) {
	running, err := sidecar.OpenWith(ctx, source.Load)
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "listen" {
		return nil, i18n.Error("wrap_port_busy", failed)
	}
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	stopped := make(chan error, 1)
	go func() { stopped <- running.Run(ctx) }()
	return func() error {
		cancel()
		return <-stopped
	}, nil
}

// startTending keeps the files as the sidecar needs them, until stop is called.
func (w *wrapper) startTending(j *journal) (stop func()) {
	return inBackground(func(ctx context.Context) {
		keepTending(ctx, func() error { return errors.Join(w.keepOwnFiles(ctx), j.tend(w.out, w.dir)) })
	})
}

// inBackground does work until stop is called, which waits for it.
func inBackground(work func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var working sync.WaitGroup
	working.Go(func() { work(ctx) })
	return func() {
		cancel()
		working.Wait()
	}
}

// keepOwnFiles makes again what wrap needs in its folder, which an owner may delete while it runs.
func (w *wrapper) keepOwnFiles(ctx context.Context) error {
	if !exists(lockPath(w.dir)) {
		l, err := lock(ctx, w.dir, lockTime)
		if err != nil {
			return err
		}
		w.lock.Close()
		w.lock = l
	}
	if w.restarts {
		return writeRestartScript(w.dir)
	}
	return nil
}

// reportProblems runs doctor's checks once the server is up, or has had long enough.
func reportProblems(ctx context.Context, out io.Writer, cfg *config.Config, cameUp *atomic.Bool) {
	starting, cancel := context.WithTimeout(ctx, startTime)
	defer cancel()
	for sleep(starting, time.Second) && !listens(cfg.RCON.Address) {
		cameUp.Store(cameUp.Load() || listens(cfg.Backend.Address))
	}
	cameUp.Store(cameUp.Load() || starting.Err() == nil)
	if problems := doctor.Problems(ctx, cfg); problems != "" && ctx.Err() == nil {
		fmt.Fprintf(out, "\n%s\n%s\n", i18n.T("wrap_findings"), problems)
	}
}
