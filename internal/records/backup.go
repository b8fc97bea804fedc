package records

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/uuid"
)

// markedFiles are what a backup holds of the data directory, beside the records. Other files there may hold secrets.
var markedFiles = []string{"marked-courses.json", "marked-holograms.json", "pads.json"}

// Backup writes one consistent snapshot of the records to a new SQLite file, whichever database
// holds them, and returns how many runs it has. Writers are not held up. The files of what was
// marked in the game go into a table of the same file.
func (s *Store) Backup(ctx context.Context, path string) (runs int, err error) {
	if _, err := os.Lstat(path); err == nil {
		return 0, fmt.Errorf("%s already exists: choose another name, or remove it first", path)
	}
	// The file gets its name only when it is whole.
	scratch, err := os.MkdirTemp(filepath.Dir(path), ".tasidecar-backup-")
	if err != nil {
		return 0, fmt.Errorf("cannot write in the folder %s: %w", filepath.Dir(path), errors.Unwrap(err))
	}
	defer os.RemoveAll(scratch)
	draft := filepath.Join(scratch, RecordsFile)
	if !s.records.isPostgres() {
		if err := s.records.snapshot(ctx, draft); err != nil {
			return 0, err
		}
	}
	backup, err := openRecordsFile(ctx, draft)
	if err != nil {
		return 0, err
	}
	defer backup.close()
	if s.records.isPostgres() {
		if _, err := merge(ctx, backup, s.records); err != nil {
			return 0, err
		}
	}
	err = backup.write(ctx, func(t *tx) {
		t.exec(`DROP TABLE IF EXISTS files`) // left from a backup that was put in place by hand
		t.exec(`CREATE TABLE files (name TEXT PRIMARY KEY, data BLOB NOT NULL)`)
		for _, name := range markedFiles {
			data, err := os.ReadFile(filepath.Join(s.local.dataDir, name))
			if errors.Is(err, fs.ErrNotExist) {
				continue
			}
			t.fail(err)
			t.exec(`INSERT INTO files (name, data) VALUES ($1, COALESCE($2, x''))`, name, data)
		}
		// Once restored, its change numbers will be given out a second time.
		t.exec(`UPDATE counters SET lineage = $1`, uuid.NewString())
		runs = int(t.number(`SELECT COUNT(*) FROM runs`))
	})
	if err != nil {
		return 0, err
	}
	return runs, backup.moveTo(ctx, path)
}

// moveTo closes a private copy and gives it its name.
func (d *database) moveTo(ctx context.Context, path string) error {
	// Unlike closing, this says so if the write-ahead log could not be moved into the file.
	if _, err := d.db().ExecContext(ctx, `PRAGMA journal_mode = DELETE`); err != nil {
		return err
	}
	if err := d.close(); err != nil {
		return err
	}
	return os.Rename(d.path, path)
}

// snapshot copies an SQLite database.
func (d *database) snapshot(ctx context.Context, path string) error {
	path, err := filepath.Abs(path)
	if err == nil {
		_, err = d.db().ExecContext(ctx, `VACUUM INTO $1`, path)
	}
	if err != nil {
		return fmt.Errorf("cannot copy %s: %w", d, err)
	}
	return nil
}
