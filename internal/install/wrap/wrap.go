// Package wrap runs a Minecraft server as a child, with the sidecar in front of
// it. It changes the server's settings for as long as the server runs, and keeps
// a journal from which they can be put back after any kind of end.
package wrap

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"syscall"
	"time"

	"tasidecar/internal/i18n"
	"tasidecar/internal/install/detect"
	"tasidecar/internal/install/doctor"
	"tasidecar/internal/sidecar"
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
	defer l.Close()
	if restored, err := restore(ctx, o.Out, dir); err != nil {
		return 0, err
	} else if restored {
		fmt.Fprintln(o.Out, i18n.T("wrap_recovered"))
	}

	prepared, err := detect.Prepare(o.Out, dir, o.ConfigPath, o.NewUUIDs)
	if err != nil {
		return 0, err
	}
	dismissGuard, err := startGuard(dir)
	if err != nil {
		return 0, err
	}
	defer dismissGuard()
	status, err = runBoth(ctx, dir, o, prepared)
	_, restoreErr := restore(context.WithoutCancel(ctx), o.Out, dir)
	return status, errors.Join(err, restoreErr)
}

// runBoth changes the files, and runs the sidecar and the server until either ends.
func runBoth(ctx context.Context, dir string, o Options, prepared *detect.Prepared) (status int, err error) {
	console := remoteConsole{prepared.Config.RCON.Address, string(prepared.Config.RCON.Password)}
	j, err := newJournal(dir, console, prepared.Changes)
	if err != nil {
		return 0, err
	}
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
	if err = j.apply(dir); err == nil && ctx.Err() == nil {
		go followOperators(ctx, prepared, running)
		go reportProblems(ctx, o.Out, prepared, console)
		status, err = runServer(ctx, dir, serverCommand(o.Command, prepared.JavaFlags), console)
	}
	stop()
	return status, errors.Join(err, <-stopped)
}

// followOperators makes `op` and `deop` count for /ta within a second or two.
func followOperators(ctx context.Context, prepared *detect.Prepared, sidecar *sidecar.Service) {
	for sleep(ctx, time.Second) {
		if err := prepared.ReadOperators(sidecar.SetOperators); err != nil {
			slog.Warn("cannot save the server's operators for the shell's commands", "error", err)
		}
	}
}

// reportProblems runs doctor's checks once the server is up, or has had long enough.
func reportProblems(ctx context.Context, out io.Writer, prepared *detect.Prepared, console remoteConsole) {
	const startTime = 10 * time.Minute // a large modpack's
	starting, cancel := context.WithTimeout(ctx, startTime)
	defer cancel()
	for sleep(starting, time.Second) && !console.listens() {
	}
	if problems := doctor.Problems(ctx, prepared.Config); problems != "" && ctx.Err() == nil {
		fmt.Fprintf(out, "\n%s\n%s\n", i18n.T("wrap_findings"), problems)
	}
}
