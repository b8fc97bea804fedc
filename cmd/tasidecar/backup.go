package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"tasidecar/internal/config"
	"tasidecar/internal/records/database"
	"tasidecar/internal/task"
)

type backupCmd struct {
	configFlag
	task.Backup
}

func (*backupCmd) Help() string {
	return `The copy is one SQLite file, also when the records are in PostgreSQL. It also holds the courses and holograms that were marked in the game, but not the config. "tasidecar restore FILE" brings it all back.`
}

func (c *backupCmd) Run(ctx context.Context) error {
	cfg, err := config.LoadForShell(c.Config)
	if err != nil {
		return err
	}
	if cfg.Database.URL == "" {
		if _, err := os.Stat(filepath.Join(cfg.DataDir, database.RecordsFile)); err != nil {
			return fmt.Errorf("there are no records to back up; check data_dir in %s: %w", c.Config, err)
		}
	}
	store, err := openStore(ctx, cfg)
	if err != nil {
		return err
	}
	defer store.Close()
	return c.Do(ctx, shellEnv(task.Env{Config: cfg, Store: store}))
}
