// Package course merges the courses in the config, those built from pads and
// those marked in the game into one catalog.
package course

import (
	"cmp"
	"fmt"
	"strings"

	"tasidecar/internal/chat"
	"tasidecar/internal/config"
	"tasidecar/timing"
)

// Spawn is where "/ta restart" sends a player, in the course's world.
type Spawn = config.Spawn

// Source is the set of places that a course's settings come from.
type Source uint8

// The sources.
const (
	FromConfig Source = 1 << iota
	FromPads
	FromGame
)

func (s Source) String() string {
	var names []string
	for i, name := range []string{"config", "pads", "game"} {
		if s&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, "+")
}

// Course is a course that can be run. It is shared, and must not be changed.
type Course struct {
	timing.Course
	// Name has & colour codes. It is the id if the course has no other.
	Name string
	// Short goes into the names of the objectives. No two courses share one.
	Short string
	// Spawn is nil if the course has none.
	Spawn *Spawn
	// RankOldTimes says whether the times of earlier revisions still rank.
	RankOldTimes bool
	Source       Source

	// scriptWorld is World as a script would name it.
	scriptWorld string
}

// PlainName is the name without its colour codes.
func (c *Course) PlainName() string { return chat.Parse(c.Name).Plain() }

// Need is what a course lacks before it can be run.
type Need uint8

// The needs, in the order in which they are reported.
const (
	Ready Need = iota
	NeedsStart
	NeedsFinish
	// NeedsCheckpoint is for a lap: the start and the finish overlap.
	NeedsCheckpoint
)

func (n Need) String() string {
	return [...]string{"is ready", "has no start", "has no finish", "starts where it finishes, and has no checkpoint"}[n]
}

func (c *Course) need() Need {
	switch {
	case len(c.Start) == 0:
		return NeedsStart
	case len(c.Finish) == 0:
		return NeedsFinish
	case len(c.Checkpoints) == 0 && c.Start.Overlaps(c.Finish):
		return NeedsCheckpoint
	}
	return Ready
}

// Catalog is the courses at one moment. It never changes.
type Catalog struct {
	courses      []*Course
	byID, byName map[string]*Course
	// drafts holds the courses that still need something, by id.
	drafts map[string]*Course

	timing, scriptTiming *timing.Courses

	strays []StrayPad
	notes  []string
}

// All lists the courses: those in the config in its order, then the others by id.
func (c *Catalog) All() []*Course { return c.courses }

// ByID gives the course with exactly this id, or nil.
func (c *Catalog) ByID(id string) *Course { return c.byID[id] }

// Find gives the course that someone means by an id or a name, or nil. Case,
// colour codes and the width of characters do not matter.
func (c *Catalog) Find(text string) *Course {
	key := nameKey(text)
	return cmp.Or(c.byID[key], c.byName[key])
}

// Timing gives the courses for a player whose world the server has named.
func (c *Catalog) Timing() *timing.Courses { return c.timing }

// ScriptTiming gives the same courses for a player whose world a script has
// named (pass that name through world.Name). Here pads are in the world that
// their folder is named after, which before 1.16 no client is told.
func (c *Catalog) ScriptTiming() *timing.Courses { return c.scriptTiming }

// StrayPads lists the pads that are part of no course.
func (c *Catalog) StrayPads() []StrayPad { return c.strays }

// Notes says, in English, what else the owner should know: courses that cannot
// be run yet, and short forms that had to give way.
func (c *Catalog) Notes() []string { return c.notes }

func (c *Catalog) note(format string, args ...any) {
	c.notes = append(c.notes, fmt.Sprintf(format, args...))
}

// index fills in the look-ups from c.courses.
func (c *Catalog) index() {
	c.byID, c.byName = map[string]*Course{}, map[string]*Course{}
	var told, scripted []timing.Course
	for _, course := range c.courses {
		c.byID[course.ID] = course
		if key := nameKey(course.Name); c.byName[key] == nil {
			c.byName[key] = course
		}
		named := course.Course
		named.World = course.scriptWorld
		told, scripted = append(told, course.Course), append(scripted, named)
	}
	c.timing, c.scriptTiming = timing.NewCourses(told), timing.NewCourses(scripted)
}
