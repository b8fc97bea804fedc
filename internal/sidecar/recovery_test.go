package sidecar

import (
	"os"
	"path/filepath"
	"testing"

	"tasidecar/internal/course"
	"tasidecar/internal/records"
	"tasidecar/internal/records/database"
)

func TestAFinishRecoveredAtTheStartKeepsItsMedal(t *testing.T) {
	w := newWorld(t, dash+"medals = { gold = \"3s\" }\n")
	w.finisher("Alice", 50)
	w.stop()
	files, err := filepath.Glob(filepath.Join(filepath.Dir(w.path), "data", database.RecordsFile+"*"))
	must(t, err)
	for _, file := range files {
		must(t, os.Remove(file))
	}

	w.start()
	var run records.Run
	w.eventually("the finish to be recovered", func() bool {
		run, err = w.sidecar.store.Run(w.ctx, 1)
		return err == nil
	})
	if medal := course.Medal(run.Then.Medal); medal != course.Gold {
		t.Errorf("its medal is %s", medal)
	}
}
