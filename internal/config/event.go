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

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/i18n/input"
	"tasidecar/internal/i18n/input/setting"
	"tasidecar/scoreboard"
)

const (
	maxEvents       = 1000
	maxEventCourses = 500
	maxPlace        = 10_000

	instantExample = "2027-01-09 20:00"
)

var (
	placePlaceholders = []string{"{player}", "{uuid}", "{event}", "{name}", "{rank}"}

	placeRange = regexp.MustCompile(`^(\d+)(?:-(\d+))?$`)
	// yearFirst keeps to the dates that cannot be misread: a whole year first, and a 24-hour clock.
	yearFirst = regexp.MustCompile(`^\d{4}\D.*(\d|Z|UTC)$`)
)

func (c reader) readEvents(root *setting.Table) {
	lines := map[string]int{}
	for _, t := range root.List("event", func(t *setting.Table) { readEvent(t) }) {
		event := readEvent(t)
		t.Require("id", i18n.T("event_needs_id"))
		t.Require("courses", i18n.T("event_needs_courses"))
		t.Require("from", i18n.T("event_needs_from", i18n.Quote(instantExample)))
		t.Require("to", i18n.T("event_needs_to"))
		// An event's objective is named by the short form of its id.
		short := scoreboard.Short(event.ID)
		if line, taken := lines[short]; taken && event.ID != "" {
			t.Get("id").Problem("event_id_twice", line)
		}
		lines[short] = event.Line
		if c.Events = append(c.Events, event); len(c.Events) > maxEvents {
			t.Problem("too_many_events", maxEvents)
			return
		}
	}
}

func readEvent(t *setting.Table) course.Event {
	id := readTitle(t.Get("id"), "cup")
	event := course.Event{
		Line:    t.Line,
		Name:    cmp.Or(readTitle(t.Get("name"), "&6Winter Cup"), id),
		From:    readInstant(t.Get("from")),
		To:      readInstant(t.Get("to")),
		Scoring: cmp.Or(setting.Choice(t.Get("scoring"), course.ScoreByTime, course.ScoreByPoints), course.ScoreByTime),
		OnPlace: readPrizes(t.Get("on_place")),
	}
	if id != "" {
		event.ID = course.IDFor(id)
	}
	courses := t.Get("courses")
	if n := len(courses.Items()); courses.IsSet() && (n == 0 || n > maxEventCourses) {
		courses.Problem("event_course_count", n, maxEventCourses)
	}
	for _, item := range courses.Items() {
		event.Courses = append(event.Courses, readTitle(item, "dash"))
	}
	if !event.To.IsZero() && !event.To.After(event.From) {
		t.Get("to").Problem("event_ends_first")
	}
	return event
}

// readInstant reads a date with a time of day, in the machine's time zone unless it
// has an offset. It gives the zero time if there is none.
func readInstant(v setting.Value) time.Time {
	switch raw := v.Raw.(type) {
	case nil:
		return time.Time{}
	case time.Time:
		return raw
	case toml.LocalDateTime:
		return raw.AsTime(time.Local)
	}
	at, ok := parseInstant(fmt.Sprint(v.Raw))
	if !ok {
		v.Problem("not_an_instant", instantExample)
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

func readPrizes(v setting.Value) []course.Prize {
	if _, ok := setting.As[map[string]any](v, i18n.T("want_like", `{ 1 = ["give {player} diamond"], 2-10 = ["give {player} cake"] }`)); !ok {
		return nil
	}
	t, _ := v.Table()
	var prizes []course.Prize
	for _, key := range slices.Sorted(maps.Keys(t.Entries)) {
		prize := course.Prize{Commands: course.ReadCommandList(t.Get(key), placePlaceholders)}
		if ends := placeRange.FindStringSubmatch(key); ends != nil {
			prize.First, _ = strconv.Atoi(ends[1])
			prize.Last, _ = strconv.Atoi(cmp.Or(ends[2], ends[1]))
		}
		if prize.First < 1 || prize.Last < prize.First || prize.Last > maxPlace {
			t.Get(key).Problem("not_a_place", maxPlace)
		}
		prizes = append(prizes, prize)
	}
	slices.SortStableFunc(prizes, func(a, b course.Prize) int { return a.First - b.First })
	return prizes
}
