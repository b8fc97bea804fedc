package sidecar_test

import (
	"os"
	"testing"

	"tasidecar/internal/records/backup"
	"tasidecar/internal/sim/playtest"
)

func TestTheCronJobBacksUp(t *testing.T) {
	w := playtest.NewWorld(t, "[backup]\nschedule = \"@every 1s\"\nkeep = 1\n"+playtest.Dash)
	dataDir := w.StoreOptions().DataDir
	w.Finisher("Alice", 40)
	for range 3 {
		before := backup.Latest(dataDir)
		w.Eventually("a backup", func() bool { return backup.Latest(dataDir).After(before) })
	}
	w.Stop()
	if files, err := os.ReadDir(backup.Folder(dataDir)); err != nil || len(files) != 1 {
		t.Errorf("the folder has %v: %v", files, err)
	}
}
