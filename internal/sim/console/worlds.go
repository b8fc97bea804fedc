package console

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"strings"

	"github.com/google/uuid"
)

// World is where a player is, as commands can find out.
type World struct {
	// ID is in the player's tags on a server with plugins, unless it is zero.
	ID   uuid.UUID
	Main bool
	// Name is empty before 1.16.
	Name string
}

// SetSoftware replaces the server by one of another family.
func (s *Server) SetSoftware(software Software) {
	s.mainThread.Lock()
	defer s.mainThread.Unlock()
	s.software = software
}

// SetWorld puts a player in a world. Until then, testfor, data and execute if find no such player.
func (s *Server) SetWorld(player string, world World) {
	defer s.lock()()
	s.worlds[player] = world
}

var (
	// Before 1.13 a selector's values have no quotes.
	oldSelector = regexp.MustCompile(`^@a\[name=(\w+)(,rm=0)?\]$`)
	newSelector = regexp.MustCompile(`^@a\[name="([^"]+)"(,distance=0\.\.)?\]$`)
)

// find takes a name or a selector. A distance keeps that to the console's own world.
func (s *Server) find(target string, selector *regexp.Regexp) (name string, world World, found bool) {
	name, mainOnly := target, false
	if match := selector.FindStringSubmatch(target); match != nil {
		name, mainOnly = match[1], match[2] != ""
	}
	world, found = s.worlds[name]
	return name, world, found && (world.Main || !mainOnly)
}

func (s *Server) tags(world World) map[string]string {
	tags := map[string]string{"Dimension": "0"}
	if world.Name != "" {
		tags["Dimension"] = `"` + world.Name + `"`
	}
	if s.software != Vanilla && world.ID != uuid.Nil {
		tags["WorldUUIDMost"] = fmt.Sprint(int64(binary.BigEndian.Uint64(world.ID[:8])), "L")
		tags["WorldUUIDLeast"] = fmt.Sprint(int64(binary.BigEndian.Uint64(world.ID[8:])), "L")
	}
	return tags
}

// askWorld runs the commands that tell of a player's world. It needs s.mu.
func (s *Server) askWorld(words []string) (reply string, known bool) {
	switch old, command := s.scoreboard.dialect == Old, strings.Join(words, " "); {
	case old && words[0] == "testfor" && len(words) == 3:
		return s.testfor(words[1], words[2]), true
	case !old && strings.HasPrefix(command, "data get entity ") && len(words) == 5:
		name, world, found := s.find(words[3], newSelector)
		if !found {
			return "No entity was found", true
		}
		if value, has := s.tags(world)[words[4]]; has {
			return name + " has the following entity data: " + value, true
		}
		return "Found no elements matching " + words[4], true
	case !old && strings.HasPrefix(command, "execute if entity ") && len(words) == 4:
		if _, _, found := s.find(words[3], newSelector); found {
			return "Test passed, count: 1", true
		}
		return "Test failed", true
	}
	return "", false
}

func (s *Server) testfor(target, wanted string) string {
	name, world, found := s.find(target, oldSelector)
	switch {
	case !found && oldSelector.MatchString(target):
		return "" // Bukkit runs the command once for each match.
	case !found:
		return "The entity UUID provided is in an invalid format"
	}
	for tag := range strings.SplitSeq(strings.Trim(wanted, "{}"), ",") {
		if key, value, _ := strings.Cut(tag, ":"); s.tags(world)[key] != value {
			return name + " did not match the required data structure"
		}
	}
	return s.scoreboard.done("Found "+name, "")
}
