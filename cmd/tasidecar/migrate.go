package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"tasidecar/internal/config"
	"tasidecar/internal/records/backup"
	"tasidecar/internal/records/database"
)

type migrateCmd struct {
	configFlag
	From string `placeholder:"FILE" help:"A backup or another sidecar's records.db (default: the records.db in data_dir)."`
}

func (*migrateCmd) Help() string {
	return `Stop the sidecar, set [database] url in the config, run this, and start the sidecar again.

It copies everything or nothing, adds no run twice, and leaves the SQLite file as it is. Run it for each server to pool their records.`
}

func (c *migrateCmd) Run(ctx context.Context) error {
	cfg, library, err := c.openCourses(config.LoadForShell)
	if err != nil {
		return err
	}
	if cfg.Database.URL == "" {
		return fmt.Errorf("%s names no PostgreSQL database: set url or url_file under [database], then run this again", c.Config)
	}
	from := c.From
	if from == "" {
		// A sidecar that is still running on SQLite would go on adding finishes there.
		unlock, err := database.Lock(cfg.DataDir)
		if errors.Is(err, database.ErrLocked) {
			return fmt.Errorf("a sidecar is running on %s: stop it first, so that no finish is left behind", cfg.DataDir)
		} else if err != nil {
			return err
		}
		defer func() { _ = unlock() }()
		from = filepath.Join(cfg.DataDir, database.RecordsFile)
	}
	store, err := openStore(ctx, cfg)
	if err != nil {
		return err
	}
	defer store.Close()
	fmt.Printf("Copying %s to PostgreSQL...\n", from)
	report, err := backup.Merge(ctx, store, cfg.DataDir, from)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is nothing to copy; check data_dir or --from: %w", err)
	} else if err != nil {
		return fmt.Errorf("nothing was copied: %w", err)
	}
	fmt.Printf("Runs copied: %d. Already there: %d. The SQLite file is unchanged.\n", report.Added, report.Duplicates)
	review, err := store.Review(ctx, library.Catalog())
	printQuestions(os.Stderr, "warning: ", review.Questions, library.Catalog())
	return err
}
