package detect

import (
	"cmp"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"tasidecar/internal/config"
)

// choices are what plan cannot read from the server.
type choices struct {
	// mode and forwarding are the owner's, or empty.
	mode       config.AuthMode
	forwarding config.Forwarding
	// password and secret are used if one is needed.
	password, secret string
	wrapped          bool
}

// plan puts the sidecar where the server listens now, so that players, DNS and
// any proxy in front need no change, and keeps the server's checks as they are.
func plan(s *Server, c choices) *config.Config {
	cfg := &config.Config{
		Listen:  net.JoinHostPort(cmp.Or(s.IP, "0.0.0.0"), strconv.Itoa(s.Port)),
		DataDir: initDataDir,
		Backend: config.Backend{ServerDir: s.dir},
		Auth:    config.Auth{Mode: cmp.Or(c.mode, chooseMode(s))},
		RCON:    config.RCON{Password: config.Secret(s.rconPassword)},
	}
	cfg.Backend.Forwarding = cmp.Or(c.forwarding, chooseForwarding(s, cfg.Auth.Mode, c.wrapped))
	if s.rconPassword == "" || strings.ContainsFunc(s.rconPassword, unicode.IsControl) {
		cfg.RCON.Password = config.Secret(c.password)
	}
	if cfg.Auth.Mode == config.AuthUpstream {
		cfg.Auth.Upstreams = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32"), netip.MustParsePrefix("::1/128")}
	}

	// The owner does not review wrap's ports, so they avoid the next ones up, which a stopped server may use.
	step, rconPort := 1, s.rconPort
	if c.wrapped {
		step, rconPort = 1000, s.Port+3000
	}
	taken := []int{s.Port}
	take := func(from int) string {
		taken = append(taken, freePort(from, taken))
		return loopback(taken[len(taken)-1])
	}
	if s.rconEnabled {
		cfg.RCON.Address, taken = loopback(s.rconPort), append(taken, s.rconPort)
	} else {
		cfg.RCON.Address = take(rconPort)
	}
	cfg.Backend.Address = take(s.Port + step)
	switch cfg.Backend.Forwarding {
	case config.ForwardVelocity:
		cfg.Backend.Secret = config.Secret(c.secret)
	case config.ForwardSession:
		cfg.Backend.SessionListen = take(s.Port + 2*step)
	}
	return cfg
}

func chooseMode(s *Server) config.AuthMode {
	switch {
	case s.behindProxy():
		return config.AuthUpstream
	case s.online:
		return config.AuthOnline
	}
	return config.AuthOffline
}

func chooseForwarding(s *Server, mode config.AuthMode, wrapped bool) config.Forwarding {
	session := mode == config.AuthOnline && !s.Before116
	// A modded server may have kept Spigot's and Paper's files from before it had mods, and would ignore them.
	avoidProxySettings := s.breaksWithForwarding() || s.modded
	switch {
	case mode == config.AuthUpstream, mode == config.AuthOffline && (avoidProxySettings || s.tunnel() != ""):
		return config.ForwardNone
	case session && avoidProxySettings:
		return config.ForwardSession
	case s.paper != nil && s.paper.velocity != nil && !s.admitsOldClients():
		return config.ForwardVelocity
	// BungeeCord's way is guarded by server-ip alone, so wrap takes it only if there is no other.
	case s.Spigot && (!session || !wrapped):
		return config.ForwardBungeeCord
	case session:
		return config.ForwardSession
	}
	return config.ForwardNone
}

func loopback(port int) string { return "127.0.0.1:" + strconv.Itoa(port) }

// freePort skips the ports of other servers, which in a network often lie side by side.
func freePort(from int, taken []int) int {
	const highest, tries = 65535, 100
	if from > highest-tries {
		from = 25566
	}
	for port := from; port < from+tries; port++ {
		if slices.Contains(taken, port) {
			continue
		}
		if listener, err := net.Listen("tcp", loopback(port)); err == nil {
			listener.Close()
			return port
		}
	}
	return from + tries
}
