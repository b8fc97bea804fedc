package web

import (
	"net/http"
	"strings"
)

// maxFound is the most players, and the most courses, that a search lists.
const maxFound = 30

type found struct {
	Query   string   `json:"query"`
	Players []player `json:"players"`
	Courses []course `json:"courses"`
	// These say that there are more than are listed.
	MorePlayers bool `json:"more_players,omitempty"`
	MoreCourses bool `json:"more_courses,omitempty"`
}

// maxSearched is in bytes, and longer than any name.
const maxSearched = 1024

// search finds players and courses by any part of their names, beginnings first.
func (s source) search(r *http.Request) (any, error) {
	view := found{Query: typed(r.URL.Query().Get("name")), Players: []player{}, Courses: []course{}}
	if view.Query == "" || len(view.Query) > maxSearched {
		return view, nil
	}
	players, err := s.store.PublicPlayers(r.Context(), view.Query, false, maxFound+1)
	if err != nil {
		return nil, err
	}
	for _, p := range cut(players, 1, maxFound) {
		view.Players = append(view.Players, player{p.ID, p.Name})
	}
	d, err := s.directory(r.Context())
	if err != nil {
		return nil, err
	}
	var others []course
	part := strings.ToLower(view.Query)
	for _, c := range d.byName {
		if strings.HasPrefix(c.searched, part) || c.ID == part {
			view.Courses = append(view.Courses, c)
		} else if len(others) <= maxFound && strings.Contains(c.searched, part) {
			others = append(others, c)
		}
	}
	all := append(view.Courses, others...)
	view.Courses, view.MoreCourses, view.MorePlayers = cut(all, 1, maxFound), len(all) > maxFound, len(players) > maxFound
	return view, nil
}
