package backup

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"

	"github.com/google/uuid"

	"tasidecar/internal/i18n"
	"tasidecar/internal/records"
	"tasidecar/internal/records/database"
)

// Merge adds the records of an SQLite file (a sidecar's own, or a backup) to a store, and leaves the file as it is.
func Merge(ctx context.Context, store *records.Store, dataDir, path string) (report records.ImportReport, err error) {
	err = withCopy(ctx, dataDir, path, func(source *records.Store) (err error) {
		report, err = store.Merge(ctx, source)
		return err
	})
	return report, err
}

// What to tell the owner when LeftBehind is true.
var (
	LeftBehindWarning = i18n.T("runs_left_behind", database.RecordsFile)
	LeftBehindAdvice  = i18n.T("runs_left_behind_fix", database.RecordsFile)
)

// LeftBehind reports whether the store is on PostgreSQL while the data directory's own records
// begin or end with a run that PostgreSQL lacks, as when the owner has switched without migrating.
func LeftBehind(ctx context.Context, store *records.Store, dataDir string) (bool, error) {
	path := filepath.Join(dataDir, database.RecordsFile)
	if _, err := os.Stat(path); !store.DB().IsPostgres() || os.IsNotExist(err) {
		return false, nil
	}
	file, err := database.OpenCopy(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	// The sidecar recovers the last week's finishes by itself, but not their traces, nor imports.
	for _, query := range []string{
		`SELECT run_key, FALSE FROM runs ORDER BY id LIMIT 1`,
		`SELECT run_key, FALSE FROM runs ORDER BY id DESC LIMIT 1`,
		`SELECT r.run_key, TRUE FROM traces t JOIN runs r ON r.id = t.run WHERE t.expires IS NULL ORDER BY t.run DESC LIMIT 1`,
	} {
		var key uuid.UUID
		var hasTrace bool
		if err := file.SQL().QueryRowContext(ctx, query).Scan(&key, &hasTrace); errors.Is(err, sql.ErrNoRows) {
			continue
		} else if err != nil {
			return false, err
		}
		stored, err := store.RunsByKey(ctx, key)
		if err != nil || len(stored) == 0 || hasTrace && !stored[key].HasTrace {
			return err == nil, err
		}
	}
	return false, nil
}
