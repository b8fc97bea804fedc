package web

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strconv"
	"strings"

	"tasidecar/internal/store"
	"tasidecar/timing"
)

const (
	coursesPerPage = 24
	runsPerPage    = 50
	podium         = 3
	maxPage        = 1_000_000
)

var errBadPage = errors.New("page must be a number from 1 to " + strconv.Itoa(maxPage))

// records turns a request into a view. What is hidden is not found, exactly
// like what never existed.
type records struct{ store *store.Store }

func pageNumber(r *http.Request) (int, error) {
	page, err := strconv.Atoi(cmp.Or(r.URL.Query().Get("page"), "1"))
	if err != nil || page < 1 || page > maxPage {
		return 0, errBadPage
	}
	return page, nil
}

func (s records) courses(r *http.Request) (any, error) {
	page, err := pageNumber(r)
	if err != nil {
		return nil, err
	}
	all, err := s.store.Courses(r.Context())
	if err != nil {
		return nil, err
	}
	list := courseList{Courses: []courseCard{}, paging: pagingOf(page, coursesPerPage, len(all))}
	for _, c := range all[min(len(all), (page-1)*coursesPerPage):min(len(all), page*coursesPerPage)] {
		top, players, err := s.top(r.Context(), store.TopQuery{Course: c.ID, Limit: podium})
		if err != nil {
			return nil, err
		}
		list.Courses = append(list.Courses, courseCard{course: courseOf(c.Course), Players: players, Top: top})
	}
	return list, nil
}

func (s records) ranking(r *http.Request) (any, error) {
	page, err := pageNumber(r)
	if err != nil {
		return nil, err
	}
	c, err := s.store.Course(r.Context(), r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	runs, total, err := s.top(r.Context(), store.TopQuery{Course: c.ID, Offset: (page - 1) * runsPerPage, Limit: runsPerPage})
	return ranking{Course: courseOf(c.Course), Record: millisOf(c.Record), Runs: runs, paging: pagingOf(page, runsPerPage, total)}, err
}

func (s records) top(ctx context.Context, query store.TopQuery) ([]run, int, error) {
	bests, total, err := s.store.Top(ctx, query)
	runs := make([]run, len(bests))
	for i, best := range bests {
		runs[i] = runOf(best.Run, best.Rank)
	}
	return runs, total, err
}

func (s records) player(r *http.Request) (any, error) {
	ctx := r.Context()
	page, err := pageNumber(r)
	if err != nil {
		return nil, err
	}
	who, err := s.store.FindPlayer(ctx, cmp.Or(r.PathValue("id"), strings.TrimSpace(r.URL.Query().Get("name"))))
	if err != nil {
		return nil, err
	}
	runs, total, err := s.store.History(ctx, store.HistoryQuery{Player: who.ID, Public: true, Offset: (page - 1) * runsPerPage, Limit: runsPerPage})
	if err != nil {
		return nil, err
	}
	if total == 0 { // hidden, or someone who only joined, which is nobody's business
		return nil, store.ErrNotFound
	}
	bests, err := s.store.Bests(ctx, who.ID)
	if err != nil {
		return nil, err
	}
	all, err := s.store.Courses(ctx)
	if err != nil {
		return nil, err
	}
	courses := map[string]store.Course{}
	for _, c := range all {
		courses[c.ID] = c.Course
	}
	row := func(stored store.Run, rank int) run {
		row := runOf(stored, rank)
		row.Course = courseOf(store.Course{ID: stored.Course, Name: courses[stored.Course].Name})
		return row
	}

	view := history{Player: player{who.ID, who.Name}, Bests: []run{}, Runs: []run{}, paging: pagingOf(page, runsPerPage, total)}
	for _, best := range bests {
		view.Bests = append(view.Bests, row(best.Run, best.Rank))
	}
	for _, stored := range runs {
		view.Runs = append(view.Runs, row(stored, 0))
	}
	return view, nil
}

func (s records) run(r *http.Request) (any, error) {
	id, err := strconv.ParseInt(r.PathValue("id"), 10, 64)
	if err != nil {
		return nil, store.ErrNotFound
	}
	stored, err := s.store.Run(r.Context(), id)
	if err != nil {
		return nil, err
	}
	if stored.Hidden || stored.Struck || stored.Cleared {
		return nil, store.ErrNotFound
	}
	c, err := s.store.Course(r.Context(), stored.Course)
	if err != nil {
		return nil, err
	}
	view := runDetail{run: runOf(stored, 0), Measured: measuredOf(stored)}
	view.Course = courseOf(c.Course)
	if len(stored.Trace) > 0 {
		if report, err := timing.Replay(stored.Trace); err == nil {
			view.Path = thin(report.Path)
		} else {
			slog.Debug("a run's trace cannot be read, so its page has no pictures", "run", id, "error", err)
		}
	}
	return view, nil
}
