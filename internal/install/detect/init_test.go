package detect

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"

	"tasidecar/internal/config"
)

type files map[string]string

const (
	common = "#Minecraft server properties\nserver-ip=\nserver-port=25565\nonline-mode=true\nenable-rcon=false\n"
	old    = common + "max-build-height=256\n"
	modern = common + "sync-chunk-writes=true\nenforce-secure-profile=true\ninitial-enabled-packs=vanilla\n"

	spigotYML      = "settings:\n  bungeecord: false\n"
	paperGlobalYML = "proxies:\n  bungee-cord:\n    online-mode: true\n  velocity:\n    enabled: false\n    online-mode: false\n    secret: ''\n"
	paperGlobal    = "config/paper-global.yml"
)

func (f files) write(t testing.TB, dir string) string {
	for name, text := range f {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func runInit(t *testing.T, dir, path string, force bool) (*config.Config, string) {
	t.Helper()
	var out strings.Builder
	if err := Init(&out, dir, path, force); err != nil {
		t.Fatal(err)
	}
	cfg, err := config.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return cfg, out.String()
}

// The advice must not depend on whether the tests run in a container.
func TestMain(m *testing.M) {
	inContainer = false
	m.Run()
}

// follow edits the server's files as an owner would, from the printed text alone.
func follow(t *testing.T, printed string) {
	for _, match := range regexp.MustCompile(`(?m)^In (.+):\n((?:.+\n)+)`).FindAllStringSubmatch(printed, -1) {
		path, pasted := match[1], match[2]
		text := read(t, path) + pasted
		if !strings.HasSuffix(path, ".properties") {
			var root, more map[string]any
			if yaml.Unmarshal([]byte(read(t, path)), &root) != nil || yaml.Unmarshal([]byte(pasted), &more) != nil {
				t.Fatalf("cannot put %q in %s", pasted, path)
			}
			merge(root, more)
			merged, _ := yaml.Marshal(root)
			text = string(merged)
		}
		files{filepath.Base(path): text}.write(t, filepath.Dir(path))
	}
}

func merge(into, from map[string]any) {
	for key, value := range from {
		if nested, ok := value.(map[string]any); ok {
			merge(into[key].(map[string]any), nested)
		} else {
			into[key] = value
		}
	}
}

func TestInitSuitsEachKindOfServer(t *testing.T) {
	const offline = "online-mode=false\n"
	for name, c := range map[string]struct {
		files      files
		mode       config.AuthMode
		forwarding config.Forwarding
		says       []string
		saysNot    string
	}{
		"vanilla": {files{propertiesFile: modern}, "online", "session",
			[]string{"-Dminecraft.api.session.host=http://127.0.0.1:", "-Dminecraft.api.discovery.host="}, "online-mode="},
		"vanilla 1.19.2": {files{propertiesFile: common + "sync-chunk-writes=true\nenforce-secure-profile=true\n"}, "online", "session",
			[]string{"enforce-secure-profile=false"}, "WARNING"},
		"vanilla 1.16": {files{propertiesFile: old + "sync-chunk-writes=true\n"}, "online", "session", nil, "secure-profile"},
		"vanilla 1.12": {files{propertiesFile: old}, "online", "none",
			[]string{"online-mode=false", "loses their inventory"}, "-Dminecraft"},
		"vanilla, offline": {files{propertiesFile: modern + offline}, "offline", "none",
			[]string{"nobody's account is checked"}, "secure-profile"},
		"Spigot": {files{propertiesFile: old, spigotFile: spigotYML}, "online", "bungeecord",
			[]string{"online-mode=false", "\nsettings:\n", "\n  bungeecord: true\n"}, "WARNING"},
		"Paper 1.12": {files{propertiesFile: old, spigotFile: spigotYML, "paper.yml": "settings:\n  bungee-online-mode: false\n"}, "online", "bungeecord",
			[]string{"\n  bungee-online-mode: true\n"}, "velocity"},
		"Paper 1.16": {files{propertiesFile: old, spigotFile: spigotYML, "paper.yml": "settings:\n  velocity-support:\n    enabled: false\n"}, "online", "velocity",
			[]string{"\nsettings:\n  velocity-support:\n", "\n    enabled: true\n"}, "bungeecord"},
		"Paper": {files{propertiesFile: modern, spigotFile: spigotYML, paperGlobal: paperGlobalYML}, "online", "velocity",
			[]string{"\nproxies:\n  velocity:\n", "\n    enabled: true\n", "\n    online-mode: true\n"}, "bungeecord"},
		"Paper, offline": {files{propertiesFile: modern + offline, spigotFile: spigotYML, paperGlobal: paperGlobalYML}, "offline", "velocity",
			nil, "online-mode: true"},
		"Paper with old clients": {files{propertiesFile: modern, spigotFile: spigotYML, paperGlobal: paperGlobalYML, "plugins/ViaBackwards-5.0.jar": ""}, "online", "bungeecord",
			nil, "velocity"},
		"Paper behind HAProxy": {files{propertiesFile: modern, spigotFile: spigotYML, paperGlobal: paperGlobalYML + "  proxy-protocol: true\n"}, "online", "velocity",
			[]string{"\n  proxy-protocol: false\n", "proxy_protocol_from"}, "bungeecord"},
		"behind BungeeCord": {files{propertiesFile: old + offline, spigotFile: "settings: {bungeecord: true}"}, "upstream", "none",
			[]string{"[auth] upstreams"}, "spigot.yml"},
		"behind Velocity": {files{propertiesFile: modern + offline, spigotFile: spigotYML, paperGlobal: "proxies: {velocity: {enabled: true, secret: x}}"}, "upstream", "none",
			nil, "paper-global.yml"},
	} {
		t.Run(name, func(t *testing.T) {
			dir, path := c.files.write(t, t.TempDir()), filepath.Join(t.TempDir(), "sidecar.toml")
			cfg, printed := runInit(t, dir, path, false)
			if cfg.Auth.Mode != c.mode || cfg.Backend.Forwarding != c.forwarding || cfg.Listen != "0.0.0.0:25565" || cfg.Backend.ServerDir != dir {
				t.Errorf("config: %+v", cfg)
			}
			if !cfg.Scene.Sounds || !cfg.Scene.Titles {
				t.Error("a new set-up has no sounds or no titles")
			}
			for _, want := range append(c.says, "server-ip=127.0.0.1", "enable-rcon=true", "broadcast-rcon-to-ops=false") {
				if !strings.Contains(printed, want) {
					t.Errorf("no %q in:\n%s", want, printed)
				}
			}
			if strings.Contains(printed, c.saysNot) {
				t.Errorf("%q in:\n%s", c.saysNot, printed)
			}
			for name, text := range c.files {
				if read(t, filepath.Join(dir, name)) != text {
					t.Errorf("%s was edited", name)
				}
			}

			follow(t, printed)
			again, printed := runInit(t, dir, path, true)
			if !reflect.DeepEqual(again, cfg) || !strings.Contains(printed, "need no change") {
				t.Errorf("after following the advice, init gave %+v and said:\n%s", again, printed)
			}
		})
	}
}

func TestInitKeepsThePasswordAndPrintsNoSecretThatItRead(t *testing.T) {
	dir := files{
		propertiesFile: modern + "enable-rcon=true\nrcon.password=" + `s3cret\:\=\\ "${x}" \u30d1ス#` + "\n",
		spigotFile:     spigotYML,
		paperGlobal:    strings.Replace(paperGlobalYML, "''", "s3cret-two", 1),
	}.write(t, t.TempDir())
	path := filepath.Join(t.TempDir(), "sidecar.toml")
	cfg, printed := runInit(t, dir, path, false)
	if got, want := string(cfg.RCON.Password), `s3cret:=\ "${x}" パス#`; got != want {
		t.Errorf("password = %q, want %q", got, want)
	}
	if strings.Contains(printed, "s3cret") {
		t.Errorf("a secret in:\n%s", printed)
	}

	// The second time, the secret that is still to be copied comes from the config.
	if _, printed = runInit(t, dir, path, true); strings.Contains(printed, string(cfg.Backend.Secret)) || !strings.Contains(printed, "the same as [backend] secret") {
		t.Errorf("the second time:\n%s", printed)
	}
}

func TestInitLosesNoConfig(t *testing.T) {
	dir := files{propertiesFile: modern, "sidecar.toml": "first", "sidecar.toml.old": "older"}.write(t, t.TempDir())
	path := filepath.Join(dir, "sidecar.toml")
	if err := Init(&strings.Builder{}, dir, path, false); err == nil || !strings.Contains(err.Error(), "--force") || read(t, path) != "first" {
		t.Fatalf("error = %v", err)
	}
	runInit(t, dir, path, true)
	if read(t, path+".old") != "older" || read(t, path+".old2") != "first" {
		t.Error("an earlier config is gone")
	}
}

func TestInitAvoidsPortsInUse(t *testing.T) {
	neighbour := startGame(t, 340, expectsNothing)
	port := neighbour.port()
	dir := files{propertiesFile: modern + settings(port-1, port+1)}.write(t, t.TempDir())
	cfg, _ := runInit(t, dir, filepath.Join(dir, "sidecar.toml"), false)
	for _, address := range []string{cfg.Backend.Address, cfg.Backend.SessionListen} {
		if address == loopback(port) || address == loopback(port+1) {
			t.Errorf("%s belongs to another server or to RCON", address)
		}
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	clean := files{
		propertiesFile: "online-mode=false\nserver-port=25570\nrcon.password=パス\n",
		spigotFile:     "settings:\n  bungeecord: true\n",
		paperGlobal:    "proxies:\n  velocity:\n    enabled: true\n    secret: 0123\n",
	}
	dir := clean.write(t, t.TempDir())
	want, err := readServer(dir)
	if err != nil || want.online || want.port != 25570 || !want.bungeecord || want.paper.velocity.Secret != "0123" {
		t.Fatalf("%+v, %v", want, err)
	}
	for name, save := range map[string]func(string) string{
		"BOM":    func(s string) string { return "\ufeff" + s },
		"CRLF":   strings.NewReplacer("\n", "\r\n").Replace,
		"case":   strings.NewReplacer("true", "True", "false", "FALSE").Replace,
		"spaces": strings.NewReplacer("=", " = ", "false", "false ", "25570", "25570\t").Replace,
		"UTF-16": func(s string) string {
			s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return s
		},
	} {
		saved := maps.Clone(clean)
		for file, text := range saved {
			saved[file] = save(text)
		}
		if got, err := readServer(saved.write(t, dir)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func TestBadFilesNameTheCause(t *testing.T) {
	for want, f := range map[string]files{
		"start the server once if it is new":  {},
		"neither server-port nor online-mode": {propertiesFile: "# empty\n"},
		`online-mode is "yes"`:                {propertiesFile: "online-mode=yes"},
		`server-port is "70000"`:              {propertiesFile: "server-port=70000"},
		"server.properties:2: cannot be read": {propertiesFile: "server-port=1\nrcon.password=s3cret\\users"},
		"over 1 MiB":                          {propertiesFile: strings.Repeat("#", 2<<20)},
		"spigot.yml:2: cannot be read":        {propertiesFile: common, spigotFile: "settings:\n\tbungeecord: true"},
		"paper-global.yml: cannot be read":    {propertiesFile: common, paperGlobal: "proxies: {velocity: {secret: *s3cret}}"},
		"paper-global.yml:1: cannot be read":  {propertiesFile: common, paperGlobal: "proxies: {velocity: s3cret}"},
	} {
		dir := f.write(t, t.TempDir())
		path := filepath.Join(dir, "sidecar.toml")
		err := Init(&strings.Builder{}, dir, path, false)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") || exists(path) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestInitAdvisesOnContainers(t *testing.T) {
	for want, c := range map[string]struct {
		inside bool
		files  files
	}{
		"network_mode: service:NAME":        {true, files{propertiesFile: modern}},
		"SERVER_IP=127.0.0.1, SERVER_PORT=": {false, files{propertiesFile: modern, ".rcon-cli.env": ""}},
	} {
		inContainer = c.inside
		dir := c.files.write(t, t.TempDir())
		_, printed := runInit(t, dir, filepath.Join(dir, "sidecar.toml"), false)
		inContainer = false
		if !strings.Contains(printed, want) || !strings.Contains(printed, "Publish port 25565 and no other") {
			t.Errorf("no %q in:\n%s", want, printed)
		}
	}
}

func TestALineWithoutAKeyIsSkippedAsJavaDoes(t *testing.T) {
	s, err := readServer(files{propertiesFile: "<<<<<<< HEAD\n=======\nserver-port=25570\n"}.write(t, t.TempDir()))
	if err != nil || s.port != 25570 {
		t.Errorf("%+v, %v", s, err)
	}
}
