package task

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"tasidecar/internal/config"
	"tasidecar/internal/i18n"
	"tasidecar/internal/records"
	"tasidecar/internal/records/backup"
	"tasidecar/internal/records/local"
)

// RestoreFile, in the data directory, is a backup that the sidecar restores at its next start.
const RestoreFile = "restore.db"

// Backup copies the records and what was marked in the game.
type Backup struct {
	File string `arg:"" help:"The file to create."`
}

// Do needs the store and the marked files.
func (t *Backup) Do(ctx context.Context, e *Env) error {
	runs, err := backup.Write(ctx, e.Store, e.Config.DataDir, e.MarkedFiles, t.File)
	if err == nil {
		e.Say(i18n.T("backup_written", e.shown(t.File), runs))
	}
	if err == nil && e.InGame {
		e.Say(i18n.T("backup_how_to_restore", e.shown(filepath.Join(e.Config.DataDir, RestoreFile))))
	}
	return err
}

// Restore brings back a backup.
type Restore struct {
	File string `arg:"" help:"A file that \"tasidecar backup\" wrote."`
}

// Do needs the marked files, and no sidecar running.
func (t *Restore) Do(ctx context.Context, e *Env) error {
	done, err := backup.Restore(ctx, StoreOptions(e.Config), e.MarkedFiles, t.File)
	if errors.Is(err, fs.ErrNotExist) {
		return i18n.Error("nothing_to_restore", err)
	} else if err != nil {
		return err
	}
	restored := []any{i18n.Count("runs", done.Runs)}
	for _, file := range done.Files {
		restored = append(restored, file)
	}
	e.Say(i18n.T("restored", i18n.List(restored)))
	if n := done.Recovered.Finishes; n > 0 {
		e.Say(i18n.T("restored_runs", i18n.Count("runs", n)))
	}
	if n := done.Recovered.Decisions; n > 0 {
		e.Say(i18n.T("restored_actions", i18n.Count("actions", n)))
	}
	if done.Replaced != "" {
		e.Say(i18n.T("restore_replaced", done.Replaced))
	}
	return nil
}

// StoreOptions say where a config has the records.
func StoreOptions(cfg *config.Config) records.Options {
	return records.Options{DataDir: cfg.DataDir, PostgresURL: string(cfg.Database.URL), Sidecar: local.SidecarID(cfg.DataDir)}
}
