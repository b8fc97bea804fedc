package wrap

import (
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"tasidecar/internal/i18n"
	"tasidecar/internal/install/detect"
	"tasidecar/rcon"
)

// overrides are the server's own options that would overrule the files that wrap changes.
var overrides = []string{
	"port", "p", "server-port", "host", "h", "server-ip", "online-mode", "o", "config", "c",
	"spigot-settings", "S", "paper", "paper-settings", "paper-dir", "paper-settings-directory",
}

// checkCommand finds what would go wrong before any file is touched.
func checkCommand(command []string) error {
	if _, err := exec.LookPath(command[0]); err != nil {
		return i18n.Error("wrap_command_not_found", err)
	}
	jar := slices.Index(command, "-jar") + 1
	if jar == 0 || jar == len(command) {
		return nil
	}
	if _, err := os.Stat(command[jar]); err != nil {
		return i18n.Error("wrap_no_jar", command[jar])
	}
	for _, arg := range command[jar+1:] {
		if option, _, _ := strings.Cut(arg, "="); strings.HasPrefix(arg, "-") && slices.Contains(overrides, strings.TrimLeft(option, "-")) {
			return i18n.Error("wrap_option_overrules", option)
		}
	}
	return nil
}

// serverCommand gives the server our own terminal, so that its console works as it does without us.
func serverCommand(command, javaFlags []string) *exec.Cmd {
	server := exec.Command(command[0], command[1:]...)
	server.Stdin, server.Stdout, server.Stderr = os.Stdin, os.Stdout, os.Stderr
	switch name := strings.TrimSuffix(strings.ToLower(filepath.Base(command[0])), ".exe"); {
	case len(javaFlags) == 0:
	case name == "java" || name == "javaw":
		server.Args = slices.Insert(server.Args, 1, javaFlags...)
	default: // a script: whichever Java it starts reads this
		const variable = "JAVA_TOOL_OPTIONS"
		server.Env = append(os.Environ(), variable+"="+strings.TrimSpace(os.Getenv(variable)+" "+strings.Join(javaFlags, " ")))
	}
	return server
}

// markerPath is a file that the server, and any script around it, inherits open.
// So it shows whether they still run, even to another process, and never after a reboot.
func markerPath(dir string) string { return filepath.Join(dir, detect.WrapDir, "server.lock") }

// runServer returns the server's exit status. When ctx ends, it asks the server to
// stop, but never kills it: that could damage the world.
func runServer(ctx context.Context, dir string, server *exec.Cmd, console remoteConsole) (status int, err error) {
	// Linux sends its signal of a parent's death when the thread that started the child ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := startHolding(server, markerPath(dir)); err != nil {
		return 0, i18n.Error("wrap_cannot_start", err)
	}
	running, ended := context.WithCancel(context.Background())
	defer ended()
	defer context.AfterFunc(ctx, func() {
		console.keepStopping(running, func() { _ = server.Process.Signal(syscall.SIGTERM) }) // Windows has no such signal
	})()
	if err := server.Wait(); server.ProcessState == nil {
		return 0, err
	}
	if result := server.ProcessState.Sys().(syscall.WaitStatus); result.Signaled() {
		return 128 + int(result.Signal()), nil // as a shell reports it
	}
	return server.ProcessState.ExitCode(), nil
}

// remoteConsole is the server's RCON.
type remoteConsole struct {
	Address  string `json:"address"`
	Password string `json:"password"`
}

// keepStopping sends "stop" until ctx ends. That reaches a server on any system and
// through any script. It calls terminate once, if the server cannot hear it or does not obey.
func (c remoteConsole) keepStopping(ctx context.Context, terminate func()) {
	const retryTime, obeyTime = time.Second, 30 * time.Second
	client := rcon.New(c.Address, c.Password)
	defer client.Close()
	for {
		if _, err := client.Execute(ctx, "stop"); !errors.Is(err, rcon.ErrNotSent) && !sleep(ctx, obeyTime) {
			return
		}
		terminate()
		terminate = func() {}
		if !sleep(ctx, retryTime) {
			return
		}
	}
}

// listens says whether the port is open, which it is once the worlds have loaded.
func (c remoteConsole) listens() bool {
	conn, err := net.DialTimeout("tcp", c.Address, time.Second)
	if err == nil {
		conn.Close()
	}
	return err == nil
}

// sleep reports false if ctx ends first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
