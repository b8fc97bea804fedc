package records

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"syscall"

	"modernc.org/sqlite"
	sqlitecodes "modernc.org/sqlite/lib"
)

// What can be wrong with an SQLite file, short of a mistake in the set-up.
var (
	errDamaged     = errors.New("is damaged")
	errDiskFull    = errors.New("cannot be written, because the disk is full")
	errDiskFailing = errors.New("cannot be used, because the disk is full or failing")
	errBusy        = errors.New("is locked by another program")
	errChanging    = errors.New("is being replaced")
	errOlderFormat = errors.New("it has an older format")
)

func sqliteCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return sqlitecodes.SQLITE_OK
}

func isBusy(err error) bool { return sqliteCode(err) == sqlitecodes.SQLITE_BUSY }

// fault is an error that names a file and says what to do. It hides its cause, so that the fault
// of one database is not taken for another's when a transaction on each is open.
type fault struct {
	kind error
	text string
}

func (f *fault) Error() string { return f.text }
func (f *fault) Unwrap() error { return f.kind }

func (d *database) newFault(kind error) *fault {
	var advice string
	switch {
	case errors.Is(kind, errDamaged) && d.isLocal():
		advice = "move it out of data_dir, and a new one is made; until then finishes are stored, but their rewards wait"
	case errors.Is(kind, errDamaged):
		advice = `stop the sidecar and run "tasidecar restore BACKUP"; with no backup, move the file out of data_dir, and the last week's finishes are recovered`
	case errors.Is(kind, errBusy):
		advice = "close whatever has it open for writing, such as a database browser"
	default:
		advice = "free some space for " + filepath.Dir(d.path)
	}
	return &fault{kind, fmt.Sprintf("%s %v: %s", d.path, kind, advice)}
}

// explain turns an error that is the file's fault into advice, and remembers it for Recorder.Fault.
func (d *database) explain(err error) error {
	var f *fault
	switch code := sqliteCode(err); {
	case d.isPostgres():
		return err
	case code == sqlitecodes.SQLITE_CORRUPT || code == sqlitecodes.SQLITE_NOTADB:
		f = d.newFault(errDamaged)
	case code == sqlitecodes.SQLITE_FULL || errors.Is(err, syscall.ENOSPC):
		f = d.newFault(errDiskFull)
	case code == sqlitecodes.SQLITE_IOERR:
		f = d.newFault(errDiskFailing)
	case code == sqlitecodes.SQLITE_BUSY && d.isLocal():
		f = d.newFault(errBusy)
	default:
		return err
	}
	if !d.isDamaged() {
		d.fault.Store(f)
	}
	return f
}

// isDamaged stays true until the file is opened again: most of a damaged file still works.
func (d *database) isDamaged() bool {
	f := d.fault.Load()
	return f != nil && errors.Is(f, errDamaged)
}

// noteWritten forgets a fault that a successful write disproves.
func (d *database) noteWritten(changedRows bool) {
	if f := d.fault.Load(); f != nil && !errors.Is(f, errDamaged) && (changedRows || errors.Is(f, errBusy)) {
		d.fault.CompareAndSwap(f, nil)
	}
}

// Fault says which file in data_dir cannot be used and what to do, or is nil. It does not wait for the disk.
func (r *Recorder) Fault() error {
	var faults []error
	for _, d := range []*database{r.store.records, r.store.local} {
		if f := d.fault.Load(); f != nil {
			faults = append(faults, f)
		}
	}
	return errors.Join(faults...)
}

// Check reads all of the SQLite files and tries a write. Its error says which file is at fault and what to do.
// It does not contact PostgreSQL: see Ping.
func (s *Store) Check(ctx context.Context) error {
	localErr := s.local.checkPages(ctx)
	if localErr == nil {
		localErr = s.local.write(ctx, func(t *tx) { t.exec(`PRAGMA user_version = 0`) })
	}
	if s.records.isPostgres() {
		return localErr
	}
	return errors.Join(s.records.checkPages(ctx), localErr)
}

func (d *database) checkPages(ctx context.Context) error {
	return d.read(ctx, func(t *tx) {
		var verdict string
		if t.row(`PRAGMA quick_check(1)`)(&verdict) && verdict != "ok" {
			t.fail(d.newFault(errDamaged))
		}
	})
}
