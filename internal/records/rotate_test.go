//go:build unix

package records_test

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/pressly/goose/v3"

	"tasidecar/internal/records"
	"tasidecar/internal/records/backup"
	"tasidecar/internal/records/database"
)

func backupsOf(t *testing.T, dataDir string) (names []string) {
	for _, entry := range must(os.ReadDir(backup.Folder(dataDir)))(t) {
		names = append(names, entry.Name())
	}
	return names
}

func TestOnlyTheOldestOfItsOwnBackupsMakeWay(t *testing.T) {
	onBoth(t, func(t *testing.T, s *records.Store) {
		dir, older := dataDirOf(s), []string{"auto-20260101-000000Z.db", "auto-20260102-000000Z.db", "format-2-2026-01-01.db", "mine.db"}
		draft := filepath.Join(backup.Folder(dir), database.DraftPrefix+"1")
		check(t, errors.Join(os.MkdirAll(draft, 0o750), os.Chtimes(draft, noon, noon)))
		for _, name := range older {
			check(t, os.WriteFile(filepath.Join(backup.Folder(dir), name), nil, 0o600))
		}
		equal(t, backup.Latest(dir), time.Date(2026, 1, 2, 0, 0, 0, 0, time.UTC))
		equal(t, must(backup.Rotate(t.Context(), s, dir, nil, 2))(t), "") // empty records push nothing out

		fill(t, s)
		path := must(backup.Rotate(t.Context(), s, dir, nil, 2))(t)
		equal(t, backupsOf(t, dir), []string{older[1], filepath.Base(path), older[2], older[3]})
		restored := newOptions(t, "sqlite")
		must(backup.Restore(t.Context(), restored, nil, path))(t)
		checkFilled(t, open(t, restored))
	})
}

func TestAnUpgradeFirstBacksUpInTheOldFormat(t *testing.T) {
	t.Parallel()
	for _, kind := range databases {
		options := newOptions(t, kind)
		if kind == "sqlite" {
			check(t, os.CopyFS(options.DataDir, os.DirFS("testdata/format2")))
		} else {
			db := must(sql.Open("pgx", options.PostgresURL))(t)
			must(must(goose.NewProvider(goose.DialectPostgres, db, os.DirFS("database/schema/records"), goose.WithTableName("format_version")))(t).UpTo(t.Context(), 2))(t)
			must(db.Exec(`INSERT INTO players (id, name, folded, named_at, hidden) VALUES ($1, 'Ann', 'ann', 1, TRUE)`, id("Ann")))(t)
			check(t, db.Close())
		}
		failsWith(t, second(records.Peek(t.Context(), options)), "has format 2")
		unlock := must(database.Lock(options.DataDir))(t)
		want := must(open(t, options).FindPlayer(t.Context(), "Ann"))(t)
		check(t, unlock())

		path := filepath.Join(backup.Folder(options.DataDir), backupsOf(t, options.DataDir)[0])
		equal(t, []any{formatOf(t, path), must(os.Stat(path))(t).Mode().Perm()}, []any{2, os.FileMode(0o600)})
		restored := newOptions(t, "sqlite")
		must(backup.Restore(t.Context(), restored, nil, path))(t)
		equal(t, must(open(t, restored).FindPlayer(t.Context(), "Ann"))(t), want)
	}
}
