package proxy

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"slices"
	"time"

	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/auth"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/proxy/alias"
)

// Mode says who checks a player's account. The values are those of the config.
type Mode string

// The modes.
const (
	Online   Mode = "online"   // the sidecar does
	Offline  Mode = "offline"  // nobody does
	Upstream Mode = "upstream" // a proxy in front has done so
)

// Forwarding says how the server learns who a player is. The values are those of the config.
type Forwarding string

// The kinds of forwarding.
const (
	None       Forwarding = "none"
	BungeeCord Forwarding = "bungeecord"
	Velocity   Forwarding = "velocity"
	Session    Forwarding = "session"
)

// Limits bound what strangers can use up.
type Limits struct {
	// Connections counts players, logins and status pings together.
	Connections int
	// Spare are allowed past that, for those being told to leave.
	Spare int
	// LoginsPerAddress counts an address's connections that have not logged in yet.
	LoginsPerAddress int
	// LoginsPerMinute counts an address's logins that reach the session server
	// or the game server.
	LoginsPerMinute int
	// loginTime is how long a login or a status ping may take. Default 30 s.
	loginTime time.Duration
}

// Options configure a Server. Listen, Backend, Mode, Forwarding, Limits and
// Refusal are required.
type Options struct {
	Listen, Backend string
	Mode            Mode
	// Forwarding is ignored in Upstream mode, which relays what the proxy in front sends.
	Forwarding Forwarding
	// Secret is Velocity's secret, or the optional BungeeGuard token.
	Secret string
	// Accounts are the account services. Session is required in Online mode; any
	// other that is empty is Mojang's.
	Accounts auth.Hosts
	// SessionListen is the loopback address that the server asks under Session forwarding.
	SessionListen string
	// Upstreams are the only sources that Upstream mode accepts.
	Upstreams []netip.Prefix
	// ProxyProtocolFrom are the sources that must begin with a PROXY protocol header.
	ProxyProtocolFrom []netip.Prefix
	// Aliases, if set, are where players come from in the eyes of a server that forwarding does not tell.
	Aliases *alias.Table
	// Rules hold until SetRules.
	Rules  Rules
	Limits Limits

	// Refusal gives the text that a refused player is shown.
	Refusal func(i18n.Key) text.Text
	// Join is called when a player whose version is in the table has logged in,
	// before they are told so. It may be nil, or return nil.
	Join func(*Conn) Observer

	// logger defaults to slog's default logger.
	logger *slog.Logger
}

func (o Options) withDefaults() Options {
	if o.Mode == Upstream {
		o.Forwarding = None
	}
	o.Accounts = o.Accounts.OrMojang()
	o.Limits.loginTime = cmp.Or(o.Limits.loginTime, 30*time.Second)
	o.logger = cmp.Or(o.logger, slog.Default())
	return o
}

// check refuses the combinations that would let a stranger pose as a player.
func (o Options) check() error {
	switch {
	case !slices.Contains([]Mode{Online, Offline, Upstream}, o.Mode):
		return fmt.Errorf("auth.mode is %q; set it to online, offline or upstream", o.Mode)
	case !slices.Contains([]Forwarding{None, BungeeCord, Velocity, Session}, o.Forwarding):
		return fmt.Errorf("backend.forwarding is %q; set it to none, bungeecord, velocity or session", o.Forwarding)
	case o.Mode == Upstream && len(o.Upstreams) == 0:
		return errors.New("upstream mode trusts whoever connects; list your proxy's address in auth.upstreams")
	case o.Forwarding == Velocity && o.Secret == "":
		return errors.New("velocity forwarding needs the server's secret; set backend.secret or backend.secret_file")
	case o.Forwarding == Session && o.Mode != Online:
		return errors.New(`session forwarding vouches for players to the server; set auth.mode = "online"`)
	}
	return nil
}

func contains(prefixes []netip.Prefix, address netip.Addr) bool {
	address = address.WithZone("")
	return slices.ContainsFunc(prefixes, func(p netip.Prefix) bool { return p.Contains(address) })
}
