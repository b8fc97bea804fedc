// Package backup copies the records to a file, and brings them back from one.
package backup

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"tasidecar/internal/i18n"
	"tasidecar/internal/records"
	"tasidecar/internal/records/database"
)

const createFiles = `CREATE TABLE IF NOT EXISTS files (name TEXT PRIMARY KEY, data BLOB NOT NULL)`

// Write writes one consistent snapshot of the records to a new SQLite file, whichever database holds
// them, and returns how many runs it has. Writers are not held up. Those of the named files that
// the data directory has go into a table of the same file.
func Write(ctx context.Context, store *records.Store, dataDir string, files []string, path string) (runs int, err error) {
	if _, err := os.Lstat(path); err == nil {
		return 0, i18n.Error("backup_exists", path)
	}
	// The file gets its name only when it is whole.
	scratch, err := os.MkdirTemp(filepath.Dir(path), database.DraftPrefix)
	if err != nil {
		return 0, i18n.Error("backup_cannot_write", filepath.Dir(path), errors.Unwrap(err))
	}
	defer os.RemoveAll(scratch)
	draft, err := copyOf(ctx, store.DB(), scratch)
	if err != nil {
		return 0, err
	}
	defer draft.Close()
	err = draft.DB().Write(ctx, func(t *database.Tx) {
		t.Exec(`DROP TABLE IF EXISTS files`) // left from a backup that was put in place by hand
		t.Exec(createFiles)
		for _, name := range files {
			if data, err := os.ReadFile(filepath.Join(dataDir, name)); !errors.Is(err, fs.ErrNotExist) {
				t.Fail(err)
				t.Exec(`INSERT INTO files (name, data) VALUES ($1, COALESCE($2, x''))`, name, data)
			}
		}
	})
	if err != nil {
		return 0, err
	}
	if runs, err = draft.CountRuns(ctx); err != nil {
		return 0, err
	}
	// It has players' addresses, and routes that may be secret.
	if err := os.Chmod(draft.DB().String(), 0o600); err != nil {
		return 0, err
	}
	return runs, draft.DB().MoveTo(ctx, path)
}

// copyOf copies records into a folder, in the present format and with a change log of their own.
func copyOf(ctx context.Context, original *database.DB, folder string) (*records.Store, error) {
	path := filepath.Join(folder, database.RecordsFile)
	if err := original.Snapshot(ctx, path); err != nil {
		return nil, err
	}
	db, err := database.OpenCopy(path)
	if err != nil {
		return nil, err
	}
	copied := records.In(db)
	if err := copied.RenewLog(ctx); err != nil {
		return nil, errors.Join(err, copied.Close())
	}
	return copied, nil
}

// withCopy works on a copy of a records file, made in the data directory, because using a file upgrades it.
func withCopy(ctx context.Context, dataDir, path string, work func(*records.Store) error) error {
	if _, err := os.Stat(path); err != nil {
		return err
	}
	original, err := database.OpenCopy(path)
	if err != nil {
		return err
	}
	defer original.Close()
	if _, err := original.SQL().ExecContext(ctx, `SELECT last_change FROM counters`); err != nil {
		return i18n.Error("not_a_backup", path, database.RecordsFile, err)
	}
	scratch, err := os.MkdirTemp(dataDir, "copy-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	copied, err := copyOf(ctx, original, scratch)
	if err != nil {
		return err
	}
	defer copied.Close()
	// The file may be the very one that a restore moves aside.
	if err := original.Close(); err != nil {
		return err
	}
	return work(copied)
}
