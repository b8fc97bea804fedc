package database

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

// Fault is an error that names a file and says what to do. It hides its cause, so that the fault
// of one database is not taken for another's when a transaction on each is open.
type Fault struct {
	kind error
	text string
}

func (f *Fault) Error() string { return f.text }
func (f *Fault) Unwrap() error { return f.kind }

// IsFault reports whether an error comes of what is wrong with a file, and not of the set-up.
func IsFault(err error) bool { return errors.As(err, new(*Fault)) }

func (d *DB) newFault(kind error) *Fault {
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
	return &Fault{kind, fmt.Sprintf("%s %v: %s", d.path, kind, advice)}
}

// explain turns an error that is the file's fault into advice, and remembers it for DB.Fault.
func (d *DB) explain(err error) error {
	var f *Fault
	switch code := sqliteCode(err); {
	case d.IsPostgres():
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
	if !d.IsDamaged() {
		d.fault.Store(f)
	}
	return f
}

// IsDamaged stays true until the file is opened again: most of a damaged file still works.
func (d *DB) IsDamaged() bool {
	f := d.fault.Load()
	return f != nil && errors.Is(f, errDamaged)
}

// noteWritten forgets a fault that a successful write disproves.
func (d *DB) noteWritten(changedRows bool) {
	if f := d.fault.Load(); f != nil && !errors.Is(f, errDamaged) && (changedRows || errors.Is(f, errBusy)) {
		d.fault.CompareAndSwap(f, nil)
	}
}

// Fault says why the file cannot be used and what to do, or is nil. It does not wait for the disk.
func (d *DB) Fault() error {
	if f := d.fault.Load(); f != nil {
		return f
	}
	return nil
}

// MarkDamaged is for damage that only the reader of a row can see. It returns the fault.
func (d *DB) MarkDamaged() error {
	d.fault.Store(d.newFault(errDamaged))
	return d.Fault()
}

// Check reads all of an SQLite file, and tries a write on the local one. Its error says what to do.
// It does not contact PostgreSQL.
func (d *DB) Check(ctx context.Context) error {
	if d.IsPostgres() {
		return nil
	}
	err := d.Read(ctx, func(t *Tx) {
		var verdict string
		if t.Row(`PRAGMA quick_check(1)`)(&verdict) && verdict != "ok" {
			t.Fail(d.newFault(errDamaged))
		}
	})
	if err != nil || !d.isLocal() {
		return err
	}
	return d.Write(ctx, func(t *Tx) { t.Exec(`PRAGMA user_version = 0`) })
}
