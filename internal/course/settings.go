package course

import "tasidecar/timing"

// Settings are what the config says of courses.
type Settings struct {
	// Path is the config's file, which notes name.
	Path               string
	DataDir, ServerDir string
	// Worlds holds the folders to scan for pads.
	Worlds   []string
	Entries  []Entry
	Defaults Rules
	// Commands are run for every course, before its own.
	Commands Commands
	Events   []Event
	// Holograms are checked for courses and events that do not exist.
	Holograms []Mention
}

// Mention is a line of the config that names a course or an event, as written.
type Mention struct {
	Line          int
	Course, Event string
}

// Entry is a [[course]] of the config. It may leave out its zones, to refine a course
// made of pads or marked in the game.
type Entry struct {
	// Line is where the entry starts.
	Line int
	ID   string
	// Alias is the name that the entry has in place of an id, if it does. ID is
	// then made from it.
	Alias string
	// Name has & colour codes. It and Short are empty unless the file has them.
	Name, Short   string
	Start, Finish timing.Zone
	Checkpoints   []Checkpoint
	Rules         Rules
}
