package course

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tasidecar/internal/course/pads"
	"tasidecar/scoreboard"
	"tasidecar/timing"
)

// parts is what each source has for one id. A source with nothing is zero.
type parts struct {
	entry Entry
	marks Marks
	pads  *padSet
}

// newCatalog merges the library's sources, with the given marks in place of its own. It needs l.mu.
func (l *Library) newCatalog(marked map[string]Marks) *Catalog {
	cfg, c := l.config, &Catalog{drafts: map[string]*Course{}, site: l.site}
	padSets, defaults := c.groupPads(cfg.Worlds, l.regions), withLobbyWorld(cfg.Defaults)

	var ids []string
	entries := map[string]Entry{}
	for _, entry := range cfg.Entries {
		if id := renamed(entry, marked); id != "" && padSets[entry.ID] == nil && !slices.ContainsFunc(cfg.Entries, func(o Entry) bool { return o.ID == id }) {
			entry.ID = id
		}
		ids, entries[entry.ID] = append(ids, entry.ID), entry
	}
	others := slices.AppendSeq(slices.Collect(maps.Keys(padSets)), maps.Keys(marked))
	slices.Sort(others)
	ids = append(ids, slices.DeleteFunc(slices.Compact(others), func(id string) bool { return entries[id].ID != "" })...)

	for _, id := range ids {
		p := parts{entry: entries[id], marks: marked[id]}
		p.pads = choosePads(padSets[id], p.wantedWorld())
		course := p.merge(id, defaults)
		c.keepSavedWorld(course)
		course.runFirst(cfg.Commands)
		need := course.Need()
		c.reportUnusedPads(course, p, padSets[id])
		switch {
		case need == Ready:
			revision := course.revision()
			course.Revision = cmp.Or(p.marks.kept[revision], revision)
			course.StrictRevision = cmp.Or(p.marks.kept[course.strictRevision()], course.strictRevision())
			c.courses = append(c.courses, course.heldBy(l.layouts[id]))
			for _, flaw := range course.Flaws() {
				c.note("course %q %s", id, flaw)
			}
			continue
		case p.entry.ID != "":
			c.note("%s:%d: course %q %s, so it cannot be run; give its zones here, mark them in the game, or use the id of a course made of pads",
				cfg.Path, p.entry.Line, id, need)
		case !p.marks.isZero():
			c.note("course %q, marked in the game, %s, so it cannot be run yet", id, need)
		default:
			continue // Stray pads make no draft, and do not tie their name to their world.
		}
		c.drafts[id] = course
	}
	c.assignShorts()
	c.index()
	c.addEvents(cfg, l.events)
	c.noteUnknownBoards(cfg)
	return c
}

// renamed gives the id of the marked course that an entry means by its present
// name, or "". An entry with zones of its own is a course in its own right.
func renamed(entry Entry, marked map[string]Marks) string {
	if _, exists := marked[entry.ID]; exists || len(entry.Start)+len(entry.Finish) > 0 {
		return ""
	}
	for _, id := range slices.Sorted(maps.Keys(marked)) {
		if name := marked[id].Name; name != "" && IDFor(name) == entry.ID {
			return id
		}
	}
	return ""
}

func (c *Catalog) reportUnusedPads(course *Course, p parts, sets []*padSet) {
	for _, set := range sets {
		switch used := set == p.pads && p.usesPads(); {
		case used && len(course.Start) > 0 && len(course.Finish) > 0:
			if course.World != set.world && course.World != set.scriptWorld {
				c.note("course %q is set to the world %s, but its pads are in %s, so stepping on them does nothing; fix or remove its world",
					course.ID, course.World, set.scriptWorld)
			}
		case used || !set.isPaired():
			c.addStrays(set, NoPartner)
		case set.scriptWorld != course.scriptWorld && set.world != course.scriptWorld || p.usesPads():
			c.addStrays(set, Elsewhere)
		default:
			c.note("the pads named %q are unused, since course %q has a start and a finish of its own; take those out, or rename the pads",
				set.name(), course.ID)
		}
	}
}

func (p parts) wantedWorld() string {
	if world, isSet := p.entry.Rules[worldKey].(string); isSet {
		return world
	}
	return p.marks.World
}

// merge takes each setting from the config entry, or else from the marks, or
// else from the pads.
func (p parts) merge(id string, defaults Rules) *Course {
	course := &Course{Course: timing.Course{ID: id}, Name: cmp.Or(p.entry.Alias, id), Short: p.entry.Short, entry: p.entry, marked: p.marks.Rules}
	overlay := func(source Source, name string, start, finish timing.Zone, checkpoints []Checkpoint) {
		course.Source |= source
		course.Name = cmp.Or(name, course.Name)
		if len(start) > 0 {
			course.Start = start
		}
		if len(finish) > 0 {
			course.Finish = finish
		}
		if len(checkpoints) > 0 {
			course.setCheckpoints(checkpoints)
		}
	}
	// found holds what pads and marks say, which counts for more than a default.
	found, standard := p.marks.rules(), Rules(nil)
	if p.usesPads() {
		start := p.pads.zone(pads.Start)
		overlay(FromPads, p.pads.name(), start, p.pads.zone(pads.Finish), nil)
		found[worldKey] = p.pads.world
		if len(start) > 0 && len(p.entry.Start) == 0 && len(p.marks.Start) == 0 {
			standard = Rules{"start_on": timing.StartOnEnter}
		}
	}
	if !p.marks.isZero() {
		overlay(FromGame, p.marks.Name, p.marks.Start, p.marks.Finish, p.marks.Checkpoints)
	}
	if p.entry.ID != "" {
		overlay(FromConfig, p.entry.Name, p.entry.Start, p.entry.Finish, p.entry.Checkpoints)
	}
	if p.isFixed() {
		delete(found, worldKey)
	}

	course.setRules(p.entry.Rules.Over(found).Over(defaults).Over(standard))
	course.sourceWorld, course.scriptWorld = course.World, course.World
	if p.usesPads() && course.World == p.pads.world {
		course.scriptWorld, course.padsFolder = p.pads.scriptWorld, p.pads.folder
	}
	return course
}

// isFixed reports whether the config gives both ends of the course, so that
// nothing built in the game can move it.
func (p parts) isFixed() bool {
	return len(p.entry.Start) > 0 && len(p.entry.Finish) > 0
}

// usesPads reports whether the pads supply a zone that no other source has.
func (p parts) usesPads() bool {
	if p.pads == nil || p.marks.World != "" && p.marks.World != p.pads.world && p.marks.World != p.pads.scriptWorld {
		return false
	}
	return len(p.entry.Start)+len(p.marks.Start) == 0 || len(p.entry.Finish)+len(p.marks.Finish) == 0
}

// assignShorts gives each course a short form of its own. The config's courses
// come first, and Load has checked that theirs differ; then come ids that are
// their own short form, which scripts are most likely to name.
func (c *Catalog) assignShorts() {
	rank := func(course *Course) int {
		switch {
		case course.Source&FromConfig != 0:
			return 0
		case scoreboard.Short(course.ID) == course.ID:
			return 1
		}
		return 2
	}
	taken := map[string]string{}
	for _, course := range slices.SortedStableFunc(slices.Values(c.courses), func(a, b *Course) int { return rank(a) - rank(b) }) {
		wanted := cmp.Or(course.Short, scoreboard.Short(course.ID))
		course.Short = wanted
		for n := 2; taken[strings.ToLower(course.Short)] != ""; n++ {
			course.Short = scoreboard.Short(fmt.Sprintf("%s#%d", course.ID, n))
		}
		if course.Short != wanted {
			c.note("course %q has the short form %q, because %q belongs to course %q; a [[course]] entry can choose another",
				course.ID, course.Short, wanted, taken[strings.ToLower(wanted)])
		}
		taken[strings.ToLower(course.Short)] = course.ID
	}
}
