// Package records keeps finishes, rankings and a numbered log of changes, in SQLite or PostgreSQL.
//
// Runs are the truth. For each season and event, the standings (a player's best, last and count on a
// course), the bands that make ranks cheap and the totals over its courses are derived from them in
// the same transaction, as is the change log. A second, always local SQLite file holds what belongs to one sidecar alone.
package records

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
)

// The files in the data directory.
const (
	RecordsFile = "records.db"
	localFile   = "local.db"
	lockFile    = "sidecar.lock"
)

// ErrNotFound is wrapped by errors about a run, player or course that the store does not have.
var ErrNotFound = errors.New("not found")

// ErrLocked is wrapped by Lock's refusal.
var ErrLocked = errors.New("another sidecar is already running")

// Options say where the records are.
type Options struct {
	DataDir     string // created if missing
	PostgresURL string // empty for SQLite in DataDir
}

// Store is safe for many goroutines, and for many processes on the same records.
type Store struct {
	records *database
	local   *database
}

// Open opens the store. It does not contact PostgreSQL, so it succeeds while that is away.
// It also succeeds with a full disk or a damaged file, which must not keep players out: each use then says so.
func Open(ctx context.Context, options Options) (*Store, error) {
	if err := makeDataDir(options.DataDir); err != nil {
		return nil, err
	}
	var records *database
	var err error
	if options.PostgresURL != "" {
		records, err = openPostgres(options.PostgresURL)
	} else {
		records, err = openSQLite(filepath.Join(options.DataDir, RecordsFile), recordsSchema)
	}
	if err != nil {
		return nil, err
	}
	local, err := openSQLite(filepath.Join(options.DataDir, localFile), localSchema)
	if err != nil {
		return nil, errors.Join(err, records.close())
	}
	records.dataDir, local.dataDir = options.DataDir, options.DataDir
	s := &Store{records: records, local: local}
	// Upgrading large records takes a while, so a sidecar leaves it to their first use and lets players in meanwhile.
	if !records.isPostgres() && (!holdsLock(options.DataDir) || !records.isOlder(ctx)) {
		err := records.ready(ctx)
		if _, named := errors.AsType[*fault](err); err != nil && !named && !errors.Is(err, errOlderFormat) {
			return nil, errors.Join(err, s.Close())
		}
	}
	return s, nil
}

// Close closes the store. Close its Recorder first.
func (s *Store) Close() error {
	return errors.Join(s.records.close(), s.local.close())
}

// Ping reports whether the records can be read.
func (s *Store) Ping(ctx context.Context) error {
	_, err := s.Head(ctx)
	return err
}

// Lock claims a data directory for one running sidecar. The claim ends with the process.
// Only a process that holds it upgrades the databases to a newer format.
func Lock(dataDir string) (unlock func() error, err error) {
	if err := makeDataDir(dataDir); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dataDir, lockFile))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("cannot lock data_dir: %w", err)
	}
	if !locked {
		return nil, fmt.Errorf("%w on %s: stop it, or give this one its own data_dir", ErrLocked, dataDir)
	}
	heldLocks.Store(filepath.Clean(dataDir), true)
	return func() error {
		heldLocks.Delete(filepath.Clean(dataDir))
		return lock.Unlock()
	}, nil
}

// heldLocks has the data directories that this process has locked.
var heldLocks sync.Map

func holdsLock(dataDir string) bool {
	_, held := heldLocks.Load(filepath.Clean(dataDir))
	return held
}

func makeDataDir(dir string) error {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return fmt.Errorf("cannot create data_dir: %w", err)
	}
	return nil
}
