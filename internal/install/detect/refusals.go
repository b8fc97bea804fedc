package detect

import (
	"cmp"
	"encoding/json"
	"errors"
	"log/slog"
	"net/url"
	"path/filepath"
	"slices"

	"tasidecar/internal/config"
	"tasidecar/internal/i18n"
	"tasidecar/internal/proxy"
)

const polymerFile = "config/polymer/auto-host.json"

// refusalsFor lists what would open the server to strangers, or keep its players out.
// Init, wrap and run stop at these, and doctor fails on them.
func refusalsFor(cfg *config.Config, s *Server) []Notice {
	var refusals []Notice
	refuse := func(applies bool, subject, text, advice i18n.Phrase) {
		if applies {
			refusals = append(refusals, Notice{Failed, subject, text, advice})
		}
	}
	plugins, pack := i18n.T("check_plugins"), i18n.T("check_resource_pack")
	mode, forwarding := cfg.Auth.Mode, cfg.Backend.Forwarding
	tunnel, login := s.tunnel(), s.loginPlugin()

	refuse(s.HasPlugin("fabricproxy") && mode != config.AuthUpstream && forwarding != config.ForwardVelocity, plugins,
		i18n.T("fabric_proxy"), i18n.T("fabric_proxy_fix"))
	if tunnel != "" && (mode == config.AuthOnline || usesProxySettings(cfg)) {
		harm := i18n.T("tunnel_locked_out", tunnel)
		if forwarding == config.ForwardBungeeCord || forwarding == config.ForwardNone {
			harm = i18n.T("tunnel_open", tunnel)
		}
		refuse(true, plugins, harm, i18n.T("tunnel_fix", cfg.Listen))
	}
	refuse(login != "" && mode == config.AuthOffline && forwarding == config.ForwardNone && !s.seesAddressesApart(cfg), plugins,
		i18n.T("login_plugin", login), i18n.T("login_plugin_fix"))
	refuse(s.polymerIsCutOff(cfg), pack, i18n.T("polymer"), i18n.T("polymer_fix", polymerFile, cfg.Backend.Address))
	_, port, _ := publicAddress(cfg)
	refuse(portOf(s.resourcePack) == port, pack, i18n.T("pack_on_game_port", port), i18n.T("pack_on_game_port_fix"))
	return refusals
}

// refusal is refusalsFor as one error, or nil.
func refusal(cfg *config.Config, s *Server) error {
	var errs []error
	for _, n := range refusalsFor(cfg, s) {
		errs = append(errs, i18n.Join([]i18n.Phrase{n.Text, n.Advice}, "\n  ").Err())
	}
	return errors.Join(errs...)
}

// Refusal says why the sidecar must not run in front of the server in cfg's server folder.
// It goes by the files that can be read, since a service may be shown only some.
func Refusal(cfg *config.Config) error {
	s := &Server{dir: cfg.ServerFolder()}
	if s.dir == "" {
		return nil
	}
	_ = s.readProperties(propertiesFile) // doctor reports on that file
	if err := s.readJars(); err != nil {
		slog.Warn("cannot check that the server's plugins and mods are safe behind the sidecar; let this user read them", "error", err)
	}
	return refusal(cfg, s)
}

// seesAddressesApart is false behind a container's published port, which shows the server one source.
func (s *Server) seesAddressesApart(cfg *config.Config) bool {
	return !s.HasOwnNetwork(cfg) && proxy.KeepsAddressesApart(cfg.Backend.Address)
}

// polymerIsCutOff says whether players could no longer fetch the resource pack that Polymer serves.
// Any mod can make that pack a required one, which no file shows.
func (s *Server) polymerIsCutOff(cfg *config.Config) bool {
	var host struct {
		Enabled  bool
		Type     string
		Settings struct {
			Port     json.Number
			Forced   string `json:"forced_address"`
			External string `json:"external_address"`
		}
	}
	text, _ := readText(filepath.Join(s.dir, polymerFile))
	readLooseJSON(string(text), &host)
	if !host.Enabled || s.findJar(func(j jar) bool { return hasFirstWord(slices.Concat(j.names, j.bundled), "polymer") }) == "" {
		return false
	}
	_, port, hidden := publicAddress(cfg)
	switch cmp.Or(host.Type, "polymer:automatic") {
	case "polymer:automatic", "polymer:auto", "polymer:netty", "polymer:same_port":
		// Behind a proxy, players are sent to that proxy's port, as they were before.
		return host.Settings.Forced == "" && cfg.Auth.Mode != config.AuthUpstream || portOf(host.Settings.Forced) == port
	case "polymer:http_server", "polymer:standalone":
		// It has a port of its own, but listens on server-ip. Another port in the address is a web server in front of it.
		return hidden && portOf(host.Settings.External) == host.Settings.Port.String()
	}
	return false
}

// portOf gives the port of an http:// address, or "" for anything else.
func portOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" {
		return ""
	}
	return cmp.Or(parsed.Port(), "80")
}
