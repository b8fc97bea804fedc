package web

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/records"
)

type event struct {
	course            // its id and name
	From    time.Time `json:"from"`
	To      time.Time `json:"to"`
	State   string    `json:"state"` // coming, open or closed
	Scoring string    `json:"scoring"`
	Courses []course  `json:"courses"`
}

type eventList struct {
	Events []event `json:"events"`
}

// OpenFirst has the open ones that end soonest, then those that come next, and then the latest that are over.
func (l eventList) OpenFirst() []event {
	order := map[string]int{"open": 0, "coming": 1, "closed": 2}
	return slices.SortedStableFunc(slices.Values(l.Events), func(a, b event) int {
		return cmp.Or(order[a.State]-order[b.State], cmp.Compare(a.away(), b.away()))
	})
}

// away is how far the next or the last change of its State is from now.
func (e event) away() time.Duration {
	if e.State == "coming" {
		return time.Until(e.From)
	}
	return time.Until(e.To).Abs()
}

// Left words the time until an event opens or closes.
func (p page) Left(e event) (string, error) {
	minutes := int((e.away() + time.Minute - 1) / time.Minute)
	left, err := p.Say("minutes", minutes)
	if minutes >= 24*60 {
		left, err = p.Say("days", minutes/60/24, minutes/60%24)
	} else if minutes >= 60 {
		left, err = p.Say("hours", minutes/60, minutes%60)
	}
	if err != nil {
		return "", err
	}
	return p.Say("left_"+e.State, left)
}

type season struct {
	Name    string    `json:"name"`
	From    time.Time `json:"from,omitzero"`
	To      time.Time `json:"to,omitzero"`
	Players int       `json:"players"`
	Events  []event   `json:"events"`
}

type seasonList struct {
	Seasons []season `json:"seasons"`
}

// standings is a board of several courses: an event, or all the courses of a season.
type standings struct {
	Event   *event     `json:"event,omitempty"`
	Season  string     `json:"season,omitempty"`
	Scoring string     `json:"scoring"`
	Rows    []standing `json:"rows"`
	paging
}

// HasMedals reports whether anybody on the page has one.
func (s standings) HasMedals() bool {
	return slices.ContainsFunc(s.Rows, func(row standing) bool { return row.Gold+row.Silver+row.Bronze > 0 })
}

type standing struct {
	Rank    int    `json:"rank"`
	First   bool   `json:"first,omitempty"`
	Player  player `json:"player"`
	Points  int    `json:"points"`
	Time    millis `json:"time_ms"`
	Courses int    `json:"courses"`
	Gold    int    `json:"gold"`
	Silver  int    `json:"silver"`
	Bronze  int    `json:"bronze"`
	// Shares says where the points of a points event come from, in the order of its courses.
	Shares []share `json:"shares,omitempty"`
}

type share struct {
	Course course `json:"course"`
	Points int    `json:"points"`
	Time   millis `json:"time_ms"`
}

func (s source) findEvent(ctx context.Context, id string) (*event, error) {
	events, err := s.allEvents(ctx)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(events, func(e event) bool { return e.ID == id }); i >= 0 {
		return &events[i], nil
	}
	return nil, records.ErrNotFound
}

func (s source) events(r *http.Request) (any, error) {
	events, err := s.allEvents(r.Context())
	return eventList{events}, err
}

func (s source) event(r *http.Request) (any, error) {
	e, err := s.findEvent(r.Context(), r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	return s.standings(r, standings{Event: e, Scoring: e.Scoring}, records.InEvent(e.ID))
}

func (s source) overall(r *http.Request) (any, error) {
	name := r.URL.Query().Get("season")
	return s.standings(r, standings{Season: name, Scoring: "points"}, records.InSeason(name))
}

func (s source) standings(r *http.Request, view standings, period records.Period) (any, error) {
	page, paging, err := s.boardPage(r, records.OverallBoard(period))
	view.Rows, view.paging = []standing{}, paging
	for _, row := range page.Rows {
		view.Rows = append(view.Rows, standing{
			Rank: row.Rank, First: row.First, Player: player{row.Player, row.Name}, Points: row.Points, Time: millisOf(row.Time),
			Courses: row.Courses, Gold: row.Gold, Silver: row.Silver, Bronze: row.Bronze,
		})
	}
	if err == nil && view.Event != nil && view.Scoring == "points" {
		err = s.addShares(r.Context(), view, period)
	}
	return view, err
}

func (s source) addShares(ctx context.Context, view standings, period records.Period) error {
	var players []uuid.UUID
	for _, row := range view.Rows {
		players = append(players, row.Player.UUID)
	}
	all, err := s.store.PointsByCourse(ctx, period, players)
	points := map[records.PlayerOnCourse]records.CoursePoints{}
	for _, one := range all {
		points[one.PlayerOnCourse] = one
	}
	for i, row := range view.Rows {
		for _, c := range view.Event.Courses {
			if one, scored := points[records.PlayerOnCourse{Player: row.Player.UUID, Course: c.ID}]; scored {
				view.Rows[i].Shares = append(view.Rows[i].Shares, share{c, one.Points, millisOf(one.Time)})
			}
		}
	}
	return err
}

// seasons gives each the events that opened in it.
func (s source) seasons(r *http.Request) (any, error) {
	stored, err := s.store.Seasons(r.Context())
	if err != nil {
		return nil, err
	}
	events, err := s.allEvents(r.Context())
	list := seasonList{Seasons: []season{}}
	for _, one := range stored {
		during := slices.DeleteFunc(slices.Clone(events), func(e event) bool { return e.From.Before(one.From) || !e.From.Before(one.To) })
		list.Seasons = append(list.Seasons, season{one.Name, one.From, one.To, one.Players, during})
	}
	return list, err
}
