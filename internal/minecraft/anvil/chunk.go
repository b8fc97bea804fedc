package anvil

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"strings"

	"tasidecar/internal/minecraft/nbt"
)

const (
	chunkSide     = 16
	sectionBlocks = chunkSide * chunkSide * chunkSide
	// firstPaddedVersion is the DataVersion (1.16) from which no palette index spans two longs.
	firstPaddedVersion = 2527
)

var (
	errFormat = errors.New("it is in a format that this release does not know")
	errBlocks = errors.New("its blocks do not match their palette")
)

// CommandBlock is one of any kind.
type CommandBlock struct {
	At      [3]int
	Command string
	// Above names the block on it, like "jukebox". Up to 1.12 it is empty for most kinds.
	Above string
}

// parseChunk reads the NBT of the chunk at x, z. Level is the part of it that has the blocks.
func parseChunk(data []byte, x, z int) (root, level nbt.Tag, err error) {
	if root, err = nbt.Parse(data); err != nil {
		return root, level, err
	}
	if level = root.Get("Level"); !level.Exists() {
		if level = root; !root.Get("sections").Exists() {
			return root, level, errFormat
		}
	}
	// A read that races with a save can land on sectors that another chunk now has.
	atX, hasX := level.Get("xPos").Integer()
	atZ, hasZ := level.Get("zPos").Integer()
	if hasX && hasZ && (atX != x || atZ != z) {
		err = fmt.Errorf("its place holds chunk %d, %d", atX, atZ)
	}
	return root, level, err
}

// commandBlocks finds those in the NBT of the chunk at x, z.
func commandBlocks(data []byte, x, z int) ([]CommandBlock, error) {
	root, level, err := parseChunk(data, x, z)
	if err != nil {
		return nil, err
	}
	var found []CommandBlock
	var blocks *column // read only if there is a command block
	for entity := range level.Get("block_entities", "TileEntities").Items() {
		if id := entity.Get("id").Text(); id != "Control" && plainID(id) != "command_block" {
			continue
		}
		var at [3]int
		for axis, name := range []string{"x", "y", "z"} {
			at[axis], _ = entity.Get(name).Integer()
		}
		if at[0]>>4 != x || at[2]>>4 != z {
			continue // The game drops it too.
		}
		if blocks == nil {
			if blocks, err = readColumn(root, level); err != nil {
				return nil, err
			}
		}
		below, belowErr := blocks.at(at[0], at[1], at[2])
		above, aboveErr := blocks.at(at[0], at[1]+1, at[2])
		if belowErr != nil || aboveErr != nil {
			return nil, errBlocks
		}
		// World editors can leave an entity behind where its block has gone.
		if strings.HasSuffix(below, "command_block") {
			found = append(found, CommandBlock{at, entity.Get("Command").Text(), above})
		}
	}
	return found, nil
}

func plainID(id string) string { return strings.TrimPrefix(id, "minecraft:") }

// column is the blocks of a chunk.
type column struct {
	sections map[int]section
	// spanning is true where a palette index may run on into the next long.
	spanning bool
}

// section is a cube of 16 blocks, with either ids or a palette.
type section struct {
	ids, highIDs []byte
	palette      []string
	indices      []byte
}

func readColumn(root, level nbt.Tag) (*column, error) {
	version, _ := root.Get("DataVersion").Integer()
	c := &column{sections: map[int]section{}, spanning: version < firstPaddedVersion}
	for entry := range level.Get("sections", "Sections").Items() {
		y, ok := entry.Get("Y").Integer()
		if !ok || y != int(int8(y)) {
			return nil, errFormat
		}
		states := entry.Get("block_states")
		if !states.Exists() {
			states = entry
		}
		s := section{
			ids:     entry.Get("Blocks").Array(nbt.Bytes),
			highIDs: entry.Get("Add").Array(nbt.Bytes),
			indices: states.Get("data", "BlockStates").Array(nbt.Longs),
		}
		for state := range states.Get("palette", "Palette").Items() {
			if state.Kind() == nbt.Compound {
				state = state.Get("Name", "id", "")
			}
			if state.Kind() != nbt.String || len(s.palette) > sectionBlocks {
				return nil, errFormat
			}
			s.palette = append(s.palette, plainID(state.Text()))
		}
		c.sections[y] = s
	}
	return c, nil
}

// at names a block. It may give "" for air, and does for ids that are not in numberedBlocks.
func (c *column) at(x, y, z int) (string, error) {
	s, i := c.sections[y>>4], (y&15)<<8|(z&15)<<4|x&15
	switch {
	case len(s.palette) == 1:
		return s.palette[0], nil
	case len(s.palette) > 1:
		index, ok := s.paletteIndex(i, c.spanning)
		if !ok || index >= len(s.palette) {
			return "", errBlocks
		}
		return s.palette[index], nil
	case len(s.ids) == sectionBlocks:
		id := int(s.ids[i])
		if len(s.highIDs) == sectionBlocks/2 {
			id |= int(s.highIDs[i/2]>>(i%2*4)&15) << 8
		}
		return numberedBlocks[id], nil
	case len(s.ids) > 0 || len(s.indices) > 0:
		return "", errBlocks
	}
	return "", nil
}

func (s section) paletteIndex(i int, spanning bool) (int, bool) {
	longs := len(s.indices) / 8
	long := func(n int) uint64 { return binary.BigEndian.Uint64(s.indices[n*8:]) }
	width := max(4, bits.Len(uint(len(s.palette)-1)))
	if !spanning {
		perLong := 64 / width
		if longs != (sectionBlocks+perLong-1)/perLong {
			return 0, false
		}
		return int(long(i/perLong) >> (i % perLong * width) & (1<<width - 1)), true
	}

	// These versions go by the length of the array, which may be wider than needed.
	stored := longs * 64 / sectionBlocks
	if stored < width || stored > 16 || longs*64 != stored*sectionBlocks {
		return 0, false
	}
	n, shift := i*stored/64, i*stored%64
	index := long(n) >> shift
	if shift+stored > 64 {
		index |= long(n+1) << (64 - shift)
	}
	return int(index & (1<<stored - 1)), true
}
