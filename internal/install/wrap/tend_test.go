//go:build unix

package wrap

import (
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tasidecar/internal/install/detect"
	"tasidecar/internal/minecraft/keyfile"
)

// settle lets the journal see the files twice, as it must before it believes them.
func settle(t *testing.T, j *journal, dir string) {
	t.Helper()
	for range 2 {
		must(t, j.tend(io.Discard, dir))
	}
}

func editFile(t *testing.T, dir, name, from, to string) {
	t.Helper()
	text := read(t, dir)[name]
	if !strings.Contains(text, from) {
		t.Fatalf("no %q in %s: %q", from, name, text)
	}
	files{name: strings.Replace(text, from, to, 1)}.write(t, dir)
}

func wantKey(t *testing.T, dir, name, key, want string) {
	t.Helper()
	if got, _ := keyfile.Get(name, read(t, dir)[name], key); got != want {
		t.Errorf("%s in %s is %q, want %q", key, name, got, want)
	}
}

func TestAnEditOfServerIPWaitsForTheStop(t *testing.T) {
	dir := servers["Paper"].write(t, t.TempDir())
	j := change(t, dir)
	editFile(t, dir, lastFile, "server-ip=127.0.0.1", "server-ip=0.0.0.0")
	settle(t, j, dir)
	wantKey(t, dir, lastFile, "server-ip", "127.0.0.1")
	putBack(t, dir)
	if got := read(t, dir)[lastFile]; got != strings.Replace(properties, "server-ip =", "server-ip=0.0.0.0", 1)+"\r\n" {
		t.Errorf("got %q", got)
	}
}

func TestCopiesAndTheOwnersFilesStayInStep(t *testing.T) {
	dir := servers["Spigot 1.12"].write(t, t.TempDir())
	j, copied := change(t, dir), detect.CopyOf(lastFile)

	editFile(t, dir, copied, "# the end", "white-list=true") // the server saves /whitelist on
	settle(t, j, dir)
	wantKey(t, dir, lastFile, "white-list", "true")
	wantKey(t, dir, lastFile, "online-mode", "true")
	wantKey(t, dir, lastFile, "rcon.password", "")

	editFile(t, dir, lastFile, "server-ip =", "server-ip=0.0.0.0\r\npvp=false")
	settle(t, j, dir)
	wantKey(t, dir, copied, "pvp", "false")
	wantKey(t, dir, copied, "server-ip", "127.0.0.1")

	must(t, os.Remove(filepath.Join(dir, copied)))
	settle(t, j, dir)
	wantKey(t, dir, copied, "white-list", "true")

	want := files{lastFile: read(t, dir)[lastFile], "spigot.yml": servers["Spigot 1.12"]["spigot.yml"] + "debug: true\n"}
	editFile(t, dir, detect.CopyOf("spigot.yml"), "# why\n", "# why\ndebug: true\n")
	files{copied: "motd=cut sho"}.write(t, dir)
	putBack(t, dir)
	if got := read(t, dir); !maps.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func modeOf(t *testing.T, dir, name string) fs.FileMode {
	info, err := os.Stat(filepath.Join(dir, name))
	must(t, err)
	return info.Mode()
}

func TestAFileStaysPrivateWhileItHoldsOurSecret(t *testing.T) {
	dir := servers["Paper"].write(t, t.TempDir())
	j := change(t, dir)
	must(t, os.Chmod(filepath.Join(dir, paperFile), 0o644)) // saved anew by the server
	settle(t, j, dir)
	if got := modeOf(t, dir, paperFile); got != 0o600 {
		t.Errorf("while it runs: %v", got)
	}
	editFile(t, dir, lastFile, "rcon.password=", "#rcon.password=")
	putBack(t, dir)
	if paper, commented := modeOf(t, dir, paperFile), modeOf(t, dir, lastFile); paper != 0o644 || commented != 0o600 {
		t.Errorf("afterwards: %v without the secret, %v with it", paper, commented)
	}
}
