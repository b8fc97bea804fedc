package pads

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"tasidecar/internal/minecraft/anvil"
)

const (
	// maxChunkPads is four full layers of pads.
	maxChunkPads = 1024
	// maxRegionPads bounds the memory that a world can make the index take.
	maxRegionPads = 16 * maxChunkPads
	// maxText keeps a long command under a note block out of the saved index.
	maxText = 256
)

var kinds = map[string]Kind{"jukebox": Start, "note_block": Finish}

// readRegion brings old up to date; fresh is false if the file has not changed.
// Along with an error it still gives a region, in which whatever could not be
// read is as in old.
func readRegion(ctx context.Context, reader *anvil.Reader, file anvil.RegionFile, old Region) (region Region, fresh bool, err error) {
	region = Region{Path: file.Path, Folder: file.Folder, World: file.World, ScriptWorld: file.BukkitWorld, Pads: old.Pads}
	if region.Stamp, err = reader.Open(file); errors.Is(err, anvil.ErrEmpty) && len(old.Pads) == 0 {
		return region, false, nil
	} else if err != nil {
		return region, false, fmt.Errorf("it cannot be read: %w", err)
	}
	defer reader.Close()
	if region.Stamp == old.Stamp {
		return region, false, nil
	}

	region.Pads = nil
	damaged := 0
	for x, z := range reader.Chunks {
		if ctx.Err() != nil {
			break
		}
		pads, chunkErr := readChunk(reader, x, z)
		if len(region.Pads)+len(pads) > maxRegionPads {
			chunkErr = fmt.Errorf("the region has over %d pads", maxRegionPads)
		}
		if chunkErr != nil {
			if damaged++; damaged == 1 {
				err = fmt.Errorf("the chunk at x %d, z %d was skipped: %w", x*16, z*16, chunkErr)
			}
			pads = slices.DeleteFunc(slices.Clone(old.Pads), func(p Pad) bool { return p.At[0]>>4 != x || p.At[2]>>4 != z })
			region.Stamp = "" // so that the next scan tries again
		}
		region.Pads = append(region.Pads, pads...)
	}
	if damaged > 1 {
		err = fmt.Errorf("%w (and %d more)", err, damaged-1)
	}
	return region, true, err
}

func readChunk(reader *anvil.Reader, x, z int) (pads []Pad, err error) {
	blocks, err := reader.CommandBlocks(x, z)
	for _, block := range blocks {
		if kind, isPad := kinds[block.Above]; isPad {
			text := []rune(block.Command)
			pads = append(pads, Pad{kind, [3]int{block.At[0], block.At[1] + 1, block.At[2]}, string(text[:min(len(text), maxText)])})
		}
	}
	if len(pads) > maxChunkPads {
		return nil, fmt.Errorf("it has over %d pads", maxChunkPads)
	}
	return pads, err
}
