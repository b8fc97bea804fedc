package course

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"tasidecar/internal/minecraft/anvil"
	"tasidecar/timing"
)

// UnnamedWorld is any overworld but the main one that has no folder where we look.
const UnnamedWorld = "tasidecar:unnamed"

// site is what is known of the server's worlds.
type site struct {
	// levelName is what the server calls its main world, or empty if that is not known.
	levelName string
	worlds    []anvil.World
	// ties is nil until TiesFile has been written.
	ties map[string]tie
}

// look reads the first server folder that the config leads to. What it cannot find stays as it was.
func (s *site) look(cfg Settings) {
	dirs := []string{cfg.ServerDir}
	for _, folder := range cfg.Worlds {
		dirs = append(dirs, filepath.Dir(folder))
	}
	for _, dir := range append(dirs, filepath.Dir(cfg.Path)) {
		if name, err := anvil.LevelName(dir); dir != "" && err == nil {
			s.levelName, s.worlds = name, anvil.Worlds(dir, name)
			return
		}
	}
}

// RefreshWorlds takes up the worlds that the server has made or deleted.
func (l *Library) RefreshWorlds() {
	l.mu.Lock()
	defer l.mu.Unlock()
	before := l.site
	if l.site.look(l.config); differs(before, l.site) {
		l.rebuild()
	}
}

// Worlds lists the server's worlds, the main one first, or none if its folder is not known.
func (c *Catalog) Worlds() []anvil.World { return c.worlds }

func (c *Catalog) listed(name string) *anvil.World {
	if i := slices.IndexFunc(c.worlds, func(w anvil.World) bool { return w.Name == name }); i >= 0 {
		return &c.worlds[i]
	}
	return nil
}

// dimension is what clients before 1.16 are told of a world.
func (c *Catalog) dimension(world string) string {
	if anvil.IsDimension(world) {
		return world
	}
	if w := c.listed(world); w != nil {
		return w.Dimension
	}
	if world == UnnamedWorld || c.worlds == nil && strings.HasPrefix(world, "minecraft:") {
		return timing.Overworld
	}
	return world
}

// passesFor reports whether the server tells every client that a world is that dimension.
func (c *Catalog) passesFor(world, dimension string) bool {
	w := c.listed(world)
	return world == dimension || (world == UnnamedWorld || w != nil && w.Hidden) && c.dimension(world) == dimension
}

// MayMean reports whether a place that was saved with one world may be meant for the player's.
// Earlier releases saved only the dimension, where that was all that the client knew.
func (c *Catalog) MayMean(saved, playerWorld string) bool {
	return saved == playerWorld || len(c.ties) > 0 && c.passesFor(playerWorld, saved)
}

// IsIn reports whether a course is in a player's world, whether the server or a script named it.
func (c *Catalog) IsIn(course *Course, playerWorld string) bool {
	switch {
	case playerWorld == course.World || playerWorld == course.home:
		return true
	case course.loose:
		return c.passesFor(playerWorld, course.World)
	case course.home == UnnamedWorld:
		return playerWorld != timing.Overworld && c.dimension(playerWorld) == timing.Overworld
	}
	return playerWorld == UnnamedWorld && c.listed(course.home) == nil && course.home != timing.Overworld && c.dimension(course.home) == timing.Overworld
}

// InWorld gives the [timing.Player.InWorld] that goes with ScriptTiming, or with Timing.
func (c *Catalog) InWorld(scripted bool) func(*timing.Course, string, bool) bool {
	return func(timed *timing.Course, world string, sure bool) bool {
		switch course := c.byID[timed.ID]; {
		case course == nil:
			return false
		case !sure:
			return c.dimension(course.World) == c.dimension(world)
		case scripted:
			return course.home == world || course.home == UnnamedWorld && c.IsIn(course, world)
		default:
			return c.IsIn(course, world)
		}
	}
}

// locate works out where a course really is. Its revision, and the timer's copy of it, keep the world as it was saved.
func (c *Catalog) locate(course *Course) {
	course.home = anvil.Canonical(course.scriptWorld, c.levelName)
	folder := slices.IndexFunc(c.worlds, func(w anvil.World) bool { return w.Folder == course.padsFolder })
	if t, tied := c.ties[course.ID]; tied && t.Saved == course.scriptWorld {
		course.World, course.loose = cmp.Or(t.World, course.World), t.World == ""
		course.home = course.World
	} else if folder > 0 && c.worlds[folder].Hidden {
		course.World, course.home = c.worlds[folder].Name, c.worlds[folder].Name
	}
}
