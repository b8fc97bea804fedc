package wrap

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tasidecar/internal/i18n"
	"tasidecar/internal/install/detect"
)

// For /restart, and after a hang, Spigot runs a script as it exits. If that starts Java, the server
// would return without the sidecar. So it is given a script that only leaves a request, and wrap starts it again.

// requestTime is how long after the server's end its request may come.
const requestTime = 2 * time.Second

var (
	restartScript  = filepath.Join(detect.WrapDir, "restart"+scriptEnding)
	restartRequest = filepath.Join(detect.WrapDir, "restart-requested")
)

// restartsAlone says whether Spigot's restart script would start a server without wrap.
func restartsAlone(script string, command []string) bool {
	words := strings.Fields(script)
	if len(words) == 0 {
		return false
	}
	file, err := os.Stat(words[0])
	if err != nil {
		return false // Spigot then only stops
	}
	return slices.ContainsFunc(launchesOf(words), func(l launch) bool { return !l.wrapped }) ||
		slices.ContainsFunc(command, func(word string) bool {
			other, err := os.Stat(word)
			return err == nil && os.SameFile(file, other)
		})
}

// writeRestartScript does nothing if it is there.
func writeRestartScript(dir string) error {
	path := filepath.Join(dir, restartScript)
	if exists(path) {
		return nil
	}
	return os.WriteFile(path, fmt.Appendf(nil, restartScriptText, restartRequest), 0o644)
}

// followRestarts withdraws a request once the start script has answered it by itself, as one with a loop does.
func followRestarts(ctx context.Context, out io.Writer, dir, serverAddress string) {
	request := filepath.Join(dir, restartRequest)
	for down := false; sleep(ctx, pollInterval); {
		if !exists(request) {
			continue
		}
		up := listens(serverAddress)
		if !up && !down {
			go fmt.Fprintln(out, i18n.T("wrap_restart_pending")) // the terminal may be stuck
		}
		if up && down {
			os.Remove(request)
		}
		down = !up
	}
}

// takeRestartRequest says whether the server that has just ended asked to be started again.
func takeRestartRequest(ctx context.Context, dir string) bool {
	ctx, cancel := context.WithTimeout(ctx, requestTime)
	defer cancel()
	for os.Remove(filepath.Join(dir, restartRequest)) != nil {
		if !sleep(ctx, pollInterval) {
			return false
		}
	}
	return true
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
