package database

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// A log that outlives Close would be applied to whatever file is put in the database's place.
func TestCloseLeavesNoWriteAheadLogAfterACancelledRead(t *testing.T) {
	dir := t.TempDir()
	for try := range 100 {
		d, err := OpenRecords(t.Context(), dir, "")
		if err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		_ = d.Read(ctx, func(tx *Tx) {
			tx.Number(`SELECT COUNT(*) FROM runs`)
			cancel()
			for range try % 20 {
				runtime.Gosched()
			}
		})
		cancel()
		if err := d.Close(); err != nil {
			t.Fatal(err)
		}
		if _, err := os.Stat(filepath.Join(dir, RecordsFile+"-wal")); err == nil {
			t.Fatalf("the log is still there at try %d", try)
		}
	}
}
