package records

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/google/uuid"
)

// limitPages makes a database report a full disk when it would grow past so many pages.
func limitPages(t *testing.T, d *database, pages int) {
	t.Helper()
	d.db().SetMaxOpenConns(2) // the anchor, and the one connection that gets the limit
	if _, err := d.db().ExecContext(t.Context(), fmt.Sprint(`PRAGMA max_page_count = `, pages)); err != nil {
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
	s, err := Open(ctx, Options{DataDir: t.TempDir()})
	check(err)
	defer s.Close()

	// The journal has these as stored, and the records lack them.
	var lost []Finish
	var keys []uuid.UUID
	for i := range 200 {
		f := Finish{Key: uuid.New(), Player: uuid.New(), Name: fmt.Sprint("p", i), Course: "dash", Time: time.Second, At: time.Now()}
		lost, keys = append(lost, f), append(keys, f.Key)
	}
	check(s.journal(ctx, lost))
	_, err = s.advance(ctx, "waiting", "recorded", keys...)
	check(err)

	limitPages(t, s.local, 1)
	limitPages(t, s.records, 1)
	if err := s.SaveMirrorState(ctx, make([]byte, 1<<20)); !errors.Is(err, errDiskFull) {
		t.Fatalf("a write to the local file gave %v", err)
	}
	r := &Recorder{store: s} // without its goroutines, so that the test makes each try
	if err := r.deliver(ctx); !errors.Is(err, errDiskFull) {
		t.Errorf("a delivery on a full disk gave %v", err)
	}

	limitPages(t, s.local, 1<<20)
	limitPages(t, s.records, 1<<20)
	check(r.deliver(ctx))
	page, err := s.Board(ctx, BoardQuery{Board: Board{Course: "dash"}})
	check(err)
	if page.Total != len(lost) {
		t.Errorf("%d of %d finishes were recovered", page.Total, len(lost))
	}
}
