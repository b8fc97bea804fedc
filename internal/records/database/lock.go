package database

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
)

const lockFile = "sidecar.lock"

// ErrLocked is wrapped by Lock's refusal.
var ErrLocked = errors.New("another sidecar is already running")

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
