package backup

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tasidecar/internal/records"
	"tasidecar/internal/records/database"
)

// nameLayout is in UTC, so that the names sort by age whatever the time zone does.
const nameLayout = "auto-20060102-150405Z.db"

// Folder is where a data directory has the backups that the sidecar makes by itself.
func Folder(dataDir string) string { return filepath.Join(dataDir, database.BackupFolder) }

// rotated lists the dates of the backups that Rotate has made, oldest first.
func rotated(dataDir string) (dates []time.Time) {
	entries, _ := os.ReadDir(Folder(dataDir))
	for _, entry := range entries {
		if at, err := time.Parse(nameLayout, entry.Name()); err == nil {
			dates = append(dates, at)
		}
	}
	return dates
}

// Latest is when Rotate last made a backup, or zero.
func Latest(dataDir string) time.Time {
	return slices.MaxFunc(append(rotated(dataDir), time.Time{}), time.Time.Compare)
}

// Rotate adds a backup to the Folder, and then removes its own oldest ones beyond keep. It returns the new one's path.
// That is empty if the records have no runs, since those must not push out backups that have.
func Rotate(ctx context.Context, store *records.Store, dataDir string, files []string, keep int) (path string, err error) {
	folder, older := Folder(dataDir), rotated(dataDir)
	pathOf := func(at time.Time) string { return filepath.Join(folder, at.UTC().Format(nameLayout)) }
	if runs, err := store.CountRuns(ctx); err != nil || runs == 0 && len(older) > 0 {
		return "", err
	}
	if err := errors.Join(os.MkdirAll(folder, 0o750), removeDrafts(folder)); err != nil {
		return "", err
	}
	// On a disk that is nearly full the oldest gives way, as long as another is left.
	if err = store.DB().CheckRoom(ctx, folder); errors.Is(err, database.ErrNoRoom) && len(older) > 1 {
		if err = os.Remove(pathOf(older[0])); err == nil {
			older, err = older[1:], store.DB().CheckRoom(ctx, folder)
		}
	}
	if err != nil {
		return "", err
	}
	path = pathOf(time.Now())
	if _, err := Write(ctx, store, dataDir, files, path); err != nil {
		return "", err
	}
	for _, at := range older[:max(0, len(older)+1-keep)] {
		err = errors.Join(err, os.Remove(pathOf(at)))
	}
	return path, err
}

// removeDrafts clears away what a crash has left. A younger draft may be a shell command's.
func removeDrafts(folder string) error {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if info, _ := entry.Info(); strings.HasPrefix(entry.Name(), database.DraftPrefix) && info != nil && time.Since(info.ModTime()) > time.Hour {
			err = errors.Join(err, os.RemoveAll(filepath.Join(folder, entry.Name())))
		}
	}
	return err
}
