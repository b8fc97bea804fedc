package anvil

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/i18n/input"
	"tasidecar/internal/minecraft/keyfile"
)

// MaxWorlds is how many of a server's worlds are listed. Before 1.13, each costs a command to ask about.
const MaxWorlds = 256

// World is one of the worlds that a server keeps in folders side by side.
type World struct {
	// Folder is what Bukkit calls it, and Name what clients are told from 1.16.
	Folder, Name string
	// Dimension is what clients are told before that.
	Dimension string
	// ID is zero on a server without plugins, which has only its main world.
	ID uuid.UUID
	// Hidden is set if the server is from before 1.16.
	Hidden bool
}

// IsDimension reports whether a name is one of the three that clients are told before 1.16.
func IsDimension(name string) bool { return name == overworld || name == nether || name == end }

// Worlds lists the worlds of the server in a folder, the main one first. It gives nil if that is not there.
func Worlds(serverDir, levelName string) []World {
	dir := worldContainer(serverDir)
	main := filepath.Join(dir, levelName)
	if _, err := os.Stat(filepath.Join(main, "level.dat")); err != nil {
		return nil
	}
	named, _ := tellsNames(main, main) // if it cannot be read, the server is asked
	worlds := []World{{Folder: levelName, Name: overworld, Dimension: overworld, ID: worldID(main), Hidden: !named}}
	if worlds[0].ID == uuid.Nil {
		return worlds
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		folder := filepath.Join(dir, entry.Name())
		w := World{Folder: entry.Name(), ID: worldID(folder), Hidden: !named}
		if w.ID == uuid.Nil {
			continue
		}
		w.Name, w.Dimension = nameAndDimension(folder, levelName)
		// A copy of a world has its id, and the server loads only one of the two.
		switch twin := slices.IndexFunc(worlds, func(other World) bool { return other.ID == w.ID }); {
		case twin < 0 && len(worlds) < MaxWorlds:
			worlds = append(worlds, w)
		case twin > 0 && lastLoaded(folder).After(lastLoaded(filepath.Join(dir, worlds[twin].Folder))):
			worlds[twin] = w
		}
	}
	return worlds
}

func nameAndDimension(folder, levelName string) (name, dimension string) {
	base := filepath.Base(folder)
	for _, d := range classicDimensions {
		if base == levelName+d.suffix {
			return d.name, d.name
		}
		if dimension == "" && hasRegions(filepath.Join(folder, d.subfolder)) {
			dimension = d.name
		}
	}
	if name = keyOf(base); IsDimension(name) {
		name += "_world" // a folder named "overworld" is not the main world
	}
	return name, cmp.Or(dimension, overworld)
}

// worldContainer is the server's own folder, unless bukkit.yml names another.
func worldContainer(serverDir string) string {
	const name, maxFile = "bukkit.yml", 1 << 20
	text, _ := input.ReadFile(filepath.Join(serverDir, name), maxFile)
	container, _ := keyfile.Get(name, text, "settings.world-container")
	if filepath.IsAbs(container) {
		return container
	}
	return filepath.Join(serverDir, container)
}

// worldID reads the UUID that Bukkit also saves with every entity in the world. It is zero if there is none.
func worldID(folder string) (id uuid.UUID) {
	file, _, err := openRegular(filepath.Join(folder, "uid.dat"))
	if err != nil {
		return uuid.Nil
	}
	defer file.Close()
	if n, _ := file.ReadAt(id[:], 0); n < len(id) {
		return uuid.Nil
	}
	return id
}

func lastLoaded(folder string) time.Time {
	if info, err := os.Stat(filepath.Join(folder, "session.lock")); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}
