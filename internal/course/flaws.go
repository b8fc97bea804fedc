package course

import (
	"fmt"
	"math"
	"slices"

	"tasidecar/timing"
)

// spawnReach is how many blocks a checkpoint's spawn may lie outside it. Timing
// refuses a teleport to ground that the runner has not reached.
const spawnReach = 2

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
	SpawnFarFromCheckpoint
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
		return fmt.Sprintf("has the spawn of checkpoint %d over %d blocks outside it, so it is not used; move it in", f.Checkpoint, spawnReach)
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
	places := slices.Concat(c.Start, c.Finish, slices.Concat(c.Checkpoints...), around(c.Spawn, 0))
	for i, spawn := range c.checkpointSpawns {
		places = append(places, around(spawn, 0)...)
		if spawn != nil && !c.Checkpoints[i].Overlaps(around(spawn, spawnReach)) {
			flaws = append(flaws, Flaw{SpawnFarFromCheckpoint, i + 1})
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

// around gives the blocks within a distance of a spawn, which may be nil.
func around(spawn *Spawn, distance int) timing.Zone {
	if spawn == nil {
		return nil
	}
	x, y, z := int(math.Floor(spawn.X)), int(math.Floor(spawn.Y)), int(math.Floor(spawn.Z))
	return timing.Zone{{From: [3]int{x - distance, y - distance, z - distance}, To: [3]int{x + distance, y + distance, z + distance}}}
}
