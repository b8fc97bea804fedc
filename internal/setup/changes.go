package setup

import (
	"cmp"
	"net"
	"net/netip"
	"strconv"
	"strings"

	"tasidecar/internal/auth"
	"tasidecar/internal/config"
)

// topic is what a change is about. Doctor reports by topic.
type topic int

const (
	aboutPorts topic = iota
	aboutExposure
	aboutForwarding
	aboutRCON
)

// change is one setting of the server that does not suit the sidecar's config.
type change struct {
	topic            topic
	file, key, value string
	why              string
	// secretKey is set if value is a secret: it names the config key that holds it.
	secretKey string
	// optional changes are not needed for play or for safety.
	optional bool
}

// setting writes the change as its file would have it, without a secret.
func (c change) setting() string {
	value := c.value
	if c.secretKey != "" {
		value = "(the same as " + c.secretKey + " in the sidecar's config)"
	}
	if c.file == propertiesFile {
		return c.key + "=" + value
	}
	return c.key + ": " + value
}

// changesFor lists what must change on the server for it to work safely behind cfg.
// The list is grouped by file. Init prints it, and Doctor checks that it is empty.
func changesFor(cfg *config.Config, s *server) []change {
	var changes []change
	add := func(needed bool, c change) {
		if needed {
			c.file = cmp.Or(c.file, propertiesFile)
			changes = append(changes, c)
		}
	}
	backendHost, backendPort, _ := net.SplitHostPort(cfg.Backend.Address)
	_, rconPort, _ := net.SplitHostPort(cfg.RCON.Address)

	switch ip, _ := netip.ParseAddr(s.ip); {
	case isLoopback(s.ip):
	case isLoopback(backendHost):
		add(true, change{topic: aboutExposure, key: "server-ip", value: "127.0.0.1",
			why: "otherwise players can go around the sidecar, and reach RCON too"})
	default:
		add(true, change{topic: aboutExposure, key: "server-ip", value: "127.0.0.1", optional: ip.IsPrivate(),
			why: "on another machine, use its private address, and a firewall that lets only the sidecar reach the server's and RCON's ports"})
	}
	add(strconv.Itoa(s.port) != backendPort, change{topic: aboutPorts, key: "server-port", value: backendPort,
		why: "the sidecar looks for the server there"})

	forwarding := cfg.Backend.Forwarding
	if forwarding == config.ForwardSession {
		add(!s.online, change{topic: aboutForwarding, key: "online-mode", value: "true",
			why: "with session forwarding the server goes on checking accounts"})
	} else {
		add(s.online, change{topic: aboutForwarding, key: "online-mode", value: "false",
			why: "accounts are checked before a player reaches the server"})
	}
	add(s.secureProfile && s.before193 && cfg.Auth.Mode != config.AuthUpstream,
		change{topic: aboutForwarding, key: "enforce-secure-profile", value: "false",
			why: "1.19 to 1.19.2 would demand a key that cannot be passed on"})

	add(!s.rconEnabled, change{topic: aboutRCON, key: "enable-rcon", value: "true",
		why: "the sidecar writes scores over RCON"})
	add(strconv.Itoa(s.rconPort) != rconPort, change{topic: aboutPorts, key: "rcon.port", value: rconPort,
		why: "the sidecar looks for RCON there"})
	add(s.rconPassword != string(cfg.RCON.Password), change{topic: aboutRCON, key: "rcon.password",
		value: string(cfg.RCON.Password), secretKey: "[rcon] password", why: "the sidecar logs in with it"})
	add(s.rconBroadcast, change{topic: aboutRCON, key: "broadcast-rcon-to-ops", value: "false", optional: true,
		why: "otherwise every score shows in operators' chat"})

	forward := func(needed bool, file, key, value, why string) {
		add(needed, change{topic: aboutForwarding, file: file, key: key, value: value, why: why})
	}
	const passesIdentity = "the sidecar passes on each player's UUID, skin and address this way"
	unwanted := "the sidecar's forwarding is " + strconv.Quote(string(forwarding))
	online := cfg.Auth.Mode == config.AuthOnline
	bungeecord := forwarding == config.ForwardBungeeCord
	// Behind another proxy, forwarding is between that proxy and the server.
	ours := cfg.Auth.Mode != config.AuthUpstream
	forward(bungeecord && s.spigot && !s.bungeecord, spigotFile, "settings.bungeecord", "true", passesIdentity)
	forward(ours && !bungeecord && s.bungeecord, spigotFile, "settings.bungeecord", "false", unwanted)
	p := s.paper
	if p == nil {
		return changes
	}

	const sameUUIDs = "Paper must look players up by the same kind of UUID"
	forward(p.proxyProtocol, p.file, p.proxyProtocolKey, "false",
		"the sidecar sends no PROXY header; list whatever sends one in [auth] proxy_protocol_from")
	forward(bungeecord && (p.bungeeOnline == nil || *p.bungeeOnline) != online, p.file, p.bungeeOnlineKey, strconv.FormatBool(online), sameUUIDs)
	forward(ours && forwarding != config.ForwardVelocity && s.usesVelocity(), p.file, p.velocityKey+".enabled", "false", unwanted)
	if forwarding == config.ForwardVelocity && p.velocity != nil {
		forward(!p.velocity.Enabled, p.file, p.velocityKey+".enabled", "true", passesIdentity)
		forward(p.velocity.Online != online, p.file, p.velocityKey+".online-mode", strconv.FormatBool(online), sameUUIDs)
		add(p.velocity.Secret != string(cfg.Backend.Secret), change{topic: aboutForwarding, file: p.file, key: p.velocityKey + ".secret",
			value: string(cfg.Backend.Secret), secretKey: "[backend] secret", why: "it proves that a login came through the sidecar"})
	}
	return changes
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

// sessionFlags point a server at the sidecar's session service. Each version
// reads a few of them, and ignores them all if one of its own is missing.
func sessionFlags(address string) []string {
	var flags []string
	for _, service := range []string{"auth", "account", "session", "services", "profiles"} {
		flags = append(flags, "-Dminecraft.api."+service+".host=http://"+address)
	}
	return append(flags, "-Dminecraft.api.discovery.host=http://"+address+auth.DiscoveryPath)
}
