package plugins

import (
	"context"
	"math"
	"regexp"
	"slices"
	"strings"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/anvil"
	"tasidecar/timing"
)

// Parkour minds no teleport, but blocks /home and the like on a course. We cannot, so only the builder's teleports are allowed.

const (
	// courseMargin is how far around its points a course is taken to reach, in blocks.
	courseMargin     = 32
	maxCommandBlocks = 100_000
	// A relative target may start from the player, who is only near the command block.
	targetRadius = 2
)

var teleportCommand = regexp.MustCompile(`\b(?:tp|teleport)\b.*? (~[-\d.]*|-?[\d.]+) +(~[-\d.]*|-?[\d.]+) +(~[-\d.]*|-?[\d.]+)(?: |$)`)

// findTeleports lets runs go on where the command blocks in a course send players.
func findTeleports(ctx context.Context, serverDir string, courses []Course) error {
	worlds := map[string][]*Course{}
	for i, c := range courses {
		if len(c.Start) > 0 {
			worlds[c.World] = append(worlds[c.World], &courses[i])
		}
	}
	for world, group := range worlds {
		regions, err := anvil.RegionsOf(serverDir, world)
		if err != nil {
			continue // the note on all courses says what to do
		}
		var areas []anvil.Area
		for _, c := range group {
			areas = append(areas, c.area())
		}
		blocks, err := anvil.CommandBlocksIn(ctx, regions, areas, maxCommandBlocks)
		for i, c := range group {
			if c.allowTeleports(blocks, areas[i]); err != nil {
				c.Notes = append(c.Notes, i18n.T("teleports_unread", worldProblem(err)))
			}
		}
	}
	return ctx.Err()
}

func (c *Course) area() anvil.Area {
	boxes := slices.Concat(c.Start, c.Finish)
	for _, checkpoint := range c.Checkpoints {
		boxes = append(boxes, checkpoint.Zone...)
	}
	a := anvil.Area{West: math.MaxInt, East: math.MinInt, North: math.MaxInt, South: math.MinInt}
	for _, box := range boxes {
		a.West, a.East = min(a.West, box.From[0]-courseMargin), max(a.East, box.To[0]+courseMargin)
		a.North, a.South = min(a.North, box.From[2]-courseMargin), max(a.South, box.To[2]+courseMargin)
	}
	return a
}

func (c *Course) allowTeleports(blocks []anvil.CommandBlock, area anvil.Area) {
	var targets timing.Zone
	for _, block := range blocks {
		if !area.Has(block.At) {
			continue
		}
		if to, ok := teleportTarget(block); ok && area.Has(to.Block()) {
			box := to.Around(targetRadius, course.Headroom+targetRadius)
			if box.From[1] -= targetRadius; !slices.Contains(targets, box) {
				targets = append(targets, box)
			}
		}
	}
	if len(targets) > 0 && course.RuleOf("teleport_to").Accepts(targets) {
		c.Rules["teleport_to"], c.Notes = targets, append(c.Notes, i18n.T("teleports_found", len(targets)))
	} else if len(targets) > 0 {
		c.Notes = append(c.Notes, i18n.T("teleports_unread", i18n.T("world_too_many")))
	}
}

func teleportTarget(block anvil.CommandBlock) (course.Spawn, bool) {
	match := teleportCommand.FindStringSubmatch(block.Command)
	if match == nil {
		return course.Spawn{}, false
	}
	var to [3]float64
	for axis, text := range match[1:] {
		offset, isRelative := strings.CutPrefix(text, "~")
		if to[axis] = finite(offset); isRelative {
			to[axis] += float64(block.At[axis])
		}
	}
	return course.Spawn{X: to[0], Y: to[1], Z: to[2]}, true
}
