//go:build unix

package keyfile

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner matters under sudo. Other users may not give a file away, and need not.
func keepOwner(path string, before fs.FileInfo) {
	owner := before.Sys().(*syscall.Stat_t)
	_ = os.Chown(path, int(owner.Uid), int(owner.Gid))
}
