package soak

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tasidecar/e2e/rig"
)

func TestMain(m *testing.M) { os.Exit(run(m)) }

func run(m *testing.M) int {
	dir, err := os.MkdirTemp("", "tasidecar-soak")
	if err == nil {
		defer os.RemoveAll(dir)
		err = writeOverlay(dir)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return rig.Main(m, "-overlay", filepath.Join(dir, "overlay.json"))
}

// writeOverlay prepares a build whose time.Now adds a number of seconds to the
// wall clock and leaves the monotonic one alone, as a step of the system clock
// does. So the sidecar needs no switch for it, and the machine's clock stays.
func writeOverlay(dir string) error {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return err
	}
	original := filepath.Join(strings.TrimSpace(string(root)), "src", "time", "time.go")
	source, err := os.ReadFile(original)
	if err != nil {
		return err
	}
	const reading = "sec, nsec, mono := runtimeNow()\n"
	if strings.Count(string(source), reading) != 1 {
		return errors.New("this Go's time.Now reads the clock in a new way; fix writeOverlay")
	}
	patched := strings.NewReplacer(reading, reading+"sec += SoakStep.Load()\n", "import (\n", "import (\n\"sync/atomic\"\n").Replace(string(source))
	patched += "\nvar SoakStep atomic.Int64\n"
	overlay, err := json.Marshal(map[string]any{"Replace": map[string]string{
		original:                              filepath.Join(dir, "time.go"),
		"../../cmd/tasidecar/soak_hooks.go":   "testdata/hooks.go",
		"../../internal/proxy/soak_driver.go": "testdata/driver.go",
	}})
	return errors.Join(err,
		os.WriteFile(filepath.Join(dir, "time.go"), []byte(patched), 0o600),
		os.WriteFile(filepath.Join(dir, "overlay.json"), overlay, 0o600))
}
