package backup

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

	"github.com/moby/sys/atomicwriter"

	"tasidecar/internal/i18n"
	"tasidecar/internal/records"
	"tasidecar/internal/records/database"
	"tasidecar/internal/records/local"
	"tasidecar/internal/records/recorder"
)

// Restored says what Restore did.
type Restored struct {
	Runs      int
	Files     []string
	Recovered records.Recovered // what has happened since the backup, as far as the journal still had it
	Replaced  string            // the folder that has what was there before; empty if nothing was
}

// Restore puts a backup's records and files in place of the present ones, which it keeps in a folder.
// files names those that a backup may hold. On PostgreSQL it needs a database without runs.
// It fails with database.ErrLocked while a sidecar is running.
func Restore(ctx context.Context, options records.Options, files []string, path string) (done Restored, err error) {
	unlock, err := database.Lock(options.DataDir)
	if err != nil {
		return done, err
	}
	defer func() { _ = unlock() }()

	aside := filepath.Join(options.DataDir, "before-restore-"+time.Now().Format("20060102-150405.000"))
	var saved []savedFile
	err = withCopy(ctx, options.DataDir, path, func(source *records.Store) (err error) {
		if saved, err = takeFiles(ctx, source, files); err != nil {
			return err
		}
		if done.Runs, err = source.CountRuns(ctx); err != nil {
			return err
		}
		return replaceRecords(ctx, options, source, aside)
	})
	if err != nil {
		return done, err
	}
	for _, file := range saved {
		path := filepath.Join(options.DataDir, file.Name)
		if err := moveAside(path, aside); err != nil {
			return done, err
		}
		if err := atomicwriter.WriteFile(path, file.Data, 0o644); err != nil {
			return done, err
		}
		done.Files = append(done.Files, file.Name)
	}
	if _, err := os.Stat(aside); err == nil {
		done.Replaced = aside
	}
	if done.Recovered, err = recoverSince(ctx, options); err != nil {
		return done, i18n.Error("restore_partly", err)
	}
	return done, nil
}

type savedFile struct {
	Name string
	Data []byte
}

// takeFiles takes the files out of a copy of a backup. One from before backups held any has none.
func takeFiles(ctx context.Context, source *records.Store, known []string) (files []savedFile, err error) {
	err = source.DB().Write(ctx, func(t *database.Tx) {
		t.Exec(createFiles)
		files = database.All[savedFile](t, `SELECT name, data FROM files ORDER BY name`)
		for _, file := range files {
			if !slices.Contains(known, file.Name) {
				t.Fail(fmt.Errorf("the backup has a file named %q, which tasidecar did not put there", file.Name))
			}
		}
		t.Exec(`DROP TABLE files`)
	})
	return files, err
}

func replaceRecords(ctx context.Context, options records.Options, source *records.Store, aside string) error {
	store, err := records.Open(ctx, options)
	if err != nil {
		return err
	}
	defer store.Close()
	// Records that cannot be read are the usual reason for restoring, and the journal then has what it has.
	_ = KeepDecisions(ctx, store, options.DataDir)
	if !store.DB().IsPostgres() {
		return replaceFile(ctx, store, source, aside)
	}
	if runs, err := store.CountRuns(ctx); err != nil {
		return err
	} else if runs > 0 {
		return i18n.Error("restore_postgres_full")
	}
	_, err = store.Merge(ctx, source)
	return err
}

// replaceFile closes both stores.
func replaceFile(ctx context.Context, store, source *records.Store, aside string) (err error) {
	// The scoreboard must lose the scores of players whom the backup does not know, and it learns of those from the log.
	known, _ := store.Changes(ctx, 0, math.MaxInt64, math.MaxInt32)
	var empty bool
	_ = store.DB().Read(ctx, func(t *database.Tx) { empty = t.Number(`SELECT 1 FROM players LIMIT 1`) == 0 && t.Err() == nil })
	if err := errors.Join(source.RenewLog(ctx, known...), store.Close()); err != nil {
		return err
	}
	path := store.DB().String()
	for _, ending := range append([]string{""}, database.SideFiles...) {
		if empty {
			err = os.RemoveAll(path + ending)
		} else {
			err = moveAside(path+ending, aside)
		}
		if err != nil {
			return err
		}
	}
	return source.DB().MoveTo(ctx, path)
}

func recoverSince(ctx context.Context, options records.Options) (done records.Recovered, err error) {
	store, err := records.Open(ctx, options)
	if err != nil {
		return done, err
	}
	defer store.Close()
	journal, err := local.Open(options.DataDir)
	if err != nil {
		return done, err
	}
	defer journal.Close()
	return recorder.Recover(ctx, store, journal)
}

// KeepDecisions notes in a data directory's journal what admins have done, so that no restore undoes it.
// A running sidecar does that by itself.
func KeepDecisions(ctx context.Context, store *records.Store, dataDir string) error {
	journal, err := local.Open(dataDir)
	if err != nil {
		return err
	}
	defer journal.Close()
	_, err = recorder.KeepDecisions(ctx, store, journal)
	return err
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
