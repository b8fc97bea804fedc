package wrap

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/moby/sys/atomicwriter"

	"tasidecar/internal/i18n"
	"tasidecar/internal/install/detect"
	"tasidecar/internal/minecraft/keyfile"
)

const (
	// Version 2 added copied, mode and secret.
	journalVersion = 2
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

	// guard is sent each version too, in case the file is deleted. It may be nil.
	guard io.Writer
}

type changedFile struct {
	// Name is a path from the server's folder.
	Name     string    `json:"name"`
	Original []byte    `json:"original"`
	Settings []setting `json:"settings"`
	// Copied says that the settings are in a copy, which the server is told to read.
	Copied bool `json:"copied,omitempty"`
	// Mode is the permissions to give back to a file that is private while it holds a secret, or else 0.
	Mode fs.FileMode `json:"mode,omitempty"`

	// lastSeen and lastTended are the texts of the file and of the one in use.
	lastSeen, lastTended [2]string
}

type setting struct {
	Key    string `json:"key"`
	Value  string `json:"value"`
	Secret bool   `json:"secret,omitempty"`
}

// replaceFile is a variable so that a test can die between two files.
var replaceFile = keyfile.Replace

func journalPath(dir string) string { return filepath.Join(dir, detect.WrapDir, "wrap-undo.json") }

// newJournal tries each change in memory. It leaves out an optional one that fails, which doctor then reports.
func newJournal(dir string, console remoteConsole, prepared *detect.Prepared) (*journal, error) {
	j := &journal{Version: journalVersion, RCON: console}
	for _, name := range prepared.Copied {
		original, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		j.Files = append(j.Files, changedFile{Name: name, Original: original, Copied: true})
	}
	for _, c := range prepared.Changes {
		err := j.add(dir, c)
		if err != nil && !c.Optional {
			return nil, i18n.Error("cannot_set_key", c.Key, c.File, err)
		}
	}
	for i, f := range j.Files {
		if info, err := os.Stat(filepath.Join(dir, f.Name)); err == nil && !f.Copied && prepared.Changes.PutsSecretIn(f.Name) {
			j.Files[i].Mode = info.Mode().Perm()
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
	file.Settings = append(file.Settings, setting{c.Key, c.Value, c.Secret})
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

// isInForce says whether a text has all the settings.
func (f changedFile) isInForce(text string) bool {
	return !slices.ContainsFunc(f.Settings, func(s setting) bool {
		value, _ := keyfile.Get(f.Name, text, s.Key)
		return value != s.Value
	})
}

// pathInUse is the file that the server reads.
func (f changedFile) pathInUse(dir string) string {
	if f.Copied {
		return filepath.Join(dir, detect.CopyOf(f.Name))
	}
	return filepath.Join(dir, f.Name)
}

func (j *journal) save(dir string) error {
	text, err := json.MarshalIndent(j, "", "  ")
	if err != nil {
		return err
	}
	if j.guard != nil {
		_, _ = j.guard.Write(text) // the file serves if the guard is gone
	}
	path := journalPath(dir)
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o750), atomicwriter.WriteFile(path, text, 0o600)); err != nil {
		return err
	}
	keyfile.SyncDir(filepath.Dir(path))
	keyfile.SyncDir(dir)
	return nil
}

// apply saves the journal, and then changes the files.
func (j *journal) apply(dir string) error {
	if err := j.save(dir); err != nil {
		return err
	}
	for _, f := range j.Files {
		if err := f.apply(dir); err != nil {
			return i18n.Error("cannot_change_file", f.Name, err)
		}
	}
	return nil
}

func (f changedFile) apply(dir string) error {
	text, err := f.changed()
	if err != nil {
		return err
	}
	path := f.pathInUse(dir)
	if f.Copied && !exists(path) {
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			return err
		}
		giveToOwnerOf(filepath.Join(dir, f.Name), path)
	}
	if err := f.keepPrivate(dir); err != nil {
		return err
	}
	if current, err := os.ReadFile(path); err == nil && string(current) == text {
		return nil
	}
	return replaceFile(path, text)
}

// keepPrivate shuts other users out of a file that holds a secret. A server or an editor that saves the file anew may have let them in again.
func (f changedFile) keepPrivate(dir string) error {
	path := f.pathInUse(dir)
	if info, err := os.Stat(path); err == nil && (f.Copied || f.Mode != 0) && info.Mode()&othersRights != 0 {
		return setMode(path, info.Mode().Perm()&^othersRights)
	}
	return nil
}

// setMode also works on another user's file in a shared folder, which becomes ours when it is replaced.
func setMode(path string, mode fs.FileMode) error {
	if os.Chmod(path, mode) == nil {
		return nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return cmp.Or(replaceFile(path, string(text)), os.Chmod(path, mode))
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
	if json.Unmarshal(text, &j) != nil || j.Version < 1 || j.Version > journalVersion || slices.ContainsFunc(j.Files, func(f changedFile) bool { return !filepath.IsLocal(f.Name) }) {
		return nil, i18n.Error("undo_damaged", path)
	}
	return &j, nil
}

// undo puts the files back, and then deletes the journal. It can be repeated from any point.
func (j *journal) undo(dir string) error {
	for _, f := range slices.Backward(j.Files) {
		if err := f.undo(dir); err != nil {
			return i18n.Error("cannot_put_back", f.Name, err)
		}
	}
	return removeIfThere(journalPath(dir))
}

func removeIfThere(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (f changedFile) undo(dir string) error {
	path := filepath.Join(dir, f.Name)
	keyfile.RemoveLeftovers(path)
	if f.Copied {
		keyfile.RemoveLeftovers(f.pathInUse(dir))
		if _, err := f.takeFromCopy(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return removeIfThere(f.pathInUse(dir))
	}
	current, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	text, err := f.reverted(string(current))
	if err == nil && text != string(current) {
		err = replaceFile(path, text)
	}
	// The owner may have kept a secret's line as a comment.
	kept := slices.ContainsFunc(f.Settings, func(s setting) bool { return s.Secret && strings.Contains(text, s.Value) })
	if err != nil || f.Mode == 0 || kept {
		return err
	}
	return setMode(path, f.Mode)
}

// takeFromCopy gives the owner's file what the server has saved in the copy, as for /whitelist on, unless
// the owner has edited it meanwhile or the copy is cut short. It returns that file's text.
func (f changedFile) takeFromCopy(dir string) (string, error) {
	path := filepath.Join(dir, f.Name)
	own, err := os.ReadFile(path)
	saved, _ := os.ReadFile(f.pathInUse(dir))
	if err != nil || string(own) != string(f.Original) || len(saved) == 0 || !f.isInForce(string(saved)) {
		return string(own), err
	}
	text, err := f.reverted(string(saved))
	if err == nil && text != string(own) {
		err = replaceFile(path, text)
	}
	return text, err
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
