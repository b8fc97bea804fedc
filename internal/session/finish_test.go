package session

import (
	"net"
	"runtime"
	"testing"
	"time"
	"weak"

	"github.com/google/uuid"

	"tasidecar/internal/course"
	"tasidecar/internal/records"
	"tasidecar/internal/records/local"
	"tasidecar/internal/records/recorder"
	"tasidecar/internal/sidecar/metrics"
	"tasidecar/timing"
)

func TestAFinishThatWaitsForTheDatabaseKeepsNoTraceInMemory(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0") // a PostgreSQL that never answers
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	db, err := records.Open(t.Context(), records.Options{DataDir: t.TempDir(), PostgresURL: "postgres://ta@" + silent.Addr().String() + "/ta"})
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	journal, err := local.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer journal.Close()
	recorder := recorder.New(db, journal)
	defer recorder.Close(t.Context()) //nolint:errcheck // the finish stays in the journal
	defer silent.Close()
	p := &player{id: uuid.New(), name: "Alice", roster: &Roster{options: Options{
		Recorder: recorder, Metrics: metrics.New(metrics.Sources{}), Settings: func() *Settings { return &Settings{Catalog: &course.Catalog{}} },
	}}}

	trace := make([]byte, 1<<20)
	kept := weak.Make(&trace[0])
	p.record(timing.Outcome{Kind: timing.Finished, Course: "dash", Result: &timing.Result{Time: time.Second, Ticks: 20, Revision: "r", Trace: trace}})
	for deadline := time.Now().Add(20 * time.Second); kept.Value() != nil || recorder.Waiting() == 0; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%d finishes wait, and the trace is kept: %t", recorder.Waiting(), kept.Value() != nil)
		}
		runtime.GC()
	}
}
