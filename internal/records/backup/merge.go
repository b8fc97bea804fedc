package backup

import (
	"context"
	"os"
	"path/filepath"

	"github.com/google/uuid"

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
const (
	LeftBehindWarning = database.RecordsFile + " has runs that PostgreSQL lacks"
	LeftBehindAdvice  = "Stop the sidecar and run `tasidecar migrate`. If those runs are not wanted, move " + database.RecordsFile + " out of data_dir."
)

// LeftBehind reports whether the store is on PostgreSQL while the data directory's own records
// end in a run that PostgreSQL lacks, as when the owner has switched without migrating.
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
	var newest uuid.NullUUID
	err = file.SQL().QueryRowContext(ctx, `SELECT (SELECT run_key FROM runs ORDER BY id DESC LIMIT 1)`).Scan(&newest)
	if err != nil || !newest.Valid {
		return false, err
	}
	stored, err := store.RunsByKey(ctx, newest.UUID)
	return err == nil && len(stored) == 0, err
}
