// Package hotbar gives a player who has joined a course items that stand for commands. The server
// keeps the items, so this only remembers where they are, and asks before it acts on a click.
package hotbar

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"tasidecar/internal/course"
	"tasidecar/internal/feature"
	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/session"
	"tasidecar/timing"
)

const (
	// arrivalTime lets the server, and its plugins, give a player their inventory after a join or a respawn.
	arrivalTime = time.Second
	// A mouse button that is held down clicks every 4 ticks.
	repeatTime = 6 * timing.Tick
	// jobTimeout allows for many players who join at once.
	jobTimeout = time.Minute
	retryAfter = 2 * time.Second
)

// kinds are in the order of the slots. Each is the verb that it runs.
var kinds = []struct {
	verb string
	name i18n.Key
	tint int
}{
	{"back", "item_back", 0x41CD34}, {"restart", "item_restart", 0xDECF2A}, {"practice", "item_practice", 0x6689D3}, {"leave", "item_leave", 0xB3312C},
}

// chore is what the server is to be asked next. A later one does the work of those before it.
type chore uint8

const (
	nothing   chore = iota
	find            // where the items are
	replenish       // find, and deal if any is gone
	deal            // take all of ours, and give those that are wanted
)

// holder is one connection's state.
type holder struct {
	wanted []console.Item
	slots  console.Hotbar
	held   int
	usedAt time.Time

	due             chore
	dealt           bool // at least once
	working, asking bool
}

type hotbar struct {
	console *console.Console
	warning *rate.Sometimes
}

// New gives the hooks.
func New(parts feature.Parts) session.Feature {
	h := hotbar{parts.Console, &rate.Sometimes{Interval: time.Minute}}
	return session.Feature{Arrived: h.takeLeftovers, Travelled: h.travelled, FromClient: h.fromClient, Input: h.followRespawn}
}

// takeLeftovers needs no record of who has any, so it holds after a crash of the sidecar or of the server.
func (h hotbar) takeLeftovers(s *session.Session, _ time.Time) {
	own := session.State[holder](s)
	own.wanted, own.slots, own.held, own.dealt = nil, console.Hotbar{}, 0, false
	if slices.ContainsFunc(s.Settings().Catalog.All(), func(c *course.Course) bool { return c.Hotbar }) {
		s.After(arrivalTime, func() {
			if !own.dealt {
				h.do(s, deal)
			}
		})
	}
}

func (h hotbar) travelled(s *session.Session, what session.Travel, c *course.Course) {
	if what == session.Returned {
		return
	}
	own := session.State[holder](s)
	var wanted []console.Item
	for _, kind := range kinds {
		// An owner leaves an item out by emptying its message.
		if name := s.Render(kind.name, nil); what == session.Entered && c.Hotbar && len(name) > 0 && (kind.verb != "practice" || c.Practice) {
			wanted = append(wanted, console.Item{Use: kind.verb, Name: name, Tint: kind.tint})
		}
	}
	same := slices.Equal(usesOf(wanted), usesOf(own.wanted))
	if own.wanted = wanted; !same {
		h.do(s, deal)
	} else if len(wanted) > 0 {
		h.do(s, replenish)
	}
}

func usesOf(items []console.Item) (uses []string) {
	for _, item := range items {
		uses = append(uses, item.Use)
	}
	return uses
}

func (h hotbar) followRespawn(s *session.Session, _ time.Time, in timing.Input) {
	if (in.Kind == timing.Respawned || in.Kind == timing.WorldChanged) && len(session.State[holder](s).wanted) > 0 {
		s.After(arrivalTime, func() { h.do(s, replenish) })
	}
}

func (h hotbar) fromClient(s *session.Session, at time.Time, kind protocol.Kind, body []byte) (drop bool) {
	switch kind {
	case protocol.HoldSlot:
		if slot, ok := protocol.ReadHeldSlot(body); ok {
			session.State[holder](s).held = slot
		}
	case protocol.CloseContainer:
		h.do(s, find)
	case protocol.UseItem, protocol.UseBlock:
		// A click on a block that does nothing is followed by a use of the item, and one on a door is not.
		if use, ok := s.Conn.Version.ReadUse(kind, body); ok && !use.OnBlock {
			h.use(s, at)
		}
	}
	return false
}

func (h hotbar) use(s *session.Session, at time.Time) {
	own := session.State[holder](s)
	slot, verb, repeated := own.held, own.slots[own.held], at.Sub(own.usedAt) < repeatTime
	if verb == "" {
		return
	}
	if own.usedAt = at; repeated || own.asking {
		return
	}
	own.asking = true
	s.Background(session.QueryTimeout, func(ctx context.Context) {
		holds, err := h.console.HoldsItem(ctx, s.Conn.Name, slot, verb)
		s.Later(func() {
			switch own.asking = false; {
			case err != nil:
				s.Tell("teleport_down", nil)
			case holds:
				s.Do(time.Now(), verb)
			default:
				own.slots[slot] = ""
				h.do(s, find)
			}
		})
	})
}

// do has one chore with the console at a time. Of those asked for meanwhile, the greatest is next.
func (h hotbar) do(s *session.Session, next chore) {
	own := session.State[holder](s)
	if next != deal && len(own.wanted) == 0 {
		next = nothing
	}
	if own.due = max(own.due, next); own.working || own.due == nothing || !s.Current() {
		return
	}
	job, wanted, slots := own.due, own.wanted, own.slots
	own.due, own.working, own.dealt = nothing, true, own.dealt || job == deal
	s.Background(jobTimeout, func(ctx context.Context) {
		var err error
		if job != deal {
			slots, err = h.console.FindItems(ctx, s.Conn.Name, usesOf(wanted), slots)
		}
		deals := job == deal || job == replenish && err == nil && count(slots) < len(wanted)
		if deals {
			slots, err = h.console.DealItems(ctx, s.Conn.Name, wanted)
		}
		s.Later(func() {
			if console.Unanswered(err) {
				s.After(retryAfter, func() { h.do(s, job) })
			} else if err != nil && s.Current() {
				h.warning.Do(func() {
					slog.Warn("cannot give or take the hotbar's items; this is logged once a minute", "player", s.Conn.Name, "error", err)
				})
			} else if own.slots = slots; deals && count(slots) < len(wanted) {
				s.Tell("hotbar_full", i18n.Args{"command": s.Clickable(text.Literal(s.Command("help")), "help")})
			}
			own.working = false
			h.do(s, nothing)
		})
	})
}

func count(slots console.Hotbar) int {
	return len(slices.DeleteFunc(slots[:], func(use string) bool { return use == "" }))
}
