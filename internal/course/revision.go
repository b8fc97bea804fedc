package course

import (
	"fmt"
	"slices"
	"strings"

	"tasidecar/internal/config"
	"tasidecar/timing"
)

// revision hashes what can change a time. How the config words it does not
// count: the order of corners and boxes, or a rule that has nothing to act on.
// Records are stored under it, so it may never change for the same course.
func (c *Course) revision() string {
	var checkpoints []string
	for _, zone := range c.Checkpoints {
		checkpoints = append(checkpoints, zoneText(zone))
	}
	anyOrder := c.AnyOrder && len(checkpoints) > 1
	if anyOrder {
		slices.Sort(checkpoints)
	}
	targets := ""
	if c.Teleports == timing.TeleportsVisited {
		targets = zoneText(c.TeleportTo)
	}
	// A pad's World can change when the server is upgraded; scriptWorld does not.
	text := fmt.Sprintf("%q %q %q %q %t %d %d %q %d", c.scriptWorld, zoneText(c.Start), zoneText(c.Finish),
		checkpoints, anyOrder, uint8(c.StartOn), uint8(c.Teleports), targets, uint8(c.Forbid))
	// Later rules add nothing at their defaults, so an upgrade keeps every revision.
	if c.Strict {
		text += " strict"
	}
	if c.Reenter == timing.ReenterKeep && len(checkpoints) > 0 {
		text += " keep"
	}
	if c.Mounts != 0 && c.Forbid&timing.Riding == 0 {
		text += fmt.Sprintf(" mounts %d", uint16(c.Mounts))
	}
	return config.Digest(text)[:10]
}

func zoneText(zone timing.Zone) string {
	var boxes []string
	for _, box := range zone {
		var text string
		for axis := range 3 {
			text += fmt.Sprintf("%d..%d,", min(box.From[axis], box.To[axis]), max(box.From[axis], box.To[axis]))
		}
		boxes = append(boxes, text)
	}
	slices.Sort(boxes)
	return strings.Join(slices.Compact(boxes), ";")
}
