package course

import (
	"fmt"
	"slices"
	"strings"

	"tasidecar/internal/minecraft/text"
	"tasidecar/timing"
)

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

// Course is a course that can be run, or a draft of one. It is shared, and must not be changed.
type Course struct {
	timing.Course
	// Name has & colour codes. It is the id if the course has no other.
	Name string
	// Short goes into the names of the objectives. No two courses share one.
	Short string
	// Spawn is nil if the course has none.
	Spawn *Spawn
	// Lobby is where /ta leave goes, or nil.
	Lobby *Lobby
	// StrictRevision is what Revision was on a strict course, while that was part of the layout.
	StrictRevision string
	// RankOldTimes says whether the times of earlier revisions still rank.
	RankOldTimes bool
	// Practice, Joinable and Ghosts allow /ta practice, join and ghost.
	Practice, Joinable, Ghosts bool
	// Hotbar gives items to a player who has joined.
	Hotbar bool
	// Category groups it in /ta list. It has & colour codes, and may be empty.
	Category string
	// Buttons are the blocks that join it when they are clicked.
	Buttons []Button
	Medals  Medals
	// Commands has the lists of [commands], each followed by the course's own.
	Commands Commands
	Source   Source

	// entry is the course's [[course]], or zero. marked are the rules
	// from the game, and rules those from all sources.
	entry         Entry
	marked, rules Rules
	// checkpointSpawns has an item, perhaps nil, for each checkpoint.
	checkpointSpawns []*Spawn
	// scriptWorld is the world that was saved, as a script would name it, and home the one that it is really in.
	scriptWorld, home string
	// sourceWorld is World as the sources gave it.
	sourceWorld string
	// padsFolder is the name of the world's folder, if pads say which world that is.
	padsFolder string
	// A loose course is yet to be tied to a world. A restated one has had its tie written into the config.
	loose, restated bool
	// wanted is nil unless a change of the layout waits.
	wanted *Course
}

// PlainName is the name without its colour codes.
func (c *Course) PlainName() string { return text.Parse(c.Name).Plain() }

// Typed is one word that names the course in a command: its id, unless that was
// made from a name that says more.
func (c *Course) Typed() string {
	if IDFor(c.Name) == c.ID {
		return NameKey(c.Name)
	}
	return c.ID
}

// Rules describes the rules that are set for the course, like "teleports allow".
func (c *Course) Rules() []string { return c.rules.describe() }

// Marked gives what the marks have for a rule, or nil.
func (c *Course) Marked(rule *Rule) any { return c.marked[rule.Key] }

// CheckpointsInConfig reports whether its checkpoints are beyond the reach of marks.
func (c *Course) CheckpointsInConfig() bool { return c.entry.Checkpoints != nil }

// isPlaced reports whether anything ties the course to its world.
func (c *Course) isPlaced() bool {
	return c.entry.Rules[worldKey] != nil || c.Spawn != nil && c.Source&FromGame != 0 || len(c.Start)+len(c.Finish)+len(c.Checkpoints) > 0
}

// CheckpointSpawn gives where a runner is put back after Checkpoints[i], or nil
// if the course does not say.
func (c *Course) CheckpointSpawn(i int) *Spawn {
	if i < 0 || i >= len(c.checkpointSpawns) {
		return nil
	}
	return c.checkpointSpawns[i]
}

// CheckpointKeys names each checkpoint by its place, so that a key outlasts edits of the others.
func (c *Course) CheckpointKeys() (keys []string) {
	repeats := map[string]int{}
	for _, zone := range c.Checkpoints {
		place := zoneText(zone)
		repeats[place]++
		keys = append(keys, digest(fmt.Sprintf("%q %q %d", c.scriptWorld, place, repeats[place]))[:10])
	}
	return keys
}

// ZoneKeys is CheckpointKeys between keys for the start and the finish.
func (c *Course) ZoneKeys() []string {
	start := digest(fmt.Sprintf("start %q %q %d", c.scriptWorld, zoneText(c.Start), c.StartOn))[:10]
	finish := digest(fmt.Sprintf("finish %q %q", c.scriptWorld, zoneText(c.Finish)))[:10]
	return slices.Concat([]string{start}, c.CheckpointKeys(), []string{finish})
}

func (c *Course) setCheckpoints(checkpoints []Checkpoint) {
	c.Checkpoints, c.checkpointSpawns = nil, nil
	for _, checkpoint := range checkpoints {
		c.Checkpoints, c.checkpointSpawns = append(c.Checkpoints, checkpoint.Zone), append(c.checkpointSpawns, checkpoint.Spawn)
	}
}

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

// Need is Ready, except for a draft.
func (c *Course) Need() Need {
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
