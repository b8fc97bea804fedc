package course

import (
	"fmt"
	"slices"

	"tasidecar/timing"
)

// Flaw is a setting that is allowed, but cannot do what the owner meant.
type Flaw struct {
	Kind FlawKind
	// Checkpoint counts from 1. It is 0 for a flaw of the whole course.
	Checkpoint int
}

// FlawKind is what is wrong.
type FlawKind uint8

// The kinds of flaw.
const (
	JoinableWithoutSpawn FlawKind = iota
	MountsWithoutRiding
	PlaceInFall
	SpawnOutsideCheckpoint
)

func (f Flaw) String() string {
	switch f.Kind {
	case JoinableWithoutSpawn:
		return "is joinable, but has no spawn to send players to; give it one"
	case MountsWithoutRiding:
		return `lists mounts, but forbids riding; take "riding" out of its forbid`
	case PlaceInFall:
		return "has a start, a checkpoint, a finish or a spawn that counts as a fall; lower fall_below, or move the fall zone"
	default:
		return fmt.Sprintf("has the spawn of checkpoint %d outside it, so only runners who passed that spot are sent there; move it in", f.Checkpoint)
	}
}

// Flaws lists the course's flaws.
func (c *Course) Flaws() []Flaw {
	var flaws []Flaw
	if c.Joinable && c.Spawn == nil {
		flaws = append(flaws, Flaw{Kind: JoinableWithoutSpawn})
	}
	if c.Mounts != 0 && c.Forbid&timing.Riding != 0 {
		flaws = append(flaws, Flaw{Kind: MountsWithoutRiding})
	}
	places := slices.Concat(c.Start, c.Finish, slices.Concat(c.Checkpoints...), blockOf(c.Spawn))
	for i, spawn := range c.checkpointSpawns {
		places = append(places, blockOf(spawn)...)
		if spawn != nil && !standsIn(*spawn, c.Checkpoints[i]) {
			flaws = append(flaws, Flaw{SpawnOutsideCheckpoint, i + 1})
		}
	}
	if slices.ContainsFunc(places, c.isFall) {
		flaws = append(flaws, Flaw{Kind: PlaceInFall})
	}
	return flaws
}

// isFall reports whether even the top of a box counts as a fall.
func (c *Course) isFall(box timing.Box) bool {
	top := max(box.From[1], box.To[1])
	box.From[1], box.To[1] = top, top
	return c.FallBelow != nil && float64(top+1) <= *c.FallBelow || c.FallZones.Overlaps(timing.Zone{box})
}

// standsIn allows a block too high or too low, as timing does.
func standsIn(spawn Spawn, zone timing.Zone) bool {
	return slices.ContainsFunc([]float64{0, -1, 1}, func(dy float64) bool {
		return zone.Touches(timing.Vec{X: spawn.X, Y: spawn.Y + dy, Z: spawn.Z})
	})
}

// blockOf gives the block that a spawn is in. Spawn may be nil.
func blockOf(spawn *Spawn) timing.Zone {
	if spawn == nil {
		return nil
	}
	return timing.Zone{spawn.Around(0, 0)}
}
