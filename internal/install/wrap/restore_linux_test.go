package wrap

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// leave starts a program as a script would leave it behind: deaf to RCON, until the function that it returns is called.
func leave(t *testing.T, dir, name string, holding *os.File) (end func()) {
	cat, err := exec.LookPath("cat")
	must(t, err)
	link := filepath.Join(t.TempDir(), name)
	must(t, os.Symlink(cat, link))
	program := serverCommand([]string{link}, nil, nil)
	program.Dir, program.Stdin, program.Args = dir, nil, []string{"cat"}
	input, err := program.StdinPipe()
	must(t, err)
	program.Stdout, program.Stderr = nil, holding
	output, err := program.StdoutPipe()
	must(t, err)
	must(t, startHolding(program, markerPath(dir)))
	// Until it has answered, the system may not show its name.
	_, _ = input.Write([]byte{1})
	_, err = output.Read(make([]byte, 1))
	must(t, err)
	end = func() { input.Close(); _ = program.Wait() }
	t.Cleanup(end)
	return end
}

func TestASlowServerIsWaitedForButNotItsScriptsOtherPrograms(t *testing.T) {
	defer func(usual time.Duration) { stopTime = usual }(stopTime)
	stopTime = time.Millisecond
	dir := servers["Paper"].write(t, t.TempDir())
	change(t, dir)
	end := leave(t, dir, "java", os.Stderr)
	impatient, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	defer cancel()
	if _, err := Restore(impatient, io.Discard, dir); err == nil || !exists(journalPath(dir)) {
		t.Fatalf("the files were put back under a running server: %v", err)
	}
	end()

	leave(t, dir, "tunnel", os.Stderr)
	putBack(t, dir)
}

func TestLongAfterTheStartOnlyAJavaWithAWorldOpenIsTheServer(t *testing.T) {
	dir := servers["Paper"].write(t, t.TempDir())
	change(t, dir)
	for _, file := range []string{"bot.log", "session.lock"} {
		open, err := os.Create(filepath.Join(dir, file))
		must(t, err)
		defer open.Close()
		end := leave(t, dir, "java", open)
		yesterday := time.Now().Add(-24 * time.Hour)
		must(t, os.Chtimes(markerPath(dir), yesterday, yesterday))
		if found := findServer(dir) != nil; found != (file == "session.lock") {
			t.Errorf("with %s open: %t", file, found)
		}
		end()
	}
}
