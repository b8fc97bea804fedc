package course

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"tasidecar/internal/minecraft/anvil"
)

// tie says that a course is in another world than the one that it was saved with. Before the sidecar could
// ask a server for a player's world, a course in a Multiverse world had to be saved as its dimension.
type tie struct {
	// Saved is the world that the course's revision has. The tie lapses if the course is given a third.
	Saved string `json:"saved"`
	// World is empty until the course has been finished somewhere.
	World string `json:"world,omitempty"`
}

type savedTies struct {
	Version int            `json:"version"`
	Courses map[string]tie `json:"courses"`
}

// readTies gives nil if there is no file.
func readTies(dir string) (map[string]tie, error) {
	var saved savedTies
	err := readJSON(filepath.Join(dir, TiesFile), tiesVersion, &saved)
	if errors.Is(err, errDamaged) {
		err = fmt.Errorf("%w; restore it from a backup, or move it away to have each course tied again at its next finish", err)
	}
	return saved.Courses, err
}

// AdoptCourses is for the service's start. The first time, if an earlier release has used data_dir, it lets each
// course that names only a dimension be run in any world that looks like it, until Tie is called.
func (l *Library) AdoptCourses(usedBefore bool) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.site.ties != nil {
		return nil
	}
	ties, catalog := map[string]tie{}, l.Catalog()
	for _, c := range slices.Concat(catalog.All(), catalog.Drafts()) {
		if usedBefore && c.isPlaced() && c.padsFolder == "" && anvil.IsDimension(c.World) {
			ties[c.ID] = tie{Saved: c.scriptWorld}
		}
	}
	return l.setTies(ties)
}

// WantsTie reports whether a finish in a world would tell more than is known of where the course is.
func (c *Course) WantsTie(world string) bool {
	return c.loose || c.home == UnnamedWorld && world != UnnamedWorld
}

// Tie says which world a course is really in. It keeps its revision, and so its times.
// If it cannot be saved, it still holds until the process ends.
func (l *Library) Tie(id, world string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	c := cmp.Or(l.Catalog().ByID(id), l.Catalog().drafts[id])
	switch {
	case c == nil:
		return ErrChanged
	case c.restated:
		return ErrInConfig
	}
	ties := map[string]tie{}
	maps.Copy(ties, l.site.ties)
	ties[id] = tie{c.scriptWorld, world}
	return l.setTies(ties)
}

// untie keeps a new course from inheriting the world of a removed one with its id.
func (l *Library) untie(id string) error {
	if _, tied := l.site.ties[id]; !tied {
		return nil
	}
	ties := maps.Clone(l.site.ties)
	delete(ties, id)
	return l.setTies(ties)
}

func (l *Library) setTies(ties map[string]tie) error {
	l.site.ties = ties
	l.rebuild()
	if err := writeJSON(filepath.Join(l.dir, TiesFile), savedTies{tiesVersion, ties}); err != nil {
		return fmt.Errorf("cannot save which world each course is in: %w", err)
	}
	return nil
}

// keepSavedWorld lets an owner write the world that a course is tied to, without a new revision.
func (c *Catalog) keepSavedWorld(course *Course) {
	if t := c.ties[course.ID]; t.World == course.scriptWorld && t.Saved != t.World && !anvil.IsDimension(t.World) {
		course.scriptWorld, course.restated = t.Saved, true
	}
}
