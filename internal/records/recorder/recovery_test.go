package recorder

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"tasidecar/internal/records"
	"tasidecar/internal/records/database"
	"tasidecar/internal/records/local"

	"github.com/google/uuid"
)

// limitPages makes a database report a full disk when it would grow past so many pages.
func limitPages(t *testing.T, d *database.DB, pages int) {
	t.Helper()
	d.SQL().SetMaxOpenConns(2) // the anchor, and the one connection that gets the limit
	if _, err := d.SQL().ExecContext(t.Context(), fmt.Sprint(`PRAGMA max_page_count = `, pages)); err != nil {
		t.Fatal(err)
	}
}

func TestRecoveryIsTriedAgainAfterAFullDisk(t *testing.T) {
	ctx := t.Context()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	s, err := records.Open(ctx, records.Options{DataDir: t.TempDir()})
	check(err)
	defer s.Close()
	journal, err := local.Open(t.TempDir())
	check(err)
	defer journal.Close()
	diskIsFull := func(err error) bool {
		return database.IsFault(err) && strings.Contains(err.Error(), "because the disk is full:")
	}

	// The journal has these as stored, and the records lack them.
	var lost []records.Finish
	var runs []records.Run
	for i := range 200 {
		f := records.Finish{Key: uuid.New(), Player: uuid.New(), Name: fmt.Sprint("p", i), Course: "dash", Time: time.Second, At: time.Now()}
		lost, runs = append(lost, f), append(runs, records.Run{Finish: f})
	}
	check(journal.Add(ctx, lost))
	check(journal.SetRecorded(ctx, runs))

	limitPages(t, journal.DB, 1)
	limitPages(t, s.DB(), 1)
	if err := journal.SaveMirrorState(ctx, make([]byte, 1<<20)); !diskIsFull(err) {
		t.Fatalf("a write to the local file gave %v", err)
	}
	r := &Recorder{store: s, journal: journal} // without its goroutines, so that the test makes each try
	if err := r.deliver(ctx); !diskIsFull(err) {
		t.Errorf("a delivery on a full disk gave %v", err)
	}

	limitPages(t, journal.DB, 1<<20)
	limitPages(t, s.DB(), 1<<20)
	check(r.deliver(ctx))
	page, err := s.Board(ctx, records.BoardQuery{Board: records.CourseBoard("dash", records.CurrentSeason)})
	check(err)
	if page.Total != len(lost) {
		t.Errorf("%d of %d finishes were recovered", page.Total, len(lost))
	}
}
