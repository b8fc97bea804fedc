package course

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"tasidecar/timing"
)

const rankOldKey = "rank_old_times"

// layout is all of a course that decides which times rank, as it was last put in force.
// When the sources say otherwise, it stays in force until Accept.
type layout struct {
	Revision string `json:"revision"`
	savedCourse
	ScriptWorld string `json:"script_world"`
	PadsFolder  string `json:"pads_folder,omitempty"`
	Restated    bool   `json:"restated,omitempty"`
}

type savedLayouts struct {
	Version int               `json:"version"`
	Courses map[string]layout `json:"courses"`
}

func isHeld(rule Rule) bool {
	return rule.layout != nil && rule.Key != worldKey || rule.Key == rankOldKey
}

func (c *Course) layout() layout {
	m := Marks{World: c.sourceWorld, Start: c.Start, Finish: c.Finish, Rules: Rules{}}
	for i, zone := range c.Checkpoints {
		m.Checkpoints = append(m.Checkpoints, Checkpoint{Zone: zone, Spawn: c.CheckpointSpawn(i)})
	}
	for _, rule := range table {
		if value := c.rules[rule.Key]; value != nil && isHeld(rule) {
			m.Rules[rule.Key] = value
		}
	}
	return layout{c.Revision, m.saved(), c.scriptWorld, c.padsFolder, c.restated}
}

// heldBy gives the course with the layout that is in force, and all else as it is wanted.
// It gives the course itself if taking that up can cost no time its rank.
func (c *Course) heldBy(l layout) *Course {
	if rankedOld := l.Rules[rankOldKey] == true; l.Revision == "" || c.RankOldTimes || l.Revision == c.Revision && !rankedOld {
		return c
	}
	old, err := l.asRead()
	if err != nil {
		return c // the records still refuse the change
	}
	held, rules := *c, Rules{worldKey: old.World}.Over(c.rules)
	for _, rule := range table {
		if isHeld(rule) {
			delete(rules, rule.Key)
		}
	}
	if l.ScriptWorld != c.scriptWorld {
		delete(rules, spawnKey) // in the old world, the same numbers could be rock or lava
	}
	held.setRules(old.Rules.Over(rules))
	held.Start, held.Finish, held.Commands = old.Start, old.Finish, c.Commands
	if !slices.EqualFunc(old.Checkpoints, c.Checkpoints, func(a Checkpoint, b timing.Zone) bool { return zoneText(a.Zone) == zoneText(b) }) {
		held.setCheckpoints(old.Checkpoints)
	}
	held.sourceWorld, held.scriptWorld, held.padsFolder, held.restated = old.World, l.ScriptWorld, l.PadsFolder, l.Restated
	held.Revision, held.StrictRevision, held.wanted = l.Revision, "", c
	return &held
}

// asRead gives the rules the types that they have when they come from the file.
func (l layout) asRead() (Marks, error) {
	var saved savedCourse
	data, err := json.Marshal(l.savedCourse)
	if err == nil {
		err = json.Unmarshal(data, &saved)
	}
	if err != nil {
		return Marks{}, err
	}
	return saved.marks()
}

// Wanted is the course as its sources have it, which differs while a change of its layout waits.
func (c *Course) Wanted() *Course {
	if c.wanted == nil {
		return c
	}
	return c.wanted
}

// Waits reports whether a change of the layout has yet to be accepted.
func (c *Course) Waits() bool { return c.wanted != nil }

// readLayouts takes a damaged file for none. The records then still keep their times, but cannot give back the zones.
func readLayouts(dir string) (map[string]layout, error) {
	var saved savedLayouts
	err := readJSON(filepath.Join(dir, LayoutsFile), layoutsVersion, &saved)
	if errors.Is(err, errDamaged) {
		return nil, nil
	}
	return saved.Courses, err
}

// Accept puts in force the waiting layouts of a catalog that allowed names, and notes on disk all that are in force.
// events has, by id, the terms to use in place of the config's. It is for the service alone.
// If the layouts cannot be saved, they still hold until the process ends.
func (l *Library) Accept(from *Catalog, allowed func(id string) bool, events map[string]Event) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.Catalog() != from {
		return nil // its caller has yet to see the newer one
	}
	layouts, changed := map[string]layout{}, differs(events, l.events)
	for _, c := range from.All() {
		if c.Waits() && allowed(c.ID) {
			c, changed = c.wanted, true
		}
		layouts[c.ID] = c.layout()
	}
	if l.layouts, l.events = layouts, events; changed {
		l.rebuild()
	}
	data, err := json.Marshal(layouts)
	if sum := sha256.Sum256(data); err == nil && sum != l.layoutsSaved {
		l.layoutsSaved, err = sum, writeJSON(filepath.Join(l.dir, LayoutsFile), savedLayouts{layoutsVersion, layouts})
	}
	if err != nil {
		return fmt.Errorf("cannot save which layouts are in force: %w", err)
	}
	return nil
}
