package console

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"tasidecar/internal/course"
)

// ErrOtherWorld says that the server's commands cannot reach another world, as before 1.13.
var ErrOtherWorld = errors.New("the server's commands cannot move a player to another world")

var worldKey = regexp.MustCompile(`^[a-z0-9_.-]+:[a-z0-9_./-]+$`)

// Teleport moves a player, ahead of other work. world is empty for the one that they are in, or a
// name as clients know it, such as "minecraft:the_nether". It returns nil once the server says that
// it has moved them; a plugin can still have cancelled that.
func (c *Console) Teleport(ctx context.Context, player, world string, to course.Spawn) error {
	if !SafeName(player) {
		return fmt.Errorf("the name %.40q is not safe in a console command", player)
	}
	d, err := c.currentDialect(ctx, urgent)
	if err != nil {
		return err
	}
	if world != "" && (d.old || !worldKey.MatchString(world)) {
		return ErrOtherWorld
	}
	var reply string
	for _, command := range d.teleports(player, world, to) {
		if reply, err = c.send(ctx, urgent, replyTimeout, command); err != nil {
			return err
		}
		// An old server with sendCommandFeedback off answers only failures.
		if strings.Contains(reply, "Teleported ") || d.old && reply == "" {
			return nil
		}
		if !isSyntaxError(reply) && !strings.Contains(reply, "Usage: ") {
			break
		}
	}
	if world != "" && strings.HasPrefix(reply, "Unknown dimension") {
		return fmt.Errorf("%w: %w", ErrOtherWorld, refusal(reply))
	}
	return refusal(reply)
}

// teleports lists the ways to word a teleport. Each is for a server that cannot read those before it.
func (d dialect) teleports(player, world string, to course.Spawn) []string {
	plain := "tp " + player + decimals(to.X, to.Y, to.Z)
	tp := plain
	if to.Facing {
		tp += decimals(to.Yaw, to.Pitch)
	}
	if d.old && to.Facing {
		return []string{d.prefix + tp, d.prefix + plain} // Glowstone takes no yaw
	} else if d.old {
		return []string{d.prefix + tp}
	}
	// From 1.13 the console's own tp leads to the overworld.
	execute := d.prefix + "execute at " + player + " run "
	if world != "" {
		execute = d.prefix + "execute in " + world + " run "
	}
	if d.prefix == "" {
		return []string{execute + tp}
	}
	// After "run", Paper from 1.20.6 needs the prefix to get past plugins, and Spigot does not know it.
	return []string{execute + gamePrefix + tp, execute + tp}
}

// decimals writes numbers exactly, since a rounded height can be inside the floor, and always with a
// point, since the game moves a whole number to the middle of its block.
func decimals(numbers ...float64) (text string) {
	for _, n := range numbers {
		digits := strconv.FormatFloat(n, 'f', -1, 64)
		if !strings.Contains(digits, ".") {
			digits += ".0"
		}
		text += " " + digits
	}
	return text
}
