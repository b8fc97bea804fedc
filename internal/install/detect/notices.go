package detect

import (
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"tasidecar/internal/config"
	"tasidecar/internal/i18n"
)

// Verdict is how a check came out.
type Verdict string

// The verdicts, as doctor prints them.
const (
	Passed  Verdict = "ok"
	Skipped Verdict = "skip"
	Warned  Verdict = "WARN"
	Failed  Verdict = "FAIL"
)

// Notice is an effect of the set-up that no Change can prevent.
type Notice struct {
	Verdict               Verdict // Passed if nothing stops
	Subject, Text, Advice i18n.Phrase
}

// NoticesFor lists the notices for a server behind cfg.
func NoticesFor(cfg *config.Config, s *Server) []Notice {
	notices := refusalsFor(cfg, s)
	add := func(applies bool, v Verdict, subject, text, advice i18n.Phrase) {
		if applies {
			notices = append(notices, Notice{v, subject, text, advice})
		}
	}
	if n, ok := bedrockNotice(cfg, s); ok {
		notices = append(notices, n)
	}
	host, port, hidden := publicAddress(cfg)
	plugins, upstream := i18n.T("check_plugins"), cfg.Auth.Mode == config.AuthUpstream

	add(s.tunnel() != "" && cfg.Auth.Mode != config.AuthOnline && !usesProxySettings(cfg), Warned, plugins,
		i18n.T("tunnel_untimed", s.tunnel()), i18n.T("tunnel_fix", cfg.Listen))
	add(upstream && s.online && s.hasProxyMod() && !s.HasPlugin("fabricproxy"), Warned, plugins,
		i18n.T("fabric_proxy_leftover", proxyModFile),
		i18n.T("fabric_proxy_leftover_fix"))
	add(s.HasPlugin("skinsrestorer") && usesProxySettings(cfg), Warned, plugins,
		i18n.T("skinsrestorer"), withoutProxySettings(cfg, s))
	add(hidden && s.HasPlugin("dynmap") && s.settingsOf("dynmap", dynmapFiles).name == "", Warned, plugins,
		i18n.T("dynmap"),
		i18n.T("dynmap_fix", host))
	add(s.plasmoVoiceFollowsPort(), Warned, plugins,
		i18n.T("plasmo_voice"),
		i18n.T("plasmo_voice_fix", port))
	add(hidden && s.query, Warned, i18n.Plain("query"),
		i18n.T("query_port"),
		i18n.T("query_port_fix"))
	add(hidden && s.rconEnabled && (!config.IsLoopback(s.IP) || s.rconExposed), Passed, i18n.Plain("RCON"),
		i18n.T("rcon_local"), i18n.T("rcon_local_fix"))
	add(!upstream && !usesProxySettings(cfg) && !s.seesAddressesApart(cfg), Warned, i18n.T("check_ip_bans"),
		i18n.T("ip_bans"),
		i18n.T("ip_bans_fix"))
	add(cfg.Chat.ScriptToken != "" && !upstream && (s.HasPlugin("geyser") || s.tunnel() != ""), Warned, i18n.Plain("script_token"),
		i18n.T("token_bypass"), i18n.T("token_bypass_fix"))
	for _, file := range s.filesWithOurSecrets() {
		add(everyoneCanRead(file), Warned, i18n.T("check_files"), i18n.T("secret_readable", file), i18n.T("secret_readable_fix", file))
	}
	return notices
}

// filesWithOurSecrets lists the server's files that hold a secret which we made up.
func (s *Server) filesWithOurSecrets() (paths []string) {
	if madeUpSecret.MatchString(s.rconPassword) {
		paths = append(paths, filepath.Join(s.dir, s.inUse(propertiesFile)))
	}
	if s.usesVelocity() && madeUpSecret.MatchString(s.paper.velocity.Secret) {
		paths = append(paths, filepath.Join(s.dir, s.paper.file))
	}
	return paths
}

// usesProxySettings says whether the sidecar needs the server's BungeeCord or Velocity setting on.
func usesProxySettings(cfg *config.Config) bool {
	return cfg.Backend.Forwarding == config.ForwardBungeeCord || cfg.Backend.Forwarding == config.ForwardVelocity
}

func withoutProxySettings(cfg *config.Config, s *Server) i18n.Phrase {
	switch {
	case cfg.Auth.Mode == config.AuthOffline:
		return i18n.T("keep_with_none")
	case s.Before116:
		return i18n.T("keep_before_1_16")
	}
	return i18n.T("keep_with_session")
}

// bedrockNotice says what happens to Bedrock players. As a plugin, Geyser joins
// them to the server from within, so they never pass the sidecar.
func bedrockNotice(cfg *config.Config, s *Server) (n Notice, ok bool) {
	geyser, floodgate := s.HasPlugin("geyser"), s.HasPlugin("floodgate")
	n = Notice{Verdict: Warned, Subject: i18n.Plain("Bedrock")}
	switch {
	case !geyser && !floodgate:
		return n, false
	case cfg.Auth.Mode == config.AuthUpstream, !geyser && cfg.Auth.Mode == config.AuthOffline && !usesProxySettings(cfg):
		n.Verdict, n.Text = Passed, i18n.T("geyser_timed")
	case usesProxySettings(cfg) && geyser:
		n.Text, n.Advice = i18n.T("geyser_off"), withoutProxySettings(cfg, s)
	case usesProxySettings(cfg):
		n.Text, n.Advice = i18n.T("geyser_standalone"), withoutProxySettings(cfg, s)
	case !geyser:
		n.Text = i18n.T("geyser_floodgate")
		n.Advice = i18n.T("geyser_floodgate_fix", cfg.Backend.Address)
	case !floodgate && cfg.Backend.Forwarding == config.ForwardSession:
		n.Text = i18n.T("geyser_accounts")
		n.Advice = i18n.T("geyser_accounts_fix")
	default:
		n.Verdict, n.Text = Passed, i18n.T("geyser_untimed")
	}
	return n, true
}

func (s *Server) plasmoVoiceFollowsPort() bool {
	var settings struct{ Host struct{ Port int } }
	file := s.settingsOf("plasmovoice", plasmoVoiceFiles)
	return file.name != "" && toml.Unmarshal([]byte(file.text), &settings) == nil && settings.Host.Port == 0
}
