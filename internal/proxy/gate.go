package proxy

import (
	"container/list"
	"context"
	"errors"
	"maps"
	"net/netip"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	// spareConnections are allowed past the limit, for those being told to leave.
	spareConnections = 256
	// refusalTime is how long a surplus connection has to say what it wants.
	refusalTime = 3 * time.Second
)

var (
	errFull        = refuse("too_busy", errors.New("too many connections; see limits.connections"))
	errAddressFull = refuse("too_busy", errors.New("too many logins at once from this address; see limits.logins_per_address"))
	errTooOften    = refuse("too_busy", errors.New("too many logins in a minute from this address; see limits.logins_per_minute"))
)

// gate enforces Limits. At a limit it ends the oldest unfinished login instead
// of refusing the newest: an honest login is quick, so idle connections cannot
// lock anyone out, even a neighbour on the same address.
type gate struct {
	limits Limits

	// mu guards the fields below and those of every ticket. It is never held across I/O.
	mu        sync.Mutex
	open      int
	pending   list.List // of *ticket, oldest first
	byAddress map[netip.Prefix][]*ticket
	rates     map[netip.Prefix]*rate.Limiter
	swept     time.Time
}

// ticket is one connection's place inside the gate.
type ticket struct {
	// login ends when the connection must stop logging in. Its cause says why.
	login context.Context
	abort context.CancelCauseFunc
	// surplus is set for a connection that was let in only to be refused.
	surplus bool

	stopTimer context.CancelFunc
	place     *list.Element // nil once no longer pending
	address   netip.Prefix  // zero if exempt from the limits for an address
}

func newGate(limits Limits) *gate {
	return &gate{limits: limits, byAddress: map[netip.Prefix][]*ticket{}, rates: map[netip.Prefix]*rate.Limiter{}}
}

// enter admits a connection, unless there are too many even to refuse it.
func (g *gate) enter(ctx context.Context) (*ticket, bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.open >= g.limits.Connections+spareConnections {
		return nil, false
	}
	t := new(ticket)
	if g.open >= g.limits.Connections {
		if oldest := g.pending.Front(); oldest != nil {
			g.evict(oldest.Value.(*ticket), errFull)
		} else {
			t.surplus = true
		}
	}
	g.open++
	allowed := refusalTime
	if !t.surplus {
		allowed = g.limits.loginTime
		t.place = g.pending.PushBack(t)
	}
	ctx, t.stopTimer = context.WithTimeout(ctx, allowed)
	t.login, t.abort = context.WithCancelCause(ctx)
	return t, true
}

// charge puts a connection under the limits of its address.
func (g *gate) charge(t *ticket, from netip.Addr) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if t.place == nil {
		return
	}
	// One household has a whole IPv6 /64.
	t.address, _ = from.Prefix(min(from.BitLen(), 64))
	if others := g.byAddress[t.address]; len(others) >= g.limits.LoginsPerAddress {
		g.evict(others[0], errAddressFull)
	}
	g.byAddress[t.address] = append(g.byAddress[t.address], t)
}

// spend takes one login from the address's allowance.
func (g *gate) spend(t *ticket, now time.Time) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !t.address.IsValid() {
		return nil
	}
	perMinute := g.limits.LoginsPerMinute
	if now.Sub(g.swept) > time.Minute {
		g.swept = now
		maps.DeleteFunc(g.rates, func(_ netip.Prefix, l *rate.Limiter) bool { return l.TokensAt(now) >= float64(perMinute) })
	}
	if g.rates[t.address] == nil {
		g.rates[t.address] = rate.NewLimiter(rate.Limit(perMinute)/60, perMinute)
	}
	if !g.rates[t.address].AllowN(now, 1) {
		return errTooOften
	}
	return nil
}

// loggedIn ends the login's limits, and with them its context.
func (g *gate) loggedIn(t *ticket) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.forget(t)
	t.stopTimer()
}

// leave frees the place of a connection that has closed.
func (g *gate) leave(t *ticket) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.forget(t)
	t.stopTimer()
	g.open--
}

func (g *gate) evict(t *ticket, why error) {
	g.forget(t)
	t.abort(why)
}

func (g *gate) forget(t *ticket) {
	if t.place == nil {
		return
	}
	g.pending.Remove(t.place)
	t.place = nil
	g.byAddress[t.address] = slices.DeleteFunc(g.byAddress[t.address], func(other *ticket) bool { return other == t })
	if len(g.byAddress[t.address]) == 0 {
		delete(g.byAddress, t.address)
	}
}
