package anvil

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"tasidecar/internal/i18n/input"
	"tasidecar/internal/minecraft/keyfile"
	"tasidecar/internal/minecraft/nbt"
)

// The names that clients are told for the main world's dimensions.
const (
	overworld = "minecraft:overworld"
	nether    = "minecraft:the_nether"
	end       = "minecraft:the_end"
)

const (
	// firstNamedVersion is the DataVersion (1.16) from which clients are told a
	// world's name, and not only its dimension.
	firstNamedVersion = 2566
	// maxNesting bounds the search for a datapack's dimensions, whose names may hold slashes.
	maxNesting = 6
)

// classicDimensions is the layout before 26.1. Bukkit moves the main world's
// nether and end to folders of their own, named with the suffix.
var classicDimensions = []struct{ name, subfolder, suffix string }{
	{overworld, "", ""},
	{nether, "DIM-1", "_nether"},
	{end, "DIM1", "_the_end"},
}

var (
	regionName = regexp.MustCompile(`^r\.(-?\d{1,6})\.(-?\d{1,6})\.mca$`)

	aliases = map[string]string{
		"world": overworld, "nether": nether, "world_nether": nether, "end": end, "world_the_end": end,
	}
)

// Name turns a world's name, as an owner or a script writes it, into the form
// that clients are told: "world" is "minecraft:overworld", "nether" is
// "minecraft:the_nether", and "My Parkour" is "minecraft:my_parkour".
func Name(written string) string {
	return cmp.Or(aliases[strings.ToLower(strings.TrimSpace(written))], keyOf(written))
}

// keyOf gives the name that Bukkit makes from a world's folder.
func keyOf(name string) string {
	name = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), " ", "_")
	if strings.Contains(name, ":") {
		return name
	}
	return "minecraft:" + name
}

// Dimension is a folder of region files.
type Dimension struct {
	dir string
	// Folder is the world's folder that led to it.
	Folder string
	// World is the name that clients are told, and BukkitWorld is Name of what Bukkit calls it.
	World, BukkitWorld string
}

// Canonical gives the name that clients are told for a world that Name has
// made from levelName, the server's own name for its main world, or from that
// with a dimension's suffix. It leaves any other as it is.
func Canonical(name, levelName string) string {
	for _, d := range classicDimensions {
		if levelName != "" && name == keyOf(levelName+d.suffix) {
			return d.name
		}
	}
	return name
}

const usualLevelName = "world"

// LevelName reads the name of the main world from a server's folder.
func LevelName(serverDir string) (string, error) {
	const maxFile = 1 << 20
	text, err := input.ReadFile(filepath.Join(serverDir, "server.properties"), maxFile)
	if err != nil {
		return "", err
	}
	settings, err := keyfile.Properties(text)
	if err != nil {
		return "", err
	}
	if len(settings) == 0 {
		return "", errors.New("it is empty") // as it is while a starting server rewrites it
	}
	if name, isSet := settings["level-name"]; isSet {
		return filepath.Base(strings.TrimSpace(name)), nil
	}
	return usualLevelName, nil
}

// mainWorld gives the name of the server's main world: level-name from the
// server.properties beside folder, or else that of the first folder listed.
func mainWorld(folder, first string) (string, error) {
	levelName, err := LevelName(filepath.Dir(folder))
	if err == nil {
		return levelName, nil
	}
	name := filepath.Base(first)
	for _, d := range classicDimensions[1:] {
		name = strings.TrimSuffix(name, d.suffix)
	}
	// A wrong guess would move courses to another world.
	if !errors.Is(err, fs.ErrNotExist) && name != usualLevelName {
		path := filepath.Join(filepath.Dir(folder), "server.properties")
		return "", fmt.Errorf("%s, which names the main world, cannot be read: %w", path, plainError(err))
	}
	return name, nil
}

// dimensionsOf finds every dimension of a world's folder. The answer is whole
// or an error, since what it leaves out is taken to be gone.
func dimensionsOf(folder, first string) ([]Dimension, error) {
	if _, err := os.ReadDir(folder); err != nil {
		return nil, plainError(err)
	}
	main, err := mainWorld(folder, first)
	if err != nil {
		return nil, err
	}
	name := filepath.Base(folder)
	var found []Dimension
	add := func(dir, world, bukkitWorld string) {
		if hasRegions(dir) {
			found = append(found, Dimension{filepath.Join(dir, "region"), folder, world, bukkitWorld})
		}
	}

	keyed, err := keyedDimensions(filepath.Join(folder, "dimensions"), nil)
	if err != nil {
		return nil, err
	}
	for _, d := range classicDimensions {
		dir := filepath.Join(folder, d.subfolder)
		if moved := filepath.Join(folder, "dimensions", "minecraft", strings.TrimPrefix(d.name, "minecraft:")); hasRegions(moved) {
			dir = moved
		} else if split := filepath.Join(folder+d.suffix, d.subfolder); name == main && hasRegions(split) {
			dir = split
		}
		switch {
		case name == main || name == main+d.suffix:
			add(dir, d.name, Name(main+d.suffix))
		case hasRegions(dir):
			named, err := tellsNames(folder, dir)
			if err != nil {
				return nil, err
			}
			// Such a world is one dimension. Others in it are left over from single play.
			if len(found) == 0 && named {
				add(dir, keyOf(name), Name(name))
			} else if len(found) == 0 {
				add(dir, d.name, Name(name))
			}
		}
	}
	for _, parts := range keyed {
		key := parts[0] + ":" + strings.Join(parts[1:], "/")
		if key != overworld && key != nether && key != end {
			add(filepath.Join(folder, "dimensions", filepath.Join(parts...)), key, key)
		}
	}
	if len(found) == 0 {
		return nil, errors.New(`it has no "region" folder; name the world's own folder, the one with level.dat in it`)
	}
	return found, nil
}

// hasRegions is true too for a folder that is out of reach, which fails when it is listed.
func hasRegions(dir string) bool { return !noFolder(filepath.Join(dir, "region")) }

// noFolder reports whether there is certainly no folder at path. One that is
// shut, on a failing disk or behind a broken link may still be there.
func noFolder(path string) bool {
	if info, err := os.Stat(path); err == nil {
		return !info.IsDir()
	}
	_, err := os.Lstat(path)
	parent := filepath.Dir(path)
	if info, parentErr := os.Stat(parent); parentErr == nil && info.IsDir() {
		return errors.Is(err, fs.ErrNotExist)
	}
	return parent != path && noFolder(parent)
}

// keyedDimensions finds the dimensions/NAMESPACE/NAME folders at or below the
// path that parts gives. It follows links, which owners use to spread a world
// over disks.
func keyedDimensions(root string, parts []string) ([][]string, error) {
	dir := filepath.Join(root, filepath.Join(parts...))
	if noFolder(dir) || len(parts) > maxNesting {
		return nil, nil
	}
	if len(parts) >= 2 && hasRegions(dir) {
		return [][]string{parts}, nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var found [][]string
	for _, entry := range entries {
		below, err := keyedDimensions(root, append(parts[:len(parts):len(parts)], entry.Name()))
		if err != nil {
			return nil, err
		}
		found = append(found, below...)
	}
	return found, nil
}

// tellsNames reports whether the server that last saved a world tells clients
// its name. Chunks cannot say: they keep their old format until visited.
// Dir is the folder of the world's dimension.
func tellsNames(folder, dir string) (bool, error) {
	file, _, err := openRegular(filepath.Join(folder, "level.dat"))
	var data []byte
	var root nbt.Tag
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(file, maxChunk))
	}
	if err == nil {
		data, err = new(unpacker).unpack(packedGzip, data)
	}
	if err == nil {
		root, err = nbt.Parse(data)
	}
	if err != nil {
		// Recent servers save level.dat for their own user alone, whatever the
		// umask. They also make this folder, which came with 1.17.
		if _, statErr := os.Stat(filepath.Join(dir, "entities")); statErr == nil {
			return true, nil
		}
		return false, fmt.Errorf("its level.dat cannot be read: %w", plainError(err))
	}
	version, _ := root.Get("Data").Get("DataVersion").Integer()
	return version >= firstNamedVersion, nil
}

// RegionFiles lists the region files of a world's folder. First is the first folder listed.
func RegionFiles(folder, first string) ([]RegionFile, error) {
	dimensions, err := dimensionsOf(folder, first)
	if err != nil {
		return nil, err
	}
	var files []RegionFile
	for _, d := range dimensions {
		entries, err := os.ReadDir(d.dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if match := regionName.FindStringSubmatch(entry.Name()); match != nil {
				x, _ := strconv.Atoi(match[1])
				z, _ := strconv.Atoi(match[2])
				files = append(files, RegionFile{d, filepath.Join(d.dir, entry.Name()), x, z})
			}
		}
	}
	if len(files) == 0 {
		return nil, errors.New("it has no r.X.Z.mca files; let the server save it, in the Anvil format")
	}
	return files, nil
}
