package plugins

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/anvil"
	"tasidecar/timing"
)

// Any block of the right kind ends any of Parkour's courses, anywhere. A wrong finish would hand out false records, so
// a patch of them is given only to the course that ends nearest to it, and a course takes one only if it is given no other.

const (
	// finishReach is how far from a course's last point its finish is looked for, in blocks.
	finishReach = 256
	// Past maxFinishBlocks near a world's courses, the block is a building material. A larger patch than maxPatch is a floor.
	maxFinishBlocks, maxPatch = 100_000, 1000
)

// usualFinishBlocks are one block, as it is called up to 1.12 and since.
var usualFinishBlocks = []string{"huge_mushroom_2", "red_mushroom_block"}

func (p parkour) finishBlocks(kit string) (blocks []string) {
	if !p.kits.isSet() {
		return usualFinishBlocks
	}
	for material, action := range p.kits.get(kit).entries {
		switch material = strings.ToLower(material); {
		case !strings.EqualFold(action.get("Action").text(), "finish"):
		case slices.Contains(usualFinishBlocks, material):
			blocks = append(blocks, usualFinishBlocks...)
		default:
			blocks = append(blocks, material)
		}
	}
	return blocks
}

// findFinishes gives a finish to the courses that lack one, or says why not.
func findFinishes(ctx context.Context, serverDir string, courses []Course) error {
	alike := map[string][]*Course{}
	for i, c := range courses {
		if len(c.Start) > 0 && len(c.Finish) == 0 {
			key := fmt.Sprint(c.World, c.finishBlocks)
			alike[key] = append(alike[key], &courses[i])
		}
	}
	for _, group := range alike {
		patches, err := finishPatches(ctx, serverDir, group)
		for _, c := range group {
			if err != nil {
				c.Notes = append(c.Notes, i18n.T("finish_world_unread", i18n.Excerpt(c.World), worldProblem(err)))
			} else {
				c.chooseFinish(patches, group)
			}
		}
	}
	return ctx.Err()
}

// finishPatches looks near courses that share a world and their kinds of block.
func finishPatches(ctx context.Context, serverDir string, group []*Course) ([]timing.Zone, error) {
	regions, err := anvil.RegionsOf(serverDir, group[0].World)
	if err != nil {
		return nil, err
	}
	var areas []anvil.Area
	for _, c := range group {
		box := c.end.Around(finishReach, 0)
		areas = append(areas, anvil.Area{West: box.From[0], East: box.To[0], North: box.From[2], South: box.To[2]})
	}
	blocks, err := anvil.Floors(ctx, regions, areas, group[0].finishBlocks, maxFinishBlocks)
	if err != nil {
		return nil, err
	}
	return patchesOf(blocks), nil
}

func worldProblem(err error) i18n.Phrase {
	switch {
	case errors.Is(err, anvil.ErrNoRegions):
		return i18n.T("world_missing")
	case errors.Is(err, anvil.ErrTooMany):
		return i18n.T("world_too_many")
	}
	return i18n.T("world_unreadable", err)
}

// patchesOf gives the space above each flat group of blocks that touch. A huge mushroom that grew there is not flat.
func patchesOf(blocks [][3]int) (patches []timing.Zone) {
	left := map[[3]int]bool{}
	for _, block := range blocks {
		left[block] = true
	}
	for _, first := range blocks {
		if !left[first] {
			continue
		}
		delete(left, first)
		group := [][3]int{first}
		for i := 0; i < len(group); i++ {
			for n := range 3 * 3 * 3 {
				if near := [3]int{group[i][0] + n%3 - 1, group[i][1] + n/3%3 - 1, group[i][2] + n/9 - 1}; left[near] {
					delete(left, near)
					group = append(group, near)
				}
			}
		}
		if len(group) <= maxPatch && !slices.ContainsFunc(group, func(block [3]int) bool { return block[1] != first[1] }) {
			patches = append(patches, spaceAbove(group))
		}
	}
	return patches
}

// spaceAbove is one box if the blocks fill a rectangle.
func spaceAbove(blocks [][3]int) (zone timing.Zone) {
	y := blocks[0][1] + 1
	whole := timing.Box{From: [3]int{math.MaxInt, y, math.MaxInt}, To: [3]int{math.MinInt, y, math.MinInt}}
	for _, block := range blocks {
		x, z := block[0], block[2]
		whole = timing.Box{From: [3]int{min(whole.From[0], x), y, min(whole.From[2], z)}, To: [3]int{max(whole.To[0], x), y, max(whole.To[2], z)}}
		zone = append(zone, timing.Box{From: [3]int{x, y, z}, To: [3]int{x, y, z}})
	}
	if (whole.To[0]-whole.From[0]+1)*(whole.To[2]-whole.From[2]+1) == len(blocks) {
		return timing.Zone{whole}
	}
	return zone
}

func (c *Course) chooseFinish(patches []timing.Zone, group []*Course) {
	var own []timing.Zone
	contested := false
	for _, patch := range patches {
		way := c.wayTo(patch)
		// Courses that end within a block of each other share their finish.
		isNearer := func(other *Course) bool { return other.wayTo(patch) < way-1 }
		if way <= finishReach && !slices.ContainsFunc(group, isNearer) && (len(c.Checkpoints) > 0 || !patch.Overlaps(c.Start)) {
			own = append(own, patch)
			// All that is known of a course without checkpoints is its start, which may lie beside another's finish.
			contested = contested || len(c.Checkpoints) == 0 && slices.ContainsFunc(group, func(other *Course) bool {
				return other != c && len(other.Checkpoints) == 0 && other.wayTo(patch) <= finishReach
			})
		}
	}
	switch {
	case len(own) == 0:
		c.Notes = append(c.Notes, i18n.T("finish_not_found", finishReach))
	case len(own) == 1 && contested:
		c.Notes = append(c.Notes, i18n.T("finish_contested"))
	case len(own) == 1:
		at := own[0][0].From
		c.Finish, c.Notes = own[0], append(c.Notes, i18n.T("finish_found", fmt.Sprint(at[0], at[1], at[2])))
	default:
		c.Notes = append(c.Notes, i18n.T("finish_unclear", len(own)))
	}
}

func (c *Course) wayTo(patch timing.Zone) float64 {
	at := patch[0].From
	return math.Hypot(math.Hypot(float64(at[0])+0.5-c.end.X, float64(at[2])+0.5-c.end.Z), float64(at[1])-c.end.Y)
}
