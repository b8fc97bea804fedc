package main

import (
	"cmp"
	"context"

	"tasidecar/internal/config"
	"tasidecar/internal/task"
)

type doctorCmd struct {
	configFlag
	task.Doctor
	ServerDir string `type:"path" placeholder:"DIR" help:"The folder that holds server.properties (default: [backend] server_dir)."`
}

func (*doctorCmd) Help() string {
	return "Run it while the server is up. It writes one score in an objective of its own, and removes it again. " +
		"It exits with status 1 if a check fails; warnings do not count."
}

func (c *doctorCmd) Run(ctx context.Context) error {
	cfg, err := config.Load(c.Config)
	if err != nil {
		return err
	}
	cfg.Backend.ServerDir = cmp.Or(c.ServerDir, cfg.Backend.ServerDir)
	return c.Do(ctx, shellEnv(task.Env{Config: cfg}))
}
