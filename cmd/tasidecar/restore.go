package main

import (
	"context"
	"errors"
	"fmt"

	"tasidecar/internal/config"
	"tasidecar/internal/records/database"
	"tasidecar/internal/task"
)

type restoreCmd struct {
	configFlag
	task.Restore
}

func (*restoreCmd) Help() string {
	return `Stop the sidecar first. This brings back the records and what was marked in the game, and keeps what it replaces in a folder in data_dir. With PostgreSQL, the database must have no runs.

Finishes that this sidecar has made since the backup are added again, as far as they are under a week old. What admins have done since, such as strikes, resets and the end of a season, stays done, and no reward is paid again.`
}

func (c *restoreCmd) Run(ctx context.Context) error {
	cfg, err := config.LoadForShell(c.Config)
	if err != nil {
		return err
	}
	if err = c.Do(ctx, shellEnv(task.Env{Config: cfg})); errors.Is(err, database.ErrLocked) {
		return fmt.Errorf("a sidecar is running on %s: stop it first", cfg.DataDir)
	}
	return err
}
