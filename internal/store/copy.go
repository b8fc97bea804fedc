package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/google/uuid"
)

// Backup writes one consistent snapshot of the records to a new SQLite file, whichever database
// holds them, and returns how many runs it has. Writers are not held up.
func (s *Store) Backup(ctx context.Context, path string) (runs int, err error) {
	if _, err := os.Lstat(path); err == nil {
		return 0, fmt.Errorf("%s already exists: choose another name, or remove it first", path)
	}
	// The file gets its name only when it is whole.
	scratch, err := os.MkdirTemp(filepath.Dir(path), ".tasidecar-backup-")
	if err != nil {
		return 0, fmt.Errorf("cannot write in the folder %s: %w", filepath.Dir(path), errors.Unwrap(err))
	}
	defer os.RemoveAll(scratch)
	draft := filepath.Join(scratch, RecordsFile)
	if !s.records.isPostgres() {
		if err := s.records.snapshot(ctx, draft); err != nil {
			return 0, err
		}
	}
	backup, err := openRecordsFile(ctx, draft)
	if err != nil {
		return 0, err
	}
	defer backup.pool.Close()
	if s.records.isPostgres() {
		if _, err := merge(ctx, backup, s.records); err != nil {
			return 0, err
		}
	}
	err = backup.write(ctx, func(t *tx) {
		// Once restored, its change numbers will be given out a second time.
		t.exec(`UPDATE counters SET lineage = $1`, uuid.NewString())
		runs = int(t.number(`SELECT COUNT(*) FROM runs`))
	})
	if err != nil {
		return 0, err
	}
	// Unlike closing, this says so if the write-ahead log could not be moved into the file.
	if _, err := backup.pool.ExecContext(ctx, `PRAGMA journal_mode = DELETE`); err != nil {
		return 0, err
	}
	if err := backup.pool.Close(); err != nil {
		return 0, err
	}
	return runs, os.Rename(draft, path)
}

// snapshot copies an SQLite database.
func (d *database) snapshot(ctx context.Context, path string) error {
	path, err := filepath.Abs(path)
	if err == nil {
		_, err = d.pool.ExecContext(ctx, `VACUUM INTO $1`, path)
	}
	if err != nil {
		return fmt.Errorf("cannot copy %s: %w", d, err)
	}
	return nil
}

// Merge adds the records of an SQLite file (a sidecar's own, or a backup), all or none, and leaves
// the file as it is. Runs that the store already has are passed over. In an empty store the runs
// keep their numbers.
func (s *Store) Merge(ctx context.Context, path string) (ImportReport, error) {
	if _, err := os.Stat(path); err != nil {
		return ImportReport{}, err
	}
	original, err := openSQLite(path, recordsSchema)
	if err != nil {
		return ImportReport{}, err
	}
	defer original.pool.Close()
	if _, err := original.pool.ExecContext(ctx, `SELECT lineage FROM counters`); err != nil {
		return ImportReport{}, fmt.Errorf("%s is not a %s or a backup of one: %w", path, RecordsFile, err)
	}
	if err := s.records.ready(ctx); err != nil {
		return ImportReport{}, err
	}

	// Opening brings a file up to the present format, so it is a copy that is opened.
	scratch, err := os.MkdirTemp(filepath.Dir(s.local.path), "merge-")
	if err != nil {
		return ImportReport{}, err
	}
	defer os.RemoveAll(scratch)
	if err := original.snapshot(ctx, filepath.Join(scratch, RecordsFile)); err != nil {
		return ImportReport{}, err
	}
	source, err := openRecordsFile(ctx, filepath.Join(scratch, RecordsFile))
	if err != nil {
		return ImportReport{}, err
	}
	defer source.pool.Close()
	return merge(ctx, s.records, source)
}

func merge(ctx context.Context, target, source *database) (report ImportReport, err error) {
	err = source.read(ctx, func(from *tx) {
		from.fail(target.write(ctx, func(to *tx) {
			courses := from.courses()
			for _, c := range courses {
				to.mergeCourse(c)
			}
			report = to.mergeRuns(from, to.mergePlayers(from))
			for _, c := range courses {
				to.exec(`UPDATE runs SET revision = (SELECT revision FROM courses WHERE id = $1) WHERE course = $1 AND revision = ''`, c.ID)
				to.restandCourse(c.ID)
			}
			to.fail(from.err)
		}))
	})
	if err != nil {
		return ImportReport{}, err
	}
	return report, nil
}

// mergeCourse leaves a declared course as the target has it.
func (t *tx) mergeCourse(c Course) {
	t.ensureCourse(c.ID)
	if old := t.course(c.ID).Course; old.Revision == "" {
		t.declare(old, c)
	}
}

// mergePlayers returns each player's id in the target, which differs for one who was known only by name.
func (t *tx) mergePlayers(from *tx) map[uuid.UUID]uuid.UUID {
	ids := map[uuid.UUID]uuid.UUID{}
	from.each(func(scan scanner) {
		var p Player
		var folded string
		var namedAt time.Time
		var holdsName bool
		scan(&p.ID, &p.Name, &p.Hidden, &p.TimerOff, &folded, instant{&namedAt}, &holdsName)
		id := t.importedPlayer(Finish{Player: p.ID, Name: p.Name})
		ids[p.ID] = id
		if holdsName {
			t.name(id, p.Name, namedAt, false)
		} else {
			t.exec(`INSERT INTO players (id, name, folded, named_at) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
				id, p.Name, folded, namedAt.UnixMilli())
		}
		if p.Hidden || p.TimerOff {
			t.exec(`UPDATE players SET hidden = hidden OR $2, timer_off = timer_off OR $3 WHERE id = $1`, id, p.Hidden, p.TimerOff)
			t.restandPlayer(id)
		}
	}, `SELECT id, name, hidden, timer_off, folded, named_at, holder IS NOT NULL FROM players ORDER BY named_at DESC, id`)
	return ids
}

func (t *tx) mergeRuns(from *tx, players map[uuid.UUID]uuid.UUID) (report ImportReport) {
	base := t.number(`SELECT last_run FROM counters`)
	for after := int64(0); t.err == nil; {
		page := from.runs(`WHERE r.id > $1 ORDER BY r.id LIMIT 1000`, after)
		if len(page) == 0 {
			break
		}
		for _, r := range page {
			after = r.ID
			if base > 0 && t.number(`SELECT 1 FROM runs WHERE run_key = $1`, r.Key) == 1 {
				report.Duplicates++
				continue
			}
			from.loadTrace(&r)
			r.ID, r.Player, r.seasonID = base+r.ID, players[r.Player], 0
			t.insertRun(r)
			report.Added++
		}
	}
	t.exec(`UPDATE counters SET last_run = (SELECT COALESCE(MAX(id), 0) FROM runs)`)
	return report
}
