package wrap

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// findServer looks for a Java process that descends from a wrap and works in dir. If there is one, it gives a way to ask whether that still runs.
func findServer(dir string) (runs func() bool) {
	folder, err := os.Stat(dir)
	if err != nil {
		return nil
	}
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		runs := func() bool {
			if name, _ := os.ReadFile(process + "/comm"); string(name) != "java\n" {
				return false
			}
			workDir, err := os.Stat(process + "/cwd")
			if err != nil || !os.SameFile(workDir, folder) {
				return false
			}
			environment, _ := os.ReadFile(process + "/environ")
			return slices.Contains(strings.Split(string(environment), "\x00"), startedByUs)
		}
		if runs() {
			return runs
		}
	}
	return nil
}
