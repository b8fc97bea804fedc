//go:build unix

package detect

import (
	"os"
	"syscall"
)

// isOurs says whether a file belongs to the user who runs this.
func isOurs(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid()
}

// everyoneCanRead goes by the file's own permissions.
func everyoneCanRead(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&0o004 != 0
}
