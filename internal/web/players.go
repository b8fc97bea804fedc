package web

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"

	"tasidecar/internal/i18n/input"
	"tasidecar/internal/records"
)

type history struct {
	Player player `json:"player"`
	Bests  []run  `json:"bests"`
	Runs   []run  `json:"runs"`
	paging
	// Overall is their place in the season or the event that is shown, and Seasons those in the past ones.
	Overall *place  `json:"overall,omitempty"`
	Seasons []place `json:"seasons,omitempty"`
	Season  string  `json:"season,omitempty"`
	Event   *event  `json:"event,omitempty"`
	// AllBests counts those on every page.
	AllBests int `json:"-"`
}

type place struct {
	Season  string `json:"season,omitempty"`
	Rank    int    `json:"rank"`
	Points  int    `json:"points"`
	Courses int    `json:"courses"`
}

func placeOf(season string, p records.Place) place { return place{season, p.Rank, p.Points, p.Courses} }

// typed takes full-width letters, as a Japanese keyboard gives them, for plain ones.
func typed(text string) string { return strings.TrimSpace(input.Fold(text)) }

func (s source) findPlayer(ctx context.Context, text string) (records.Player, error) {
	if id, err := uuid.Parse(text); err == nil {
		return s.store.PublicPlayer(ctx, id)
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
	view := history{Player: player{who.ID, who.Name}, Bests: []run{}, Runs: []run{}, Season: r.URL.Query().Get("season")}
	period := records.InSeason(view.Season)
	if id := r.URL.Query().Get("event"); id != "" {
		if view.Event, err = s.findEvent(ctx, id); err != nil {
			return nil, err
		}
		view.Season, period = "", records.InEvent(id)
	}
	d, err := s.directory(ctx)
	if err != nil {
		return nil, err
	}
	// The API has promised all the bests on each page, by id.
	offset, limit := (page-1)*runsPerPage, runsPerPage
	if strings.HasPrefix(r.URL.Path, "/api/") {
		offset, limit = 0, 0
	}
	if err := s.addBests(ctx, &view, d, period, offset, limit); err != nil {
		return nil, err
	}
	if view.paging = pagingOf(page, runsPerPage, view.AllBests); view.Event == nil {
		err = s.addRuns(ctx, &view, d, page)
	}
	return view, err
}

func (s source) addBests(ctx context.Context, view *history, d *directory, period records.Period, offset, limit int) error {
	bests, total, err := s.store.BestsIn(ctx, period, view.Player.UUID, offset, limit)
	if view.AllBests = total; err != nil {
		return err
	}
	slices.SortFunc(bests, func(a, b records.Best) int { return strings.Compare(a.Course, b.Course) })
	var withSections []string
	for _, best := range bests {
		if period == records.CurrentSeason && (len(best.Splits) > 0 || best.Imported) {
			withSections = append(withSections, best.Course)
		}
	}
	sections, err := s.store.BestSections(ctx, view.Player.UUID, withSections...)
	if err != nil {
		return err
	}
	for _, best := range bests {
		row := runOf(best.Run, best.Rank)
		row.Course, row.SumOfBest = d.courses[best.Course], millisOf(sections[best.Course].SumOfBest())
		view.Bests = append(view.Bests, row)
	}
	places, err := s.store.Places(ctx, records.OverallBoard(period), []uuid.UUID{view.Player.UUID})
	if own, ranked := places[view.Player.UUID]; ranked {
		view.Overall = new(placeOf("", own))
	}
	return err
}

// addRuns takes those of every season, unless a past one is shown.
func (s source) addRuns(ctx context.Context, view *history, d *directory, page int) error {
	query := records.HistoryQuery{Player: view.Player.UUID, Public: true, Offset: (page - 1) * runsPerPage, Limit: runsPerPage}
	if view.Season != "" {
		query.Season = &view.Season
	}
	runs, total, err := s.store.History(ctx, query)
	if view.paging = pagingOf(page, runsPerPage, total); err != nil {
		return err
	}
	for _, stored := range runs {
		row := runOf(stored, 0)
		row.Course = d.courses[stored.Course]
		view.Runs = append(view.Runs, row)
	}
	past, err := s.store.PastPlaces(ctx, view.Player.UUID)
	for _, one := range past {
		view.Seasons = append(view.Seasons, placeOf(one.Season, one.Place))
	}
	return err
}

// BestsByName is Bests in the order in which the site lists courses.
func (h history) BestsByName() []run {
	return slices.SortedFunc(slices.Values(h.Bests), func(a, b run) int { return a.Course.place - b.Course.place })
}
