package course

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"tasidecar/timing"
)

// Where the zones stand in a revision's text, among the rules of the layout, and where strict once did.
const zonesPlace, strictPlace = 2, 8

// revision hashes what can change a time. How the config words it does not
// count: the order of corners and boxes, or a rule that has nothing to act on.
// Records are stored under it, so it may never change for the same course.
func (c *Course) revision() string { return c.revisionWith("") }

// strictRevision is the one that records of format 2 have for the same layout with strict = true.
func (c *Course) strictRevision() string { return c.revisionWith("strict") }

func (c *Course) revisionWith(strict string) string {
	var checkpoints []string
	for _, zone := range c.Checkpoints {
		checkpoints = append(checkpoints, zoneText(zone))
	}
	if c.AnyOrder {
		slices.Sort(checkpoints)
	}
	parts := map[int]string{strictPlace: strict, zonesPlace: fmt.Sprintf("%q %q %q", zoneText(c.Start), zoneText(c.Finish), checkpoints)}
	for _, rule := range table {
		if rule.layout != nil {
			parts[rule.place] = rule.layout(c)
		}
	}
	var text []string
	for _, place := range slices.Sorted(maps.Keys(parts)) {
		if parts[place] != "" {
			text = append(text, parts[place])
		}
	}
	return digest(strings.Join(text, " "))[:10]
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
