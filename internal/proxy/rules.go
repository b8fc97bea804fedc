package proxy

import (
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/minecraft/serverfiles"
	"tasidecar/internal/minecraft/text"
)

// maxBanReason is how many characters of a ban's reason the player is shown.
const maxBanReason = 256

// Rules say who gets in. Unlike the other options, they can change while the server runs.
type Rules struct {
	// RefuseUnknownVersions turns away versions outside the table, instead of relaying them unobserved.
	RefuseUnknownVersions bool
	// Bans hold for an address and for its alias. Upstream mode leaves them to the server, which knows the addresses.
	Bans serverfiles.Bans
	// PreventProxyConnections has the session server check that a player logged in from the address that they come from.
	PreventProxyConnections bool
}

// SetRules also sends away those who are connected, if the rules would not let them in.
func (s *Server) SetRules(rules Rules) {
	s.mu.Lock()
	s.rules.Store(&rules)
	conns := slices.Collect(maps.Keys(s.conns))
	s.mu.Unlock()
	for _, c := range conns {
		c.applyRules()
	}
}

// track keeps a connection under the rules until untrack. They may have changed since its login began.
func (s *Server) track(c *Conn) {
	s.mu.Lock()
	s.conns[c] = struct{}{}
	s.mu.Unlock()
	c.applyRules()
}

func (s *Server) untrack(c *Conn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.conns, c)
}

func (c *Conn) applyRules() {
	if r := c.login.brokenRule(); r != nil {
		c.kick(r)
	}
}

// brokenRule gives nil for a player who may come in.
func (l *login) brokenRule() *refusal {
	rules, number := l.server.rules.Load(), l.handshake.Protocol
	if ban, banned := l.findBan(rules.Bans); banned {
		return refuseBanned(ban)
	}
	if _, known := protocol.Lookup(number); !known && rules.RefuseUnknownVersions {
		return refuse("version_unsupported", fmt.Errorf(
			`protocol %d is not known, and backend.unknown_versions is "refuse", as it is by default with a script token`, number))
	}
	return nil
}

func (l *login) findBan(bans serverfiles.Bans) (serverfiles.Ban, bool) {
	options, now := &l.server.options, time.Now()
	if len(bans) == 0 || options.Mode == Upstream {
		return serverfiles.Ban{}, false
	}
	if ban, banned := bans.Find(l.from.Addr(), now); banned || options.Aliases == nil {
		return ban, banned
	}
	// Even where aliases are no longer used: the server will not know this player by theirs.
	return bans.Find(options.Aliases.Find(l.from.Addr()), now)
}

func refuseBanned(ban serverfiles.Ban) *refusal {
	r := refuse("address_banned", errors.New("the address is in banned-ips.json"))
	if !ban.Expires.IsZero() {
		r.shown, r.detail = "address_banned_until", text.Literal(ban.Expires.Format("2006-01-02 15:04 -07:00"))
	}
	r.detail = text.Lines(r.detail, text.OneLine(fmt.Sprintf("%.*s", maxBanReason, ban.Reason)))
	return r
}

// addressToCheck is what the session server is told of the player's address. It is zero for nothing.
func (l *login) addressToCheck() netip.Addr {
	if l.server.rules.Load().PreventProxyConnections {
		return l.from.Addr()
	}
	return netip.Addr{}
}
