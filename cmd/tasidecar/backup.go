package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"tasidecar/internal/config"
	"tasidecar/internal/store"
)

type backupCmd struct {
	configFlag
	File string `arg:"" help:"The file to create."`
}

func (*backupCmd) Help() string {
	return `The copy is one SQLite file, also when the records are in PostgreSQL.

To restore it, stop the sidecar, move all records.db* files out of data_dir, and copy the backup there as records.db. For PostgreSQL, run "tasidecar migrate --from FILE" on an empty database.`
}

func (c *backupCmd) Run(ctx context.Context) error {
	cfg, err := config.LoadForShell(c.Config)
	if err != nil {
		return err
	}
	if cfg.Database.URL == "" {
		if _, err := os.Stat(filepath.Join(cfg.DataDir, store.RecordsFile)); err != nil {
			return fmt.Errorf("there are no records to back up; check data_dir in %s: %w", c.Config, err)
		}
	}
	records, err := openStore(ctx, cfg)
	if err != nil {
		return err
	}
	defer records.Close()
	runs, err := records.Backup(ctx, c.File)
	if err != nil {
		return err
	}
	fmt.Printf("Wrote %s. Runs: %d.\n", c.File, runs)
	return nil
}
