// Package wrap runs a Minecraft server as a child, with the sidecar in front of
// it. It changes the server's settings for as long as the server runs, and keeps
// a journal from which they can be put back after any kind of end.
package wrap

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"tasidecar/internal/i18n"
	"tasidecar/internal/install/detect"
	"tasidecar/internal/install/doctor"
	"tasidecar/internal/sidecar"
)

const (
	// detachTime is how long a server gets to appear after its script has ended.
	detachTime = 500 * time.Millisecond
	// startTime is how long a large modpack takes to start.
	startTime = 10 * time.Minute
)

// Options describe one start. The server's folder is the working directory.
type Options struct {
	// Command starts the server. It has at least one word.
	Command    []string
	ConfigPath string
	// NewUUIDs allows a set-up under which players' UUIDs change.
	NewUUIDs bool
	// Out takes what wrap says to the owner.
	Out io.Writer
}

// Run returns the server's exit status, once the server has ended and its files are
// back. It stops the server when ctx ends, or the terminal is closed.
func Run(ctx context.Context, o Options) (status int, err error) {
	// No signal may end wrap before the files are back. Ctrl+\ is for the JVM, which prints its threads.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		var stop context.CancelFunc
		ctx, stop = signal.NotifyContext(ctx, syscall.SIGHUP)
		defer stop()
	}
	dir, err := os.Getwd()
	if err != nil {
		return 0, err
	}
	if err := checkCommand(o.Command); err != nil {
		return 0, err
	}
	l, err := lock(ctx, dir, lockTime)
	if err != nil && ctx.Err() == nil { // a restart can come before the last start has cleared up
		fmt.Fprintln(o.Out, i18n.T("wrap_waiting", err))
		l, err = lock(ctx, dir, stopTime)
	}
	if err != nil {
		return 0, err
	}
	w := &wrapper{Options: o, dir: dir, lock: l}
	defer func() { w.lock.Close() }()
	if restored, err := restore(ctx, o.Out, dir); err != nil {
		return 0, err
	} else if restored {
		fmt.Fprintln(o.Out, i18n.T("wrap_recovered"))
	}
	var dismissGuard func()
	if w.guard, dismissGuard, err = startGuard(dir); err != nil {
		return 0, err
	}
	defer dismissGuard()
	for {
		status, err = w.runOnce(ctx)
		if err != nil || !w.restarts || !takeRestartRequest(ctx, dir) || ctx.Err() != nil {
			return status, err
		}
		fmt.Fprintln(o.Out, i18n.T("wrap_restarting"))
		if err := checkCommand(o.Command); err != nil {
			return 0, err
		}
	}
}

// wrapper is a wrap that holds its folder's lock.
type wrapper struct {
	Options
	dir   string
	lock  *flock.Flock
	guard io.Writer
	// restarts says that Spigot has been given our restart script.
	restarts bool
}

// runOnce detects the set-up anew, runs the server, and puts its files back.
func (w *wrapper) runOnce(ctx context.Context) (status int, err error) {
	prepared, err := detect.Prepare(w.Out, w.dir, w.ConfigPath, w.NewUUIDs)
	if err != nil {
		return 0, err
	}
	if err := checkPassesOn(w.Command, prepared.ServerArgs); err != nil {
		return 0, err
	}
	os.Remove(filepath.Join(w.dir, restartRequest)) // from a start that was killed
	if w.restarts = restartsAlone(prepared.RestartScript(), w.Command); w.restarts {
		prepared.SetRestartScript(restartScript)
	}
	j, err := newJournal(w.dir, remoteConsole{prepared.Config.RCON.Address, string(prepared.Config.RCON.Password)}, prepared)
	if err != nil {
		return 0, err
	}
	j.guard = w.guard
	// The sidecar comes first: a busy port then changes nothing, and the server asks it for keys as it starts.
	running, err := sidecar.OpenWith(ctx, prepared.Load)
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "listen" {
		return 0, i18n.Error("wrap_port_busy", failed)
	}
	if err != nil {
		return 0, err
	}
	ctx, stop := context.WithCancel(ctx)
	stopped := make(chan error, 1)
	go func() {
		stopped <- running.Run(ctx)
		stop()
	}()
	if err = cmp.Or(w.keepOwnFiles(ctx), j.apply(w.dir)); err == nil && ctx.Err() == nil {
		status, err = w.serve(ctx, prepared, j)
	}
	stop()
	return status, errors.Join(err, <-stopped, j.undo(w.dir))
}

// serve runs the server on the changed files, and returns only when it has ended.
func (w *wrapper) serve(ctx context.Context, prepared *detect.Prepared, j *journal) (status int, err error) {
	// The files need tending for as long as a script could start the server again.
	tending, stopTending := context.WithCancel(context.WithoutCancel(ctx))
	var tenders sync.WaitGroup
	defer tenders.Wait()
	defer stopTending()
	tenders.Go(func() {
		keepTending(tending, func() error { return errors.Join(w.keepOwnFiles(tending), j.tend(w.Out, w.dir)) })
	})
	if w.restarts {
		tenders.Go(func() { followRestarts(tending, w.Out, w.dir, prepared.Config.Backend.Address) })
	}
	var cameUp atomic.Bool
	go reportProblems(ctx, w.Out, prepared, &cameUp)

	status, err = runServer(ctx, w.dir, serverCommand(w.Command, prepared.JavaFlags, prepared.ServerArgs), j.RCON)
	if err != nil {
		return 0, err
	}
	// A script that has put the server in the background may end a moment before Java begins.
	if status == 0 && !cameUp.Load() && !isJava(w.Command[0]) && sleep(ctx, detachTime) && serverIsGone(w.dir) {
		fmt.Fprintln(w.Out, i18n.T("wrap_ended_early"))
	}
	if ctx.Err() == nil && !serverIsGone(w.dir) {
		go fmt.Fprintln(w.Out, i18n.T("wrap_following")) // the terminal may be stuck
		if awaitEnd(ctx, w.dir, j.RCON) {
			return status, nil
		}
	}
	return status, stopOrphan(tending, w.Out, w.dir, j.RCON)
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
func reportProblems(ctx context.Context, out io.Writer, prepared *detect.Prepared, cameUp *atomic.Bool) {
	starting, cancel := context.WithTimeout(ctx, startTime)
	defer cancel()
	for sleep(starting, time.Second) && !listens(prepared.Config.RCON.Address) {
		cameUp.Store(cameUp.Load() || listens(prepared.Config.Backend.Address))
	}
	cameUp.Store(cameUp.Load() || starting.Err() == nil)
	if problems := doctor.Problems(ctx, prepared.Config); problems != "" && ctx.Err() == nil {
		fmt.Fprintf(out, "\n%s\n%s\n", i18n.T("wrap_findings"), problems)
	}
}
