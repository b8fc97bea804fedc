package local

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/uuid"
	"github.com/moby/sys/atomicwriter"
)

// idFile, in the data directory, holds a random name that tells this sidecar from the others on a network.
const idFile = "sidecar-id"

// SidecarID is empty if no sidecar has run on the data directory.
func SidecarID(dataDir string) string {
	id, _ := os.ReadFile(filepath.Join(dataDir, idFile))
	return string(id)
}

// EnsureSidecarID makes one if there is none. With an error, it gives one that lasts only as long as the process.
func EnsureSidecarID(dataDir string) (string, error) {
	path := filepath.Join(dataDir, idFile)
	id, err := os.ReadFile(path)
	if len(id) > 0 {
		return string(id), nil
	}
	fresh := uuid.NewString()
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		err = atomicwriter.WriteFile(path, []byte(fresh), 0o644)
	}
	return fresh, err
}
