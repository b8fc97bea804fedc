// Package pads finds the starts and finishes that are built in a server's worlds.
// It only ever reads, so the server may be running.
package pads

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"tasidecar/internal/minecraft/anvil"
)

// Kind tells the two sorts of pad apart.
type Kind string

const (
	// Start is a jukebox on a command block.
	Start Kind = "start"
	// Finish is a note block on a command block.
	Finish Kind = "finish"
)

// Pad is a start or a finish.
type Pad struct {
	Kind Kind `json:"kind"`
	// At is the jukebox or the note block.
	At [3]int `json:"at"`
	// Text is what the command block holds.
	Text string `json:"text"`
}

// Region is what a scan knows of one region file.
type Region struct {
	Path string `json:"path"`
	// Folder is the one among those given to Scan that led to this file.
	Folder string `json:"folder"`
	// World is the name that clients are told. Before 1.16 that is a dimension,
	// which several worlds may share.
	World string `json:"world"`
	// ScriptWorld is anvil.Name of what Bukkit, and so a script, calls the world.
	ScriptWorld string `json:"script_world"`
	// Stamp changes when the file does. It is empty if some of it was not read.
	Stamp string `json:"stamp"`
	Pads  []Pad  `json:"pads,omitempty"`
}

// Result is the outcome of a scan.
type Result struct {
	Regions []Region
	// Read is how many of them had changed, and were read.
	Read int
	// Unread says why each folder that could not be scanned at all was not.
	Unread []string
	// Damaged names each region file of which some or all was skipped.
	Damaged []string
}

// Scan finds the pads in the worlds' folders. Of the regions in previous, it
// reads only those that have changed; and where a folder, a file or a chunk
// cannot be read, it keeps the pads that previous has there. Its only error is
// the context's. Progress, unless nil, is called after each region file.
func Scan(ctx context.Context, folders []string, previous []Region, progress func(done, total int)) (Result, error) {
	var result Result
	var files []anvil.RegionFile
	seen := map[string]bool{} // "world" leads to "world_nether", which may be listed too
	for _, folder := range folders {
		found, err := anvil.RegionFiles(folder, folders[0])
		for _, file := range found {
			if !seen[file.Path] {
				seen[file.Path] = true
				files = append(files, file)
			}
		}
		if err == nil {
			continue
		}
		result.Unread = append(result.Unread, fmt.Sprintf("%s was not scanned: %v", folder, err))
		for _, region := range previous {
			// A listed "world_nether" may have been reached through "world".
			split := filepath.Dir(region.Folder) == filepath.Dir(folder) && strings.HasPrefix(region.Path, folder+string(filepath.Separator))
			if (region.Folder == folder || split) && !seen[region.Path] {
				seen[region.Path] = true
				result.Regions = append(result.Regions, region)
			}
		}
	}

	known := map[string]Region{}
	for _, region := range previous {
		known[region.Path] = region
	}
	var reader anvil.Reader
	for i, file := range files {
		region, fresh, err := readRegion(ctx, &reader, file, known[file.Path])
		if ctx.Err() != nil {
			return Result{}, ctx.Err()
		}
		if err != nil {
			result.Damaged = append(result.Damaged, fmt.Sprintf("%s: %v; the pads known there are kept", file.Path, err))
		}
		if fresh {
			result.Read++
		}
		result.Regions = append(result.Regions, region)
		if progress != nil {
			progress(i+1, len(files))
		}
	}
	return result, nil
}
