package detect

import (
	"cmp"
	"encoding/json"
	"net"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"tasidecar/internal/config"
	"tasidecar/internal/i18n/locale"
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
	followsIP := locale.T("otherwise it follows server-ip, and only this machine can reach it")
	followsPort := locale.T("otherwise it follows server-port, away from the port that players use")

	geyser := s.settingsOf("geyser", geyserFiles)
	clones := geyser.get("bedrock.clone-remote-port") == "true"
	set(clones, geyser, "bedrock.clone-remote-port", "false", followsPort)
	set(clones, geyser, "bedrock.port", port, locale.T("the port that Bedrock players use now"))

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
	plugins, forwarding, upstream := locale.T("plugins"), cfg.Backend.Forwarding, cfg.Auth.Mode == config.AuthUpstream

	add(s.hasPlugin("fabricproxy") && !upstream && forwarding != config.ForwardVelocity, failed, plugins,
		locale.T("FabricProxy-Lite lets in only players who come through Velocity, so nobody can join."),
		locale.T(`Behind Velocity, set [auth] mode = "upstream". Otherwise remove the mod.`))
	add(upstream && s.online && s.hasProxyMod() && !s.hasPlugin("fabricproxy"), warned, plugins,
		locale.T("%s says that the server is behind Velocity, but the mod is not in mods/.", proxyModFile),
		locale.T(`If there is no Velocity in front, nobody can join: delete that file and the sidecar's config, and set up again.`))
	add(s.hasPlugin("skinsrestorer") && usesProxySettings(cfg), warned, plugins,
		locale.T("SkinsRestorer takes this forwarding for a proxy that has a copy of it, and stops changing skins."), withoutProxySettings(cfg, s))
	add(hidden && s.hasPlugin("dynmap") && s.settingsOf("dynmap", dynmapFiles).name == "", warned, plugins,
		locale.T("Dynmap follows server-ip, so only this machine will see the map."),
		locale.T("Once it has written configuration.txt, set webserver-bindaddress to %s there.", host))
	add(s.plasmoVoiceFollowsPort(), warned, plugins,
		locale.T("Plasmo Voice follows server-port, away from the port that players use."),
		locale.T("In its config.toml, set port = %s under [host].", port))
	add(hidden && s.query, warned, "query",
		locale.T("The query port follows server-ip, so server lists that use it get no answer. The usual ping still works."),
		locale.T("It has no address setting of its own. Set enable-query=false if nothing on this machine uses it."))
	add(hidden && s.rconEnabled && (!config.IsLoopback(s.ip) || s.rconExposed), passed, "RCON",
		locale.T("RCON will answer on this machine only."), locale.T("A tool elsewhere that uses it needs a tunnel, such as ssh -L."))
	add(!upstream && !usesProxySettings(cfg) && s.bansAddresses(), warned, locale.T("IP bans"),
		locale.T("The bans in banned-ips.json keep nobody out, since the server sees every player as 127.0.0.1."),
		locale.T("Ban those players by name, or those addresses in your firewall."))
	return notices
}

// usesProxySettings says whether the sidecar needs the server's BungeeCord or Velocity setting on.
func usesProxySettings(cfg *config.Config) bool {
	return cfg.Backend.Forwarding == config.ForwardBungeeCord || cfg.Backend.Forwarding == config.ForwardVelocity
}

func withoutProxySettings(cfg *config.Config, s *server) string {
	switch {
	case cfg.Auth.Mode == config.AuthOffline:
		return locale.T(`Set [backend] forwarding = "none" to keep it working.`)
	case s.before116:
		return locale.T("Before 1.16 no other forwarding keeps players' UUIDs. Update the server, or move that plugin to a BungeeCord or Velocity in front.")
	}
	return locale.T(`Set [backend] forwarding = "session" to keep it working.`)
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
		n.verdict, n.text = passed, locale.T("Bedrock players come through the sidecar. Geyser hides their ticks, so their times are estimates that err on the slow side.")
	case usesProxySettings(cfg) && geyser:
		n.text, n.advice = locale.T("Geyser turns itself off with this forwarding, so Bedrock players cannot join."), withoutProxySettings(cfg, s)
	case usesProxySettings(cfg):
		n.text, n.advice = locale.T("A standalone Geyser cannot log in with this forwarding, so Bedrock players cannot join."), withoutProxySettings(cfg, s)
	case !geyser:
		n.text = locale.T("A standalone Geyser with Floodgate cannot log in through the sidecar.")
		n.advice = locale.T("Point it at the server itself, %s. Bedrock players then play, but are not timed.", cfg.Backend.Address)
	case !floodgate && cfg.Backend.Forwarding == config.ForwardSession:
		n.text = locale.T("Bedrock players who sign in to Geyser with a Java account are refused, since the sidecar has not seen them.")
		n.advice = locale.T("Install Floodgate. They then play, but are not timed.")
	default:
		n.verdict, n.text = passed, locale.T("Bedrock players play as before. They do not pass the sidecar, so they are not timed and have no /ta.")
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
