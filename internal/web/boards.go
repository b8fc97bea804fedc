package web

import (
	"context"
	"net/http"
	"slices"
	"time"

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
	return view, err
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
