package course

import (
	"fmt"
	"time"
)

// Scoring is how an event adds up its courses.
type Scoring string

// The values of event.scoring.
const (
	ScoreByTime   Scoring = "time"
	ScoreByPoints Scoring = "points"
)

// Event is an [[event]] entry: a tournament.
type Event struct {
	// Line is where the entry starts.
	Line int
	ID   string
	// Name has & colour codes. It is the id as written if the entry has no name.
	Name string
	// Courses holds ids or names, as written. Catalog.Events gives ids.
	Courses []string
	// A run counts if it finishes at From or later, and before To.
	From, To time.Time
	Scoring  Scoring
	// OnPlace is in the order of places. Its ranges may overlap.
	OnPlace []Prize
	// Unknown has those of Courses that the catalog lacks.
	Unknown []string
	// Earlier counts the events that had the id before this one. Only the records know.
	Earlier int
}

// PastID is what the records call the event once a later one has taken its id. No config can have such an id.
func (e Event) PastID() string { return fmt.Sprint(e.ID, ".", e.Earlier+1) }

// Key names the event for good, in what must happen only once.
func (e Event) Key() string {
	if e.Earlier == 0 {
		return e.ID
	}
	return e.PastID()
}

// Prize is the commands for the places from First to Last.
type Prize struct {
	First, Last int
	Commands    []string
}

// Commands gives all that a place in the final standings earns.
func (e Event) Commands(rank int) []string {
	var commands []string
	for _, prize := range e.OnPlace {
		if rank >= prize.First && rank <= prize.Last {
			commands = append(commands, prize.Commands...)
		}
	}
	return commands
}
