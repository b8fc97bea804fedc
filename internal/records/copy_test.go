//go:build unix

package records_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"tasidecar/internal/records"
	"tasidecar/internal/records/backup"
	"tasidecar/internal/records/database"
	"tasidecar/internal/records/local"
	"tasidecar/internal/sim/recordstest"
)

// fill gives a store one of everything.
func fill(t *testing.T, s *records.Store) {
	ctx := t.Context()
	check(t, s.SetCourses(ctx, []records.Course{dash}))
	record(t, s, finish("Ann", 1000, 0))
	must(s.Reset(ctx, "dash"))(t)
	traced := finish("Ann", 9000, 1)
	traced.Trace, traced.Splits = []byte("trace"), []time.Duration{4 * time.Second}
	record(t, s, traced)
	must(s.SetStruck(ctx, record(t, s, finish("Bob", 2000, 2)).Run, true))(t)
	record(t, s, finish("Bob", 9500, 3))
	record(t, s, finish("Cheat", 50, 4))
	must(s.SetHidden(ctx, id("Cheat"), true))(t)
	must(s.Import(ctx, recordstest.Runs(records.Finish{Name: "Old", Course: "dash", Time: 9 * time.Second, At: noon}), records.ImportOptions{}))(t)
	check(t, s.Seen(ctx, id("Bob"), "Rob"))
	check(t, s.SetPreference(ctx, id("Bob"), "timer", "off"))
}

func checkFilled(t *testing.T, s *records.Store) {
	t.Helper()
	ctx := t.Context()
	equal(t, top(t, s, records.BoardQuery{}), "1 Ann 9000, 1 Old 9000, 3 Rob 9500")
	traced := must(s.Run(ctx, 2))(t)
	equal(t, []any{traced.Trace, traced.Splits}, []any{[]byte("trace"), []time.Duration{4 * time.Second}})
	equal(t, must(s.Preference(ctx, must(s.FindPlayer(ctx, "rob"))(t).ID, "timer"))(t), "off")
	equal(t, must(s.Scores(ctx, "dash", "Rob"))(t).Rank, 3)
	stored := must(s.Course(ctx, "dash"))(t).Course
	stored.Secret = false // as any is after an upgrade, until a sidecar declares it
	equal(t, stored, dash)
	equal(t, must(s.UndoReset(ctx, "dash"))(t), 1)
	equal(t, record(t, s, finish("Old", 9400, 9)), records.Placing{Run: 7, Rank: 2, PreviousBest: 9 * time.Second, PreviousRecord: time.Second, Finishes: 2, Daily: true})
}

func TestBackupAndRestore(t *testing.T) {
	onBoth(t, func(t *testing.T, s *records.Store) {
		fill(t, s)
		dir := t.TempDir()
		file := filepath.Join(dir, database.RecordsFile)
		equal(t, must(backup.Write(t.Context(), s, dataDirOf(s), nil, file))(t), 6)
		equal(t, len(must(os.ReadDir(dir))(t)), 1)
		failsWith(t, second(backup.Write(t.Context(), s, dataDirOf(s), nil, file)), "already exists")

		moved := open(t, newOptions(t, "postgres"))
		before := must(os.ReadFile(file))(t)
		equal(t, must(backup.Merge(t.Context(), moved, dataDirOf(moved), file))(t), records.ImportReport{Added: 6})
		equal(t, must(backup.Merge(t.Context(), moved, dataDirOf(moved), file))(t), records.ImportReport{Duplicates: 6})
		equal(t, must(os.ReadFile(file))(t), before)
		for _, restored := range []*records.Store{moved, open(t, records.Options{DataDir: dir})} {
			equal(t, allRuns(t, restored), allRuns(t, s))
			equal(t, must(restored.Head(t.Context()))(t).LogID == must(s.Head(t.Context()))(t).LogID, false)
			checkFilled(t, restored)
		}
	})
}

func TestRunsLeftBehindInSQLiteAreNoticed(t *testing.T) {
	t.Parallel()
	ctx, options := t.Context(), newOptions(t, "postgres")
	shared := open(t, options)
	equal(t, must(backup.LeftBehind(ctx, shared, dataDirOf(shared)))(t), false)
	own := open(t, records.Options{DataDir: options.DataDir})
	equal(t, must(backup.LeftBehind(ctx, shared, dataDirOf(shared)))(t), false)

	record(t, shared, finish("Bob", 2000, 0)) // on another server of the network
	for minute := range 2 {
		record(t, own, finish("Ann", 1000, minute))
		equal(t, must(backup.LeftBehind(ctx, own, dataDirOf(own)))(t), false)
		equal(t, must(backup.LeftBehind(ctx, shared, dataDirOf(shared)))(t), true)
		must(backup.Merge(ctx, shared, dataDirOf(shared), filepath.Join(options.DataDir, database.RecordsFile)))(t)
		equal(t, must(backup.LeftBehind(ctx, shared, dataDirOf(shared)))(t), false)
	}
}

func TestABackupAmongFinishesIsConsistent(t *testing.T) {
	onBoth(t, func(t *testing.T, s *records.Store) {
		record(t, s, finish("Ann", 1000, 0))
		var writer errgroup.Group
		done := make(chan struct{}, 1)
		writer.Go(func() (err error) {
			for len(done) == 0 && err == nil {
				_, err = s.Record(t.Context(), finish(time.Now().String(), 1000, 0))
			}
			return err
		})
		dir := t.TempDir()
		runs, err := backup.Write(t.Context(), s, dataDirOf(s), nil, filepath.Join(dir, database.RecordsFile))
		done <- struct{}{}
		check(t, err)
		check(t, writer.Wait())
		equal(t, must(open(t, records.Options{DataDir: dir}).Course(t.Context(), "dash"))(t).Players, runs)
	})
}

func TestTwoServersPoolTheirRecords(t *testing.T) {
	pooled := open(t, newOptions(t, "postgres"))
	one, two := newOptions(t, "sqlite"), newOptions(t, "sqlite")
	fill(t, open(t, one))
	s := open(t, two)
	record(t, s, finish("Old", 9900, 0))
	record(t, s, finish("Bob", 8000, 0))
	record(t, s, finish("Cheat", 100, 0))
	for _, options := range []records.Options{two, one} {
		must(backup.Merge(t.Context(), pooled, dataDirOf(pooled), filepath.Join(options.DataDir, database.RecordsFile)))(t)
	}
	equal(t, top(t, pooled, records.BoardQuery{}), "1 Rob 8000, 2 Ann 9000, 2 Old 9000")
	equal(t, record(t, pooled, finish("Ann", 9999, 9)).Run, 10)

	junk := filepath.Join(t.TempDir(), "times.csv")
	check(t, os.WriteFile(junk, []byte("player,time\n"), 0o600))
	failsWith(t, second(backup.Merge(t.Context(), pooled, dataDirOf(pooled), junk)), "is not a records.db")
}

// testdata/format1 is a data directory of the first release: what fill makes, then a finish of Dan's
// that is still waiting, and a suspended run. Never make it again.
func TestFormat1StillOpens(t *testing.T) {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS("testdata/format1")))
	s := open(t, records.Options{DataDir: dir})
	var overall []any
	for _, row := range must(s.Board(t.Context(), records.BoardQuery{Board: records.OverallBoard(records.CurrentSeason)}))(t).Rows {
		overall = append(overall, row.Name, row.Points)
	}
	equal(t, overall, []any{"Old", 100, "Ann", 100, "Rob", 60})
	checkFilled(t, s)
	equal(t, must(journalOf(s).TakeSuspended(t.Context()))(t), []local.Suspended{{Player: id("Ann"), State: []byte("state")}})
	check(t, startRecorder(s).Close(t.Context()))
	waited := must(s.Run(t.Context(), 8))(t)
	equal(t, []any{waited.Name, waited.Time, waited.At, waited.Trace}, []any{"Dan", 7 * time.Second, noon, []byte("waited")})
	equal(t, len(must(journalOf(s).Unbilled(t.Context(), 10))(t)), 1)
}
