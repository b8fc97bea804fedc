package detect

import (
	"io"
	"path/filepath"
	"strings"
	"testing"

	it "tasidecar/internal/install/installtest"
)

const offlineServer = it.Modern + "online-mode=false\n"

func TestAJarIsKnownByWhatItCallsItself(t *testing.T) {
	for file, c := range map[string]struct {
		entries it.Files
		want    bool
	}{
		"plugins/[1.21]Geyser-Spigot.jar": {it.Files{"plugin.yml": "name: Geyser-Spigot\n"}, true},
		"plugins/統合版.JAR":                 {it.Files{"plugin.yml": "\ufeffname: 'Geyser-Spigot'\r\nversion: 1\r\nversion: 2\r\n"}, true},
		"plugins/a.jar":                   {it.Files{"paper-plugin.yml": "main: a.B\nname: Geyser\n"}, true},
		"mods/fabric.jar":                 {it.Files{"fabric.mod.json": "{\"description\": \"two\nlines\", \"id\": \"geyser-fabric\"}"}, true},
		"mods/quilt.jar":                  {it.Files{"quilt.mod.json": `{"quilt_loader": {"id": "geyser"}}`}, true},
		"mods/forge.jar":                  {it.Files{"META-INF/mods.toml": "[[mods]]\nmodId = 'geyser'"}, true},
		"mods/neoforge.jar":               {it.Files{"META-INF/neoforge.mods.toml": "[[mods]]\nmodId = 'geyser_neoforge'"}, true},
		"mods/old.jar":                    {it.Files{"mcmod.info": `[{"modid": "geyser"}]`}, true},
		"mods/older.jar":                  {it.Files{"mcmod.info": `{"modList": [{"modid": "geyser"}]}`}, true},
		"plugins/[DL]-Geyser-Spigot.jar":  {nil, true},
		"mods/geyser-2.jar":               {it.Files{"fabric.mod.json": "{"}, true},
		"plugins/Geyser-Skins.jar":        {it.Files{"plugin.yml": "name: Skins\npermissions:\n  name: geyser\n"}, false},
		"mods/geyser-addon.jar":           {it.Files{"META-INF/mods.toml": "[[mods]]\nmodId = 'addon'\n[[dependencies.addon]]\nmodId = 'geyser'"}, false},
		"plugins/b.jar":                   {it.Files{"plugin.yml": "name: Geysers\n"}, false},
	} {
		s, err := ReadServer(paperWith(it.Files{file: c.entries.Jar(t)}).Write(t, t.TempDir()))
		if err != nil || s.HasPlugin("geyser") != c.want {
			t.Errorf("%s: want %t, %v", file, c.want, err)
		}
	}
}

func TestATaggedGeyserStaysOn(t *testing.T) {
	geyser := it.Files{"plugin.yml": "name: Geyser-Spigot"}.Jar(t)
	dir := paperWith(it.Files{"plugins/[1.21]Geyser-Spigot.jar": geyser}).Write(t, t.TempDir())
	if got := prepare(t, dir).Config.Backend.Forwarding; got != "session" {
		t.Errorf("forwarding = %q", got)
	}
}

func TestInitAndWrapRefuseWhatOpensTheServerOrLocksItsPlayersOut(t *testing.T) {
	playit := it.Files{"plugin.yml": "name: playit-gg"}.Jar(t)
	polymer := func(settings string) it.Files {
		bundle := it.Files{"fabric.mod.json": `{"id": "furniture"}`, "META-INF/jars/polymer-autohost-0.9.jar": ""}
		return it.Files{propertiesFile: it.Modern, "mods/furniture.jar": bundle.Jar(t), "config/polymer/auto-host.json": settings}
	}
	for name, c := range map[string]struct {
		files it.Files
		want  string
	}{
		"a tunnel, on Spigot 1.12":   {it.Files{propertiesFile: it.Old, spigotFile: it.SpigotYML, "plugins/t.jar": playit}, "anyone could join as any player.\n  Remove that jar"},
		"a tunnel, on Paper":         {paperWith(it.Files{"plugins/t.jar": playit}), "plugins/t.jar feeds public connections"},
		"a tunnel as a mod":          {it.Files{propertiesFile: it.Modern, "mods/e4mc_minecraft-5.jar": ""}, "standalone agent"},
		"a tunnel, in offline mode":  {paperWith(it.Files{propertiesFile: offlineServer, "plugins/t.jar": playit}), ""},
		"Polymer on the game's port": {polymer(`{"enabled": true, "type": "polymer:automatic", "settings": {"forced_address": ""}}`), `"forced_address"`},
		"Polymer, forced to it":      {polymer(`{"enabled": true, "settings": {"forced_address": "http://example.net:25565"}}`), "auto-host.json"},
		"Polymer on server-ip":       {polymer(`{"enabled": true, "type": "polymer:http_server", "settings": {"port": 25567, "external_address": "http://example.net:25567/"}}`), "follows server-ip"},
		"Polymer behind a site":      {polymer(`{"enabled": true, "settings": {"forced_address": "https://example.net"}}`), ""},
		"Polymer, off":               {polymer(`{"enabled": false}`), ""},
		"Polymer, removed":           {it.Files{propertiesFile: it.Modern, "mods/a.jar": "", "config/polymer/auto-host.json": `{"enabled": true}`}, ""},
		"a pack on the game's port":  {it.Files{propertiesFile: it.Modern + `resource-pack=http\://example.net\:25565/pack.zip`}, "resource-pack in server.properties"},
		"a pack elsewhere":           {it.Files{propertiesFile: it.Modern + `resource-pack=http\://example.net/pack.zip`}, ""},
	} {
		dir := c.files.Write(t, t.TempDir())
		path := filepath.Join(dir, "sidecar.toml")
		initErr := Init(io.Discard, dir, path, false)
		if exists(path) != (c.want == "") {
			t.Errorf("%s: init wrote a config: %t", name, exists(path))
		}
		dir = c.files.Write(t, t.TempDir())
		p, wrapErr := Prepare(io.Discard, Start{Dir: dir, ConfigPath: filepath.Join(dir, "sidecar.toml"), NewUUIDs: true})
		for _, err := range []error{initErr, wrapErr} {
			if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s: %v", name, err)
			}
		}
		if wrapErr == nil && usesProxySettings(p.Config) {
			t.Errorf("%s: forwarding = %q", name, p.Config.Backend.Forwarding)
		}
	}
}

func TestALoginPluginNeedsAddressesThatStayApart(t *testing.T) {
	// IPv6 has one loopback address, on every system.
	const oneAddress = "backend.address = '[::1]:25566'\n"
	for name, c := range map[string]struct {
		files   it.Files
		config  string
		refused bool
	}{
		"a login mod":       {it.Files{"mods/easyauth.jar": ""}, oneAddress, true},
		"by its command":    {it.Files{"plugins/a.jar": it.Files{"plugin.yml": "name: Gate\ncommands:\n  login:\n"}.Jar(t)}, oneAddress, true},
		"a published port":  {it.Files{"plugins/AuthMe.jar": "", ".rcon-cli.env": ""}, "", true},
		"another plugin":    {it.Files{"plugins/BookAuthor.jar": ""}, oneAddress, false},
		"addresses told of": {it.Files{"plugins/AuthMe.jar": "", spigotFile: it.SpigotYML}, oneAddress + "backend.forwarding = 'bungeecord'", false},
	} {
		c.files[propertiesFile], c.files["sidecar.toml"] = offlineServer, "rcon.password = 'x'\nauth.mode = 'offline'\n"+c.config
		dir := c.files.Write(t, t.TempDir())
		_, err := Prepare(io.Discard, Start{Dir: dir, ConfigPath: filepath.Join(dir, "sidecar.toml")})
		if (err != nil) != c.refused || err != nil && !strings.Contains(err.Error(), "one Linux or Windows machine") {
			t.Errorf("%s: %v", name, err)
		}
	}
}
