package detect

import (
	"fmt"
	"maps"
	"net"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	it "tasidecar/internal/install/installtest"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"

	"tasidecar/internal/config"
)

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
	InContainer = false
	m.Run()
}

// follow edits the server's files as an owner would, from the printed text alone.
func follow(t *testing.T, printed string) {
	for _, match := range regexp.MustCompile(`(?m)^In (.+):\n((?:.+\n)+)`).FindAllStringSubmatch(printed, -1) {
		path, pasted := match[1], match[2]
		text := it.Read(t, path) + pasted
		if !strings.HasSuffix(path, ".properties") {
			var root, more map[string]any
			if yaml.Unmarshal([]byte(it.Read(t, path)), &root) != nil || yaml.Unmarshal([]byte(pasted), &more) != nil {
				t.Fatalf("cannot put %q in %s", pasted, path)
			}
			merge(root, more)
			merged, _ := yaml.Marshal(root)
			text = string(merged)
		}
		it.Files{filepath.Base(path): text}.Write(t, filepath.Dir(path))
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
		files      it.Files
		mode       config.AuthMode
		forwarding config.Forwarding
		says       []string
		saysNot    string
	}{
		"vanilla": {it.Files{propertiesFile: it.Modern}, "online", "session",
			[]string{"-Dminecraft.api.session.host=http://127.0.0.1:", "-Dminecraft.api.discovery.host="}, "online-mode="},
		"vanilla 1.19.2": {it.Files{propertiesFile: it.Common + "sync-chunk-writes=true\nenforce-secure-profile=true\n"}, "online", "session",
			[]string{"enforce-secure-profile=false"}, "WARNING"},
		"vanilla 1.16": {it.Files{propertiesFile: it.Old + "sync-chunk-writes=true\n"}, "online", "session", nil, "secure-profile"},
		"vanilla 1.12": {it.Files{propertiesFile: it.Old}, "online", "none",
			[]string{"online-mode=false", "loses their inventory"}, "-Dminecraft"},
		"vanilla, offline": {it.Files{propertiesFile: it.Modern + offline}, "offline", "none",
			[]string{"nobody's account is checked"}, "secure-profile"},
		"Spigot": {it.Files{propertiesFile: it.Old, spigotFile: it.SpigotYML}, "online", "bungeecord",
			[]string{"online-mode=false", "\nsettings:\n", "\n  bungeecord: true\n"}, "WARNING"},
		"Paper 1.12": {it.Files{propertiesFile: it.Old, spigotFile: it.SpigotYML, "paper.yml": "settings:\n  bungee-online-mode: false\n"}, "online", "bungeecord",
			[]string{"\n  bungee-online-mode: true\n"}, "velocity"},
		"Paper 1.16": {it.Files{propertiesFile: it.Old, spigotFile: it.SpigotYML, "paper.yml": "settings:\n  velocity-support:\n    enabled: false\n"}, "online", "velocity",
			[]string{"\nsettings:\n  velocity-support:\n", "\n    enabled: true\n"}, "bungeecord"},
		"Paper": {it.Files{propertiesFile: it.Modern, spigotFile: it.SpigotYML, it.PaperGlobal: it.PaperGlobalYML}, "online", "velocity",
			[]string{"\nproxies:\n  velocity:\n", "\n    enabled: true\n", "\n    online-mode: true\n"}, "bungeecord"},
		"Paper, offline": {it.Files{propertiesFile: it.Modern + offline, spigotFile: it.SpigotYML, it.PaperGlobal: it.PaperGlobalYML}, "offline", "velocity",
			nil, "online-mode: true"},
		"Paper with old clients": {it.Files{propertiesFile: it.Modern, spigotFile: it.SpigotYML, it.PaperGlobal: it.PaperGlobalYML, "plugins/ViaBackwards-5.0.jar": ""}, "online", "bungeecord",
			nil, "velocity"},
		"Paper behind HAProxy": {it.Files{propertiesFile: it.Modern, spigotFile: it.SpigotYML, it.PaperGlobal: it.PaperGlobalYML + "  proxy-protocol: true\n"}, "online", "velocity",
			[]string{"\n  proxy-protocol: false\n", "proxy_protocol_from"}, "bungeecord"},
		"behind BungeeCord": {it.Files{propertiesFile: it.Old + offline, spigotFile: "settings: {bungeecord: true}"}, "upstream", "none",
			[]string{"[auth] upstreams"}, "spigot.yml"},
		"behind Velocity": {it.Files{propertiesFile: it.Modern + offline, spigotFile: it.SpigotYML, it.PaperGlobal: "proxies: {velocity: {enabled: true, secret: x}}"}, "upstream", "none",
			nil, "paper-global.yml"},
	} {
		t.Run(name, func(t *testing.T) {
			dir, path := c.files.Write(t, t.TempDir()), filepath.Join(t.TempDir(), "sidecar.toml")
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
				if it.Read(t, filepath.Join(dir, name)) != text {
					t.Errorf("%s was edited", name)
				}
			}

			follow(t, printed)
			again, printed := runInit(t, dir, path, true)
			sameWarnings := fmt.Sprint(again.Warnings) == fmt.Sprint(cfg.Warnings)
			again.Warnings, cfg.Warnings = nil, nil // phrases cannot be compared
			if !reflect.DeepEqual(again, cfg) || !sameWarnings || !strings.Contains(printed, "need no change") {
				t.Errorf("after following the advice, init gave %+v and said:\n%s", again, printed)
			}
		})
	}
}

func TestInitKeepsThePasswordAndPrintsNoSecretThatItRead(t *testing.T) {
	dir := it.Files{
		propertiesFile: it.Modern + "enable-rcon=true\nrcon.password=" + `s3cret\:\=\\ "${x}" \u30d1ス#` + "\n",
		spigotFile:     it.SpigotYML,
		it.PaperGlobal: strings.Replace(it.PaperGlobalYML, "''", "s3cret-two", 1),
	}.Write(t, t.TempDir())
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
	dir := it.Files{propertiesFile: it.Modern, "sidecar.toml": "first", "sidecar.toml.old": "older"}.Write(t, t.TempDir())
	path := filepath.Join(dir, "sidecar.toml")
	if err := Init(&strings.Builder{}, dir, path, false); err == nil || !strings.Contains(err.Error(), "--force") || it.Read(t, path) != "first" {
		t.Fatalf("error = %v", err)
	}
	runInit(t, dir, path, true)
	if it.Read(t, path+".old") != "older" || it.Read(t, path+".old2") != "first" {
		t.Error("an earlier config is gone")
	}
}

func TestInitAvoidsPortsInUse(t *testing.T) {
	neighbour, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer neighbour.Close()
	port := neighbour.Addr().(*net.TCPAddr).Port
	dir := it.Files{propertiesFile: it.Modern + it.Settings(port-1, port+1)}.Write(t, t.TempDir())
	cfg, _ := runInit(t, dir, filepath.Join(dir, "sidecar.toml"), false)
	for _, address := range []string{cfg.Backend.Address, cfg.Backend.SessionListen} {
		if address == loopback(port) || address == loopback(port+1) {
			t.Errorf("%s belongs to another server or to RCON", address)
		}
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	clean := it.Files{
		propertiesFile: "online-mode=false\nserver-port=25570\nrcon.password=パス\n",
		spigotFile:     "settings:\n  bungeecord: true\n",
		it.PaperGlobal: "proxies:\n  velocity:\n    enabled: true\n    secret: 0123\n",
	}
	dir := clean.Write(t, t.TempDir())
	want, err := ReadServer(dir)
	if err != nil || want.online || want.Port != 25570 || !want.bungeecord || want.paper.velocity.Secret != "0123" {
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
		if got, err := ReadServer(saved.Write(t, dir)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func TestBadFilesNameTheCause(t *testing.T) {
	for want, f := range map[string]it.Files{
		"start the server once if it is new":  {},
		"neither server-port nor online-mode": {propertiesFile: "# empty\n"},
		`online-mode is "yes"`:                {propertiesFile: "online-mode=yes"},
		`server-port is "70000"`:              {propertiesFile: "server-port=70000"},
		"server.properties:2: cannot be read": {propertiesFile: "server-port=1\nrcon.password=s3cret\\users"},
		"over 1 MiB":                          {propertiesFile: strings.Repeat("#", 2<<20)},
		"spigot.yml:2: cannot be read":        {propertiesFile: it.Common, spigotFile: "settings:\n\tbungeecord: true"},
		"paper-global.yml: cannot be read":    {propertiesFile: it.Common, it.PaperGlobal: "proxies: {velocity: {secret: *s3cret}}"},
		"paper-global.yml:1: cannot be read":  {propertiesFile: it.Common, it.PaperGlobal: "proxies: {velocity: s3cret}"},
	} {
		dir := f.Write(t, t.TempDir())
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
		files  it.Files
	}{
		"network_mode: service:NAME":        {true, it.Files{propertiesFile: it.Modern}},
		"SERVER_IP=127.0.0.1, SERVER_PORT=": {false, it.Files{propertiesFile: it.Modern, ".rcon-cli.env": ""}},
	} {
		InContainer = c.inside
		dir := c.files.Write(t, t.TempDir())
		_, printed := runInit(t, dir, filepath.Join(dir, "sidecar.toml"), false)
		InContainer = false
		if !strings.Contains(printed, want) || !strings.Contains(printed, "Publish port 25565 and no other") {
			t.Errorf("no %q in:\n%s", want, printed)
		}
	}
}

func TestALineWithoutAKeyIsSkippedAsJavaDoes(t *testing.T) {
	s, err := ReadServer(it.Files{propertiesFile: "<<<<<<< HEAD\n=======\nserver-port=25570\n"}.Write(t, t.TempDir()))
	if err != nil || s.Port != 25570 {
		t.Errorf("%+v, %v", s, err)
	}
}

func TestAServerOnAnotherMachineNeedsAPrivateAddress(t *testing.T) {
	cfg := &config.Config{Backend: config.Backend{Address: "10.0.0.2:25566"}}
	for ip, onlyAWarning := range map[string]bool{"10.0.0.2": true, "": false, "203.0.113.9": false} {
		if c := ChangesFor(cfg, &Server{IP: ip})[0]; c.topic != AboutExposure || c.Optional != onlyAWarning {
			t.Errorf("bound to %q: %+v", ip, c)
		}
	}
}
