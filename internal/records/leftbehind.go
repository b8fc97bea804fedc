package records

import (
	"context"
	"os"
	"path/filepath"

	"github.com/google/uuid"
)

// LeftBehind reports whether the store is on PostgreSQL while the data directory's own records
// end in a run that PostgreSQL lacks, as when the owner has switched without migrating.
func (s *Store) LeftBehind(ctx context.Context) (left bool, err error) {
	if !s.records.isPostgres() {
		return false, nil
	}
	path := filepath.Join(filepath.Dir(s.local.path), RecordsFile)
	if _, err := os.Stat(path); os.IsNotExist(err) {
		return false, nil
	}
	file, err := openSQLite(path, recordsSchema)
	if err != nil {
		return false, err
	}
	defer file.close()
	// Not through read, which would bring the file up to the present format.
	var newest uuid.NullUUID
	err = file.db().QueryRowContext(ctx, `SELECT (SELECT run_key FROM runs ORDER BY id DESC LIMIT 1)`).Scan(&newest)
	if err != nil || !newest.Valid {
		return false, err
	}
	err = s.records.read(ctx, func(t *tx) { left = !t.hasRun(newest.UUID) })
	return left && err == nil, err
}

// What to tell the owner when LeftBehind is true.
const (
	LeftBehindWarning = RecordsFile + " has runs that PostgreSQL lacks"
	LeftBehindAdvice  = "Stop the sidecar and run `tasidecar migrate`. If those runs are not wanted, move " + RecordsFile + " out of data_dir."
)
