package records

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"golang.org/x/sync/semaphore"
)

const (
	maxConnections = 8
	connectTimeout = 5 * time.Second
	// Nothing of ours writes to the local file for long, so a lock that is held this long is another program's.
	localLockTimeout = 2 * time.Second
)

// database is a pool of connections, and knows what differs between SQLite and PostgreSQL.
type database struct {
	pool   atomic.Pointer[sql.DB] // another once the file has been replaced
	path   string                 // empty for PostgreSQL
	schema string
	// dataDir is the folder that an upgrade must lock. It is empty for a private copy.
	dataDir string

	// turn is held for the whole of a migration or a write, so that this process's writers queue
	// here instead of taking the connections that readers need.
	turn       *semaphore.Weighted
	migrated   atomic.Bool
	fault      atomic.Pointer[fault]
	reopenings atomic.Int64

	// fileMu guards file, and is held while that is compared with the disk. Only a holder of turn sets the pointer.
	fileMu sync.Mutex
	file   *openFile // nil for PostgreSQL, for a private copy, and until first use
}

func newDatabase(pool *sql.DB, path, schema string) *database {
	d := &database{path: path, schema: schema, turn: semaphore.NewWeighted(1)}
	d.pool.Store(pool)
	return d
}

func limited(pool *sql.DB) *sql.DB {
	pool.SetMaxOpenConns(maxConnections)
	pool.SetMaxIdleConns(maxConnections)
	return pool
}

func fileURL(path, query string) string {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: query}
	return address.String()
}

func openPool(path string) (*sql.DB, error) {
	pool, err := sql.Open("sqlite", fileURL(path, url.Values{
		"_txlock": {"immediate"},
		"_pragma": {"busy_timeout(500)", "synchronous(FULL)", "journal_size_limit(16777216)"},
	}.Encode()))
	if err != nil {
		return nil, err
	}
	return limited(pool), nil
}

func openSQLite(path, schema string) (*database, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	pool, err := openPool(path)
	if err != nil {
		return nil, err
	}
	return newDatabase(pool, path, schema), nil
}

// openRecordsFile opens a private copy, and brings it up to the present format.
func openRecordsFile(ctx context.Context, path string) (*database, error) {
	d, err := openSQLite(path, recordsSchema)
	if err != nil {
		return nil, err
	}
	if err := d.ready(ctx); err != nil {
		return nil, errors.Join(err, d.close())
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
	return newDatabase(limited(stdlib.OpenDB(*config)), "", recordsSchema), nil
}

func (d *database) isPostgres() bool { return d.path == "" }

func (d *database) isLocal() bool { return d.schema == localSchema }
func (d *database) db() *sql.DB   { return d.pool.Load() }

func (d *database) close() error {
	// Wait for any reopening, whose new pool would otherwise stay open.
	_ = d.turn.Acquire(context.Background(), 1)
	defer d.turn.Release(1)
	d.forgetFile()
	return d.db().Close()
}

func (d *database) String() string {
	if d.isPostgres() {
		return "PostgreSQL"
	}
	return d.path
}

// ready brings the schema up to date on first use, and follows a file that is deleted or replaced.
func (d *database) ready(ctx context.Context) error {
	if d.migrated.Load() && d.fileState(ctx) == intact {
		return nil
	}
	if err := d.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer d.turn.Release(1)
	return d.prepare(ctx)
}

// prepare does the work of ready. It needs d.turn.
func (d *database) prepare(ctx context.Context) error {
	if state := d.fileState(ctx); state != intact {
		if err := d.reopen(ctx, state); err != nil {
			return d.explain(err)
		}
	}
	if d.migrated.Load() {
		return nil
	}
	if d.isDamaged() {
		return d.fault.Load()
	}
	err := d.migrate(ctx)
	if err == nil {
		d.migrated.Store(true)
		d.fault.Store(nil)
	} else {
		err = d.explain(fmt.Errorf("cannot open %s: %w", d, err))
	}
	if d.dataDir != "" && !d.isPostgres() && (err == nil || d.isDamaged()) {
		d.remember(context.WithoutCancel(ctx))
	}
	return err
}

// read runs f on one consistent snapshot.
func (d *database) read(ctx context.Context, f func(*tx)) error {
	if err := d.ready(ctx); err != nil {
		return err
	}
	begun, err := d.db().BeginTx(ctx, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead})
	if err != nil {
		return d.explain(fmt.Errorf("cannot read %s: %w", d, err))
	}
	return d.explain(d.run(ctx, begun, f))
}

// write runs f and commits unless it failed. It waits for other writers of the records as long as ctx allows.
func (d *database) write(ctx context.Context, f func(*tx)) error {
	if err := d.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer d.turn.Release(1)
	if err := d.prepare(ctx); err != nil {
		return err
	}
	if d.isLocal() && d.isDamaged() {
		return d.fault.Load() // a finish might be written and then be unreadable
	}
	begun, err := d.begin(ctx)
	if err != nil {
		return d.explain(fmt.Errorf("cannot write to %s: %w", d, err))
	}
	var changedRows bool
	err = d.run(ctx, begun, func(t *tx) {
		if d.isPostgres() {
			// A sidecar that loses power in mid-write must not keep the others locked out.
			t.exec(`SET LOCAL idle_in_transaction_session_timeout = '15s'`)
			t.exec(`SELECT 1 FROM counters FOR UPDATE`)
		}
		f(t)
		t.saveRankings()
		t.saveLastChange()
		changedRows = t.changedRows
	})
	if err == nil {
		d.noteWritten(changedRows)
	}
	return d.explain(err)
}

func (d *database) begin(ctx context.Context) (*sql.Tx, error) {
	began := time.Now()
	for {
		begun, err := d.db().BeginTx(ctx, nil)
		// Once the local file is known to be locked, its writers do not each wait again.
		if !isBusy(err) || d.isLocal() && (time.Since(began) > localLockTimeout || d.fault.Load() != nil) {
			return begun, err
		}
	}
}
