package web

import (
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/chat"
	"tasidecar/internal/protocol"
	"tasidecar/internal/store"
)

// These types are all that a visitor can see, both as pages and as JSON.
// Version 1 of the API may gain fields, but never loses or changes one.

// millis is a time: a number in JSON, and mm:ss.mmm on a page.
type millis int64

func millisOf(d time.Duration) millis { return millis(d.Milliseconds()) }

func (m millis) String() string { return chat.Clock(time.Duration(m) * time.Millisecond) }

// Behind is the gap to a record, or nothing for the record itself.
func (m millis) Behind(record millis) string {
	if m <= record {
		return ""
	}
	return chat.Gap(time.Duration(m-record) * time.Millisecond)
}

type course struct {
	ID     string    `json:"id"`
	Name   string    `json:"name"`
	Styled chat.Text `json:"-"`
}

func courseOf(c store.Course) course {
	name := chat.Parse(c.Name)
	if name.Plain() == "" {
		name = chat.Literal(c.ID)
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
}

func runOf(r store.Run, rank int) run {
	method := r.Method
	if r.Imported {
		method = store.MethodImported // whatever the file claimed
	}
	return run{ID: r.ID, Rank: rank, Player: player{r.Player, r.Name}, Time: millisOf(r.Time), Method: method, At: r.At.UTC()}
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

// Next is the number of the page after.
func (p paging) Next() int { return p.Page + 1 }

type courseList struct {
	Courses []courseCard `json:"courses"`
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
}

type history struct {
	Player player `json:"player"`
	Bests  []run  `json:"bests"`
	Runs   []run  `json:"runs"`
	paging
}

type runDetail struct {
	run
	Measured *measured `json:"measured,omitempty"` // nil for an imported run
	Path     []point   `json:"path,omitempty"`
}

type measured struct {
	Ticks     int      `json:"ticks"`
	Counted   int      `json:"counted"`
	WallClock millis   `json:"wall_clock_ms"`
	PingMS    int64    `json:"ping_ms,omitempty"`
	Version   string   `json:"version,omitempty"`
	Splits    []millis `json:"splits_ms"`
}

func measuredOf(r store.Run) *measured {
	if r.Imported {
		return nil
	}
	m := &measured{Ticks: r.Ticks, Counted: r.Counted, WallClock: millisOf(r.WallClock), PingMS: r.Ping.Milliseconds(), Splits: []millis{}}
	if version, known := protocol.Lookup(r.Protocol); known {
		if m.Version = version.Name; version.First != version.Name {
			m.Version = version.First + "–" + version.Name
		}
	}
	for _, split := range r.Splits {
		m.Splits = append(m.Splits, millisOf(split))
	}
	return m
}
