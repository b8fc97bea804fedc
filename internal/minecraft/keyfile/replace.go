package keyfile

import (
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"
)

// Replace gives a file new text, whole or not at all. It keeps the file's mode and
// owner, and a link to it. On return the text is on the disk.
func Replace(path, text string) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if err := atomicwriter.WriteFile(path, []byte(text), info.Mode().Perm()); err != nil {
		return err
	}
	keepOwner(path, info)
	SyncDir(filepath.Dir(path))
	return nil
}

// SyncDir puts a folder's renames on the disk, so that a power cut keeps their order.
// Windows refuses, and keeps the order by itself.
func SyncDir(path string) {
	if dir, err := os.Open(path); err == nil {
		_ = dir.Sync()
		dir.Close()
	}
}

// RemoveLeftovers deletes what a Replace of path left behind when it was killed.
func RemoveLeftovers(path string) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	entries, _ := os.ReadDir(filepath.Dir(path))
	for _, entry := range entries {
		if ours, _ := filepath.Match(".tmp-"+filepath.Base(path)+"[0-9]*", entry.Name()); ours {
			os.Remove(filepath.Join(filepath.Dir(path), entry.Name()))
		}
	}
}
