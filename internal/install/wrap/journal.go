package wrap

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/moby/sys/atomicwriter"

	"tasidecar/internal/i18n"
	"tasidecar/internal/install/detect"
	"tasidecar/internal/minecraft/keyfile"
)

const (
	journalVersion = 1
	// lastFile holds server-ip and online-mode, which so change in one step. The
	// other files change before it and are put back after it, while it still
	// makes the server check accounts.
	lastFile = "server.properties"
)

// journal is all that it takes to put a server back. It is on the disk before the
// first change, and stays until the last one is undone.
type journal struct {
	Version int `json:"version"`
	// RCON is how to stop a server that has outlived its wrap.
	RCON remoteConsole `json:"rcon"`
	// Files are in the order in which they change.
	Files []changedFile `json:"files"`
}

type changedFile struct {
	// Name is a path from the server's folder.
	Name     string    `json:"name"`
	Original []byte    `json:"original"`
	Settings []setting `json:"settings"`
}

type setting struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// replaceFile is a variable so that a test can die between two files.
var replaceFile = keyfile.Replace

func journalPath(dir string) string { return filepath.Join(dir, detect.WrapDir, "wrap-undo.json") }

// newJournal tries each change in memory. It leaves out an optional one that fails, which doctor then reports.
func newJournal(dir string, console remoteConsole, changes []detect.Change) (*journal, error) {
	j := &journal{Version: journalVersion, RCON: console}
	for _, c := range changes {
		err := j.add(dir, c)
		if err != nil && !c.Optional {
			return nil, i18n.Error("cannot_set_key", c.Key, c.File, err)
		}
	}
	if i := slices.IndexFunc(j.Files, func(f changedFile) bool { return f.Name == lastFile }); i >= 0 {
		j.Files = append(slices.Concat(j.Files[:i], j.Files[i+1:]), j.Files[i])
	}
	return j, nil
}

func (j *journal) add(dir string, c detect.Change) error {
	i := slices.IndexFunc(j.Files, func(f changedFile) bool { return f.Name == c.File })
	if i < 0 {
		original, err := os.ReadFile(filepath.Join(dir, c.File))
		if err != nil {
			return err
		}
		i, j.Files = len(j.Files), append(j.Files, changedFile{Name: c.File, Original: original})
	}
	file := j.Files[i]
	file.Settings = append(file.Settings, setting{c.Key, c.Value})
	if slices.Contains(file.Original, 0) { // UTF-16, which a server reads as other keys
		return keyfile.ErrLayout
	}
	if _, err := file.changed(); err != nil {
		return err
	}
	j.Files[i] = file
	return nil
}

// changed is the file's text while the server runs.
func (f changedFile) changed() (text string, err error) {
	text = string(f.Original)
	for _, s := range f.Settings {
		if text, err = keyfile.Set(f.Name, text, s.Key, s.Value); err != nil {
			return "", err
		}
	}
	return text, nil
}

// apply saves the journal, and then changes the files.
func (j *journal) apply(dir string) error {
	text, err := json.MarshalIndent(j, "", "  ")
	if err == nil {
		err = atomicwriter.WriteFile(journalPath(dir), text, 0o600)
	}
	if err != nil {
		return err
	}
	keyfile.SyncDir(filepath.Dir(journalPath(dir)))
	keyfile.SyncDir(dir)
	for _, f := range j.Files {
		text, err := f.changed()
		if err == nil && text != string(f.Original) {
			err = replaceFile(filepath.Join(dir, f.Name), text)
		}
		if err != nil {
			return i18n.Error("cannot_change_file", f.Name, err)
		}
	}
	return nil
}

// readJournal returns nil if nothing is changed.
func readJournal(dir string) (*journal, error) {
	path := journalPath(dir)
	keyfile.RemoveLeftovers(path)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var j journal
	if json.Unmarshal(text, &j) != nil || j.Version != journalVersion || slices.ContainsFunc(j.Files, func(f changedFile) bool { return !filepath.IsLocal(f.Name) }) {
		return nil, i18n.Error("undo_damaged", path)
	}
	return &j, nil
}

// undo puts the files back, and then deletes the journal. It can be repeated from any point.
func (j *journal) undo(dir string) error {
	for _, f := range slices.Backward(j.Files) {
		if err := f.undo(filepath.Join(dir, f.Name)); err != nil {
			return i18n.Error("cannot_put_back", f.Name, err)
		}
	}
	return os.Remove(journalPath(dir))
}

func (f changedFile) undo(path string) error {
	keyfile.RemoveLeftovers(path)
	current, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	text, err := f.reverted(string(current))
	if err != nil || text == string(current) {
		return err
	}
	return replaceFile(path, text)
}

// reverted keeps what the owner or the server has written since the change.
func (f changedFile) reverted(text string) (_ string, err error) {
	if changed, err := f.changed(); err == nil && text == changed {
		return string(f.Original), nil
	}
	for _, s := range slices.Backward(f.Settings) {
		if text, err = keyfile.Revert(f.Name, text, string(f.Original), s.Key, s.Value); err != nil {
			return "", err
		}
	}
	return text, nil
}
