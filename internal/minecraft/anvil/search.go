package anvil

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
)

// Any other error of a search is that of a file.
var (
	ErrTooMany   = errors.New("there are too many such blocks")
	ErrNoRegions = errors.New("it has no region files")
)

// passable fits the blocks that a player can stand in, as far as builders put them on a floor.
var passable = regexp.MustCompile(`(^|air|plate|carpet|sign|banner|torch)$`)

// RegionsOf lists the region files of a world, by the name that Bukkit has for it.
func RegionsOf(serverDir, world string) ([]RegionFile, error) {
	levelName, _ := LevelName(serverDir)
	main := filepath.Join(worldContainer(serverDir), cmp.Or(levelName, usualLevelName))
	// From 26.1 it is a dimension inside the main world.
	for _, folder := range []string{filepath.Join(filepath.Dir(main), filepath.Base(world)), main} {
		files, _ := RegionFiles(folder, main)
		if files = slices.DeleteFunc(files, func(f RegionFile) bool { return f.BukkitWorld != Name(world) }); len(files) > 0 {
			return files, nil
		}
	}
	return nil, ErrNoRegions
}

// Area is a rectangle of blocks, with both ends included.
type Area struct{ West, East, North, South int }

// Has reports whether a block is in it.
func (a Area) Has(block [3]int) bool { return meet([]Area{a}, block[0], block[2], 1) }

// meet reports whether any area has a part of the square at x, z in a grid of squares.
func meet(areas []Area, x, z, side int) bool {
	return slices.ContainsFunc(areas, func(a Area) bool {
		return x*side <= a.East && a.West < (x+1)*side && z*side <= a.South && a.North < (z+1)*side
	})
}

// eachChunk visits the chunks that meet any area, with their file open.
func (r *Reader) eachChunk(ctx context.Context, regions []RegionFile, areas []Area, visit func(x, z int) error) error {
	for _, region := range regions {
		if !meet(areas, region.x, region.z, regionSide*chunkSide) {
			continue
		}
		_, err := r.Open(region)
		if err == nil {
			for x, z := range r.Chunks {
				if err == nil && meet(areas, x, z, chunkSide) {
					err = cmp.Or(visit(x, z), ctx.Err())
				}
			}
			r.Close()
		}
		if err != nil && !errors.Is(err, ErrEmpty) {
			return fmt.Errorf("%s: %w", filepath.Base(region.Path), plainError(err))
		}
	}
	return nil
}

// CommandBlocksIn finds up to limit of them, in the chunks that meet any area.
func CommandBlocksIn(ctx context.Context, regions []RegionFile, areas []Area, limit int) (found []CommandBlock, err error) {
	var r Reader
	err = r.eachChunk(ctx, regions, areas, func(x, z int) error {
		blocks, err := r.CommandBlocks(x, z)
		if found = append(found, blocks...); len(found) > limit {
			return ErrTooMany
		}
		return err
	})
	return found, err
}

// Floors finds up to limit blocks of some kinds that a player could stand on, in the chunks that meet any area.
// Names are in lower case, with no namespace.
func Floors(ctx context.Context, regions []RegionFile, areas []Area, names []string, limit int) (found [][3]int, err error) {
	var r Reader
	err = r.eachChunk(ctx, regions, areas, func(x, z int) error {
		blocks, err := r.column(x, z)
		if err == nil {
			found, err = blocks.appendFloors(found, x*chunkSide, z*chunkSide, names)
		}
		if len(found) > limit {
			return ErrTooMany
		}
		return err
	})
	return found, err
}

func (r *Reader) column(x, z int) (*column, error) {
	data, err := r.readChunk(x, z)
	if err != nil {
		return nil, err
	}
	root, level, err := parseChunk(data, x, z)
	if err != nil {
		return nil, err
	}
	return readColumn(root, level)
}

func (c *column) appendFloors(found [][3]int, west, north int, names []string) ([][3]int, error) {
	isWanted := func(name string) bool { return slices.Contains(names, name) }
	for _, height := range slices.Sorted(maps.Keys(c.sections)) {
		if s := c.sections[height]; s.ids == nil && !slices.ContainsFunc(s.palette, isWanted) {
			continue
		}
		for i := range sectionBlocks {
			x, y, z := west+i&15, height*chunkSide+i>>8, north+i>>4&15
			if name, err := c.at(x, y, z); err != nil {
				return nil, err
			} else if !isWanted(name) {
				continue
			}
			if above, err := c.at(x, y+1, z); err == nil && passable.MatchString(above) {
				found = append(found, [3]int{x, y, z})
			}
		}
	}
	return found, nil
}
