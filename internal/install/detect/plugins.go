package detect

import (
	"cmp"
	"encoding/json"
	"net"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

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

func (s *server) settingsOf(plugin string, names []string) settingsFile {
	for _, name := range names {
		if text, err := readText(filepath.Join(s.dir, name)); err == nil && s.hasPlugin(plugin) {
			return settingsFile{name, string(text)}
		}
	}
	return settingsFile{}
}

// breaksWithForwarding says whether a plugin stops working once BungeeCord or Velocity forwarding is on.
func (s *server) breaksWithForwarding() bool {
	return s.hasPlugin("geyser") || s.hasPlugin("floodgate") || s.hasPlugin("skinsrestorer")
}

// publicAddress gives where players connect, and whether the server used to be
// reachable there from other machines but no longer is.
func publicAddress(cfg *config.Config) (host, port string, hidden bool) {
	host, port, _ = net.SplitHostPort(cfg.Listen)
	backend, _, _ := net.SplitHostPort(cfg.Backend.Address)
	return cmp.Or(host, "0.0.0.0"), port, !config.IsLoopback(host) && config.IsLoopback(backend)
}

// addPlugins keeps plugins where they are that would follow server-ip or server-port.
func (l *changeList) addPlugins(cfg *config.Config, s *server) {
	host, port, hidden := publicAddress(cfg)
	set := func(needed bool, f settingsFile, key, value, why string) {
		l.add(needed && f.name != "", Change{topic: aboutPlugins, File: f.name, Key: key, Value: value, Optional: true, why: why})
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

// notice is an effect of the set-up that no Change can prevent.
type notice struct {
	verdict               verdict // passed if nothing stops
	subject, text, advice string
}

func noticesFor(cfg *config.Config, s *server) []notice {
	var notices []notice
	add := func(applies bool, v verdict, subject, text, advice string) {
		if applies {
			notices = append(notices, notice{v, subject, text, advice})
		}
	}
	if n, ok := bedrockNotice(cfg, s); ok {
		notices = append(notices, n)
	}
	host, port, hidden := publicAddress(cfg)
	plugins, forwarding, upstream := i18n.T("check_plugins"), cfg.Backend.Forwarding, cfg.Auth.Mode == config.AuthUpstream

	add(s.hasPlugin("fabricproxy") && !upstream && forwarding != config.ForwardVelocity, failed, plugins,
		i18n.T("fabric_proxy"),
		i18n.T("fabric_proxy_fix"))
	add(upstream && s.online && s.hasProxyMod() && !s.hasPlugin("fabricproxy"), warned, plugins,
		i18n.T("fabric_proxy_leftover", proxyModFile),
		i18n.T("fabric_proxy_leftover_fix"))
	add(s.hasPlugin("skinsrestorer") && usesProxySettings(cfg), warned, plugins,
		i18n.T("skinsrestorer"), withoutProxySettings(cfg, s))
	add(hidden && s.hasPlugin("dynmap") && s.settingsOf("dynmap", dynmapFiles).name == "", warned, plugins,
		i18n.T("dynmap"),
		i18n.T("dynmap_fix", host))
	add(s.plasmoVoiceFollowsPort(), warned, plugins,
		i18n.T("plasmo_voice"),
		i18n.T("plasmo_voice_fix", port))
	add(hidden && s.query, warned, "query",
		i18n.T("query_port"),
		i18n.T("query_port_fix"))
	add(hidden && s.rconEnabled && (!config.IsLoopback(s.ip) || s.rconExposed), passed, "RCON",
		i18n.T("rcon_local"), i18n.T("rcon_local_fix"))
	add(!upstream && !usesProxySettings(cfg) && s.bansAddresses(), warned, i18n.T("check_ip_bans"),
		i18n.T("ip_bans"),
		i18n.T("ip_bans_fix"))
	return notices
}

// usesProxySettings says whether the sidecar needs the server's BungeeCord or Velocity setting on.
func usesProxySettings(cfg *config.Config) bool {
	return cfg.Backend.Forwarding == config.ForwardBungeeCord || cfg.Backend.Forwarding == config.ForwardVelocity
}

func withoutProxySettings(cfg *config.Config, s *server) string {
	switch {
	case cfg.Auth.Mode == config.AuthOffline:
		return i18n.T("keep_with_none")
	case s.before116:
		return i18n.T("keep_before_1_16")
	}
	return i18n.T("keep_with_session")
}

// bedrockNotice says what happens to Bedrock players. As a plugin, Geyser joins
// them to the server from within, so they never pass the sidecar.
func bedrockNotice(cfg *config.Config, s *server) (n notice, ok bool) {
	geyser, floodgate := s.hasPlugin("geyser"), s.hasPlugin("floodgate")
	n = notice{verdict: warned, subject: "Bedrock"}
	switch {
	case !geyser && !floodgate:
		return n, false
	case cfg.Auth.Mode == config.AuthUpstream, !geyser && cfg.Auth.Mode == config.AuthOffline && !usesProxySettings(cfg):
		n.verdict, n.text = passed, i18n.T("geyser_timed")
	case usesProxySettings(cfg) && geyser:
		n.text, n.advice = i18n.T("geyser_off"), withoutProxySettings(cfg, s)
	case usesProxySettings(cfg):
		n.text, n.advice = i18n.T("geyser_standalone"), withoutProxySettings(cfg, s)
	case !geyser:
		n.text = i18n.T("geyser_floodgate")
		n.advice = i18n.T("geyser_floodgate_fix", cfg.Backend.Address)
	case !floodgate && cfg.Backend.Forwarding == config.ForwardSession:
		n.text = i18n.T("geyser_accounts")
		n.advice = i18n.T("geyser_accounts_fix")
	default:
		n.verdict, n.text = passed, i18n.T("geyser_untimed")
	}
	return n, true
}

func (s *server) plasmoVoiceFollowsPort() bool {
	var settings struct{ Host struct{ Port int } }
	file := s.settingsOf("plasmovoice", plasmoVoiceFiles)
	return file.name != "" && toml.Unmarshal([]byte(file.text), &settings) == nil && settings.Host.Port == 0
}

func (s *server) bansAddresses() bool {
	var bans []struct{}
	text, _ := readText(filepath.Join(s.dir, "banned-ips.json"))
	return json.Unmarshal(text, &bans) == nil && len(bans) > 0
}
