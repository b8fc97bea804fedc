package detect

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	it "tasidecar/internal/install/installtest"
)

// setUpByInit gives a Paper server whose owner has followed init, with the config in configDir beside it.
func setUpByInit(t *testing.T, configDir string) (dir, path string) {
	root := t.TempDir()
	dir, path = paperWith(nil).Write(t, filepath.Join(root, "server")), filepath.Join(root, configDir, "sidecar.toml")
	it.Files{"data/records.db": ""}.Write(t, filepath.Dir(path))
	_, printed := runInit(t, dir, path, false)
	follow(t, printed)
	return dir, path
}

func TestWrapGoesOnWithTheConfigOfInit(t *testing.T) {
	for _, configDir := range []string{".", "timer", "server/timer", "server"} {
		dir, path := setUpByInit(t, configDir)
		c := prepare(t, dir).Config
		if c.Listen != "0.0.0.0:25565" || c.DataDir != filepath.Join(filepath.Dir(path), "data") || c.Auth.Mode != "online" {
			t.Errorf("in %s: listen %s, data_dir %s, mode %s", configDir, c.Listen, c.DataDir, c.Auth.Mode)
		}
	}
}

func TestWrapDoesNotTakeAMovedServersPortForThePlayers(t *testing.T) {
	dir, _ := setUpByInit(t, "far/away")
	path := filepath.Join(dir, "sidecar.toml")
	if _, err := Prepare(io.Discard, Start{Dir: dir, ConfigPath: path}); err == nil || !strings.Contains(err.Error(), "wrap --config FILE") || exists(path) {
		t.Errorf("error = %v", err)
	}
}

func TestWrapTakesNoOtherUsersConfig(t *testing.T) {
	dir, path := setUpByInit(t, "timer")
	if os.Chown(path, os.Geteuid()+1, -1) != nil {
		t.Skip("only root can give a file away")
	}
	if _, err := Prepare(io.Discard, Start{Dir: dir, ConfigPath: filepath.Join(dir, "sidecar.toml")}); err == nil || !strings.Contains(err.Error(), "--config "+path) {
		t.Errorf("error = %v", err)
	}
}

func TestANewConfigFindsTheRecordsOfADeletedOne(t *testing.T) {
	dir := paperWith(it.Files{"data/records.db": ""}).Write(t, t.TempDir())
	if got := prepare(t, dir).Config.DataDir; got != filepath.Join(dir, "data") {
		t.Errorf("wrap: data_dir = %s", got)
	}
	dir = paperWith(it.Files{"sidecar-data/records.db": ""}).Write(t, t.TempDir())
	if c, _ := runInit(t, dir, filepath.Join(dir, "sidecar.toml"), false); c.DataDir != filepath.Join(dir, WrapDir) {
		t.Errorf("init: data_dir = %s", c.DataDir)
	}
}

func TestOnlyANewSetUpForbidsEffectsAndHasTheHotbar(t *testing.T) {
	const rule = "\n[course_defaults]\n# What voids a run. \"effects\" are those of potions and beacons, such as Speed.\nforbid = "
	const all = `["flight","gliding","riding","effects"]`
	for name, c := range map[string]struct {
		files it.Files
		want  string
	}{
		"new":                      {nil, all},
		"the package's sample":     {it.Files{"sidecar.toml": it.Read(t, "../../../sidecar.toml")}, all},
		"records":                  {it.Files{"data/records.db": ""}, ""},
		"marked courses":           {it.Files{"sidecar-data/marked-courses.json": ""}, ""},
		"a config":                 {it.Files{"sidecar.toml": "[[course]]\nid = 'dash'"}, ""},
		"a config with a rule":     {it.Files{"sidecar.toml": "[course_defaults]\nforbid = ['effects']", "data/records.db": ""}, `["effects"]`},
		"one that forbids nothing": {it.Files{"sidecar.toml": "[course_defaults]\nforbid = []"}, `[]`},
	} {
		dirs := []string{paperWith(c.files).Write(t, t.TempDir())}
		runInit(t, dirs[0], filepath.Join(dirs[0], "sidecar.toml"), true)
		if c.files["sidecar.toml"] == "" {
			dirs = append(dirs, paperWith(c.files).Write(t, t.TempDir()))
			prepare(t, dirs[1])
		}
		for _, dir := range dirs {
			_, after, _ := strings.Cut(it.Read(t, filepath.Join(dir, "sidecar.toml")), rule)
			if got, _, _ := strings.Cut(after, "\n"); got != c.want {
				t.Errorf("%s: forbid = %s", name, got)
			}
			if has := strings.Contains(after, "\nhotbar = true\n"); has != (c.want == all) {
				t.Errorf("%s: has the hotbar: %t", name, has)
			}
		}
	}
}

func TestInitLeavesNoSecretForOthersToRead(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a file has the rights of its folder")
	}
	dir := paperWith(it.Files{"sidecar.toml": "rcon.password = 's3cret'"}).Write(t, t.TempDir())
	path := filepath.Join(dir, "sidecar.toml")
	_, printed := runInit(t, dir, path, true)
	if info, err := os.Stat(path + ".old"); err != nil || info.Mode() != 0o600 {
		t.Errorf("the old config: %v, %v", info.Mode(), err)
	}
	follow(t, printed)
	_, afterwards := runInit(t, dir, path, true)
	for _, file := range []string{propertiesFile, it.PaperGlobal} {
		if want := `chmod o-rwx "` + filepath.Join(dir, file); !strings.Contains(printed, want) || !strings.Contains(afterwards, want) {
			t.Errorf("no %s in:\n%s\n%s", want, printed, afterwards)
		}
	}
}
