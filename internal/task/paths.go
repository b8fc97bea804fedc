package task

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"tasidecar/internal/i18n"
)

// homeFolder is as much of the disk as an admin in the game can name.
func (e *Env) homeFolder() string {
	folder, _ := filepath.Abs(cmp.Or(e.Config.ServerFolder(), filepath.Dir(e.Config.Path)))
	return folder
}

// shown gives a path as a panel's file manager has it, for an admin in the game.
func (e *Env) shown(path string) string {
	if within, err := filepath.Rel(e.homeFolder(), path); e.InGame && err == nil && filepath.IsLocal(within) {
		return filepath.ToSlash(within)
	}
	return path
}

// reach finds a file or a folder that the audience has named. In the game it must be in the server's folder, links followed.
func (e *Env) reach(name string) (string, error) {
	if !e.InGame {
		return name, nil
	}
	// A panel shows the server's folder as "/".
	within := filepath.FromSlash(strings.TrimLeft(strings.ReplaceAll(name, `\`, "/"), "/"))
	home, err := os.OpenRoot(e.homeFolder())
	if err != nil {
		return "", err
	}
	defer home.Close()
	if info, err := home.Stat(within); err != nil || !info.Mode().IsRegular() && !info.IsDir() {
		return "", i18n.Error("not_in_server_folder", i18n.Excerpt(name))
	}
	err = fs.WalkDir(home.FS(), filepath.ToSlash(filepath.Clean(within)), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type() == fs.ModeSymlink {
			if _, err := home.Stat(path); err != nil {
				return i18n.Error("link_leaves_folder", i18n.Excerpt(path))
			}
		}
		return err
	})
	return filepath.Join(home.Name(), within), err
}
