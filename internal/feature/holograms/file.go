package holograms

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/moby/sys/atomicwriter"

	"tasidecar/internal/config"
	"tasidecar/internal/i18n/input"
)

const (
	// FileName is the file in data_dir that holds the holograms placed in the game.
	FileName    = "marked-holograms.json"
	fileVersion = 1
	// maxFileBytes is far more than the most holograms take.
	maxFileBytes = 4 << 20
)

// placed is a hologram with the number that admins know it by, or 0 for one from the config.
type placed struct {
	Number int `json:"number"`
	config.Hologram
}

type savedFile struct {
	Version   int      `json:"version"`
	Holograms []placed `json:"holograms"`
}

func readFile(path string) ([]placed, error) {
	data, err := input.ReadFile(path, maxFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	entries, err := parseFile([]byte(data))
	if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	return entries, nil
}

func parseFile(data []byte) ([]placed, error) {
	var saved savedFile
	err := json.Unmarshal(data, &saved)
	switch {
	case saved.Version > fileVersion:
		return nil, fmt.Errorf("was written by a newer tasidecar (format %d); upgrade this one", saved.Version)
	case err != nil:
	case len(saved.Holograms) > config.MaxHolograms:
		err = fmt.Errorf("it has over %d holograms", config.MaxHolograms)
	case slices.ContainsFunc(saved.Holograms, func(h placed) bool { return h.Number < 1 || !h.Valid() }):
		err = errors.New("a hologram's number, place or rows is out of range")
	}
	if err != nil {
		return nil, fmt.Errorf("is damaged: %w; fix it, restore it from a backup or move it away, and then reload", err)
	}
	return saved.Holograms, nil
}

// edit changes the file, unless change gives false. A file that cannot be read is never written over.
func (h *holograms) edit(change func([]placed) ([]placed, bool)) (changed bool, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	entries, err := readFile(h.path)
	if err != nil {
		return false, err
	}
	if entries, changed = change(entries); !changed {
		return false, nil
	}
	data, err := json.MarshalIndent(savedFile{fileVersion, entries}, "", "  ")
	if err != nil {
		return false, err
	}
	h.currentFor = nil
	return true, atomicwriter.WriteFile(h.path, append(data, '\n'), 0o644)
}
