package web

import (
	"context"
	"errors"
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"

	"tasidecar/internal/i18n/input"
	"tasidecar/internal/records"
)

// maxFound is the most players, and the most courses, that a search lists.
const maxFound = 30

type history struct {
	Player player `json:"player"`
	Bests  []run  `json:"bests"`
	Runs   []run  `json:"runs"`
	paging
	// AllBests counts those on every page.
	AllBests int `json:"-"`
}

type found struct {
	Query   string   `json:"query"`
	Players []player `json:"players"`
	Courses []course `json:"courses"`
}

// typed takes full-width letters, as a Japanese keyboard gives them, for plain ones.
func typed(text string) string { return strings.TrimSpace(input.Fold(text)) }

func (s source) findPlayer(ctx context.Context, text string) (records.Player, error) {
	if _, err := uuid.Parse(text); err == nil {
		return s.store.FindPlayer(ctx, text)
	}
	for _, name := range []string{text, typed(text)} {
		if players, err := s.store.PublicPlayers(ctx, name, true, 1); err != nil {
			return records.Player{}, err
		} else if len(players) > 0 {
			return players[0], nil
		}
	}
	return records.Player{}, records.ErrNotFound
}

func (s source) player(r *http.Request) (any, error) { return s.history(r, r.PathValue("id")) }

// coursesOfBests gives those of a player's bests that a request shows. The API has promised
// them all, by id. The site shows them by pages, the newest first.
func (s source) coursesOfBests(r *http.Request, who uuid.UUID, page int) ([]string, error) {
	all := func(string) bool { return true }
	if strings.HasPrefix(r.URL.Path, "/api/") {
		courses, err := s.store.NewestBests(r.Context(), who, math.MaxInt, all)
		return slices.Sorted(slices.Values(courses)), err
	}
	courses, err := s.store.NewestBests(r.Context(), who, page*runsPerPage, all)
	return cut(courses, page, runsPerPage), err
}

// playerOrSearch shows the player with exactly that name, or else searches.
func (s source) playerOrSearch(r *http.Request) (any, error) {
	view, err := s.history(r, typed(r.URL.Query().Get("name")))
	if errors.Is(err, records.ErrNotFound) && r.URL.Query().Has("name") {
		return s.search(r)
	}
	return view, err
}

func (s source) history(r *http.Request, name string) (any, error) {
	ctx := r.Context()
	page, err := pageNumber(r)
	if err != nil {
		return nil, err
	}
	who, err := s.findPlayer(ctx, name)
	if err != nil {
		return nil, err
	}
	runs, total, err := s.store.History(ctx, records.HistoryQuery{Player: who.ID, Public: true, Offset: (page - 1) * runsPerPage, Limit: runsPerPage})
	if err != nil {
		return nil, err
	}
	if total == 0 { // hidden, or someone who only joined, which is nobody's business
		return nil, records.ErrNotFound
	}
	courses, err := s.coursesOfBests(r, who.ID, page)
	if err != nil {
		return nil, err
	}
	bests, err := s.store.Bests(ctx, who.ID, courses...)
	if err != nil {
		return nil, err
	}
	d, err := s.directory(ctx)
	if err != nil {
		return nil, err
	}
	row := func(stored records.Run, rank int) run {
		row := runOf(stored, rank)
		row.Course = d.courses[stored.Course]
		return row
	}

	view := history{Player: player{who.ID, who.Name}, Bests: []run{}, Runs: []run{}, paging: pagingOf(page, runsPerPage, total)}
	for _, best := range bests {
		view.Bests = append(view.Bests, row(best.Run, best.Rank))
	}
	for _, stored := range runs {
		view.Runs = append(view.Runs, row(stored, 0))
	}
	view.AllBests, err = s.store.CountBests(ctx, who.ID)
	return view, err
}

// BestsByName is Bests in the order in which the site lists courses.
func (h history) BestsByName() []run {
	return slices.SortedFunc(slices.Values(h.Bests), func(a, b run) int { return a.Course.place - b.Course.place })
}

// search finds players and courses by the beginnings of their names.
func (s source) search(r *http.Request) (any, error) {
	view := found{Query: typed(r.URL.Query().Get("name")), Players: []player{}, Courses: []course{}}
	if view.Query == "" {
		return view, nil
	}
	players, err := s.store.PublicPlayers(r.Context(), view.Query, false, maxFound)
	if err != nil {
		return nil, err
	}
	for _, p := range players {
		view.Players = append(view.Players, player{p.ID, p.Name})
	}
	d, err := s.directory(r.Context())
	if err != nil {
		return nil, err
	}
	beginning := strings.ToLower(view.Query)
	for _, c := range d.byName {
		if len(view.Courses) < maxFound && (strings.HasPrefix(c.searched, beginning) || c.ID == beginning) {
			view.Courses = append(view.Courses, c)
		}
	}
	return view, nil
}
