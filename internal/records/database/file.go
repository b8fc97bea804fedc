package database

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"time"
)

// SQLite goes on writing to a file that has been deleted or replaced, and those writes are lost when
// it closes. So the file is looked at before each transaction, and opened again if it is another.

// quietTime is how long a replacement must have been left alone, since it may still be being copied.
const quietTime = time.Second

// SideFiles are the endings of the files that SQLite keeps beside a database.
var SideFiles = []string{"-wal", "-shm"}

// openFile is what a database knows of the SQLite file that it has open.
type openFile struct {
	info      fs.FileInfo
	sideFiles map[string]fs.FileInfo
	contents  contents
	// anchor keeps the file readable after it is deleted. It is nil if the file could not be read.
	anchor *sql.Conn
}

// contents tell one records file from another that was copied over it: the id of its change log, and how long that is.
type contents struct {
	logID      string
	lastChange int64
}

type fileState int

const (
	intact fileState = iota
	deleted
	replaced    // another file has its name
	overwritten // it is the same file, with other contents
)

// remember notes which file is open. It needs d.turn.
func (d *DB) remember(ctx context.Context) {
	info, err := os.Stat(d.path)
	if err != nil {
		return
	}
	file := &openFile{info: info, sideFiles: map[string]fs.FileInfo{}}
	if d.migrated.Load() {
		if file.anchor, err = d.SQL().Conn(ctx); err == nil {
			// This also puts a new schema into the file itself, for readContents.
			_, _ = file.anchor.ExecContext(ctx, `PRAGMA wal_checkpoint(PASSIVE)`)
		}
		file.contents, _ = d.readContents(ctx)
	}
	for _, ending := range SideFiles {
		file.sideFiles[ending], _ = os.Stat(d.path + ending)
	}
	d.fileMu.Lock()
	defer d.fileMu.Unlock()
	d.file = file
}

// readContents reads the file without its write-ahead log, which would hide a change made from outside.
func (d *DB) readContents(ctx context.Context) (c contents, err error) {
	if d.isLocal() {
		return c, nil
	}
	bare, err := sql.Open("sqlite", fileURL(d.path, "immutable=1"))
	if err != nil {
		return c, err
	}
	defer bare.Close()
	return c, bare.QueryRowContext(ctx, `SELECT lineage, last_change FROM counters`).Scan(&c.logID, &c.lastChange)
}

func (d *DB) fileState(ctx context.Context) fileState {
	d.fileMu.Lock()
	defer d.fileMu.Unlock()
	if d.file == nil {
		return intact
	}
	was := d.file.info
	info, err := os.Stat(d.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return deleted
	case err != nil:
		return intact // the transaction will tell
	case !os.SameFile(was, info):
		return replaced
	case info.Size() < was.Size(): // ours only grows
		return overwritten
	case info.ModTime().Equal(was.ModTime()) && info.Size() == was.Size():
		return intact
	}
	now, err := d.readContents(ctx)
	if err != nil {
		return intact // SQLite is moving its log into the file
	}
	if before := d.file.contents; before.logID != "" && (now.logID != before.logID || now.lastChange < before.lastChange) {
		return overwritten
	}
	d.file.info, d.file.contents = info, now
	return intact
}

// reopen lets go of a file that is no longer the one at the path, and keeps what it can of it. It needs d.turn.
func (d *DB) reopen(ctx context.Context, state fileState) error {
	if info, err := os.Stat(d.path); err == nil && time.Since(info.ModTime()).Abs() < quietTime {
		return &Fault{errChanging, d.path + " " + errChanging.Error()}
	}
	if err := makeDataDir(d.dataDir); err != nil {
		return err
	}
	var rescued string
	if state == overwritten {
		// Closing would otherwise move the old log into the new contents.
		if err := copyFile(d.path, d.path); err != nil {
			return err
		}
	} else if rescued = d.path + ".rescued-" + time.Now().Format("20060102-150405"); !d.rescue(ctx, rescued) {
		rescued = ""
	}
	for ending, ours := range d.file.sideFiles {
		if info, err := os.Stat(d.path + ending); err == nil && ours != nil && os.SameFile(ours, info) {
			if err := os.Remove(d.path + ending); err != nil {
				return err
			}
		}
	}

	switch _, err := os.Stat(d.path); {
	case state != deleted || err == nil:
		slog.Error("a database file was replaced while in use; the new one is used from now on. Next time, stop the sidecar first",
			"file", d.path, "copy_of_the_old_one", rescued)
	case rescued != "" && os.Rename(rescued, d.path) == nil:
		slog.Error("a database file was deleted while in use, and has been put back. To remove it for good, stop the sidecar first", "file", d.path)
	default:
		slog.Warn(`a database file is gone, so a new one is made; "tasidecar restore" brings back a backup of the records`, "file", d.path)
	}
	pool, err := openPool(d.path)
	if err != nil {
		return err
	}
	d.migrated.Store(false)
	d.forgetFile()
	_ = d.pool.Swap(pool).Close()
	d.fault.Store(nil)
	d.reopenings.Add(1)
	return nil
}

// rescue copies the open file, which no longer has its name, and reports whether that worked.
func (d *DB) rescue(ctx context.Context, path string) bool {
	if d.file.anchor == nil || d.IsDamaged() {
		return false
	}
	// A large file takes longer than the query that happened to notice may wait.
	_, err := d.file.anchor.ExecContext(context.WithoutCancel(ctx), `VACUUM INTO $1`, path)
	if err != nil {
		slog.Warn("cannot copy the database file that was in use", "file", d.path, "error", err)
		_ = os.Remove(path)
	}
	return err == nil
}

func (d *DB) forgetFile() {
	d.fileMu.Lock()
	defer d.fileMu.Unlock()
	if d.file != nil && d.file.anchor != nil {
		_ = d.file.anchor.Close()
	}
	d.file = nil
}

// copyFile gives the copy its name only when it is whole. It may be a copy of a file in its own place.
func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	draft, err := os.Create(to + ".part")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = io.Copy(draft, source)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), to)
}

// MoveTo closes a private copy and gives it its name.
func (d *DB) MoveTo(ctx context.Context, path string) error {
	// Unlike closing, this says so if the write-ahead log could not be moved into the file.
	if _, err := d.SQL().ExecContext(ctx, `PRAGMA journal_mode = DELETE`); err != nil {
		return err
	}
	if err := d.Close(); err != nil {
		return err
	}
	return os.Rename(d.path, path)
}
