package database

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"tasidecar/internal/i18n"
)

const (
	// BackupFolder, in the data directory, has the backups that the sidecar makes by itself.
	BackupFolder = "backups"
	// DraftPrefix begins the name of a folder in which a backup is being written.
	DraftPrefix = ".tasidecar-backup-"
	// reserve is what a backup leaves free on the disk, beyond its own size once more.
	reserve = 256 << 20
)

// ErrNoRoom is wrapped by CheckRoom's refusal.
var ErrNoRoom = i18n.Error("backup_no_room")

// Snapshot copies the records to a new SQLite file, in the format that they have. Writers are not held up.
func (d *DB) Snapshot(ctx context.Context, path string) error {
	path, err := filepath.Abs(path)
	if err == nil && d.IsPostgres() {
		err = d.copyTables(ctx, path)
	} else if err == nil {
		_, err = d.SQL().ExecContext(ctx, `VACUUM INTO $1`, path)
	}
	if err != nil {
		return fmt.Errorf("cannot copy %s: %w", d, err)
	}
	return nil
}

// copyTables can go row by row, since one text makes the tables of both databases.
func (d *DB) copyTables(ctx context.Context, path string) error {
	source, err := d.SQL().BeginTx(ctx, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead})
	if err != nil {
		return err
	}
	defer func() { _ = source.Rollback() }()
	var format int64
	if err := source.QueryRowContext(ctx, selectFormat).Scan(&format); err != nil {
		return err
	}
	copied, err := OpenCopy(path)
	if err != nil {
		return err
	}
	defer copied.Close()
	provider, err := copied.migrations()
	if err != nil {
		return err
	}
	if _, err := provider.UpTo(ctx, format); err != nil {
		return err
	}
	begun, err := copied.begin(ctx)
	if err != nil {
		return err
	}
	return copied.run(ctx, begun, func(to *Tx) {
		to.Detach() // reading from the source notices the end of ctx
		for _, table := range All[string](to, `SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('format_version', 'sqlite_sequence')`) {
			to.Fail(copyTable(ctx, source, to, table))
		}
	})
}

func copyTable(ctx context.Context, source *sql.Tx, to *Tx, table string) error {
	columns := All[string](to, `SELECT name FROM pragma_table_info($1)`, table)
	to.Exec(`DELETE FROM ` + table)
	rows, err := source.QueryContext(ctx, `SELECT `+strings.Join(columns, ", ")+` FROM `+table)
	if err != nil {
		return err
	}
	defer rows.Close()
	values, targets := make([]any, len(columns)), make([]any, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	insert := `INSERT INTO ` + table + ` VALUES ` + List(new(Arguments), values)
	for to.Err() == nil && rows.Next() {
		to.Fail(rows.Scan(targets...))
		to.Exec(insert, values...)
	}
	return rows.Err()
}

// CheckRoom fails with ErrNoRoom unless a backup in a folder would leave the records room to grow.
func (d *DB) CheckRoom(ctx context.Context, folder string) error {
	query := `SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()`
	if d.IsPostgres() {
		query = `SELECT pg_database_size(current_database())`
	}
	var size uint64
	if err := d.SQL().QueryRowContext(ctx, query).Scan(&size); err != nil {
		return d.explain(err)
	}
	free, err := freeSpace(folder)
	if needed := 2*size + reserve; err == nil && free < needed {
		return i18n.Error("backup_room", ErrNoRoom, folder, free>>20, needed>>20)
	}
	return err
}

// backUpBeforeUpgrade lets the upgrade go on even if it fails: that is all or nothing, and finishes wait for it.
func (d *DB) backUpBeforeUpgrade(ctx context.Context, format int64) {
	path := filepath.Join(d.dataDir, BackupFolder, fmt.Sprintf("format-%d-%s.db", format, time.Now().Format(time.DateOnly)))
	if _, err := os.Stat(path); err == nil {
		return
	}
	if err := d.snapshotIfRoom(ctx, path); err == nil {
		slog.Info("made a backup before the upgrade", "file", path)
	} else if ctx.Err() == nil {
		slog.Warn("cannot make a backup before the upgrade", "error", err)
	}
}

func (d *DB) snapshotIfRoom(ctx context.Context, path string) error {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return err
	}
	if err := d.CheckRoom(ctx, folder); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(folder, DraftPrefix)
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	draft := filepath.Join(scratch, RecordsFile)
	if err := d.Snapshot(ctx, draft); err != nil {
		return err
	}
	if err := os.Chmod(draft, 0o600); err != nil {
		return err
	}
	return os.Rename(draft, path)
}
