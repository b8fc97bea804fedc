package systemd

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// analyze runs systemd-analyze on a copy of a unit, with extra lines for its
// [Service] section. The copy names a program that exists on this machine.
func analyze(t *testing.T, name, extra string, args ...string) (string, error) {
	t.Helper()
	if _, err := exec.LookPath("systemd-analyze"); err != nil {
		t.Fatal("this test needs systemd-analyze; install the systemd package")
	}
	unit, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	text := strings.NewReplacer("/usr/bin/tasidecar", program, "[Install]", extra+"\n[Install]").Replace(string(unit))
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	output, err := exec.Command("systemd-analyze", append(args, path)...).CombinedOutput()
	return string(output), err
}

// Without this flag, verify only warns of a misspelt setting.
const strictly = "--recursive-errors=no"

func TestUnitVerifies(t *testing.T) {
	for _, name := range []string{"tasidecar.service", "minecraft.service"} {
		if output, err := analyze(t, name, "", "verify", strictly); err != nil || strings.Contains(output, name) {
			t.Errorf("%v\n%s", err, output)
		}
	}
	if output, err := analyze(t, "tasidecar.service", "ProtectSistem=strict", "verify", strictly); err == nil {
		t.Errorf("a misspelt setting passed:\n%s", output)
	}
}

// The threshold is in tenths, on systemd's scale from 0 (safe) to 10 (exposed).
func TestUnitIsHardened(t *testing.T) {
	if output, err := analyze(t, "tasidecar.service", "", "security", "--offline=true", "--threshold=20"); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

// Otherwise systemd signals the server and the guard too, before wrap has saved the runs.
func TestOnlyWrapIsToldToStop(t *testing.T) {
	if unit, err := os.ReadFile("minecraft.service"); err != nil || !strings.Contains(string(unit), "\nKillMode=mixed\n") {
		t.Errorf("no KillMode=mixed: %v", err)
	}
}
