//go:build unix

package wrap

import (
	"os"
	"os/exec"
	"syscall"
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

func serverIsGone(dir string) bool {
	file, err := os.Open(markerPath(dir))
	if err != nil {
		return true
	}
	defer file.Close()
	return syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) == nil
}

// detached keeps a process out of the terminal, and of its signals.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
