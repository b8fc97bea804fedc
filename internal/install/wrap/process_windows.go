package wrap

import (
	"errors"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

const (
	// othersRights is empty, since a file has the rights of its folder.
	othersRights = 0

	// Spigot runs the script in a window, which would stay open.
	scriptEnding, restartScriptText = ".bat", "@echo.> %s\r\n@exit\r\n"
)

// startHolding starts the server with the marker open, so that it cannot be deleted until the server has ended.
func startHolding(server *exec.Cmd, marker string) error {
	file, err := os.Create(marker)
	if err != nil {
		return err
	}
	defer file.Close()
	handle := syscall.Handle(file.Fd())
	if err := syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
		return err
	}
	server.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: []syscall.Handle{handle}}
	return server.Start()
}

func markerIsHeld(dir string) bool {
	return errors.Is(os.Remove(markerPath(dir)), windows.ERROR_SHARING_VIOLATION)
}

func giveToOwnerOf(_, _ string) {}

// detached keeps a process out of the console, so that it outlives the window.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS}
}
