package console

import (
	"context"
	"fmt"
	"strconv"
	"time"
)

// CushionTime is how long the Resistance that goes before a teleport lasts, unless
// SetResistance ends it: the longest that the teleport may take, and a second to land.
const CushionTime = replyTimeout + time.Second

// CushionAmplifier is that of Resistance V, which stops all damage from a fall.
const CushionAmplifier = 4

// longestEffect is the most that the game takes.
const longestEffect = 1_000_000 * time.Second

// Resistance is a player's effect of that name.
type Resistance struct {
	Amplifier uint8
	Left      time.Duration // ignored if Endless
	Endless   bool
	Particles bool
}

// SetResistance takes away a player's Resistance, and then gives these in order.
func (c *Console) SetResistance(ctx context.Context, player string, effects []Resistance) error {
	d, err := c.urgentTurn(ctx, player)
	if err != nil {
		return err
	}
	defer c.queue.leave()
	command := "effect clear " + player + " minecraft:resistance"
	if d.old {
		command = "effect " + player + " 11 0"
	}
	if err := accepted(c.exchange(ctx, replyTimeout, d.prefix+command)); err != nil {
		return err
	}
	for _, effect := range effects {
		if err := c.giveResistance(ctx, d, player, effect); err != nil {
			return err
		}
	}
	return nil
}

// giveResistance needs a turn.
func (c *Console) giveResistance(ctx context.Context, d dialect, player string, effect Resistance) error {
	give := func(seconds string) (string, error) {
		command := "effect give " + player + " minecraft:resistance"
		if d.old {
			command = "effect " + player + " 11"
		}
		return c.exchange(ctx, replyTimeout, fmt.Sprintf("%s%s %s %d %t", d.prefix, command, seconds, effect.Amplifier, !effect.Particles))
	}
	if effect.Endless && !d.old {
		if reply, err := give("infinite"); !isSyntaxError(reply) { // It is known from 1.19.4.
			return accepted(reply, err)
		}
	}
	if effect.Endless {
		effect.Left = longestEffect
	}
	return accepted(give(strconv.Itoa(int(min(max(effect.Left.Round(time.Second), time.Second), longestEffect).Seconds()))))
}

// accepted passes over the replies that there was nothing to do, such as no effect to take away.
func accepted(reply string, err error) error {
	if err == nil && gameError.MatchString(reply) {
		return refusal(reply)
	}
	return err
}
