//go:build unix

package wrap

import (
	"os"
	"os/exec"
	"syscall"
)

const (
	// othersRights are those that a file loses while it holds a secret.
	othersRights = 0o077

	scriptEnding, restartScriptText = ".sh", "echo > %s\n"
)

// startHolding starts the server with a locked marker, which stays locked until it and its children have ended.
func startHolding(server *exec.Cmd, marker string) error {
	os.Remove(marker) // something from an earlier start may still hold that one
	file, err := os.Create(marker)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX); err != nil {
		return err
	}
	server.ExtraFiles, server.SysProcAttr = []*os.File{file}, tiedToParent()
	return server.Start()
}

func markerIsHeld(dir string) bool {
	file, err := os.Open(markerPath(dir))
	if err != nil {
		return false
	}
	defer file.Close()
	return syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) != nil
}

// giveToOwnerOf matters when root's script starts the server as another user. Others may not give a file away, and need not.
func giveToOwnerOf(original, path string) {
	if info, err := os.Stat(original); err == nil {
		owner := info.Sys().(*syscall.Stat_t)
		_ = os.Lchown(path, int(owner.Uid), int(owner.Gid))
	}
}

// detached keeps a process out of the terminal, and of its signals.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
