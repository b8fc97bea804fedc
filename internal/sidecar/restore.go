package sidecar

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"tasidecar/internal/config"
	"tasidecar/internal/i18n"
	"tasidecar/internal/records/backup"
	"tasidecar/internal/records/database"
	"tasidecar/internal/task"
)

// restoreIfAsked restores a backup that the owner has put in place with a file manager. The file is then moved, so that it counts once.
// A bad one must not keep the players out.
func restoreIfAsked(ctx context.Context, cfg *config.Config) error {
	path := filepath.Join(cfg.DataDir, task.RestoreFile)
	if _, err := os.Stat(path); os.IsNotExist(err) {
		return nil
	}
	// At this level it is seen on the server's console, whose reader's language is unknown.
	say := func(line i18n.Phrase) {
		for text := range strings.SplitSeq(i18n.WordInEveryLanguage(line), "\n") {
			slog.Warn(text)
		}
	}
	err := (&task.Restore{File: path}).Do(ctx, &task.Env{Audience: task.Audience{Say: say}, Config: cfg, MarkedFiles: MarkedFiles})
	if errors.Is(err, database.ErrLocked) || err != nil && ctx.Err() != nil {
		return err
	}
	folder, name := backup.Folder(cfg.DataDir), time.Now().UTC().Format("restored-20060102-150405Z.db")
	if err != nil {
		name = "not-" + name
		say(i18n.T("restore_failed", path, filepath.Join(folder, name), err))
	}
	return cmp.Or(os.MkdirAll(folder, 0o750), os.Rename(path, filepath.Join(folder, name)))
}
