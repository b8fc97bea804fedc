package console

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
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
//
// cushion, unless it is nil, is asked when the teleport's turn has come whether the player needs Resistance
// for CushionTime first. Its error calls the teleport off. If it says no, it is asked again afterwards.
func (c *Console) Teleport(ctx context.Context, player, world string, to course.Spawn, cushion func() (bool, error)) error {
	d, err := c.urgentTurn(ctx, player)
	if err != nil {
		return err
	}
	defer c.queue.leave()
	if world != "" && (d.old || !worldKey.MatchString(world)) {
		return ErrOtherWorld
	}
	given, err := c.cushion(ctx, d, player, cushion)
	if err == nil {
		err = c.teleport(ctx, d, player, world, to)
	}
	if err == nil && !given {
		// They may have begun to fall while a slow server had the command. The teleport stands either way.
		_, _ = c.cushion(ctx, d, player, cushion)
	}
	return err
}

// urgentTurn begins a turn for commands about a player, which nothing else can come between. It does not
// wait long, since the player will have moved on. Unless it fails, the caller must leave the queue.
func (c *Console) urgentTurn(ctx context.Context, player string) (dialect, error) {
	if !SafeName(player) {
		return dialect{}, fmt.Errorf("the name %.40q is not safe in a console command", player)
	}
	ctx, cancel := context.WithTimeout(ctx, replyTimeout)
	defer cancel()
	d, err := c.currentDialect(ctx, urgent)
	if err != nil {
		return d, err
	}
	return d, c.takeTurn(ctx, urgent)
}

func (c *Console) cushion(ctx context.Context, d dialect, player string, needed func() (bool, error)) (given bool, err error) {
	if needed == nil {
		return false, nil
	}
	if given, err = needed(); given {
		err = c.giveResistance(ctx, d, player, Resistance{Amplifier: CushionAmplifier, Left: CushionTime})
	}
	if errors.Is(err, ErrRefused) { // To leave them falling would be worse.
		slog.Warn("cannot give Resistance, so a fall may hurt after the teleport", "player", player, "error", err)
		return given, nil
	}
	return given, err
}

func (c *Console) teleport(ctx context.Context, d dialect, player, world string, to course.Spawn) (err error) {
	var reply string
	for _, command := range d.teleports(player, world, to) {
		if reply, err = c.exchange(ctx, replyTimeout, command); err != nil {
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
