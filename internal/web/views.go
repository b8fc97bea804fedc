package web

import (
	"fmt"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/records"
)

// A view is all that a visitor can see, both as a page and as JSON.
// Version 1 of the API may gain fields, but never loses or changes one.

// millis is a time: a number in JSON, and mm:ss.mmm on a page.
type millis int64

func millisOf(d time.Duration) millis { return millis(d.Milliseconds()) }

func (m millis) String() string { return i18n.Clock(time.Duration(m) * time.Millisecond) }

// Behind is the gap to a record, or nothing for the record itself.
func (m millis) Behind(record millis) string {
	if m <= record {
		return ""
	}
	return m.Gap(record)
}

// Gap is the difference from another time, with its sign.
func (m millis) Gap(other millis) string { return i18n.Gap(time.Duration(m-other) * time.Millisecond) }

// Seconds is for a short length of time.
func (m millis) Seconds() string { return fmt.Sprintf("%.3f", float64(m)/1000) }

type course struct {
	ID     string    `json:"id"`
	Name   string    `json:"name"`
	Styled text.Text `json:"-"`

	// In a directory, place is its index by name, and searched the name as a search compares it.
	place    int
	searched string
	// Gone is set for one of an event that the records no longer have, and so has no page.
	Gone bool `json:"-"`
}

func courseOf(c records.Course) course {
	name := text.Parse(c.Name)
	if name.Plain() == "" {
		name = text.Literal(c.ID)
	}
	return course{ID: c.ID, Name: name.Plain(), Styled: name}
}

type player struct {
	UUID uuid.UUID `json:"uuid"`
	Name string    `json:"name"`
}

// run is a row of any list. What the list itself says is left out.
type run struct {
	ID     int64     `json:"id"`
	Rank   int       `json:"rank,omitempty"`
	Course course    `json:"course,omitzero"`
	Player player    `json:"player"`
	Time   millis    `json:"time_ms"`
	Method string    `json:"method"`
	At     time.Time `json:"at"`

	AtMost millis `json:"at_most_ms,omitempty"`
	Falls  int    `json:"falls,omitempty"`
	// First marks the earliest among those who share a rank.
	First bool `json:"first,omitempty"`
	// OldLayout is set if the run no longer ranks because the course's zones have changed.
	OldLayout bool   `json:"old_layout,omitempty"`
	Season    string `json:"season,omitempty"`
	// IsRecord is set only on a run's page.
	IsRecord bool `json:"is_record,omitempty"`
	// SumOfBest is set only for a player's bests, on a course with checkpoints.
	SumOfBest millis `json:"sum_of_best_ms,omitempty"`
}

func runOf(r records.Run, rank int) run {
	view := run{
		ID: r.ID, Rank: rank, Player: player{r.Player, r.Name}, Time: millisOf(r.Time), Method: r.Method, At: r.At.UTC(),
		AtMost: millisOf(r.AtMost), Falls: r.Falls, OldLayout: r.OldRevision && !r.Ranks, Season: r.Season,
	}
	if r.Imported {
		view.Method, view.AtMost = records.MethodImported, 0 // whatever the file claimed
	}
	return view
}

// runsOf gives the best runs on a page of one course's board.
func runsOf(rows []records.Row) []run {
	runs := make([]run, len(rows))
	for i, row := range rows {
		runs[i] = runOf(row.Best, row.Rank)
		runs[i].First = row.First
	}
	return runs
}

type paging struct {
	Page  int  `json:"page"`
	Total int  `json:"total"`
	More  bool `json:"more"`
	last  int
}

func pagingOf(page, size, total int) paging {
	last := max(1, (total+size-1)/size)
	return paging{Page: page, Total: total, More: page < last, last: last}
}

// Previous is the number of the page before, or of the last if this one is past the end.
func (p paging) Previous() int { return min(p.Page-1, p.last) }

// Last is the number of the last page.
func (p paging) Last() int { return p.last }

// Next is the number of the page after.
func (p paging) Next() int { return p.Page + 1 }

type courseList struct {
	Courses []courseCard `json:"courses"`
	Season  string       `json:"season,omitempty"`
	Events  []event      `json:"-"` // those that are not over
	paging
}

type courseCard struct {
	course
	Players int   `json:"players"`
	Top     []run `json:"top"`
}

type ranking struct {
	Course course `json:"course"`
	Record millis `json:"record_ms,omitempty"`
	Runs   []run  `json:"runs"`
	paging
	Season string `json:"season,omitempty"`
	Event  *event `json:"event,omitempty"`

	// Only the first page has these.
	Records    []run      `json:"records,omitempty"`
	Falls      []fallSpot `json:"falls,omitempty"`
	RecordPath []point    `json:"-"`
}

type fallSpot struct {
	X     int `json:"x"`
	Y     int `json:"y"`
	Z     int `json:"z"`
	Falls int `json:"falls"`
}
