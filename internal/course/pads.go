package course

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tasidecar/internal/course/pads"
	"tasidecar/timing"
)

// Why is the reason that a pad is part of no course.
type Why uint8

// The reasons.
const (
	// NoPartner is a start with no finish of its name in its world, or the reverse.
	NoPartner Why = iota
	// BadName is a command block that is empty, or holds too much to be a name.
	BadName
	// Elsewhere is a pad whose course is in another world.
	Elsewhere
)

// StrayPad is a pad that is part of no course.
type StrayPad struct {
	pads.Pad
	World string
	Why   Why
}

func (s StrayPad) String() string {
	partner := "note block"
	if s.Kind == pads.Finish {
		partner = "jukebox"
	}
	place := fmt.Sprintf("at %d %d %d in %s", s.At[0], s.At[1], s.At[2], s.World)
	switch s.Why {
	case BadName:
		return fmt.Sprintf("the %s pad %s has no usable name; write up to %d characters in its command block", s.Kind, place, MaxName)
	case Elsewhere:
		return fmt.Sprintf("the %s pad %q %s is unused, since its course is in another world; give it another name", s.Kind, s.Text, place)
	default:
		return fmt.Sprintf("the %s pad %q %s has no partner; put a %s on a command block with the same text, in the same world", s.Kind, s.Text, place, partner)
	}
}

// padSet is the pads of one name in one world.
type padSet struct {
	world, scriptWorld string
	folder             string // its name
	pads               []pads.Pad
}

// zone is the block above each pad of a kind. The feet of a player who stands
// on the pad are at the very bottom of it, and timing counts a footprint that
// overlaps by any amount, as the game does when it holds a player on an edge.
func (s *padSet) zone(kind pads.Kind) timing.Zone {
	var zone timing.Zone
	for _, pad := range s.pads {
		if pad.Kind == kind {
			above := [3]int{pad.At[0], pad.At[1] + 1, pad.At[2]}
			zone = append(zone, timing.Box{From: above, To: above})
		}
	}
	return zone
}

// name is the text of the first start, or else of the first finish.
func (s *padSet) name() string {
	first := max(0, slices.IndexFunc(s.pads, func(p pads.Pad) bool { return p.Kind == pads.Start }))
	return strings.TrimSpace(s.pads[first].Text)
}

func (s *padSet) isPaired() bool {
	return slices.ContainsFunc(s.pads, func(p pads.Pad) bool { return p.Kind != s.pads[0].Kind })
}

func (c *Catalog) addStrays(set *padSet, why Why) {
	for _, pad := range set.pads {
		c.strays = append(c.strays, StrayPad{Pad: pad, World: set.scriptWorld, Why: why})
	}
}

// groupPads sorts the pads in the listed folders by course id. Each id has a
// set for each world, in the order of the folders.
func (c *Catalog) groupPads(folders []string, regions []pads.Region) map[string][]*padSet {
	groups := map[string][]*padSet{}
	for _, folder := range folders {
		for _, region := range regions {
			if region.Folder != folder {
				continue
			}
			for _, pad := range region.Pads {
				if CheckName(pad.Text) != nil {
					c.strays = append(c.strays, StrayPad{Pad: pad, World: region.ScriptWorld, Why: BadName})
					continue
				}
				id := IDFor(pad.Text)
				i := slices.IndexFunc(groups[id], func(s *padSet) bool {
					return s.world == region.World && s.scriptWorld == region.ScriptWorld
				})
				if i < 0 {
					i, groups[id] = len(groups[id]), append(groups[id], &padSet{world: region.World, scriptWorld: region.ScriptWorld, folder: filepath.Base(folder)})
				}
				groups[id][i].pads = append(groups[id][i].pads, pad)
			}
		}
	}
	return groups
}

// choosePads picks the set in the wanted world, or else the first that has both
// kinds, or else the first. It gives nil if there is none.
func choosePads(sets []*padSet, wanted string) *padSet {
	var best *padSet
	score := func(s *padSet) (n int) {
		for _, good := range []bool{s.scriptWorld == wanted, s.world == wanted, s.isPaired()} {
			if n *= 2; good {
				n++
			}
		}
		return n
	}
	for _, set := range sets {
		if best == nil || score(set) > score(best) {
			best = set
		}
	}
	return best
}
