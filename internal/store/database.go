package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
	"golang.org/x/sync/semaphore"
	"modernc.org/sqlite"
	sqlitecodes "modernc.org/sqlite/lib"
)

//go:embed schema
var schemas embed.FS

const (
	recordsSchema = "schema/records"
	localSchema   = "schema/local"

	maxConnections = 8
	connectTimeout = 5 * time.Second
)

// database is a pool of connections, and knows what differs between SQLite and PostgreSQL.
type database struct {
	pool   *sql.DB
	path   string // empty for PostgreSQL
	schema string
	// dataDir is whose lock an upgrade needs. It is empty for a private copy.
	dataDir string

	// turn is held for the whole of a migration or a write, so that this process's writers queue
	// here instead of taking the connections that readers need.
	turn     *semaphore.Weighted
	migrated atomic.Bool
}

func newDatabase(pool *sql.DB, path, schema string) *database {
	pool.SetMaxOpenConns(maxConnections)
	pool.SetMaxIdleConns(maxConnections)
	return &database{pool: pool, path: path, schema: schema, turn: semaphore.NewWeighted(1)}
}

func openSQLite(path, schema string) (*database, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	address := url.URL{
		Scheme: "file",
		Path:   "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: url.Values{
			"_txlock": {"immediate"},
			"_pragma": {"busy_timeout(500)", "synchronous(FULL)", "journal_size_limit(16777216)"},
		}.Encode(),
	}
	pool, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	return newDatabase(pool, path, schema), nil
}

func openRecordsFile(ctx context.Context, path string) (*database, error) {
	d, err := openSQLite(path, recordsSchema)
	if err != nil {
		return nil, err
	}
	if err := d.ready(ctx); err != nil {
		return nil, errors.Join(err, d.pool.Close())
	}
	return d, nil
}

func openPostgres(address string) (*database, error) {
	config, err := pgx.ParseConfig(address)
	if err != nil {
		// The parser's own text quotes the URL, password and all.
		return nil, errors.New("the database URL cannot be used: write it as postgres://user:password@host:5432/name, with %-escapes for special characters, and check any certificate files that it names")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	return newDatabase(stdlib.OpenDB(*config), "", recordsSchema), nil
}

func (d *database) isPostgres() bool { return d.path == "" }

func (d *database) String() string {
	if d.isPostgres() {
		return "PostgreSQL"
	}
	return d.path
}

// ready brings the schema up to date on first use.
func (d *database) ready(ctx context.Context) error {
	if d.migrated.Load() {
		return nil
	}
	if err := d.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer d.turn.Release(1)
	if d.migrated.Load() {
		return nil
	}
	if err := d.migrate(ctx); err != nil {
		return fmt.Errorf("cannot open %s: %w", d, err)
	}
	d.migrated.Store(true)
	return nil
}

func (d *database) migrate(ctx context.Context) error {
	provider, err := d.migrations()
	if err != nil {
		return err
	}
	if !d.isPostgres() {
		// goose keeps two processes from migrating at once only on PostgreSQL.
		opening := flock.New(d.path+"-lock", flock.SetPermissions(0o644))
		if _, err := opening.TryLockContext(ctx, 20*time.Millisecond); err != nil {
			return err
		}
		defer opening.Close()
		if _, err := d.pool.ExecContext(ctx, `PRAGMA journal_mode = WAL`); err != nil {
			return err
		}
	}
	// This also creates goose's table, under its lock; Up would first try without it.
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
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	if d.schema == recordsSchema {
		return d.nameLineage(ctx)
	}
	return nil
}

// lockForUpgrade makes sure that the format does not change under an older sidecar.
func (d *database) lockForUpgrade() (unlock func() error, err error) {
	if d.dataDir == "" || holdsLock(d.dataDir) {
		return func() error { return nil }, nil
	}
	const advice = "restart the sidecar with this version of tasidecar, which upgrades it, or use the older tasidecar for this command"
	if d.isPostgres() {
		// Sidecars on other machines hold no lock here.
		return nil, errors.New("it has an older format: " + advice)
	}
	if unlock, err = Lock(d.dataDir); errors.Is(err, ErrLocked) {
		return nil, errors.New("it has an older format, and a sidecar is running on it: " + advice)
	}
	return unlock, err
}

// nameLineage reads before it writes, so that opening never waits for another process's long write.
func (d *database) nameLineage(ctx context.Context) error {
	var lineage string
	err := d.pool.QueryRowContext(ctx, `SELECT lineage FROM counters`).Scan(&lineage)
	if err == nil && lineage == "" {
		_, err = d.pool.ExecContext(ctx, `UPDATE counters SET lineage = $1 WHERE lineage = ''`, uuid.NewString())
	}
	return err
}

func (d *database) migrations() (*goose.Provider, error) {
	files, err := fs.Sub(schemas, d.schema)
	if err != nil {
		return nil, err
	}
	table := goose.WithTableName("format_version")
	if !d.isPostgres() {
		return goose.NewProvider(goose.DialectSQLite3, d.pool, files, table)
	}
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 300))
	if err != nil {
		return nil, err
	}
	return goose.NewProvider(goose.DialectPostgres, d.pool, files, table, goose.WithSessionLocker(locker))
}

// read runs f on one consistent snapshot.
func (d *database) read(ctx context.Context, f func(*tx)) error {
	if err := d.ready(ctx); err != nil {
		return err
	}
	begun, err := d.pool.BeginTx(ctx, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead})
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", d, err)
	}
	return d.run(ctx, begun, f)
}

// write runs f and commits unless it failed. It waits for other writers as long as ctx allows.
func (d *database) write(ctx context.Context, f func(*tx)) error {
	if err := d.ready(ctx); err != nil {
		return err
	}
	if err := d.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer d.turn.Release(1)
	begun, err := d.pool.BeginTx(ctx, nil)
	for isBusy(err) {
		begun, err = d.pool.BeginTx(ctx, nil)
	}
	if err != nil {
		return fmt.Errorf("cannot write to %s: %w", d, err)
	}
	return d.run(ctx, begun, func(t *tx) {
		if d.isPostgres() {
			// A sidecar that loses power in mid-write must not keep the others locked out.
			t.exec(`SET LOCAL idle_in_transaction_session_timeout = '15s'`)
			t.exec(`SELECT 1 FROM counters FOR UPDATE`)
		}
		f(t)
		t.saveRankings()
		t.saveLastChange()
	})
}

func isBusy(err error) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && failure.Code()&0xff == sqlitecodes.SQLITE_BUSY
}
