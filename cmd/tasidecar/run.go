package main

import (
	"context"
	"log/slog"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/coreos/go-systemd/v22/daemon"

	"tasidecar/internal/service"
)

type runCmd struct {
	configFlag
}

func (c *runCmd) Run(ctx context.Context) error {
	reloads := make(chan os.Signal, 1)
	signal.Notify(reloads, syscall.SIGHUP)
	defer signal.Stop(reloads)
	watchdog, err := daemon.SdWatchdogEnabled(false)
	if err != nil {
		return err
	}

	sidecar, err := service.Start(ctx, c.Config)
	if err != nil {
		return err
	}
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
			slog.Info("stopping")
			return sidecar.Close()
		}
	}
}

// notify does nothing outside systemd.
func notify(state string) {
	if _, err := daemon.SdNotify(false, state); err != nil {
		slog.Warn("cannot notify systemd", "error", err)
	}
}
