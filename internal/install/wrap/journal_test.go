//go:build unix

package wrap

import (
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"tasidecar/internal/install/detect"
	"tasidecar/internal/minecraft/keyfile"
)

type files map[string]string

const (
	properties = "#Minecraft server properties\r\nmotd=\x83\x70\r\nserver-ip =\r\nonline-mode: true\r\nserver-port=25565\r\n# the end"
	paperFile  = "config/paper-global.yml"
)

var servers = map[string]files{
	"Spigot 1.12": {lastFile: "max-build-height=256\n" + properties, "spigot.yml": "# ours\nsettings:\n    bungeecord: false # why\n"},
	"Paper": {
		lastFile: properties, "spigot.yml": "", paperFile: "proxies:\n  velocity:\n    enabled: false\n    secret: ''\n",
		"plugins/dynmap.jar": "", "plugins/dynmap/configuration.txt": "webserver-port: 8123",
	},
}

func (f files) write(t *testing.T, dir string) string {
	for name, text := range f {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(text), 0o644))
	}
	must(t, os.MkdirAll(filepath.Join(dir, detect.WrapDir), 0o755))
	return dir
}

// read leaves out the sidecar's own files.
func read(t *testing.T, dir string) files {
	f := files{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(name, "sidecar") {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		f[name] = string(text)
		return err
	}))
	return f
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func change(t *testing.T, dir string) *journal {
	prepared, err := detect.Prepare(io.Discard, detect.Start{Dir: dir, ConfigPath: filepath.Join(dir, "sidecar.toml")})
	must(t, err)
	j, err := newJournal(dir, remoteConsole{}, prepared)
	must(t, err)
	must(t, j.apply(dir))
	return j
}

func putBack(t *testing.T, dir string) {
	t.Helper()
	_, err := Restore(t.Context(), io.Discard, dir)
	must(t, err)
}

// Each write is a stage twice over: just before it, and just after.
func TestAKillAtAnyStageLeavesTheServerClosedAndLosesNothing(t *testing.T) {
	if dir := os.Getenv("SERVER_DIR"); dir != "" {
		left, _ := strconv.Atoi(os.Getenv("KILL_AT"))
		stage := func() {
			if left--; left < 0 {
				must(t, syscall.Kill(os.Getpid(), syscall.SIGKILL))
				select {}
			}
		}
		replaceFile = func(path, text string) error {
			stage()
			defer stage()
			return keyfile.Replace(path, text)
		}
		change(t, dir)
		putBack(t, dir)
		return
	}
	for name, wantStages := range map[string]int{"Spigot 1.12": 4, "Paper": 12} {
		stage := 0
		for ; ; stage++ {
			dir := servers[name].write(t, t.TempDir())
			child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
			child.Env = append(os.Environ(), "SERVER_DIR="+dir, "KILL_AT="+strconv.Itoa(stage))
			output, err := child.CombinedOutput()
			if err == nil {
				break
			}
			if child.ProcessState.Exited() {
				t.Fatalf("%s", output)
			}
			left := read(t, dir)
			is := func(file, key, want string) bool { got, _ := keyfile.Get(file, left[file], key); return got == want }
			// A panel may overwrite server-ip, so that does not count.
			hasSecret := is(paperFile, "proxies.velocity.enabled", "true") && !is(paperFile, "proxies.velocity.secret", "")
			if !is(lastFile, "online-mode", "true") && !hasSecret || is("spigot.yml", "settings.bungeecord", "true") {
				t.Errorf("%s, stage %d: open to unchecked logins: %q", name, stage, left)
			}
			putBack(t, dir)
			if got := read(t, dir); !maps.Equal(got, servers[name]) {
				t.Errorf("%s, stage %d: %q", name, stage, got)
			}
		}
		if stage != wantStages {
			t.Errorf("%s had %d stages, want %d", name, stage, wantStages)
		}
	}
}

func TestEditsMadeWhileTheServerRunsStay(t *testing.T) {
	dir := servers["Paper"].write(t, t.TempDir())
	change(t, dir)
	// A server sorts its keys and dates the file. The owner has chosen a new port.
	files{
		lastFile:                   "#Fri Jan 01\nenable-rcon=true\nonline-mode=false\nserver-ip=127.0.0.1\nserver-port=30000\nwhite-list=true\n",
		paperFile:                  read(t, dir)[paperFile] + "    debug: true\n",
		".tmp-server.properties12": "half a file",
	}.write(t, dir)
	putBack(t, dir)
	want := maps.Clone(servers["Paper"])
	want[lastFile] = "#Fri Jan 01\nonline-mode: true\nserver-ip =\nserver-port=30000\nwhite-list=true\n"
	want[paperFile] += "    debug: true\n"
	if got := read(t, dir); !maps.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestABrokenFileIsNamedAndPutBackOnceFixed(t *testing.T) {
	dir := servers["Paper"].write(t, t.TempDir())
	change(t, dir)
	changed := read(t, dir)[paperFile]
	files{paperFile: changed + "\tdebug: true"}.write(t, dir)
	if _, err := Restore(t.Context(), io.Discard, dir); err == nil || !strings.Contains(err.Error(), paperFile) {
		t.Errorf("error = %v", err)
	}
	if read(t, dir)[lastFile] != servers["Paper"][lastFile] {
		t.Error("online-mode waited for the broken file")
	}
	files{paperFile: changed}.write(t, dir)
	putBack(t, dir)
	if got := read(t, dir); !maps.Equal(got, servers["Paper"]) {
		t.Errorf("got %q", got)
	}
}

func TestLinksAndModesStay(t *testing.T) {
	dir := files{"shared/properties": properties}.write(t, t.TempDir())
	must(t, os.Chmod(filepath.Join(dir, "shared/properties"), 0o440))
	must(t, os.Symlink("shared/properties", filepath.Join(dir, lastFile)))
	change(t, dir)
	if !strings.Contains(read(t, dir)["shared/properties"], "server-ip=127.0.0.1") {
		t.Error("the link was replaced")
	}
	putBack(t, dir)
	if info, _ := os.Stat(filepath.Join(dir, lastFile)); info.Mode() != 0o440 || read(t, dir)["shared/properties"] != properties {
		t.Errorf("mode %v, files %q", info.Mode(), read(t, dir))
	}
}

func TestAJournalOfVersion1IsUndone(t *testing.T) {
	fixture, err := os.ReadFile("testdata/wrap-undo-1.json")
	must(t, err)
	const journalFile = detect.WrapDir + "/wrap-undo.json"
	dir := files{lastFile: "motd=new\nserver-ip=127.0.0.1\n", journalFile: string(fixture)}.write(t, t.TempDir())
	putBack(t, dir)
	if got := read(t, dir)[lastFile]; got != "motd=new\nserver-ip=\n" {
		t.Errorf("got %q", got)
	}
	for from, to := range map[string]string{`"version": 1`: `"version": 3`, `"server.properties"`: `"../x"`, "}": ""} {
		files{journalFile: strings.Replace(string(fixture), from, to, 1)}.write(t, dir)
		if _, err := Restore(t.Context(), io.Discard, dir); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("with %s: %v", to, err)
		}
	}
}

func TestAJournalOfVersion2IsUndone(t *testing.T) {
	fixture, err := os.ReadFile("testdata/wrap-undo-2.json")
	must(t, err)
	dir := files{
		lastFile: "server-ip=\n", detect.CopyOf(lastFile): "motd=new\nserver-ip=127.0.0.1\n",
		"paper.yml": "secret: example\n", detect.WrapDir + "/wrap-undo.json": string(fixture),
	}.write(t, t.TempDir())
	must(t, os.Chmod(filepath.Join(dir, "paper.yml"), 0o600))
	putBack(t, dir)
	if got := read(t, dir); !maps.Equal(got, files{lastFile: "motd=new\nserver-ip=\n", "paper.yml": "secret: ''\n"}) || modeOf(t, dir, "paper.yml") != 0o644 {
		t.Errorf("got %q", got)
	}
}
