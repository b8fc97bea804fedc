package wrap

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// findServer looks for a Java process that descends from a wrap and works in dir. If there is one, it gives a way to ask whether that still runs.
// Once a server has had the time to start, one with no world open is another program of its script.
func findServer(dir string) (runs func() bool) {
	folder, err := os.Stat(dir)
	if err != nil {
		return nil
	}
	marker, _ := os.Stat(markerPath(dir))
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
			starting := marker == nil || time.Since(marker.ModTime()) < startTime
			return slices.Contains(strings.Split(string(environment), "\x00"), startedByUs) && (starting || hasWorldOpen(process))
		}
		if runs() {
			return runs
		}
	}
	return nil
}

func hasWorldOpen(process string) bool {
	descriptors, _ := filepath.Glob(process + "/fd/*")
	return slices.ContainsFunc(descriptors, func(descriptor string) bool {
		file, _ := os.Readlink(descriptor)
		return filepath.Base(file) == "session.lock" || filepath.Ext(file) == ".mca"
	})
}
