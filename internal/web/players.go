package web

import (
	"context"
	"errors"
	"net/http"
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
	bests, err := s.store.Bests(ctx, who.ID)
	if err != nil {
		return nil, err
	}
	courses, err := s.courseNames(ctx)
	row := func(stored records.Run, rank int) run {
		row := runOf(stored, rank)
		row.Course = courses[stored.Course]
		return row
	}

	view := history{Player: player{who.ID, who.Name}, Bests: []run{}, Runs: []run{}, paging: pagingOf(page, runsPerPage, total)}
	for _, best := range bests {
		view.Bests = append(view.Bests, row(best.Run, best.Rank))
	}
	for _, stored := range runs {
		view.Runs = append(view.Runs, row(stored, 0))
	}
	return view, err
}

// BestsByName is Bests in the order in which the site lists courses.
func (h history) BestsByName() []run {
	var courses []course
	byCourse := map[string]run{}
	for _, best := range h.Bests {
		courses, byCourse[best.Course.ID] = append(courses, best.Course), best
	}
	sortByName(courses)
	bests := make([]run, len(courses))
	for i, c := range courses {
		bests[i] = byCourse[c.ID]
	}
	return bests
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
	courses, err := s.courseNames(r.Context())
	beginning := strings.ToLower(view.Query)
	for _, c := range courses {
		if strings.HasPrefix(strings.ToLower(typed(c.Name)), beginning) || c.ID == beginning {
			view.Courses = append(view.Courses, c)
		}
	}
	sortByName(view.Courses)
	view.Courses = view.Courses[:min(len(view.Courses), maxFound)]
	return view, err
}
