//go:build unix

package main

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"testing"
)

// As root, the state directory is another user's and the files change hands.
// As anyone else it is the user's own, and nothing may change.
func TestSudoLeavesNoFileThatTheServiceCannotOpen(t *testing.T) {
	me, service := os.Geteuid(), os.Geteuid()
	if me == 0 {
		service = 54321
	}
	t.Chdir(t.TempDir())
	if err := errors.Join(
		os.WriteFile("sidecar.toml", []byte("auth.mode = 'offline'\nrcon.password = 'x'\n"), 0o600),
		os.MkdirAll("data/folder", 0o700),
		os.Chown("data", service, -1),
		os.WriteFile("data/folder/file", nil, 0o600),
		os.WriteFile("linked", nil, 0o600),
		os.Link("linked", "data/hard"),
		os.Symlink("../sidecar.toml", "data/soft"),
	); err != nil {
		t.Fatal(err)
	}
	if output, err := exec.Command("tasidecar", "check").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for name, want := range map[string]int{"data/folder": service, "data/folder/file": service, "linked": me, "sidecar.toml": me} {
		info, err := os.Stat(name)
		if err != nil {
			t.Fatal(err)
		}
		if got := int(info.Sys().(*syscall.Stat_t).Uid); got != want {
			t.Errorf("%s belongs to user %d, want %d", name, got, want)
		}
	}
}
