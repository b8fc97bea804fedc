package course

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"tasidecar/internal/course/pads"
	"tasidecar/internal/i18n/input"

	"github.com/moby/sys/atomicwriter"
)

// The files in data_dir.
const (
	// MarksFile holds the courses marked in the game.
	MarksFile = "marked-courses.json"
	PadsFile  = "pads.json"
	// TiesFile says which world each course from an earlier release is really in.
	TiesFile = "course-worlds.json"
	// LayoutsFile has the layout of each course that is in force.
	LayoutsFile = "course-layouts.json"
	padsLock    = "pads.lock"
	marksLock   = "marked-courses.lock"

	padsVersion    = 1
	tiesVersion    = 1
	layoutsVersion = 1
	// Format 3 added rules.
	marksVersion = 3

	// A file may have so many bytes, and so many lists and objects: some 100,000 checkpoints.
	maxFileSize, maxFileParts = 16 << 20, 600_000
	// A list or an object can hold any number of values, so the signs that begin one are counted too. A checkpoint has 11.
	maxFileSigns = 1_700_000

	// sharedMode lets the service read what a scan by root has left.
	sharedMode = 0o644
)

var (
	errDamaged  = errors.New("is damaged")
	errTooLarge = fmt.Errorf("it is over %d MiB, or has over %d lists and objects, or over %d values", maxFileSize>>20, maxFileParts, maxFileSigns)
)

type savedPads struct {
	Version int           `json:"version"`
	Regions []pads.Region `json:"regions"`
}

type savedMarks struct {
	Version int                    `json:"version"`
	Courses map[string]savedCourse `json:"courses"`
}

// readPads gives the regions of the last scan. A damaged file counts as none,
// since the next scan makes it again.
func readPads(dir string, folders []string) ([]pads.Region, error) {
	var saved savedPads
	err := readJSON(filepath.Join(dir, PadsFile), padsVersion, &saved)
	if errors.Is(err, errDamaged) {
		return nil, nil
	}
	rebasePaths(saved.Regions, folders)
	return saved.Regions, err
}

// rebasePaths gives regions the paths by which folders reach them. The process that
// saved them may have come to the same worlds another way, as through a link.
func rebasePaths(regions []pads.Region, folders []string) {
	listed := map[string]string{}
	for i, region := range regions {
		if listed[region.Folder] == "" {
			listed[region.Folder] = listedAs(region.Folder, folders)
		}
		folder := listed[region.Folder]
		if within, err := filepath.Rel(region.Folder, region.Path); err == nil && folder != region.Folder {
			regions[i].Folder, regions[i].Path = folder, filepath.Join(folder, within)
		}
	}
}

// listedAs gives the one among folders that is the same as folder, or else folder.
func listedAs(folder string, folders []string) string {
	if slices.Contains(folders, folder) {
		return folder
	}
	info, err := os.Stat(folder)
	if err != nil {
		return folder
	}
	for _, other := range folders {
		if otherInfo, err := os.Stat(other); err == nil && os.SameFile(info, otherInfo) {
			return other
		}
	}
	return folder
}

// readMarks gives nil if there is no file.
func readMarks(dir string) (map[string]Marks, error) {
	var saved savedMarks
	path := filepath.Join(dir, MarksFile)
	err := readJSON(path, marksVersion, &saved)
	if err == nil && len(saved.Courses) > MaxMarked {
		err = fmt.Errorf("%s %w: %w", path, errDamaged, ErrTooMany)
	}
	marked := map[string]Marks{}
	for id, course := range saved.Courses {
		if err != nil {
			break
		}
		if CheckID(id) != nil {
			err = fmt.Errorf("%s %w: %q is not an id", path, errDamaged, id)
		} else if marked[id], err = course.marks(); err != nil {
			err = fmt.Errorf("%s %w: course %q: %w", path, errDamaged, id, err)
		}
	}
	if errors.Is(err, errDamaged) {
		err = fmt.Errorf("%w; fix it or restore it from a backup, or move it away to go on without the courses marked in the game", err)
	}
	if err != nil || saved.Courses == nil {
		return nil, err
	}
	return marked, nil
}

func writeMarks(dir string, marked map[string]Marks) error {
	saved := savedMarks{marksVersion, map[string]savedCourse{}}
	for id, m := range marked {
		saved.Courses[id] = m.saved()
	}
	return writeJSON(filepath.Join(dir, MarksFile), saved)
}

// readJSON leaves into alone if there is no file.
func readJSON(path string, newest int, into any) error {
	text, err := input.ReadFile(path, maxFileSize)
	data := []byte(text)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case errors.Is(err, input.ErrTooLarge) || isTooLarge(data):
		return fmt.Errorf("%s %w: %w", path, errDamaged, errTooLarge)
	case err != nil:
		return fmt.Errorf("%w; run this as the user that the sidecar runs as", err)
	}
	var head struct{ Version int }
	if json.Unmarshal(data, &head) == nil && head.Version > newest {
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
	if data = append(data, '\n'); isTooLarge(data) {
		return fmt.Errorf("cannot save %s: %w; remove some courses or worlds first", path, errTooLarge)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	return atomicwriter.WriteFile(path, data, sharedMode)
}

// isTooLarge looks at a text before it is parsed, which takes many times its size.
func isTooLarge(data []byte) bool {
	count := func(sign byte) int { return bytes.Count(data, []byte{sign}) }
	parts := count('[') + count('{')
	return len(data) > maxFileSize || parts > maxFileParts || parts+count(',')+count(':') > maxFileSigns
}
