package timing

import (
	"fmt"
	"hash/fnv"
	"math"
	"slices"
)

// Overworld is the world of a course or a player that names none.
const Overworld = "minecraft:overworld"

// StartOn says which tick is tick 0 of a run.
type StartOn uint8

const (
	// StartOnLeave makes it the last tick inside the start. Going back in resets the run.
	StartOnLeave StartOn = iota
	// StartOnEnter makes it the tick of stepping on. Stepping on again restarts.
	StartOnEnter
)

// Teleports says what a teleport does to a run. Whatever it says, a teleport
// into the start ends the run quietly.
type Teleports uint8

const (
	// TeleportsVisited lets the run go on if the target is within about 2 blocks
	// of a place that it has reached, or in the course's TeleportTo.
	TeleportsVisited Teleports = iota
	// TeleportsAllow lets it go on after any teleport.
	TeleportsAllow
	// TeleportsVoid voids it on any teleport.
	TeleportsVoid
)

// Activity is a set of things that a course may forbid.
type Activity uint8

// The activities.
const (
	Flight  Activity = 1 << iota // flying, as in creative mode
	Gliding                      // with an elytra
	Riding                       // any vehicle or animal
	Effects                      // potion effects that change movement
	Walking                      // not riding; never sent in an input

	// DefaultForbid is what most courses forbid.
	DefaultForbid = Flight | Gliding | Riding
)

// Reenter says what coming back into the start does to a run.
type Reenter uint8

const (
	// ReenterRestart ends the run.
	ReenterRestart Reenter = iota
	// ReenterKeep lets it go on once it has reached a checkpoint.
	ReenterKeep
)

// Strictness says when a run's time is the proven one, [Result.AtMost], and not the likeliest.
type Strictness uint8

const (
	// StrictIfProbed makes an exception of a translator that no probe passes, where the proof costs seconds.
	StrictIfProbed Strictness = iota
	// StrictAlways makes none.
	StrictAlways
	// StrictNever estimates the ticks that a client does not report.
	StrictNever
)

// Mount is a set of kinds of things to ride.
type Mount uint16

// The kinds of mount.
const (
	MountOther      Mount = 1 << iota // anything else, or not known
	MountBoat                         // of any wood, with or without a chest; rafts too
	MountMinecart                     // of any kind
	MountHorse                        // donkeys, mules and undead horses too
	MountPig                          // from 1.8
	MountStrider                      // from 1.16
	MountCamel                        // from 1.19.3; camel husks too
	MountHappyGhast                   // from 1.21.6
	MountNautilus                     // from 1.21.11; zombie nautiluses too
)

// Course is a start, a finish and the rules in between.
type Course struct {
	ID       string
	Revision string // names this layout; a run ends if it changes
	World    string // Overworld if empty

	Start, Finish Zone
	Checkpoints   []Zone // all are required
	AnyOrder      bool   // the checkpoints may be reached in any order

	StartOn    StartOn
	Teleports  Teleports
	TeleportTo Zone     // further targets that TeleportsVisited accepts
	Forbid     Activity // nothing if zero; see DefaultForbid
	Mounts     Mount    // what may be ridden, where riding is allowed; anything if zero
	Reenter    Reenter
	Strictness Strictness

	// A runner has fallen when their feet are below FallBelow, or in FallZones,
	// or have dropped FallDistance blocks or more, unless that is 0.
	FallBelow    *float64
	FallZones    Zone
	FallDistance float64
}

// layout sums up what must stay the same for a run to go on.
func (c *Course) layout() uint64 { return c.layoutWith(c.Revision, "") }

func (c *Course) layoutWith(revision, suffix string) uint64 {
	sum := fnv.New64a()
	_, _ = fmt.Fprintf(sum, "%q %q %d %d %d %t %d%s", revision, c.World, c.Start, c.Finish, c.Checkpoints, c.AnyOrder, c.StartOn, suffix)
	return sum.Sum64()
}

const (
	cellSize = 32 // blocks along each side of an index cell
	maxCells = 64 // a start box that covers more is tested on every move instead
)

// cell is a column of the world. All worlds share one grid.
type cell struct{ x, z int32 }

func cellAt(x, z float64) cell {
	return cell{int32(math.Floor(x / cellSize)), int32(math.Floor(z / cellSize))}
}

// Courses is a set of courses, indexed by where they start. It never changes,
// so any number of players and goroutines may share it. Nil is an empty set.
type Courses struct {
	byID  map[string]*Course
	cells map[cell][]*Course
	vast  []*Course
	// listed counts the entries of cells.
	listed int
}

// NewCourses indexes courses. The caller must not change their zones
// afterwards. Of two courses with one ID, the first is used.
func NewCourses(courses []Course) *Courses {
	set := &Courses{byID: map[string]*Course{}, cells: map[cell][]*Course{}}
	for _, course := range courses {
		if set.byID[course.ID] != nil {
			continue
		}
		if course.World == "" {
			course.World = Overworld
		}
		set.byID[course.ID] = &course
		set.index(&course)
	}
	return set
}

// maxListed bounds the index to some 50 MB. A start of a few blocks is listed in about 10 cells.
const maxListed = 500_000

// index lists the course in every cell that is within sight of its start.
func (c *Courses) index(course *Course) {
	var cells []cell
	for _, box := range course.Start {
		x0, x1 := box.span(0)
		z0, z1 := box.span(2)
		if ((x1-x0)/cellSize+1)*((z1-z0)/cellSize+1) > maxCells || c.listed+len(cells) > maxListed {
			c.vast = append(c.vast, course)
			return
		}
		low, high := cellAt(x0-sight, z0-sight), cellAt(x1+sight, z1+sight)
		for x := int64(low.x); x <= int64(high.x); x++ {
			for z := int64(low.z); z <= int64(high.z); z++ {
				cells = append(cells, cell{int32(x), int32(z)})
			}
		}
	}
	for _, at := range cells {
		if !slices.Contains(c.cells[at], course) {
			c.cells[at] = append(c.cells[at], course)
			c.listed++
		}
	}
}

// sight is how far from a start a player is probed: over 2 s of sprinting and
// jumping, and more than the longest step.
const sight = 16

func (c *Courses) find(id string) *Course {
	if c == nil {
		return nil
	}
	return c.byID[id]
}

// inSight reports whether p is within sight of the zone.
func (z Zone) inSight(p Vec) bool {
	return slices.ContainsFunc(z, func(box Box) bool {
		for axis, at := range [3]float64{p.X, p.Y, p.Z} {
			if low, high := box.span(axis); at < low-sight || at > high+sight {
				return false
			}
		}
		return true
	})
}
