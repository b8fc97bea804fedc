//go:build unix

package records_test

import (
	"bytes"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"tasidecar/internal/course"
	"tasidecar/internal/records"
	"tasidecar/internal/records/backup"
	"tasidecar/internal/records/database"
	"tasidecar/internal/records/local"
	"tasidecar/internal/records/recorder"
)

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func awaitFault(t *testing.T, r *recorder.Recorder, text string) {
	t.Helper()
	eventually(t, "the fault "+text, func() bool {
		err := r.Fault()
		return text == "" && err == nil || text != "" && err != nil && strings.Contains(err.Error(), text)
	})
}

func removeAll(t *testing.T, pattern string) {
	for _, path := range must(filepath.Glob(pattern))(t) {
		check(t, os.Remove(path))
	}
}

// Early has a run from before the journal's week, and the backup has only that one and one of Zed's.
func TestFinishesOutlastTheLossOfTheRecordsFile(t *testing.T) {
	for name, harm := range map[string]func(t *testing.T, path, saved string){
		"deleted":              func(t *testing.T, path, _ string) { check(t, os.Remove(path)) },
		"deleted with its log": func(t *testing.T, path, _ string) { removeAll(t, path+"*") },
		"moved over":           func(t *testing.T, path, saved string) { check(t, os.Rename(saved, path)) },
		"copied over": func(t *testing.T, path, saved string) {
			check(t, os.WriteFile(path, must(os.ReadFile(saved))(t), 0o600))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			options, saved := newOptions(t, "sqlite"), filepath.Join(t.TempDir(), "backup.db")
			s := open(t, options)
			record(t, s, finish("Early", 1000, 0))
			other := open(t, newOptions(t, "sqlite"))
			record(t, other, finish("Early", 1000, 0))
			record(t, other, finish("Zed", 9000, 0))
			must(backup.Write(t.Context(), other, dataDirOf(other), nil, saved))(t)
			r := newRecorder(t, s)
			r.SetCourses([]records.Course{dash})
			await(t, submit(r, finish("Ann", 2000, 1)), recorder.Saved)
			equal(t, must(r.Claim(t.Context(), "prize"))(t), true)

			harm(t, filepath.Join(options.DataDir, database.RecordsFile), saved)
			equal(t, await(t, submit(r, finish("Bob", 3000, 2)), recorder.Saved).Rank, 3)

			shell := open(t, options)
			want := "1 Early 1000, 2 Ann 2000, 3 Bob 3000"
			if !strings.HasPrefix(name, "deleted") {
				want += ", 4 Zed 9000"
			}
			equal(t, top(t, shell, records.BoardQuery{}), want)
			equal(t, must(shell.Course(t.Context(), "dash"))(t).Course, dash)
			check(t, r.Close(t.Context()))
			equal(t, must(newRecorder(t, shell).Claim(t.Context(), "prize"))(t), false)
			equal(t, len(must(journalOf(s).Unbilled(t.Context(), 10))(t)), 2)
			check(t, errors.Join(shell.DB().Check(t.Context()), journalOf(shell).Check(t.Context())))
		})
	}
}

func TestTheJournalIsRecoveredAtAStart(t *testing.T) {
	t.Parallel()
	options := newOptions(t, "sqlite")
	s := open(t, options)
	r := startRecorder(s)
	recent := finish("Ann", 2000, 0)
	recent.At = time.Now()
	await(t, submit(r, recent), recorder.Saved)
	check(t, r.Close(t.Context()))
	check(t, journalOf(s).Bill(t.Context(), must(journalOf(s).Unbilled(t.Context(), 1))(t), func(records.Run) local.Payment { return local.Payment{} }))
	check(t, s.Close())
	removeAll(t, filepath.Join(options.DataDir, database.RecordsFile+"*"))

	s = open(t, options)
	check(t, startRecorder(s).Close(t.Context()))
	equal(t, top(t, s, records.BoardQuery{}), "1 Ann 2000")
	equal(t, len(must(journalOf(s).Unbilled(t.Context(), 10))(t)), 0)
}

func TestARecoveredFinishEarnsTheMedalOfTheRecordersCourses(t *testing.T) {
	t.Parallel()
	options, medalled := newOptions(t, "sqlite"), dash
	medalled.Medals.Gold = 3 * time.Second
	s := open(t, options)
	r := startRecorder(s, medalled)
	await(t, submit(r, finish("Ann", 2000, 0)), recorder.Saved)
	check(t, r.Close(t.Context()))
	check(t, s.Close())
	removeAll(t, filepath.Join(options.DataDir, database.RecordsFile+"*"))

	s = open(t, options)
	check(t, startRecorder(s, medalled).Close(t.Context()))
	equal(t, must(s.Run(t.Context(), 1))(t).Then.Medal, course.Gold)
}

func TestALockedJournalIsNamedAndStopsNoFinish(t *testing.T) {
	t.Parallel()
	options := newOptions(t, "sqlite")
	s := open(t, options)
	r := newRecorder(t, s)
	other := must(sql.Open("sqlite", filepath.Join(options.DataDir, "local.db")+"?_txlock=immediate&_pragma=busy_timeout(10000)"))(t)
	defer other.Close()
	lock := must(other.Begin())(t)

	await(t, submit(r, finish("Ann", 2000, 0)), recorder.Saved)
	awaitFault(t, r, "local.db is locked by another program")
	failsWith(t, journalOf(open(t, options)).Check(t.Context()), "local.db is locked by another program")

	check(t, lock.Rollback())
	awaitFault(t, r, "")
	eventually(t, "the reward", func() bool { return len(must(journalOf(s).Unbilled(t.Context(), 10))(t)) == 1 })
}

func TestADamagedJournalIsNamedAndStopsNoFinish(t *testing.T) {
	t.Parallel()
	options := newOptions(t, "sqlite")
	path := filepath.Join(options.DataDir, "local.db")
	check(t, os.WriteFile(path, bytes.Repeat([]byte("junk"), 4096), 0o600))
	s := open(t, options)
	r := newRecorder(t, s)
	await(t, submit(r, finish("Ann", 2000, 0)), recorder.Saved)
	awaitFault(t, r, "local.db is damaged")
	failsWith(t, journalOf(open(t, options)).Check(t.Context()), "local.db is damaged")

	check(t, os.Rename(path, filepath.Join(t.TempDir(), "damaged.db"))) // as the advice says
	awaitFault(t, r, "")
	eventually(t, "the reward", func() bool { return len(must(journalOf(s).Unbilled(t.Context(), 10))(t)) == 1 })
}

func TestFinishesWaitForDamagedRecords(t *testing.T) {
	t.Parallel()
	options := newOptions(t, "sqlite")
	path := filepath.Join(options.DataDir, database.RecordsFile)
	check(t, os.WriteFile(path, bytes.Repeat([]byte("junk"), 4096), 0o600))
	r := newRecorder(t, open(t, options))
	receipts := submit(r, finish("Ann", 2000, 0))
	await(t, receipts, recorder.Waiting)
	awaitFault(t, r, "tasidecar restore")
	check(t, os.Remove(path))
	equal(t, await(t, receipts, recorder.Saved).Rank, 1)
}

func TestASidecarStartsWithoutWaitingForTheUpgrade(t *testing.T) {
	t.Parallel()
	options := newOptions(t, "sqlite")
	check(t, os.CopyFS(options.DataDir, os.DirFS("testdata/format1")))
	unlock := must(database.Lock(options.DataDir))(t)
	s := open(t, options)
	equal(t, formatOf(t, filepath.Join(options.DataDir, database.RecordsFile)), 1)
	checkFilled(t, s)
	check(t, unlock())
}

func formatOf(t *testing.T, path string) (version int) {
	db := must(sql.Open("sqlite", path))(t)
	defer db.Close()
	check(t, db.QueryRow(`SELECT MAX(version_id) FROM format_version`).Scan(&version))
	return version
}

func TestTheFormatDoesNotChangeUnderARunningSidecar(t *testing.T) {
	t.Parallel()
	options := newOptions(t, "sqlite")
	check(t, os.CopyFS(options.DataDir, os.DirFS("testdata/format1")))
	running := flock.New(filepath.Join(options.DataDir, "sidecar.lock"))
	check(t, running.Lock())

	s := open(t, options)
	failsWith(t, second(s.Head(t.Context())), "older format, and a sidecar is running on it")
	failsWith(t, second(journalOf(s).TakeSuspended(t.Context())), "older format")
	equal(t, must(backup.Write(t.Context(), s, dataDirOf(s), nil, filepath.Join(t.TempDir(), "before-upgrading.db")))(t), 6)
	for _, name := range []string{database.RecordsFile, "local.db"} {
		equal(t, formatOf(t, filepath.Join(options.DataDir, name)), 1)
	}

	check(t, running.Unlock())
	checkFilled(t, s)
}
