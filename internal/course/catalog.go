// Package course says what a course is, and merges the courses in the config,
// those built from pads and those marked in the game into one catalog.
package course

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tasidecar/internal/minecraft/anvil"
	"tasidecar/timing"
)

// Catalog is the courses at one moment. It never changes.
type Catalog struct {
	courses      []*Course
	byID, byName map[string]*Course
	byButton     map[[3]int][]*Course
	// nameKeys has the NameKey of each course's name.
	nameKeys []string
	// drafts holds the courses that still need something.
	drafts, draftsByName map[string]*Course

	timing, scriptTiming *timing.Courses

	site

	events, wantedEvents []Event
	strays               []StrayPad
	notes                []string
}

// All lists the courses: those in the config in its order, then the others by id.
func (c *Catalog) All() []*Course { return c.courses }

// ByID gives the course with exactly this id, or nil.
func (c *Catalog) ByID(id string) *Course { return c.byID[id] }

// Find gives the course that someone means by an id or a name, or nil. Case,
// colour codes and the width of characters do not matter.
func (c *Catalog) Find(text string) *Course {
	key := NameKey(text)
	return cmp.Or(c.byID[key], c.byName[key], c.byID[IDFor(text)])
}

// Drafts lists the courses that cannot be run yet, by id.
func (c *Catalog) Drafts() []*Course {
	return slices.SortedFunc(maps.Values(c.drafts), func(a, b *Course) int { return strings.Compare(a.ID, b.ID) })
}

// FindWithDrafts is Find for those who edit courses, and so gives each as it is wanted.
func (c *Catalog) FindWithDrafts(text string) *Course {
	key := NameKey(text)
	if named := c.byName[key]; named != nil && c.courseOrDraft(key) == nil {
		return named.Wanted()
	}
	return cmp.Or(c.courseOrDraft(key), c.draftsByName[key], c.courseOrDraft(IDFor(text)))
}

func (c *Catalog) courseOrDraft(id string) *Course {
	if course := c.byID[id]; course != nil {
		return course.Wanted()
	}
	return c.drafts[id]
}

// Match is Find for someone who may type only the beginning of an id or a name.
// It gives several courses if it cannot tell which is meant.
func (c *Catalog) Match(text string) []*Course {
	if course := c.Find(text); course != nil {
		return []*Course{course}
	}
	key := NameKey(text)
	if key == "" {
		return nil
	}
	var matches, byMadeID []*Course
	for i, course := range c.courses {
		switch {
		case strings.HasPrefix(c.nameKeys[i], key):
			matches = append(matches, course)
		case !strings.HasPrefix(course.ID, key):
		case course.ID == IDFor(course.Name):
			byMadeID = append(byMadeID, course)
		default:
			matches = append(matches, course)
		}
	}
	// Every Japanese name makes an id that begins with "p", which must not hide "Parkour".
	if matches == nil {
		return byMadeID
	}
	return matches
}

// Events lists the config's events, each with the ids of its courses, and on the terms that are in force.
func (c *Catalog) Events() []Event { return c.events }

// WantedEvents is Events on the terms that the config gives.
func (c *Catalog) WantedEvents() []Event { return c.wantedEvents }

// Event gives the event that someone means by an id or a name, or nil.
func (c *Catalog) Event(text string) *Event {
	id := IDFor(text)
	i := slices.IndexFunc(c.events, func(e Event) bool { return e.ID == id })
	if i < 0 {
		i = slices.IndexFunc(c.events, func(e Event) bool { return IDFor(e.Name) == id })
	}
	if i < 0 {
		return nil
	}
	return &c.events[i]
}

func (c *Catalog) addEvents(cfg Settings, inForce map[string]Event) {
	for _, event := range cfg.Events {
		var ids []string
		for _, written := range event.Courses {
			id := IDFor(written)
			if course := c.Find(written); course != nil {
				id = course.ID
			} else {
				event.Unknown = append(event.Unknown, id)
				c.note(`%s:%d: event %q lists %q, but there is no such course; "tasidecar courses" shows those that exist`,
					cfg.Path, event.Line, event.ID, written)
			}
			if !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
		event.Courses = ids
		c.wantedEvents = append(c.wantedEvents, event)
		if terms, differ := inForce[event.ID]; differ {
			event.Courses, event.From, event.To, event.Scoring, event.Earlier = terms.Courses, terms.From, terms.To, terms.Scoring, terms.Earlier
		}
		c.events = append(c.events, event)
	}
}

func (c *Catalog) noteUnknownBoards(cfg Settings) {
	for _, h := range cfg.Holograms {
		if h.Course != "" && c.Find(h.Course) == nil || h.Event != "" && c.Event(h.Event) == nil {
			c.note("%s:%d: the hologram shows %q, but no course or event has that id or name", cfg.Path, h.Line, h.Course+h.Event)
		}
	}
}

// ScriptWorld turns a world's name, as a script sends it, into the form that
// ScriptTiming uses. Bukkit calls the main world by its level-name.
func (c *Catalog) ScriptWorld(name string) string {
	return anvil.Canonical(anvil.Name(name), c.levelName)
}

// Timing gives the courses for a player whose world the server has named.
func (c *Catalog) Timing() *timing.Courses { return c.timing }

// ScriptTiming gives the same courses for a player whose world a script has
// named (pass that name through ScriptWorld). Here pads are in the world that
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
	c.byID, c.byName, c.byButton = map[string]*Course{}, map[string]*Course{}, map[[3]int][]*Course{}
	var told, scripted []timing.Course
	for _, course := range c.courses {
		c.byID[course.ID] = course
		for _, b := range course.Buttons {
			c.byButton[b.Block] = append(c.byButton[b.Block], course)
		}
		key := NameKey(course.Name)
		c.nameKeys, c.byName[key] = append(c.nameKeys, key), cmp.Or(c.byName[key], course)
		course.World = anvil.Canonical(course.World, c.levelName)
		named := course.Course
		named.World = anvil.Canonical(course.scriptWorld, c.levelName)
		told, scripted = append(told, course.Course), append(scripted, named)
		if c.locate(course); course.Waits() {
			course.wanted.Short, course.wanted.World = course.Short, anvil.Canonical(course.wanted.World, c.levelName)
			c.locate(course.wanted)
		}
	}
	c.draftsByName = map[string]*Course{}
	for _, draft := range slices.Backward(c.Drafts()) {
		draft.World = anvil.Canonical(draft.World, c.levelName)
		c.locate(draft)
		c.draftsByName[NameKey(draft.Name)] = draft
	}
	c.timing, c.scriptTiming = timing.NewCourses(told), timing.NewCourses(scripted)
}
