package config

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"tasidecar/internal/i18n/input"
	"tasidecar/scoreboard"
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

const (
	maxEvents       = 1000
	maxEventCourses = 500
	maxPlace        = 10_000

	instantExample = "2027-01-09 20:00"
)

var (
	placeRange = regexp.MustCompile(`^(\d+)(?:-(\d+))?$`)
	// yearFirst keeps to the dates that cannot be misread: a whole year first, and a 24-hour clock.
	yearFirst = regexp.MustCompile(`^\d{4}\D.*(\d|Z|UTC)$`)
)

func (c *Config) readEvents(root *table) {
	lines := map[string]int{}
	for _, t := range root.list("event", func(t *table) { readEvent(t) }) {
		event := readEvent(t)
		t.require("id", `give the event one that no other will have, like id = "winter_cup"`)
		t.require("courses", `list them, like courses = ["dash", "tower"]`)
		t.require("from", "write when it opens, like from = %q", instantExample)
		t.require("to", `write when it closes, like to = "2027-01-10 22:00"`)
		// An event's objective is named by the short form of its id.
		short := scoreboard.Short(event.ID)
		if line, taken := lines[short]; taken && event.ID != "" {
			t.get("id").problem("is also the id, or its short form, of the event at line %d; give each event its own", line)
		}
		lines[short] = event.Line
		if c.Events = append(c.Events, event); len(c.Events) > maxEvents {
			t.problem("there are over %d; remove old ones", maxEvents)
			return
		}
	}
}

func readEvent(t *table) Event {
	id := t.get("id").title("cup")
	event := Event{
		Line:    t.line,
		Name:    cmp.Or(t.get("name").title("&6Winter Cup"), id),
		From:    t.get("from").instant(),
		To:      t.get("to").instant(),
		Scoring: cmp.Or(choice(t.get("scoring"), ScoreByTime, ScoreByPoints), ScoreByTime),
		OnPlace: t.get("on_place").prizes(),
	}
	if id != "" {
		event.ID = IDFor(id)
	}
	courses := t.get("courses")
	if n := len(courses.items()); courses.isSet() && (n == 0 || n > maxEventCourses) {
		courses.problem("has %d; list from 1 to %d courses", n, maxEventCourses)
	}
	for _, item := range courses.items() {
		event.Courses = append(event.Courses, item.title("dash"))
	}
	if !event.To.IsZero() && !event.To.After(event.From) {
		t.get("to").problem("is not after from, so the event would never be open")
	}
	return event
}

// instant reads a date with a time of day, in the machine's time zone unless it
// has an offset. It gives the zero time if there is none.
func (v value) instant() time.Time {
	switch raw := v.raw.(type) {
	case nil:
		return time.Time{}
	case time.Time:
		return raw
	case toml.LocalDateTime:
		return raw.AsTime(time.Local)
	}
	at, ok := parseInstant(fmt.Sprint(v.raw))
	if !ok {
		v.problem(`is not a date with a time of day; write the year first, like %q, or with an offset from UTC, like "%[1]s +09:00"`, instantExample)
	}
	return at
}

func parseInstant(text string) (time.Time, bool) {
	at, hasClock, _ := input.Dates{Zone: time.Local}.Parse(text)
	if !hasClock || !yearFirst.MatchString(strings.TrimSpace(input.Fold(text))) {
		return time.Time{}, false
	}
	return at, true
}

func (v value) prizes() []Prize {
	if _, ok := as[map[string]any](v, `it like { 1 = ["give {player} diamond"], 2-10 = ["give {player} cake"] }`); !ok {
		return nil
	}
	t, _ := v.table()
	var prizes []Prize
	for _, key := range slices.Sorted(maps.Keys(t.entries)) {
		prize := Prize{Commands: t.get(key).commands(placePlaceholders)}
		if ends := placeRange.FindStringSubmatch(key); ends != nil {
			prize.First, _ = strconv.Atoi(ends[1])
			prize.Last, _ = strconv.Atoi(cmp.Or(ends[2], ends[1]))
		}
		if prize.First < 1 || prize.Last < prize.First || prize.Last > maxPlace {
			t.get(key).problem("is not a place; write a number like 1, or a range like 4-10, up to %d", maxPlace)
		}
		prizes = append(prizes, prize)
	}
	slices.SortStableFunc(prizes, func(a, b Prize) int { return a.First - b.First })
	return prizes
}
