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

// refusalTime is how long a surplus connection has to say what it wants.
const refusalTime = 3 * time.Second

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
	leaving   list.List // likewise, those being told to leave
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

	// drop closes the connection without a word.
	drop      func()
	farewell  *list.Element // in leaving, or nil
	released  bool
	stopTimer context.CancelFunc
	place     *list.Element // nil once no longer pending
	address   netip.Prefix  // zero if exempt from the limits for an address
}

func newGate(limits Limits) *gate {
	return &gate{limits: limits, byAddress: map[netip.Prefix][]*ticket{}, rates: map[netip.Prefix]*rate.Limiter{}}
}

// enter admits a connection. If there are too many even to refuse it, the
// one that has had longest to read its refusal is dropped.
func (g *gate) enter(ctx context.Context, drop func()) *ticket {
	t, dropped := g.admit(ctx, drop)
	if dropped != nil {
		dropped.drop() // now, so that a flood cannot take descriptors faster than they come back
	}
	return t
}

func (g *gate) admit(ctx context.Context, drop func()) (t, dropped *ticket) {
	g.mu.Lock()
	defer g.mu.Unlock()
	t = &ticket{drop: drop}
	if g.open-g.leaving.Len() >= g.limits.Connections {
		if oldest := g.pending.Front(); oldest != nil {
			g.evict(oldest.Value.(*ticket), errFull)
		} else {
			t.surplus = true
		}
	}
	if oldest := g.leaving.Front(); oldest != nil && g.open >= g.limits.Connections+g.limits.Spare {
		dropped = oldest.Value.(*ticket)
		g.release(dropped)
	}
	g.open++
	allowed := refusalTime
	if t.surplus {
		t.farewell = g.leaving.PushBack(t)
	} else {
		allowed, t.place = g.limits.loginTime, g.pending.PushBack(t)
	}
	ctx, t.stopTimer = context.WithTimeout(ctx, allowed)
	t.login, t.abort = context.WithCancelCause(ctx)
	return t, dropped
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
	g.release(t)
}

func (g *gate) release(t *ticket) {
	if t.farewell != nil {
		g.leaving.Remove(t.farewell)
		t.farewell = nil
	}
	if !t.released {
		t.released = true
		g.open--
	}
}

func (g *gate) evict(t *ticket, why error) {
	g.forget(t)
	t.farewell = g.leaving.PushBack(t)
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
