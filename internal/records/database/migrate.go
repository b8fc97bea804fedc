package database

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/uuid"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

//go:embed schema
var schemas embed.FS

const (
	recordsSchema = "schema/records"
	localSchema   = "schema/local"
)

func (d *DB) migrate(ctx context.Context) error {
	provider, err := d.migrations()
	if err != nil {
		return err
	}
	if d.IsPostgres() {
		if found, err := d.format(ctx); err == nil && found == d.newestFormat() {
			return d.ensureLogID(ctx)
		}
	}
	release, err := d.lockForMigration(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = release() }()
	if !d.IsPostgres() {
		if _, err := d.SQL().ExecContext(ctx, `PRAGMA journal_mode = WAL`); err != nil {
			return err
		}
	}
	// This also creates goose's table.
	if _, err := provider.Status(ctx); err != nil {
		return err
	}
	found, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if found > known {
		return fmt.Errorf("it has format version %d, and this tasidecar knows only up to %d: upgrade tasidecar", found, known)
	}
	if 0 < found && found < known {
		unlock, err := d.lockForUpgrade()
		if err != nil {
			return err
		}
		defer func() { _ = unlock() }()
		if d.dataDir != "" && !d.isLocal() {
			slog.Info("upgrading the records to a newer format; finishes wait until that is done", "database", d.String())
			d.backUpBeforeUpgrade(ctx, found)
		}
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	if !d.isLocal() {
		return d.ensureLogID(ctx)
	}
	return nil
}

// lockForMigration keeps two processes from migrating at once.
func (d *DB) lockForMigration(ctx context.Context) (release func() error, err error) {
	if !d.IsPostgres() {
		opening := flock.New(d.path+"-lock", flock.SetPermissions(0o644))
		_, err := opening.TryLockContext(ctx, 20*time.Millisecond)
		return opening.Close, err
	}
	// The lock is a transaction's, since behind PgBouncer a session's would stay with whoever gets the connection next.
	holder, err := d.SQL().BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
	if err != nil {
		return nil, err
	}
	if _, err := holder.ExecContext(ctx, `SELECT pg_advisory_xact_lock($1)`, lock.DefaultLockID); err != nil {
		return nil, errors.Join(err, holder.Rollback())
	}
	return holder.Rollback, nil
}

const selectFormat = `SELECT MAX(version_id) FROM format_version`

func (d *DB) format(ctx context.Context) (found int, err error) {
	err = d.SQL().QueryRowContext(ctx, selectFormat).Scan(&found)
	return found, err
}

func (d *DB) newestFormat() int {
	steps, _ := fs.ReadDir(schemas, d.schema)
	return len(steps)
}

// isOlder reports whether an SQLite file can be read and awaits an upgrade.
func (d *DB) isOlder(ctx context.Context) bool {
	found, err := d.format(ctx)
	return err == nil && 0 < found && found < d.newestFormat()
}

// lockForUpgrade makes sure that the format does not change under an older sidecar.
func (d *DB) lockForUpgrade() (unlock func() error, err error) {
	if d.dataDir == "" || holdsLock(d.dataDir) {
		return func() error { return nil }, nil
	}
	const advice = "restart the sidecar with this version of tasidecar, which upgrades it, or use the older tasidecar for this command"
	if d.IsPostgres() {
		// Sidecars on other machines hold no lock here.
		return nil, fmt.Errorf("%w: %s", errOlderFormat, advice)
	}
	if unlock, err = Lock(d.dataDir); errors.Is(err, ErrLocked) {
		return nil, fmt.Errorf("%w, and a sidecar is running on it: %s", errOlderFormat, advice)
	}
	return unlock, err
}

// ensureLogID gives a new change log its id. It reads before it writes, so that opening never waits for another process's long write.
func (d *DB) ensureLogID(ctx context.Context) error {
	var id string
	err := d.SQL().QueryRowContext(ctx, `SELECT lineage FROM counters`).Scan(&id)
	if err == nil && id == "" {
		_, err = d.SQL().ExecContext(ctx, `UPDATE counters SET lineage = $1 WHERE lineage = ''`, uuid.NewString())
	}
	return err
}

func (d *DB) migrations() (*goose.Provider, error) {
	files, err := fs.Sub(schemas, d.schema)
	if err != nil {
		return nil, err
	}
	dialect := goose.DialectSQLite3
	if d.IsPostgres() {
		dialect = goose.DialectPostgres
	}
	return goose.NewProvider(dialect, d.SQL(), files, goose.WithTableName("format_version"))
}
