package detect

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"tasidecar/internal/config"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/auth"
	"tasidecar/internal/minecraft/keyfile"
)

// Topic is what a change is about. Doctor reports by topic.
type Topic int

// The topics.
const (
	AboutPorts Topic = iota
	AboutExposure
	AboutForwarding
	AboutRCON
	AboutPlugins
)

// Change is one setting of the server that does not suit the sidecar's config.
type Change struct {
	// File is a path from the server's folder. Key is as package keyfile takes it.
	File, Key, Value string
	// Optional changes are not needed for play or for safety.
	Optional bool
	// Secret says that Value is one.
	Secret bool

	topic Topic
	why   i18n.Phrase
	// secretKey names the config key that holds a secret Value, which is then not printed.
	secretKey string
}

// ChangeList keeps the changes to one file together.
type ChangeList []Change

func (l *ChangeList) add(needed bool, c Change) {
	if !needed {
		return
	}
	c.File = cmp.Or(c.File, propertiesFile)
	at := len(*l)
	for i, earlier := range *l {
		if earlier.File == c.File {
			at = i + 1
		}
	}
	*l = slices.Insert(*l, at, c)
}

// About gives the changes of one topic.
func (l ChangeList) About(t Topic) ChangeList {
	return slices.DeleteFunc(slices.Clone(l), func(c Change) bool { return c.topic != t })
}

// AnyRequired reports whether any is not Optional.
func (l ChangeList) AnyRequired() bool {
	return slices.ContainsFunc(l, func(c Change) bool { return !c.Optional })
}

// PutsSecretIn says whether a file holds a secret once it is changed. Turning RCON on makes one of the password that is there.
func (l ChangeList) PutsSecretIn(file string) bool {
	return slices.ContainsFunc(l, func(c Change) bool { return c.File == file && (c.Secret || c.Key == "enable-rcon") })
}

// Snippets gives each file with its changes as they can be pasted, without secrets.
func (l ChangeList) Snippets(yield func(file string, text i18n.Phrase) bool) {
	start := 0
	for i, c := range l {
		if i+1 < len(l) && l[i+1].File == c.File {
			continue
		}
		if !yield(c.File, l[start:i+1].snippet) {
			return
		}
		start = i + 1
	}
}

// snippet is for changes to one file.
func (l ChangeList) snippet(language i18n.Language) string {
	var settings []keyfile.Setting
	for _, c := range l {
		if c.secretKey != "" {
			c.Value, c.why = "...", i18n.T("why_same_secret", c.why, c.secretKey)
		}
		settings = append(settings, keyfile.Setting{Key: c.Key, Value: c.Value, Comment: c.why.In(language)})
	}
	return strings.TrimSuffix(keyfile.Snippet(l[0].File, settings), "\n")
}

// ChangesFor lists what must change on the server for it to work safely behind cfg.
// Init prints the list, wrap applies it, and doctor checks that it is empty.
func ChangesFor(cfg *config.Config, s *Server) ChangeList {
	var l ChangeList
	l.addAddresses(cfg, s)
	l.addForwarding(cfg, s)
	l.addRCON(cfg, s)
	l.addPlugins(cfg, s)
	return l
}

func (l *ChangeList) addAddresses(cfg *config.Config, s *Server) {
	host, port, _ := net.SplitHostPort(cfg.Backend.Address)
	switch ip, _ := netip.ParseAddr(s.IP); {
	case config.IsLoopback(s.IP):
		backend, _ := netip.ParseAddr(host)
		l.add(ip.IsLoopback() && backend.IsLoopback() && ip != backend, Change{topic: AboutPorts, Key: "server-ip", Value: host,
			why: i18n.T("why_port")})
	case config.IsLoopback(host):
		l.add(true, Change{topic: AboutExposure, Key: "server-ip", Value: "127.0.0.1",
			why: i18n.T("why_loopback")})
	default:
		l.add(true, Change{topic: AboutExposure, Key: "server-ip", Value: "127.0.0.1", Optional: ip.IsPrivate(),
			why: i18n.T("why_private_address")})
	}
	l.add(strconv.Itoa(s.Port) != port, Change{topic: AboutPorts, Key: "server-port", Value: port,
		why: i18n.T("why_port")})
}

// keepAddress adds the server's address even where it is right already, so that wrap holds it against edits.
func (l *ChangeList) keepAddress(s *Server) {
	for _, kept := range []Change{{Key: "server-ip", Value: s.IP}, {Key: "server-port", Value: strconv.Itoa(s.Port)}} {
		l.add(!slices.ContainsFunc(*l, func(c Change) bool { return c.Key == kept.Key }), kept)
	}
}

// keepOnlineMode writes down what the host's option said, since the server no longer gets that option.
func (l *ChangeList) keepOnlineMode(s *Server) {
	const key = "online-mode"
	_, overridden := s.overrides[key]
	l.add(overridden && !slices.ContainsFunc(*l, func(c Change) bool { return c.Key == key }), Change{Key: key, Value: strconv.FormatBool(s.online)})
}

func (l *ChangeList) addRCON(cfg *config.Config, s *Server) {
	host, port, _ := net.SplitHostPort(cfg.RCON.Address)
	l.add(s.rconExposed && config.IsLoopback(host), Change{topic: AboutExposure, Key: "rcon.ip", Value: "127.0.0.1",
		why: i18n.T("why_rcon_ip")})
	l.add(!s.rconEnabled, Change{topic: AboutRCON, Key: "enable-rcon", Value: "true",
		why: i18n.T("why_enable_rcon")})
	l.add(strconv.Itoa(s.rconPort) != port, Change{topic: AboutPorts, Key: "rcon.port", Value: port,
		why: i18n.T("why_rcon_port")})
	l.add(s.rconPassword != string(cfg.RCON.Password), Change{topic: AboutRCON, Key: "rcon.password",
		Value: string(cfg.RCON.Password), Secret: true, secretKey: "[rcon] password", why: i18n.T("why_rcon_password")})
	l.add(s.rconBroadcast, Change{topic: AboutRCON, Key: "broadcast-rcon-to-ops", Value: "false", Optional: true,
		why: i18n.T("why_no_broadcast")})
}

func (l *ChangeList) addForwarding(cfg *config.Config, s *Server) {
	set := func(needed bool, file, key string, value bool, why i18n.Phrase) {
		l.add(needed, Change{topic: AboutForwarding, File: file, Key: key, Value: strconv.FormatBool(value), why: why})
	}
	forwarding := cfg.Backend.Forwarding
	online := cfg.Auth.Mode == config.AuthOnline
	bungeecord := forwarding == config.ForwardBungeeCord
	// Behind another proxy, forwarding is between that proxy and the server.
	ours := cfg.Auth.Mode != config.AuthUpstream
	passesIdentity := i18n.T("why_forwarding")
	unwanted := i18n.T("why_other_forwarding", fmt.Sprintf("%q", forwarding))

	if forwarding == config.ForwardSession {
		set(!s.online, propertiesFile, "online-mode", true, i18n.T("why_online_mode"))
	} else {
		set(s.online && !s.hasProxyMod(), propertiesFile, "online-mode", false, i18n.T("why_offline_mode"))
	}
	set(s.secureProfile && s.before193 && ours, propertiesFile, "enforce-secure-profile", false,
		i18n.T("why_no_secure_profile"))
	set(bungeecord && s.Spigot && !s.bungeecord, spigotFile, "settings.bungeecord", true, passesIdentity)
	set(ours && !bungeecord && s.bungeecord, spigotFile, "settings.bungeecord", false, unwanted)
	p := s.paper
	if p == nil {
		return
	}

	sameUUIDs := i18n.T("why_paper_online_mode")
	set(p.proxyProtocol, p.file, p.proxyProtocolKey, false,
		i18n.T("why_no_proxy_header"))
	set(bungeecord && (p.bungeeOnline == nil || *p.bungeeOnline) != online, p.file, p.bungeeOnlineKey, online, sameUUIDs)
	set(ours && forwarding != config.ForwardVelocity && s.usesVelocity(), p.file, p.velocityKey+".enabled", false, unwanted)
	if forwarding == config.ForwardVelocity && p.velocity != nil {
		set(!p.velocity.Enabled, p.file, p.velocityKey+".enabled", true, passesIdentity)
		set(p.velocity.Online != online, p.file, p.velocityKey+".online-mode", online, sameUUIDs)
		l.add(p.velocity.Secret != string(cfg.Backend.Secret), Change{topic: AboutForwarding, File: p.file, Key: p.velocityKey + ".secret",
			Value: string(cfg.Backend.Secret), Secret: true, secretKey: "[backend] secret", why: i18n.T("why_secret")})
	}
}

// SessionFlags point a server at the sidecar's session service. Each version
// reads a few of them, and ignores them all if one of its own is missing.
func SessionFlags(address string) []string {
	var flags []string
	for _, service := range []string{"auth", "account", "session", "services", "profiles"} {
		flags = append(flags, "-Dminecraft.api."+service+".host=http://"+address)
	}
	return append(flags, "-Dminecraft.api.discovery.host=http://"+address+auth.DiscoveryPath)
}
