package config

import (
	"cmp"
	"net/netip"
	"net/url"
	"os"
	"strings"

	"tasidecar/internal/i18n/input/setting"
)

const mojangSessionServer = "https://sessionserver.mojang.com"

func (c reader) readNetwork(root, backendTable *setting.Table) {
	listen := readEndpoint(root.Get("listen"), "0.0.0.0:25565", true)
	c.readAuth(root.Section("auth"))
	backend, session := c.readBackend(backendTable)
	rcon := c.readRCON(root.Section("rcon"))
	web := readEndpoint(root.Section("web").Get("listen"), "127.0.0.1:8080", false)
	metrics := readEndpoint(root.Section("metrics").Get("listen"), "127.0.0.1:9225", false)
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
			blamed.Problem("port %s is also that of %s; give each a port of its own "+
				"(the sidecar usually takes 25565, and the server moves to 25566)", blamed.port, other.Name)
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
	t.Require("mode", `under [auth], write mode = "online" to check accounts, "upstream" behind Velocity or BungeeCord, or "offline" to check nobody`)
	if text, ok := server.Word(mojangSessionServer); ok {
		c.Auth.SessionServer = strings.TrimRight(text, "/")
		if !isSafeURL(text) || strings.ContainsAny(text, "?#") {
			server.Problem("must be an https:// address with no query, like %q (http:// only to this machine), or logins could be forged", mojangSessionServer)
		}
	}

	listed := len(upstreams.Items()) > 0
	switch {
	case c.Auth.Mode == AuthUpstream && !listed:
		t.Missing("upstreams", `mode "upstream" trusts whoever connects, so list your proxy's address, like upstreams = ["127.0.0.1"]`)
	case c.Auth.Mode != AuthUpstream && c.Auth.Mode != "" && listed:
		upstreams.Problem(`keeps nobody out while mode is %q; set mode = "upstream", or remove this line`, c.Auth.Mode)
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
		session.Problem(`vouches for players, so only this machine may reach it; write a loopback address, like "127.0.0.1:25567"`)
	}
	if isPublic(address.host) {
		address.Warn("is a public address, so players could go around the sidecar, and the link to it is not encrypted; " +
			"keep the server on 127.0.0.1 or a private network")
	}

	switch mode := c.Backend.Forwarding; {
	case mode == ForwardVelocity && !secret.IsSet() && c.Auth.Mode != AuthUpstream:
		t.Missing("secret", `forwarding "velocity" needs secret or secret_file: the same as proxies.velocity.secret in the server's paper-global.yml`)
	case (mode == ForwardNone || mode == ForwardSession) && secret.IsSet():
		secret.Problem(`is used only by forwarding "velocity" and "bungeecord"; change forwarding, or remove this line`)
	}
	c.checkForwarding(forwarding)
	return address, session
}

// checkForwarding judges forwarding together with auth.mode.
func (c reader) checkForwarding(v setting.Value) {
	switch mode, forwarding := c.Auth.Mode, c.Backend.Forwarding; {
	case forwarding == "":
	case mode == AuthUpstream && forwarding != ForwardNone:
		v.Problem(`with auth.mode "upstream", your proxy's own forwarding passes through unchanged; write forwarding = "none"`)
	case mode == AuthOffline && forwarding == ForwardSession:
		v.Problem(`"session" with auth.mode "offline" would vouch for players whom nobody has checked; set auth.mode = "online"`)
	case mode == AuthOffline && forwarding != ForwardNone:
		v.Warn(`the server will trust players whom nobody has checked, because auth.mode is "offline"; use "online" on a public server`)
	case mode == AuthOnline && forwarding == ForwardNone:
		v.Warn(`with "none" the server gives players offline UUIDs and no skins, so on a server that was in online mode ` +
			`they lose their inventories and operator rights; docs/reference/setup.md says which forwarding suits your server`)
	}
}

func (c reader) readRCON(t *setting.Table) endpoint {
	address, password := readEndpoint(t.Get("address"), "127.0.0.1:25575", true), readSecret(t, "password", c.allSecrets)
	c.RCON = RCON{Address: address.String(), Password: Secret(password.plain)}
	if !password.IsSet() {
		t.Missing("password", "under [rcon], set password or password_file to the rcon.password of server.properties")
	}
	if isPublic(address.host) {
		address.Warn("is a public address, and RCON sends its password unencrypted; use 127.0.0.1 or a private network")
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
		secret.Problem(`is not a PostgreSQL URL; write it like "postgres://user:password@host/database", ` +
			`with signs in the password percent-encoded, or remove it to use SQLite`)
	} else if secret.plain != "" && isUnverified(text) {
		secret.Warn(`does not check who the database is, so somebody on the way could read the password; end the URL with "?sslmode=verify-full"`)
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
		secret.Problem(`is not an https:// address; paste what "Copy Webhook URL" gives in the channel's settings`)
	}
}
