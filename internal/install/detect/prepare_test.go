package detect

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tasidecar/internal/config"
	it "tasidecar/internal/install/installtest"
)

func prepare(t *testing.T, dir string) *Prepared {
	t.Helper()
	prepared, err := Prepare(io.Discard, Start{Dir: dir, ConfigPath: filepath.Join(dir, "sidecar.toml")})
	if err != nil {
		t.Fatal(err)
	}
	return prepared
}

// edit replaces the config's line that starts with prefix.
func edit(t *testing.T, dir, prefix, line string) {
	lines := strings.Split(it.Read(t, filepath.Join(dir, "sidecar.toml")), "\n")
	lines[slices.IndexFunc(lines, func(l string) bool { return strings.HasPrefix(l, prefix) })] = line
	it.Files{"sidecar.toml": strings.Join(lines, "\n")}.Write(t, dir)
}

func TestWrapsConfigFollowsTheServer(t *testing.T) {
	dir := t.TempDir()
	if p := prepare(t, dir); p.Config.Backend.Forwarding != "session" || len(p.JavaFlags) != 6 || p.Config.Listen != "0.0.0.0:25565" {
		t.Errorf("a new server: %+v", p.Config)
	}
	written := it.Read(t, filepath.Join(dir, "sidecar.toml"))

	// The server has turned out to be Paper, and its host has chosen a port and a password.
	paperWith(it.Files{propertiesFile: it.Modern + "server-port=30000\nenable-rcon=true\nrcon.password=the \"host's\" # auto\n"}).Write(t, dir)
	p := prepare(t, dir)
	if c := p.Config; c.Backend.Forwarding != "velocity" || p.JavaFlags != nil || c.Listen != "0.0.0.0:30000" || c.RCON.Password != `the "host's" # auto` {
		t.Errorf("Paper: %+v", c)
	}
	if again := prepare(t, dir); !reflect.DeepEqual(again.Config, p.Config) {
		t.Error("the config changed although the server did not")
	}
	if it.Read(t, p.Config.Path) != written {
		t.Error("the owner's file was rewritten")
	}
	if shell, err := config.Load(p.Config.Path); err != nil || !reflect.DeepEqual(shell, p.Config) {
		t.Errorf("the shell sees %+v, %v", shell, err)
	}

	it.Files{"plugins/Geyser-Spigot.jar": ""}.Write(t, dir)
	var out strings.Builder
	if p, err := Prepare(&out, Start{Dir: dir, ConfigPath: p.Config.Path}); err != nil || p.Config.Backend.Forwarding != "session" || !strings.Contains(out.String(), "backend.forwarding changed") {
		t.Errorf("with Geyser: %v, %s", err, &out)
	}

	edit(t, dir, "forwarding", `forwarding = "bungeecord"`)
	edit(t, dir, "[rcon]", "[rcon]\npassword_file = 'mine'")
	it.Files{"mine": "mine", "sidecar.toml": "\ufeff" + strings.ReplaceAll(it.Read(t, p.Config.Path), "\n", "\r\n"), propertiesFile: it.Modern}.Write(t, dir)
	if c := prepare(t, dir).Config; c.Backend.Forwarding != "bungeecord" || c.RCON.Password != "mine" || c.Listen != "0.0.0.0:25565" {
		t.Errorf("with the owner's own lines: %+v", c)
	}
}

func TestWrapKeepsSpigotInOnlineModeIfItCan(t *testing.T) {
	for want, properties := range map[string]string{"session": it.Modern, "bungeecord": it.Old} {
		dir := it.Files{propertiesFile: properties, spigotFile: it.SpigotYML}.Write(t, t.TempDir())
		if got := prepare(t, dir).Config.Backend.Forwarding; string(got) != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWrapRefusesWhatWouldHurtPlayers(t *testing.T) {
	const offline = it.Modern + "online-mode=false\n"
	config := func(mode, forwarding string) string {
		return "rcon.password = 'x'\nauth.mode = '" + mode + "'\nbackend.forwarding = '" + forwarding + "'\n"
	}
	behindBungee := it.Files{propertiesFile: offline, spigotFile: "settings: {bungeecord: true}"}
	for name, c := range map[string]struct {
		files        it.Files
		config, want string
	}{
		"old vanilla":       {it.Files{propertiesFile: it.Old}, "", "Move to Spigot"},
		"no forwarding":     {it.Files{propertiesFile: it.Modern}, config("online", "none"), "--new-uuids"},
		"online to offline": {paperWith(nil), config("offline", "bungeecord"), "--new-uuids"},
		"offline to online": {it.Files{propertiesFile: offline}, config("online", "session"), "--new-uuids"},
		"no proxy in front": {it.Files{propertiesFile: it.Modern}, config("upstream", "none") + "auth.upstreams = ['::1']", "--new-uuids"},
		"a proxy in front":  {behindBungee, config("online", "session"), `"upstream"`},
		"set up by hand":    {behindBungee, config("online", "bungeecord"), ""},
		"a PROXY header":    {paperWith(it.Files{it.PaperGlobal: it.PaperGlobalYML + "  proxy-protocol: true\n"}), "", "proxy_protocol_from"},
	} {
		f := maps.Clone(c.files)
		if c.config != "" {
			f["sidecar.toml"] = c.config
		}
		dir := f.Write(t, t.TempDir())
		_, err := Prepare(io.Discard, Start{Dir: dir, ConfigPath: filepath.Join(dir, "sidecar.toml")})
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v", name, err)
		}
		aboutUUIDs := err != nil && strings.Contains(err.Error(), "--new-uuids")
		if _, forced := Prepare(io.Discard, Start{Dir: dir, ConfigPath: filepath.Join(dir, "sidecar.toml"), NewUUIDs: true}); (forced == nil) != (err == nil || aboutUUIDs) {
			t.Errorf("%s, with new UUIDs allowed: %v", name, forced)
		}
	}
}

func TestWrapDoesNotFollowTheServerIntoOfflineMode(t *testing.T) {
	dir := paperWith(nil).Write(t, t.TempDir())
	path := prepare(t, dir).Config.Path
	it.Files{propertiesFile: it.Modern + "online-mode=false\n"}.Write(t, dir) // a backup from while it was wrapped
	for range 2 {
		if _, err := Prepare(io.Discard, Start{Dir: dir, ConfigPath: path}); err == nil || !strings.Contains(err.Error(), "--new-uuids") {
			t.Fatalf("error = %v", err)
		}
	}
	if _, err := Prepare(io.Discard, Start{Dir: dir, ConfigPath: path, NewUUIDs: true}); err != nil || prepare(t, dir).Config.Auth.Mode != "offline" {
		t.Errorf("once the owner has asked for it: %v", err)
	}
}

// Earlier releases rewrote the auto lines, and kept no other file.
func TestAConfigThatWasRewrittenKeepsFollowingTheServer(t *testing.T) {
	rewritten := it.Read(t, "testdata/rewritten.toml")
	dir := it.Files{"sidecar.toml": rewritten, propertiesFile: it.Modern + "online-mode=false\n"}.Write(t, t.TempDir())
	path := filepath.Join(dir, "sidecar.toml")
	if c, err := config.Load(path); err != nil || c.Listen != "127.0.0.1:41565" || c.RCON.Password != "first" || c.Chat.Admins != nil {
		t.Errorf("before wrap has run: %+v, %v", c, err)
	}
	if _, err := Prepare(io.Discard, Start{Dir: dir, ConfigPath: path}); err == nil || !strings.Contains(err.Error(), "--new-uuids") {
		t.Errorf("with online mode lost: %v", err)
	}

	paperWith(it.Files{propertiesFile: it.Modern + "server-port=30000\n"}).Write(t, dir)
	c := prepare(t, dir).Config
	if c.Listen != "0.0.0.0:30000" || c.Backend.Forwarding != "velocity" || c.Backend.Secret == "" || c.RCON.Password != "first" || c.Chat.Admins != nil {
		t.Errorf("after the server changed: %+v", c)
	}
	if it.Read(t, path) != rewritten {
		t.Error("the owner's file was rewritten")
	}

	edit(t, dir, "listen", `listen = "127.0.0.1:41565"`)
	edit(t, dir, "mode", `mode = "offline" # auto`)
	var out strings.Builder
	p, err := Prepare(&out, Start{Dir: dir, ConfigPath: path})
	if err != nil || p.Config.Listen != "127.0.0.1:41565" || p.Config.Auth.Mode != "online" || !strings.Contains(out.String(), "tasidecar: auth.mode changed") {
		t.Errorf("with one line taken over and one edited in vain: %+v, %v, %s", p, err, &out)
	}
}

func TestEverySnippetOfTheGuidesCanBePasted(t *testing.T) {
	for _, guide := range []string{"guide.md", "ja/guide.md"} {
		text, err := os.ReadFile(filepath.Join("../../../docs", guide))
		snippets := regexp.MustCompile("(?s)```toml\n(.*?)```").FindAllStringSubmatch(string(text), -1)
		if err != nil || !strings.Contains(fmt.Sprint(snippets), "[chat]") {
			t.Fatal(guide, " has no snippet for [chat]: ", err)
		}
		// They are pasted one after another, as a reader would.
		written := prepare(t, t.TempDir())
		pasted, _ := os.ReadFile(written.Path)
		for _, snippet := range snippets {
			pasted = append(pasted, snippet[1]...)
			err := os.WriteFile(written.Path, pasted, 0o600)
			if _, loadErr := written.Load(); cmp.Or(err, loadErr) != nil {
				t.Fatalf("%s:\n%s%v", guide, snippet[1], cmp.Or(err, loadErr))
			}
		}
	}
}
