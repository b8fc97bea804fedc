package config

import (
	"cmp"
	"net/url"
	"strings"
)

const mojangSessionServer = "https://sessionserver.mojang.com"

func (c *Config) readNetwork(root *table) {
	listen := root.get("listen").endpoint("0.0.0.0:25565", true)
	c.readAuth(root.section("auth"))
	backend, session := c.readBackend(root.section("backend"))
	rcon := c.readRCON(root.section("rcon"))
	web := root.section("web").get("listen").endpoint("127.0.0.1:8080", false)
	metrics := root.section("metrics").get("listen").endpoint("127.0.0.1:9225", false)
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
			if !later.isSet() {
				blamed, other = earlier, later
			}
			blamed.problem("port %s is also that of %s; give each a port of its own "+
				"(the sidecar usually takes 25565, and the server moves to 25566)", blamed.port, other.name)
		}
	}
}

func (c *Config) readAuth(t *table) {
	mode, server, upstreams := t.get("mode"), t.get("session_server"), t.get("upstreams")
	c.Auth = Auth{
		Mode:              choice(mode, AuthOnline, AuthOffline, AuthUpstream),
		SessionServer:     mojangSessionServer,
		Upstreams:         upstreams.sources(),
		ProxyProtocolFrom: t.get("proxy_protocol_from").sources(),
	}
	c.Auth.Translator, _ = t.get("translator").boolean()
	t.require("mode", `under [auth], write mode = "online" to check accounts, "upstream" behind Velocity or BungeeCord, or "offline" to check nobody`)
	if text, ok := server.word(mojangSessionServer); ok {
		c.Auth.SessionServer = strings.TrimRight(text, "/")
		if !isSafeURL(text) || strings.ContainsAny(text, "?#") {
			server.problem("must be an https:// address with no query, like %q (http:// only to this machine), or logins could be forged", mojangSessionServer)
		}
	}

	listed := len(upstreams.items()) > 0
	switch {
	case c.Auth.Mode == AuthUpstream && !listed:
		t.missing("upstreams", `mode "upstream" trusts whoever connects, so list your proxy's address, like upstreams = ["127.0.0.1"]`)
	case c.Auth.Mode != AuthUpstream && c.Auth.Mode != "" && listed:
		upstreams.problem(`keeps nobody out while mode is %q; set mode = "upstream", or remove this line`, c.Auth.Mode)
	}
}

func (c *Config) readBackend(t *table) (address, session endpoint) {
	address = t.get("address").endpoint("127.0.0.1:25566", true)
	session = t.get("session_listen").endpoint("127.0.0.1:25567", true)
	forwarding, secret := t.get("forwarding"), t.secret("secret", t.doc.allSecrets)
	c.Backend = Backend{
		Address:               address.String(),
		Forwarding:            choice(forwarding, ForwardNone, ForwardBungeeCord, ForwardVelocity, ForwardSession),
		Secret:                Secret(secret.plain),
		SessionListen:         session.String(),
		RefuseUnknownVersions: choice(t.get("unknown_versions"), "relay", "refuse") == "refuse",
		ServerDir:             t.get("server_dir").path(),
	}
	if !forwarding.isSet() {
		c.Backend.Forwarding = ForwardNone
	}
	if session.port != "" && !IsLoopback(session.host) {
		session.problem(`vouches for players, so only this machine may reach it; write a loopback address, like "127.0.0.1:25567"`)
	}
	if isPublic(address.host) {
		address.warn("is a public address, so players could go around the sidecar, and the link to it is not encrypted; " +
			"keep the server on 127.0.0.1 or a private network")
	}

	switch mode := c.Backend.Forwarding; {
	case mode == ForwardVelocity && !secret.isSet() && c.Auth.Mode != AuthUpstream:
		t.missing("secret", `forwarding "velocity" needs secret or secret_file: the same as proxies.velocity.secret in the server's paper-global.yml`)
	case (mode == ForwardNone || mode == ForwardSession) && secret.isSet():
		secret.problem(`is used only by forwarding "velocity" and "bungeecord"; change forwarding, or remove this line`)
	}
	c.checkForwarding(forwarding)
	return address, session
}

// checkForwarding judges forwarding together with auth.mode.
func (c *Config) checkForwarding(v value) {
	switch mode, forwarding := c.Auth.Mode, c.Backend.Forwarding; {
	case forwarding == "":
	case mode == AuthUpstream && forwarding != ForwardNone:
		v.problem(`with auth.mode "upstream", your proxy's own forwarding passes through unchanged; write forwarding = "none"`)
	case mode == AuthOffline && forwarding == ForwardSession:
		v.problem(`"session" with auth.mode "offline" would vouch for players whom nobody has checked; set auth.mode = "online"`)
	case mode == AuthOffline && forwarding != ForwardNone:
		v.warn(`the server will trust players whom nobody has checked, because auth.mode is "offline"; use "online" on a public server`)
	case mode == AuthOnline && forwarding == ForwardNone:
		v.warn(`with "none" the server gives players offline UUIDs and no skins, so on a server that was in online mode ` +
			`they lose their inventories and operator rights; docs/reference/setup.md says which forwarding suits your server`)
	}
}

func (c *Config) readRCON(t *table) endpoint {
	address, password := t.get("address").endpoint("127.0.0.1:25575", true), t.secret("password", t.doc.allSecrets)
	c.RCON = RCON{Address: address.String(), Password: Secret(password.plain)}
	if !password.isSet() {
		t.missing("password", "under [rcon], set password or password_file to the rcon.password of server.properties")
	}
	if isPublic(address.host) {
		address.warn("is a public address, and RCON sends its password unencrypted; use 127.0.0.1 or a private network")
	}
	return address
}

func (c *Config) readLimits(t *table) {
	limit := func(key string, standard int) int {
		n, _ := t.get(key).integer(1, 1_000_000)
		return cmp.Or(n, standard)
	}
	c.Limits = Limits{
		Connections:      limit("connections", 4000),
		LoginsPerAddress: limit("logins_per_address", 100),
		LoginsPerMinute:  limit("logins_per_minute", 300),
	}
}

func (c *Config) readDatabase(t *table) {
	secret := t.secret("url", true)
	text := strings.TrimSpace(secret.plain)
	c.Database.URL = Secret(text)
	if secret.plain != "" && !isPostgresURL(text) {
		secret.problem(`is not a PostgreSQL URL; write it like "postgres://user:password@host/database", ` +
			`with signs in the password percent-encoded, or remove it to use SQLite`)
	}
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

func (c *Config) readDiscord(t *table) {
	secret := t.secret("webhook_url", t.doc.allSecrets)
	text := strings.TrimSpace(secret.plain)
	c.Discord.WebhookURL = Secret(text)
	if secret.plain != "" && !isSafeURL(text) {
		secret.problem(`is not an https:// address; paste what "Copy Webhook URL" gives in the channel's settings`)
	}
}
