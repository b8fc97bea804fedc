package detect

import (
	"cmp"
	"net"
	"path/filepath"

	"tasidecar/internal/config"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/keyfile"
)

// Where plugins keep their settings: on Bukkit, and then as mods.
var (
	geyserFiles      = []string{"plugins/Geyser-Spigot/config.yml", "config/Geyser-Fabric/config.yml", "config/Geyser-NeoForge/config.yml"}
	voiceChatFiles   = []string{"plugins/voicechat/voicechat-server.properties", "config/voicechat/voicechat-server.properties"}
	plasmoVoiceFiles = []string{"plugins/PlasmoVoice/config.toml", "config/plasmovoice/server/config.toml"}
	dynmapFiles      = []string{"plugins/dynmap/configuration.txt", "dynmap/configuration.txt"}
)

// settingsFile is a plugin's settings. Its name is empty if there are none to read.
type settingsFile struct{ name, text string }

func (f settingsFile) get(key string) string {
	value, _ := keyfile.Get(f.name, f.text, key)
	return value
}

func (s *Server) settingsOf(plugin string, names []string) settingsFile {
	for _, name := range names {
		if text, err := readText(filepath.Join(s.dir, name)); err == nil && s.HasPlugin(plugin) {
			return settingsFile{name, string(text)}
		}
	}
	return settingsFile{}
}

// breaksWithForwarding says whether a plugin stops working once BungeeCord or Velocity forwarding is on.
func (s *Server) breaksWithForwarding() bool {
	return s.HasPlugin("geyser") || s.HasPlugin("floodgate") || s.HasPlugin("skinsrestorer")
}

// publicAddress gives where players connect, and whether the server used to be
// reachable there from other machines but no longer is.
func publicAddress(cfg *config.Config) (host, port string, hidden bool) {
	host, port, _ = net.SplitHostPort(cfg.Listen)
	backend, _, _ := net.SplitHostPort(cfg.Backend.Address)
	return cmp.Or(host, "0.0.0.0"), port, !config.IsLoopback(host) && config.IsLoopback(backend)
}

// addPlugins keeps plugins where they are that would follow server-ip or server-port.
func (l *ChangeList) addPlugins(cfg *config.Config, s *Server) {
	host, port, hidden := publicAddress(cfg)
	set := func(needed bool, f settingsFile, key, value string, why i18n.Phrase) {
		l.add(needed && f.name != "", Change{topic: AboutPlugins, File: f.name, Key: key, Value: value, Optional: true, why: why})
	}
	followsIP := i18n.T("why_plugin_address")
	followsPort := i18n.T("why_plugin_port")

	geyser := s.settingsOf("geyser", geyserFiles)
	clones := geyser.get("bedrock.clone-remote-port") == "true"
	set(clones, geyser, "bedrock.clone-remote-port", "false", followsPort)
	set(clones, geyser, "bedrock.port", port, i18n.T("why_bedrock_port"))

	voice := s.settingsOf("voicechat", voiceChatFiles)
	set(hidden && voice.get("bind_address") == "", voice, "bind_address", host, followsIP)
	set(voice.get("port") == "-1", voice, "port", port, followsPort)

	dynmap := s.settingsOf("dynmap", dynmapFiles)
	set(hidden && dynmap.get("webserver-bindaddress") == "" && dynmap.get("disable-webserver") != "true",
		dynmap, "webserver-bindaddress", host, followsIP)
}
