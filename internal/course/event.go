package course

import "time"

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
