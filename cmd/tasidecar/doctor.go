package main

import (
	"cmp"
	"context"
	"fmt"

	"tasidecar/internal/config"
	"tasidecar/internal/i18n"
	"tasidecar/internal/install/doctor"
)

type doctorCmd struct {
	configFlag
	languageFlag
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
	return doctor.Run(ctx, cfg, func(line i18n.Phrase) { fmt.Println(line) })
}
