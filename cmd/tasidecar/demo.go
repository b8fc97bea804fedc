package main

import (
	"context"
	"errors"
	"log/slog"
	"os"

	"tasidecar/internal/sim/demo"
)

type demoCmd struct {
	Web bool `help:"Afterwards, serve the leaderboard on this machine until Ctrl-C."`
}

func (c *demoCmd) Help() string {
	return "Needs no Minecraft and no config, and leaves nothing behind. It takes about 15 s."
}

func (c *demoCmd) Run(ctx context.Context) error {
	return simulate(ctx, func() error { return demo.Run(ctx, os.Stdout, c.Web) })
}

// simulate keeps the sidecar's routine log lines out of a simulation's tables.
func simulate(ctx context.Context, run func() error) error {
	slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError})))
	err := run()
	if err != nil && ctx.Err() != nil {
		return errors.New("interrupted")
	}
	return err
}
