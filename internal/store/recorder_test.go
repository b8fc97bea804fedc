//go:build unix

package store_test

import (
	"context"
	"database/sql"
	"path/filepath"
	"testing"
	"time"

	"tasidecar/internal/store"
	"tasidecar/internal/store/storetest"
)

func newRecorder(t testing.TB, s *store.Store) *store.Recorder {
	r := store.NewRecorder(s)
	t.Cleanup(func() { _ = r.Close(context.Background()) })
	return r
}

func submit(r *store.Recorder, f store.Finish) <-chan store.Receipt {
	receipts := make(chan store.Receipt, 3)
	r.Submit(f, func(receipt store.Receipt) { receipts <- receipt })
	return receipts
}

// await passes over lower states, which a busy machine may add.
func await(t testing.TB, receipts <-chan store.Receipt, want store.State) store.Placing {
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
	onBoth(t, func(t *testing.T, s *store.Store) {
		r := store.NewRecorder(s)
		r.SetCourses([]store.Course{{ID: "dash", Revision: "r2"}})
		r.Seen(id("Ann"), "Ann")
		r.SetTimerOff(id("Ann"), true)
		await(t, submit(r, finish("Ann", 0, 0)), store.NotSaved)
		var receipts []<-chan store.Receipt
		for i := range 70 {
			f := finish("Ann", 9000-50*i, i)
			f.Revision = "r2"
			receipts = append(receipts, submit(r, f))
		}
		check(t, r.Close(t.Context()))
		for i := range receipts {
			placing := await(t, receipts[i], store.Saved)
			equal(t, []any{placing.Run, placing.Record}, []any{int64(i + 1), true})
		}
		equal(t, r.Unsaved(), 0)
		equal(t, must(s.FindPlayer(t.Context(), "Ann"))(t).TimerOff, true)
	})
}

func TestFinishesWaitOnDiskForPostgres(t *testing.T) {
	t.Parallel()
	server := storetest.StartPostgres(t)
	options := store.Options{DataDir: t.TempDir(), PostgresURL: server.NewDatabase(t)}
	server.Kill()

	r := store.NewRecorder(open(t, options))
	traced := finish("Ann", 2000, 0)
	traced.Trace = []byte("trace")
	await(t, submit(r, traced), store.Waiting)
	check(t, r.Close(t.Context()))

	s := open(t, options)
	r = newRecorder(t, s)
	receipts := submit(r, finish("Bob", 3000, 1))
	await(t, receipts, store.Waiting)
	equal(t, []int{r.Unsaved(), r.Waiting(), r.InMemory()}, []int{2, 2, 0})

	check(t, server.Restart())
	equal(t, await(t, receipts, store.Saved).Rank, 2)
	equal(t, must(s.Run(t.Context(), 1))(t).Trace, traced.Trace)
	check(t, r.Close(t.Context()))
	equal(t, r.Unsaved(), 0)
}

func TestALongWriteInTheShellLosesNothing(t *testing.T) {
	t.Parallel()
	options := newOptions(t, "sqlite")
	r := store.NewRecorder(open(t, options))
	shell := must(sql.Open("sqlite", filepath.Join(options.DataDir, store.RecordsFile)+"?_txlock=immediate"))(t)
	defer shell.Close()
	long := must(shell.Begin())(t)
	await(t, submit(r, finish("Ann", 2000, 0)), store.Waiting)

	over, cancel := context.WithCancel(t.Context())
	cancel()
	last := submit(r, finish("Bob", 3000, 0))
	check(t, r.Close(over))
	await(t, last, store.Waiting)

	s := open(t, options)
	check(t, long.Rollback())
	check(t, store.NewRecorder(s).Close(t.Context()))
	equal(t, top(t, s, store.BoardQuery{}), "1 Ann 2000, 2 Bob 3000")
}
