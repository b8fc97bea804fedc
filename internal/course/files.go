package course

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"tasidecar/internal/config"
	"tasidecar/internal/world"
)

// The files in data_dir.
const (
	padsFile   = "pads.json"
	padsLock   = "pads.lock"
	markedFile = "marked-courses.json"

	fileVersion = 1

	// sharedMode lets the service read what a scan by root has left.
	sharedMode = 0o644
)

var errDamaged = errors.New("is damaged")

type savedPads struct {
	Version int            `json:"version"`
	Regions []world.Region `json:"regions"`
}

type savedMarks struct {
	Version int              `json:"version"`
	Courses map[string]marks `json:"courses"`
}

// readPads gives the regions of the last scan. A damaged file counts as none,
// since the next scan makes it again.
func readPads(dir string) ([]world.Region, error) {
	var saved savedPads
	err := readJSON(filepath.Join(dir, padsFile), &saved)
	if errors.Is(err, errDamaged) {
		return nil, nil
	}
	return saved.Regions, err
}

func readMarks(dir string) (map[string]marks, error) {
	var saved savedMarks
	path := filepath.Join(dir, markedFile)
	err := readJSON(path, &saved)
	for id := range saved.Courses {
		if err == nil && config.CheckID(id) != nil {
			err = fmt.Errorf("%s %w: %q is not an id", path, errDamaged, id)
		}
	}
	if errors.Is(err, errDamaged) {
		return nil, fmt.Errorf("%w; mend it or restore it from a backup, or move it away to go on without the courses marked in the game", err)
	}
	return saved.Courses, err
}

// readJSON leaves into alone if there is no file.
func readJSON(path string, into any) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("%w; run this as the user that the sidecar runs as", err)
	}
	var head struct{ Version int }
	if json.Unmarshal(data, &head) == nil && head.Version > fileVersion {
		return fmt.Errorf("%s was written by a newer tasidecar (format %d); upgrade this one", path, head.Version)
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s %w: %w", path, errDamaged, err)
	}
	return nil
}

// writeJSON replaces a file in one step, so that neither a reader nor a crash
// ever meets half of it.
func writeJSON(path string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(append(data, '\n'))
	if err := errors.Join(err, file.Chmod(sharedMode), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
