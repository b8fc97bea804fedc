package console

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"tasidecar/internal/minecraft/protocol"
)

// MarkerObjective holds scores that are only for the sidecar to read back.
const MarkerObjective = "ta.sync"

// Hotbar has the use of our item in each slot, or "".
type Hotbar [protocol.HotbarSlots]string

// inventory is one player's, and sends nothing more after its first error.
type inventory struct {
	*Console
	ctx      context.Context
	priority priority
	player   string
	dialect  dialect
	syntax   itemSyntax
	err      error
}

func (c *Console) inventory(ctx context.Context, p priority, player string) *inventory {
	in := &inventory{Console: c, ctx: ctx, priority: p, player: player}
	switch in.dialect, in.err = c.currentDialect(ctx, p); {
	case in.err != nil:
	case !SafeName(player):
		in.err = fmt.Errorf("the name %.40q is not safe in a console command", player)
	case c.dialect.Load() == nil:
		in.err = errUnknownServer
	default:
		in.syntax, in.err = c.currentItemSyntax(ctx, in.dialect)
	}
	return in
}

func (in *inventory) run(command string) (reply string) {
	if in.err == nil {
		reply, in.err = in.send(in.ctx, in.priority, replyTimeout, in.dialect.prefix+command)
		in.err = accepted(reply, in.err)
	}
	return reply
}

// has reports whether the inventory has all of these entries.
func (in *inventory) has(entries ...string) bool {
	tags := "{Inventory:[" + strings.Join(entries, ",") + "]}"
	if !in.dialect.old {
		return strings.HasPrefix(in.run(`execute if entity @a[name="`+in.player+`",nbt=`+tags+"]"), "Test passed")
	}
	if !in.quiet.Load() {
		if reply := in.run("testfor " + in.player + " " + tags); reply != "" || in.err != nil {
			// Anything else may not be taken for an empty slot. Glowstone, for one, cannot test tags.
			found := strings.Contains(reply, "Found "+in.player)
			if !found && !strings.Contains(reply, "did not match") && in.err == nil {
				in.err = refusal(reply)
			}
			return found
		}
		in.run("scoreboard objectives add " + MarkerObjective + " dummy")
		in.quiet.Store(in.err == nil)
	}
	// Old servers keep successes, failures or both to themselves. But they set a score only if the tags match, and always list it.
	mark := 1 + rand.Int32N(1<<30)
	in.run(fmt.Sprintf("scoreboard players set %s %s %d %s", in.player, MarkerObjective, mark, tags))
	return strings.Contains(in.run("scoreboard players list "+in.player), fmt.Sprintf(": %d (%s)", mark, MarkerObjective))
}

func (in *inventory) holds(hotbar Hotbar) bool {
	var entries []string
	for slot, use := range hotbar {
		if use != "" {
			entries = append(entries, in.syntax.inSlot(slot, tagsFor(use)))
		}
	}
	return len(entries) > 0 && in.has(entries...)
}

// DealItems takes all our items from a player, and then gives as many of these as their hotbar has empty slots for.
// It never replaces an item: only give is safe from one that arrives meanwhile.
func (c *Console) DealItems(ctx context.Context, player string, items []Item) (dealt Hotbar, err error) {
	in := c.inventory(ctx, ordinary, player)
	in.run("clear " + player + " " + in.syntax.anyOfOurs())
	for slot := range dealt {
		if len(items) > 0 && !in.has(in.syntax.inSlot(slot, "")) {
			in.run("give " + player + " " + in.syntax.stack(items[0]))
			dealt[slot], items = items[0].Use, items[1:]
		}
	}
	if in.err != nil {
		return Hotbar{}, in.err
	}
	return dealt, nil
}

// HoldsItem reports, ahead of other work, whether a slot has our item with that use.
func (c *Console) HoldsItem(ctx context.Context, player string, slot int, use string) (bool, error) {
	in := c.inventory(ctx, urgent, player)
	holds := in.has(in.syntax.inSlot(slot, tagsFor(use)))
	return holds, in.err
}

// FindItems looks for our items with these uses. It takes one command if all are where they were.
func (c *Console) FindItems(ctx context.Context, player string, uses []string, were Hotbar) (found Hotbar, err error) {
	in := c.inventory(ctx, ordinary, player)
	isMissing := func(from Hotbar) func(string) bool {
		return func(use string) bool { return !slices.Contains(from[:], use) }
	}
	if !slices.ContainsFunc(uses, isMissing(were)) && in.holds(were) {
		return were, nil
	}
	for slot := range found {
		if slices.ContainsFunc(uses, isMissing(found)) && in.has(in.syntax.inSlot(slot, ourTag)) {
			if i := slices.IndexFunc(uses, func(use string) bool { return isMissing(found)(use) && in.has(in.syntax.inSlot(slot, tagsFor(use))) }); i >= 0 {
				found[slot] = uses[i]
			}
		}
	}
	return found, in.err
}
