package config

import (
	"cmp"
	"net/netip"
	"net/url"
	"os"
	"strings"

	"tasidecar/internal/i18n"
	"tasidecar/internal/i18n/input/setting"
	"tasidecar/internal/minecraft/text"
)

// maxPublicURL leaves room for a page's path in a link.
const maxPublicURL = 200

const mojangSessionServer = "https://sessionserver.mojang.com"

func (c reader) readNetwork(root, backendTable *setting.Table) {
	listen := readEndpoint(root.Get("listen"), "0.0.0.0:25565", true)
	c.readAuth(root.Section("auth"))
	backend, session := c.readBackend(backendTable)
	rcon := c.readRCON(root.Section("rcon"))
	webTable := root.Section("web")
	web := readEndpoint(webTable.Get("listen"), "127.0.0.1:8080", false)
	metrics := readEndpoint(root.Section("metrics").Get("listen"), "127.0.0.1:9225", false)
	c.PublicURL = readPublicURL(webTable.Get("public_url"))
	c.Listen, c.Web.Listen, c.Metrics.Listen = listen.String(), web.String(), metrics.String()

	ours := []endpoint{listen, web, metrics}
	if c.Backend.Forwarding == ForwardSession {
		ours = append(ours, session)
	}
	all := append(ours, backend, rcon)
	for i, later := range all {
		for _, earlier := range all[:i] {
			if !sameSocket(earlier, later, i < len(ours)) {
				continue
			}
			blamed, other := later, earlier
			if !later.IsSet() {
				blamed, other = earlier, later
			}
			blamed.Problem("port_twice", blamed.port, other.Name)
		}
	}
}

func (c reader) readAuth(t *setting.Table) {
	mode, server, upstreams := t.Get("mode"), t.Get("session_server"), t.Get("upstreams")
	c.Auth = Auth{
		Mode:              setting.Choice(mode, AuthOnline, AuthOffline, AuthUpstream),
		SessionServer:     mojangSessionServer,
		Upstreams:         readSources(upstreams),
		ProxyProtocolFrom: readSources(t.Get("proxy_protocol_from")),
	}
	c.Auth.Translator, _ = t.Get("translator").Boolean()
	t.Require("mode", i18n.T("auth_needs_mode"))
	if text, ok := server.Word(mojangSessionServer); ok {
		c.Auth.SessionServer = strings.TrimRight(text, "/")
		if !isSafeURL(text) || strings.ContainsAny(text, "?#") {
			server.Problem("bad_session_server", i18n.Quote(mojangSessionServer))
		}
	}

	listed := len(upstreams.Items()) > 0
	switch {
	case c.Auth.Mode == AuthUpstream && !listed:
		t.Missing("upstreams", i18n.T("auth_needs_upstreams"))
	case c.Auth.Mode != AuthUpstream && c.Auth.Mode != "" && listed:
		upstreams.Problem("upstreams_unused", i18n.Quote(c.Auth.Mode))
	}
}

func (c reader) readBackend(t *setting.Table) (address, session endpoint) {
	address = readEndpoint(t.Get("address"), "127.0.0.1:25566", true)
	session = readEndpoint(t.Get("session_listen"), "127.0.0.1:25567", true)
	forwarding, secret := t.Get("forwarding"), readSecret(t, "secret", c.allSecrets)
	c.Backend = Backend{
		Address:       address.String(),
		Forwarding:    setting.Choice(forwarding, ForwardNone, ForwardBungeeCord, ForwardVelocity, ForwardSession),
		Secret:        Secret(secret.plain),
		SessionListen: session.String(),
		ServerDir:     t.Get("server_dir").Path(),
	}
	if !forwarding.IsSet() {
		c.Backend.Forwarding = ForwardNone
	}
	if session.port != "" && !IsLoopback(session.host) {
		session.Problem("session_listen_public")
	}
	if isPublic(address.host) {
		address.Warn("backend_public")
	}

	switch mode := c.Backend.Forwarding; {
	case mode == ForwardVelocity && !secret.IsSet() && c.Auth.Mode != AuthUpstream:
		t.Missing("secret", i18n.T("velocity_needs_secret"))
	case (mode == ForwardNone || mode == ForwardSession) && secret.IsSet():
		secret.Problem("secret_unused")
	}
	c.checkForwarding(forwarding)
	return address, session
}

// checkForwarding judges forwarding together with auth.mode.
func (c reader) checkForwarding(v setting.Value) {
	switch mode, forwarding := c.Auth.Mode, c.Backend.Forwarding; {
	case forwarding == "":
	case mode == AuthUpstream && forwarding != ForwardNone:
		v.Problem("upstream_forwards")
	case mode == AuthOffline && forwarding == ForwardSession:
		v.Problem("session_offline")
	case mode == AuthOffline && forwarding != ForwardNone:
		v.Warn("forwarding_offline")
	case mode == AuthOnline && forwarding == ForwardNone:
		v.Warn("forwarding_none_online")
	}
}

func (c reader) readRCON(t *setting.Table) endpoint {
	address, password := readEndpoint(t.Get("address"), "127.0.0.1:25575", true), readSecret(t, "password", c.allSecrets)
	c.RCON = RCON{Address: address.String(), Password: Secret(password.plain)}
	if !password.IsSet() {
		t.Missing("password", i18n.T("rcon_needs_password"))
	}
	if isPublic(address.host) {
		address.Warn("rcon_public")
	}
	return address
}

func (c reader) readLimits(t *setting.Table) {
	limit := func(key string, standard int) int {
		n, _ := t.Get(key).Integer(1, 1_000_000)
		return cmp.Or(n, standard)
	}
	c.Limits = Limits{
		Connections:      limit("connections", 4000),
		LoginsPerAddress: limit("logins_per_address", 100),
		LoginsPerMinute:  limit("logins_per_minute", 300),
	}
}

func (c reader) readDatabase(t *setting.Table) {
	secret := readSecret(t, "url", true)
	text := strings.TrimSpace(secret.plain)
	c.Database.URL = Secret(text)
	if secret.plain != "" && !isPostgresURL(text) {
		secret.Problem("not_postgres_url")
	} else if secret.plain != "" && isUnverified(text) {
		secret.Warn("postgres_unverified")
	}
}

// isUnverified is true of a database on another machine whose certificate is not checked.
func isUnverified(postgresURL string) bool {
	u, _ := url.Parse(postgresURL)
	address, _ := netip.ParseAddr(u.Hostname())
	local := u.Hostname() == "" || u.Hostname() == "localhost" || address.IsLoopback()
	return !local && cmp.Or(u.Query().Get("sslmode"), os.Getenv("PGSSLMODE")) != "verify-full"
}

// isPostgresURL refuses an "@" that does not plainly end the password. Part of
// the password would be read as the host or the database, which errors quote.
func isPostgresURL(text string) bool {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "postgres" && u.Scheme != "postgresql" {
		return false
	}
	signs := strings.Count(text, "@")
	return signs == 0 || signs == 1 && u.User != nil
}

func (c reader) readDiscord(t *setting.Table) {
	secret := readSecret(t, "webhook_url", c.allSecrets)
	text := strings.TrimSpace(secret.plain)
	c.Discord.WebhookURL = Secret(text)
	if secret.plain != "" && !isSafeURL(text) {
		secret.Problem("bad_webhook")
	}
}

// readPublicURL takes only what every client can open: new ones disconnect on a link that they cannot read.
func readPublicURL(v setting.Value) string {
	typed, _ := v.Text()
	if typed = strings.TrimSpace(typed); typed == "" {
		return ""
	}
	address, err := url.Parse(typed)
	if err == nil && address.RawQuery == "" && address.Fragment == "" {
		address.RawPath, address.ForceQuery = "", false
		if site := strings.TrimSuffix(address.String(), "/") + "/"; text.IsLink(site) && len(site) <= maxPublicURL {
			return site
		}
	}
	v.Problem("bad_public_url")
	return ""
}
