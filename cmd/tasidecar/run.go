package main

import (
	"context"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/coreos/go-systemd/v22/daemon"

	"tasidecar/internal/config"
	"tasidecar/internal/install/detect"
	"tasidecar/internal/sidecar"
	"tasidecar/internal/sidecar/logging"
)

type runCmd struct {
	configFlag
}

func (c *runCmd) Run(ctx context.Context) error {
	defer beginServing()()
	reloads := make(chan os.Signal, 1)
	signal.Notify(reloads, syscall.SIGHUP)
	defer signal.Stop(reloads)
	watchdog, err := daemon.SdWatchdogEnabled(false)
	if err != nil {
		return err
	}
	if cfg, err := config.Load(c.Config); err != nil {
		return err
	} else if err := detect.Refusal(cfg); err != nil {
		return err
	}
	running, err := sidecar.Open(ctx, c.Config)
	if err != nil {
		return err
	}
	go handleSignals(ctx, running, reloads, watchdog)
	return running.Run(ctx)
}

// beginServing prepares the process to carry players, and returns what to call before it exits.
func beginServing() (end func()) {
	// The relay makes no garbage, so collecting sooner costs little, and frees what a burst of logins leaves.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(35)
	}
	return logging.Start(os.Stderr, &logLevel)
}

// handleSignals reloads on a signal, and keeps systemd informed.
func handleSignals(ctx context.Context, sidecar *sidecar.Service, reloads <-chan os.Signal, watchdog time.Duration) {
	notify(daemon.SdNotifyReady)
	heartbeat := time.Tick(watchdog / 3) // never ticks without a watchdog
	for {
		select {
		case <-heartbeat:
			sidecar.Online() // hangs if the players' locks do, and systemd then restarts us
			notify(daemon.SdNotifyWatchdog)
		case <-reloads:
			notify(daemon.SdNotifyReloading)
			_ = sidecar.Reload() // it logs its own failure
			notify(daemon.SdNotifyReady)
		case <-ctx.Done():
			notify(daemon.SdNotifyStopping)
			return
		}
	}
}

// notify does nothing outside systemd.
func notify(state string) {
	if _, err := daemon.SdNotify(false, state); err != nil {
		slog.Warn("cannot notify systemd", "error", err)
	}
}
