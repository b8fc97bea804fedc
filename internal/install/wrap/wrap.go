// Package wrap puts the sidecar in front of a Minecraft server, which is its child under
// [Run] and its parent under [ServeLauncher]. It changes the server's settings for as long as
// the server runs, and keeps a journal from which they can be put back after any kind of end.
package wrap

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"tasidecar/internal/i18n"
	"tasidecar/internal/install/detect"
)

// detachTime is how long a server gets to appear after its script has ended.
const detachTime = 500 * time.Millisecond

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
	if err := checkCommand(o.Command); err != nil {
		return 0, err
	}
	w, err := claimFolder(ctx, o.Out)
	if err != nil {
		return 0, err
	}
	defer w.release()
	var dismissGuard func()
	if w.guard, dismissGuard, err = startGuard(w.dir); err != nil {
		return 0, err
	}
	defer dismissGuard()
	for {
		status, err = w.runOnce(ctx, o)
		if err != nil || !w.restarts || !takeRestartRequest(ctx, w.dir) || ctx.Err() != nil {
			return status, err
		}
		fmt.Fprintln(o.Out, i18n.T("wrap_restarting"))
		if err := checkCommand(o.Command); err != nil {
			return 0, err
		}
	}
}

// runOnce detects the set-up anew, runs the server, and puts its files back.
func (w *wrapper) runOnce(ctx context.Context, o Options) (status int, err error) {
	prepared, err := detect.Prepare(w.out, detect.Start{Dir: w.dir, ConfigPath: o.ConfigPath, NewUUIDs: o.NewUUIDs})
	if err != nil {
		return 0, err
	}
	if err := checkPassesOn(o.Command, prepared.ServerArgs); err != nil {
		return 0, err
	}
	j, err := w.plan(prepared, o.Command)
	if err != nil {
		return 0, err
	}
	err = w.whileChanged(ctx, prepared, j, func(ctx context.Context) (err error) {
		status, err = w.serve(ctx, o.Command, prepared, j)
		return err
	})
	return status, err
}

// serve runs the server on the changed files, and returns only when it has ended.
func (w *wrapper) serve(ctx context.Context, command []string, prepared *detect.Prepared, j *journal) (status int, err error) {
	// The files need tending for as long as a script could start the server again.
	defer w.startTending(j)()
	if w.restarts {
		defer inBackground(func(ctx context.Context) { followRestarts(ctx, w.out, w.dir, prepared.Config.Backend.Address) })()
	}
	var cameUp atomic.Bool
	go reportProblems(ctx, w.out, prepared.Config, &cameUp)

	status, err = runServer(ctx, w.dir, serverCommand(command, prepared.JavaFlags, prepared.ServerArgs), j.RCON)
	if err != nil {
		return 0, err
	}
	// A script that has put the server in the background may end a moment before Java begins.
	if status == 0 && !cameUp.Load() && !isJava(command[0]) && sleep(ctx, detachTime) && serverIsGone(w.dir) {
		fmt.Fprintln(w.out, i18n.T("wrap_ended_early"))
	}
	if ctx.Err() == nil && !serverIsGone(w.dir) {
		go fmt.Fprintln(w.out, i18n.T("wrap_following")) // the terminal may be stuck
		if awaitEnd(ctx, w.dir, j.RCON) {
			return status, nil
		}
	}
	return status, stopOrphan(context.WithoutCancel(ctx), w.out, w.dir, j.RCON)
}
