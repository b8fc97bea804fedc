package records

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/moby/sys/atomicwriter"
)

// Restored says what Restore did.
type Restored struct {
	Runs      int
	Files     []string
	Recovered int    // finishes made here since the backup, which the journal still had
	Replaced  string // the folder that has what was there before; empty if nothing was
}

// Restore puts a backup's records and files in place of the present ones, which it keeps in a folder.
// On PostgreSQL it needs a database without runs. It fails with ErrLocked while a sidecar is running.
func Restore(ctx context.Context, options Options, backup string) (done Restored, err error) {
	unlock, err := Lock(options.DataDir)
	if err != nil {
		return done, err
	}
	defer func() { _ = unlock() }()
	s, err := Open(ctx, options)
	if err != nil {
		return done, err
	}
	defer s.Close()
	source, discard, err := s.openCopy(ctx, backup)
	if err != nil {
		return done, err
	}
	defer discard()
	files, runs, err := source.prepareToRestore(ctx)
	if err != nil {
		return done, err
	}
	done.Runs = runs
	aside := filepath.Join(options.DataDir, "before-restore-"+time.Now().Format("20060102-150405.000"))

	if s.records.isPostgres() {
		err = s.restoreToPostgres(ctx, source)
	} else {
		err = s.restoreFile(ctx, source, aside)
	}
	if err != nil {
		return done, err
	}
	for _, file := range files {
		path := filepath.Join(options.DataDir, file.name)
		if err := moveAside(path, aside); err != nil {
			return done, err
		}
		if err := atomicwriter.WriteFile(path, file.data, 0o644); err != nil {
			return done, err
		}
		done.Files = append(done.Files, file.name)
	}
	if _, err := os.Stat(aside); err == nil {
		done.Replaced = aside
	}

	restored, err := Open(ctx, options)
	if err != nil {
		return done, err
	}
	defer restored.Close()
	if done.Recovered, err = restored.recoverJournal(ctx); err != nil {
		return done, fmt.Errorf("the backup is restored, but not the finishes made since: %w", err)
	}
	return done, nil
}

type backedUpFile struct {
	name string
	data []byte
}

// prepareToRestore takes the files out of a copy of a backup. One from before backups held any has none.
func (d *database) prepareToRestore(ctx context.Context) (files []backedUpFile, runs int, err error) {
	err = d.write(ctx, func(t *tx) {
		t.exec(`CREATE TABLE IF NOT EXISTS files (name TEXT PRIMARY KEY, data BLOB NOT NULL)`)
		files = collect(t, func(scan scanner) (file backedUpFile) {
			scan(&file.name, &file.data)
			if !slices.Contains(markedFiles, file.name) {
				t.fail(fmt.Errorf("the backup has a file named %q, which tasidecar did not put there", file.name))
			}
			return file
		}, `SELECT name, data FROM files ORDER BY name`)
		t.exec(`DROP TABLE files`)
		// The same backup may have been restored before.
		t.exec(`UPDATE counters SET lineage = $1`, uuid.NewString())
		runs = int(t.number(`SELECT COUNT(*) FROM runs`))
	})
	return files, runs, err
}

func (s *Store) restoreToPostgres(ctx context.Context, source *database) error {
	var used bool
	if err := s.records.read(ctx, func(t *tx) { used = t.number(`SELECT 1 FROM runs LIMIT 1`) == 1 }); err != nil {
		return err
	}
	if used {
		return errors.New(`the PostgreSQL database already has runs: set [database] url to an empty one, or add the backup's runs to it with "tasidecar migrate --from FILE"`)
	}
	_, err := merge(ctx, s.records, source)
	return err
}

// restoreFile closes s.
func (s *Store) restoreFile(ctx context.Context, source *database, aside string) error {
	// The scoreboard must lose the scores of players whom the backup does not know, and it learns of those from the log.
	// Records that cannot be read are the usual reason for restoring, so that is no error.
	known, _ := s.Changes(ctx, 0, math.MaxInt64, math.MaxInt32)
	var empty bool
	_ = s.records.read(ctx, func(t *tx) { empty = t.number(`SELECT 1 FROM players LIMIT 1`) == 0 && t.err == nil })
	err := source.write(ctx, func(t *tx) {
		for _, c := range known {
			t.exec(`INSERT INTO changes (holder, course, number) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, c.Holder, c.Course, t.nextChange())
		}
	})
	if err = errors.Join(err, s.Close()); err != nil {
		return err
	}
	for _, ending := range append([]string{""}, sideFiles...) {
		if empty {
			err = os.RemoveAll(s.records.path + ending)
		} else {
			err = moveAside(s.records.path+ending, aside)
		}
		if err != nil {
			return err
		}
	}
	return source.moveTo(ctx, s.records.path)
}

// moveAside moves a file into a folder, if the file exists.
func moveAside(path, folder string) error {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return err
	}
	return os.Rename(path, filepath.Join(folder, filepath.Base(path)))
}
