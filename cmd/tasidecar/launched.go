package main

import (
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"tasidecar/internal/i18n"
	"tasidecar/internal/install/wrap"
)

// launchedCmd is what the jar starts.
type launchedCmd struct {
	configFlag
}

func (c *launchedCmd) Run() error {
	// A terminal or systemd signals Java too, and Java then says when to stop.
	// Windows would end a process that only ignores them.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	logLevel.Set(slog.LevelWarn) // the console is the server's
	defer beginServing()()
	if err := wrap.ServeLauncher(os.Stdin, os.Stdout, os.Stderr, c.Config); err != nil {
		// A panel's system speaks English, whatever its owner does.
		fmt.Fprintln(os.Stderr, "tasidecar:", i18n.WordInEveryLanguage(err))
		return exitStatus(1)
	}
	return nil
}
