package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"tasidecar/internal/config"
	"tasidecar/internal/records/backup"
	"tasidecar/internal/records/database"
	"tasidecar/internal/sidecar"
)

type restoreCmd struct {
	configFlag
	File string `arg:"" help:"A file that \"tasidecar backup\" wrote."`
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
	done, err := backup.Restore(ctx, storeOptions(cfg), sidecar.MarkedFiles, c.File)
	switch {
	case errors.Is(err, database.ErrLocked):
		return fmt.Errorf("a sidecar is running on %s: stop it first", cfg.DataDir)
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("there is nothing to restore; check the file's name: %w", err)
	case err != nil:
		return err
	}
	fmt.Printf("Restored %s.\n", strings.Join(append([]string{countOf(done.Runs, "run")}, done.Files...), ", "))
	if n := done.Recovered.Finishes; n > 0 {
		fmt.Printf("Added %s made since the backup.\n", countOf(n, "run"))
	}
	if n := done.Recovered.Decisions; n > 0 {
		fmt.Printf("Repeated %s by admins since the backup; \"tasidecar actions\" lists them.\n", countOf(n, "action"))
	}
	if done.Replaced != "" {
		fmt.Printf("What was there before is in %s.\n", done.Replaced)
	}
	return nil
}
