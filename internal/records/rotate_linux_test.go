package records_test

import (
	"errors"
	"os"
	"testing"

	"tasidecar/internal/records"
	"tasidecar/internal/records/backup"
	"tasidecar/internal/records/database"
)

func TestNoBackupIsBegunWithoutRoom(t *testing.T) {
	onBoth(t, func(t *testing.T, s *records.Store) {
		fill(t, s)
		check(t, os.Symlink("/proc", backup.Folder(dataDirOf(s)))) // a file system with no free blocks
		if _, err := backup.Rotate(t.Context(), s, dataDirOf(s), nil, 7); !errors.Is(err, database.ErrNoRoom) {
			t.Fatal(err)
		}
	})
}
