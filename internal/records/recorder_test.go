//go:build unix

package records_test

import (
	"context"
	"database/sql"
	"path/filepath"
	"testing"
	"time"

	"tasidecar/internal/records"
	"tasidecar/internal/records/database"
	"tasidecar/internal/records/recorder"
	"tasidecar/internal/sim/recordstest"
)

func startRecorder(s *records.Store, courses ...records.Course) *recorder.Recorder {
	return recorder.New(s, journalOf(s), courses...)
}

func newRecorder(t testing.TB, s *records.Store) *recorder.Recorder {
	r := startRecorder(s)
	t.Cleanup(func() { _ = r.Close(context.Background()) })
	return r
}

func submit(r *recorder.Recorder, f records.Finish) <-chan recorder.Receipt {
	receipts := make(chan recorder.Receipt, 3)
	r.Submit(f, func(receipt recorder.Receipt) { receipts <- receipt })
	return receipts
}

// await passes over lower states, which a busy machine may add.
func await(t testing.TB, receipts <-chan recorder.Receipt, want recorder.State) records.Placing {
	t.Helper()
	for {
		select {
		case receipt := <-receipts:
			if receipt.State >= want {
				equal(t, receipt.State, want)
				return receipt.Placing
			}
		case <-time.After(time.Minute):
			t.Fatalf("no receipt with state %d", want)
		}
	}
}

func TestRecorderDoesQueuedWritesFirstAndDrains(t *testing.T) {
	onBoth(t, func(t *testing.T, s *records.Store) {
		r := startRecorder(s)
		r.SetCourses([]records.Course{{ID: "dash", Revision: "r2"}})
		r.Seen(id("Ann"), "Ann")
		r.SetPreference(id("Ann"), "timer", "off")
		await(t, submit(r, finish("Ann", 0, 0)), recorder.NotSaved)
		var receipts []<-chan recorder.Receipt
		for i := range 70 {
			f := finish("Ann", 9000-50*i, i)
			f.Revision = "r2"
			receipts = append(receipts, submit(r, f))
		}
		check(t, r.Close(t.Context()))
		for i := range receipts {
			placing := await(t, receipts[i], recorder.Saved)
			equal(t, []any{placing.Run, placing.Record}, []any{int64(i + 1), true})
		}
		equal(t, r.Unsaved(), 0)
		equal(t, must(s.Preference(t.Context(), id("Ann"), "timer"))(t), "off")
	})
}

func TestFinishesWaitOnDiskForPostgres(t *testing.T) {
	t.Parallel()
	server := recordstest.StartPostgres(t)
	options := records.Options{DataDir: t.TempDir(), PostgresURL: server.NewDatabase(t)}
	server.Kill()

	r := startRecorder(open(t, options))
	traced := finish("Ann", 2000, 0)
	traced.Trace = []byte("trace")
	await(t, submit(r, traced), recorder.Waiting)
	check(t, r.Close(t.Context()))

	s := open(t, options)
	r = newRecorder(t, s)
	receipts := submit(r, finish("Bob", 3000, 1))
	await(t, receipts, recorder.Waiting)
	equal(t, []int{r.Unsaved(), r.Waiting(), r.InMemory()}, []int{2, 2, 0})

	check(t, server.Restart())
	equal(t, await(t, receipts, recorder.Saved).Rank, 2)
	equal(t, must(s.Run(t.Context(), 1))(t).Trace, traced.Trace)
	check(t, r.Close(t.Context()))
	equal(t, r.Unsaved(), 0)
}

func TestALongWriteInTheShellLosesNothing(t *testing.T) {
	t.Parallel()
	options := newOptions(t, "sqlite")
	r := startRecorder(open(t, options))
	shell := must(sql.Open("sqlite", filepath.Join(options.DataDir, database.RecordsFile)+"?_txlock=immediate"))(t)
	defer shell.Close()
	long := must(shell.Begin())(t)
	await(t, submit(r, finish("Ann", 2000, 0)), recorder.Waiting)

	over, cancel := context.WithCancel(t.Context())
	cancel()
	last := submit(r, finish("Bob", 3000, 0))
	check(t, r.Close(over))
	await(t, last, recorder.Waiting)

	s := open(t, options)
	check(t, long.Rollback())
	check(t, startRecorder(s).Close(t.Context()))
	equal(t, top(t, s, records.BoardQuery{}), "1 Ann 2000, 2 Bob 3000")
}
