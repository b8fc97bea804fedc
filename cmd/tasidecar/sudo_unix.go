//go:build unix

package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"tasidecar/internal/config"
)

// AfterRun is called by kong after every subcommand that reads the config, even
// one that failed. Under sudo, it gives the files that the command made in
// data_dir to that folder's owner, or the service could not open them.
func (f configFlag) AfterRun() error {
	if os.Geteuid() != 0 {
		return nil
	}
	cfg, err := config.LoadForShell(f.Config)
	if err != nil {
		return nil //nolint:nilerr // The command has reported it, and made nothing.
	}
	if err := chownToOwner(cfg.DataDir); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the service may be unable to open files in %s; give them to that folder's owner with chown: %w", cfg.DataDir, err)
	}
	return nil
}

// chownToOwner leaves links alone, so that nothing outside dir changes hands.
func chownToOwner(dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	info, err := root.Stat(".")
	if err != nil {
		return err
	}
	owner := info.Sys().(*syscall.Stat_t)
	if owner.Uid == 0 {
		return nil
	}
	return fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil {
			info, err = entry.Info()
		}
		if err == nil {
			stat := info.Sys().(*syscall.Stat_t)
			if stat.Uid == 0 && (info.IsDir() || info.Mode().IsRegular() && stat.Nlink == 1) {
				err = root.Lchown(name, int(owner.Uid), int(owner.Gid))
			}
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil // the service has just removed it
		}
		return err
	})
}
