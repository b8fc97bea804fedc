package detect

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"

	it "tasidecar/internal/install/installtest"

	"tasidecar/internal/config"
)

func paperWith(more it.Files) it.Files {
	f := it.Files{propertiesFile: it.Modern, spigotFile: it.SpigotYML, it.PaperGlobal: it.PaperGlobalYML}
	maps.Copy(f, more)
	return f
}

func TestInitBreaksNoNeighbourSilently(t *testing.T) {
	const (
		geyser    = "plugins/Geyser-Spigot.jar"
		floodgate = "plugins/floodgate-spigot.jar"
		voice     = "plugins/voicechat-bukkit-2.5.jar"
	)
	for name, c := range map[string]struct {
		files      it.Files
		mode       config.AuthMode
		forwarding config.Forwarding
		says       []string
		saysNot    string
	}{
		"Geyser": {paperWith(it.Files{geyser: "", floodgate: ""}), "online", "session",
			[]string{"Bedrock players play as before", "not timed"}, "paper-global.yml"},
		"Geyser without Floodgate": {paperWith(it.Files{geyser: ""}), "online", "session",
			[]string{"WARNING: Bedrock players", "Install Floodgate"}, "paper-global.yml"},
		"Geyser, offline": {paperWith(it.Files{propertiesFile: it.Modern + "online-mode=false\n", geyser: ""}), "offline", "none",
			[]string{"Bedrock players play as before"}, "paper-global.yml"},
		"Geyser before 1.16": {it.Files{propertiesFile: it.Old, spigotFile: it.SpigotYML, geyser: ""}, "online", "bungeecord",
			[]string{"WARNING: Geyser turns itself off"}, "play as before"},
		"Geyser on the server's port": {paperWith(it.Files{geyser: "", floodgate: "", "plugins/Geyser-Spigot/config.yml": "bedrock:\n  port: 19132\n  clone-remote-port: true\n"}), "online", "session",
			[]string{"\n  port: 25565\n", "\n  clone-remote-port: false\n"}, "WARNING"},
		"a standalone Geyser": {paperWith(it.Files{floodgate: ""}), "online", "session",
			[]string{"Point it at the server itself, 127.0.0.1:"}, "paper-global.yml"},
		"Fabric that once was Paper": {paperWith(it.Files{"mods/fabric-api.jar": ""}), "online", "session", nil, "online-mode"},
		"SkinsRestorer":              {paperWith(it.Files{"plugins/SkinsRestorer.jar": ""}), "online", "session", nil, "WARNING"},
		"a plugin that was removed": {paperWith(it.Files{"plugins/Geyser-Spigot/config.yml": "", geyser + ".disabled": ""}), "online", "velocity",
			nil, "Bedrock"},
		"voice chat": {paperWith(it.Files{voice: "", "plugins/voicechat/voicechat-server.properties": "port=-1\nbind_address=\n"}), "online", "velocity",
			[]string{"bind_address=0.0.0.0", " port=25565"}, "WARNING"},
		"voice chat as a mod": {it.Files{propertiesFile: it.Modern + "server-ip=192.0.2.1\n", "mods/voicechat-fabric-1.21.jar": "", "config/voicechat/voicechat-server.properties": "port=24454\n"}, "online", "session",
			[]string{"bind_address=192.0.2.1"}, " port="},
		"Dynmap": {paperWith(it.Files{"plugins/Dynmap-3.7-spigot.jar": "", "plugins/dynmap/configuration.txt": "#webserver-bindaddress: 0.0.0.0\nwebserver-port: 8123\n"}), "online", "velocity",
			[]string{"\nwebserver-bindaddress: 0.0.0.0\n"}, "WARNING"},
		"Dynmap, never started": {paperWith(it.Files{"plugins/Dynmap-3.7-spigot.jar": ""}), "online", "velocity",
			[]string{"WARNING: Dynmap", "webserver-bindaddress"}, "configuration.txt:"},
		"the query port": {paperWith(it.Files{propertiesFile: it.Modern + "enable-query=true\n"}), "online", "velocity",
			[]string{"WARNING: The query port"}, "Bedrock"},
		"rcon.ip": {paperWith(it.Files{propertiesFile: it.Modern + "rcon.ip=0.0.0.0\n"}), "online", "velocity",
			[]string{"rcon.ip=127.0.0.1"}, "Bedrock"},
		"RCON in use": {paperWith(it.Files{propertiesFile: it.Modern + "enable-rcon=true\nrcon.password=x\n"}), "online", "velocity",
			[]string{"RCON will answer on this machine only"}, "rcon.ip"},
		"IP bans": {it.Files{propertiesFile: it.Modern, "banned-ips.json": `[{"ip":"192.0.2.9"}]`}, "online", "session",
			nil, "WARNING"},
		"Fabric behind Velocity": {it.Files{propertiesFile: it.Modern, "mods/FabricProxy-Lite-2.9.0.jar": "", "config/FabricProxy-Lite.toml": ""}, "upstream", "none",
			nil, "online-mode"},
		"Fabric, perhaps behind Velocity": {it.Files{propertiesFile: it.Modern, "config/FabricProxy-Lite.toml": ""}, "upstream", "none",
			[]string{"If there is no Velocity in front"}, "online-mode"},
	} {
		t.Run(name, func(t *testing.T) {
			dir, path := c.files.Write(t, t.TempDir()), filepath.Join(t.TempDir(), "sidecar.toml")
			cfg, printed := runInit(t, dir, path, false)
			if cfg.Auth.Mode != c.mode || cfg.Backend.Forwarding != c.forwarding {
				t.Errorf("mode %q, forwarding %q", cfg.Auth.Mode, cfg.Backend.Forwarding)
			}
			for _, want := range c.says {
				if !strings.Contains(printed, want) {
					t.Errorf("no %q in:\n%s", want, printed)
				}
			}
			if strings.Contains(printed, c.saysNot) {
				t.Errorf("%q in:\n%s", c.saysNot, printed)
			}
			follow(t, printed)
			if _, printed = runInit(t, dir, path, true); !strings.Contains(printed, "need no change") {
				t.Errorf("after following the advice:\n%s", printed)
			}
		})
	}
}
