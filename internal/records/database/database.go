// Package database opens the sidecar's two databases: the records, in SQLite or PostgreSQL, and the
// SQLite file that belongs to one sidecar alone. It upgrades their formats, runs transactions, and
// goes on after a full disk or a lost file. What the tables mean is for packages records and local.
package database

import (
	"context"
	"database/sql"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	maxConnections = 8
	connectTimeout = 5 * time.Second
	closeTimeout   = time.Second
	// Nothing of ours writes to the local file for long, so a lock that is held this long is another program's.
	localLockTimeout = 2 * time.Second
)

// DB is a pool of connections, and knows what differs between SQLite and PostgreSQL.
type DB struct {
	pool   atomic.Pointer[sql.DB] // another once the file has been replaced
	path   string                 // empty for PostgreSQL
	schema string
	// dataDir is the folder that an upgrade must lock. It is empty for a private copy.
	dataDir string

	// turn is held for the whole of a migration or a write, so that this process's writers queue
	// here instead of taking the connections that readers need.
	turn       *semaphore.Weighted
	migrated   atomic.Bool
	fault      atomic.Pointer[Fault]
	reopenings atomic.Int64

	// fileMu guards file, and is held while that is compared with the disk. Only a holder of turn sets the pointer.
	fileMu sync.Mutex
	file   *openFile // nil for PostgreSQL, for a private copy, and until first use
}

func newDatabase(pool *sql.DB, path, schema string) *DB {
	d := &DB{path: path, schema: schema, turn: semaphore.NewWeighted(1)}
	d.pool.Store(pool)
	return d
}

// IsPostgres is true of records that other sidecars may share.
func (d *DB) IsPostgres() bool { return d.path == "" }

func (d *DB) isLocal() bool { return d.schema == localSchema }

// SQL reaches the database as it is, without bringing it up to the present format.
func (d *DB) SQL() *sql.DB { return d.pool.Load() }

// Reopenings counts how often the file was opened again, because it had been deleted or replaced.
func (d *DB) Reopenings() int64 { return d.reopenings.Load() }

// Close waits for a write in progress.
func (d *DB) Close() error {
	// Wait for any reopening, whose new pool would otherwise stay open.
	_ = d.turn.Acquire(context.Background(), 1)
	defer d.turn.Release(1)
	d.forgetFile()
	// A cancelled transaction is rolled back in the background. Until its connection is closed too, the
	// write-ahead log stays, and would be applied to any file that is put in this one's place.
	for deadline := time.Now().Add(closeTimeout); !d.IsPostgres() && d.SQL().Stats().InUse > 0 && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
	return d.SQL().Close()
}

// String is the path of the file, or "PostgreSQL".
func (d *DB) String() string {
	if d.IsPostgres() {
		return "PostgreSQL"
	}
	return d.path
}

// Ready brings the schema up to date on first use, and follows a file that is deleted or replaced.
func (d *DB) Ready(ctx context.Context) error {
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
func (d *DB) prepare(ctx context.Context) error {
	if state := d.fileState(ctx); state != intact {
		if err := d.reopen(ctx, state); err != nil {
			return d.explain(err)
		}
	}
	if d.migrated.Load() {
		return nil
	}
	if d.IsDamaged() {
		return d.fault.Load()
	}
	err := d.migrate(ctx)
	if err == nil {
		d.migrated.Store(true)
		d.fault.Store(nil)
	} else {
		err = d.explain(fmt.Errorf("cannot open %s: %w", d, err))
	}
	if d.dataDir != "" && !d.IsPostgres() && (err == nil || d.IsDamaged()) {
		d.remember(context.WithoutCancel(ctx))
	}
	return err
}

// Read runs f on one consistent snapshot.
func (d *DB) Read(ctx context.Context, f func(*Tx)) error {
	if err := d.Ready(ctx); err != nil {
		return err
	}
	began := time.Now()
	begun, err := d.SQL().BeginTx(ctx, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead})
	if d.IsPostgres() {
		noteWait(ctx, began)
	}
	if err != nil {
		return d.explain(fmt.Errorf("cannot read %s: %w", d, err))
	}
	return d.explain(d.run(ctx, begun, f))
}

// Write runs f and commits unless it failed. It waits for other writers of the records as long as ctx allows.
func (d *DB) Write(ctx context.Context, f func(*Tx)) error {
	if err := d.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer d.turn.Release(1)
	if err := d.prepare(ctx); err != nil {
		return err
	}
	if d.isLocal() && d.IsDamaged() {
		return d.fault.Load() // a finish might be written and then be unreadable
	}
	begun, err := d.begin(ctx)
	if err != nil {
		return d.explain(fmt.Errorf("cannot write to %s: %w", d, err))
	}
	var changedRows bool
	err = d.run(ctx, begun, func(t *Tx) {
		if d.IsPostgres() {
			// A sidecar that loses power in mid-write must not keep the others locked out.
			t.Exec(`SET LOCAL idle_in_transaction_session_timeout = '15s'`)
			t.Exec(`SELECT 1 FROM counters FOR UPDATE`)
		}
		f(t)
		changedRows = t.changedRows
	})
	if err == nil {
		d.noteWritten(changedRows)
	}
	return d.explain(err)
}

func (d *DB) begin(ctx context.Context) (*sql.Tx, error) {
	if d.IsPostgres() {
		// A writer must see all that was committed while it waited for the lock, whatever the server's default.
		return d.SQL().BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
	}
	began := time.Now()
	for {
		begun, err := d.SQL().BeginTx(ctx, nil)
		// Once the local file is known to be locked, its writers do not each wait again.
		if !isBusy(err) || d.isLocal() && (time.Since(began) > localLockTimeout || d.fault.Load() != nil) {
			return begun, err
		}
	}
}
