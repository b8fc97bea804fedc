package web

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/google/uuid"

	"tasidecar/internal/records"
)

const (
	coursesPerPage = 24
	runsPerPage    = 50
	podium         = 3
	maxPage        = 1_000_000
	// A course's page shows so many of its latest records, and of the blocks with the most falls.
	recordsShown = 30
	fallsShown   = 50
)

var errBadPage = errors.New("page must be a number from 1 to " + strconv.Itoa(maxPage))

// source turns a request into a view. What is hidden is not found, exactly
// like what never existed.
type source struct {
	store *records.Store
	// secret reports whether a course's route must not be shown.
	secret func(course string) bool
	latest *atomic.Pointer[directory]
}

func (s source) isSecret(c records.Course) bool { return c.Secret || s.secret(c.ID) }

// inKnownSeason refuses a page of a season that there is not, whose links would all fail, and spells one that there is.
func (s source) inKnownSeason(load loader) loader {
	return func(r *http.Request) (any, error) {
		if query := r.URL.Query(); query.Get("season") != "" {
			name, err := s.store.SeasonName(r.Context(), query.Get("season"))
			if err != nil {
				return nil, err
			}
			query.Set("season", name)
			r.URL.RawQuery = query.Encode()
		}
		return load(r)
	}
}

func pageNumber(r *http.Request) (int, error) {
	page, err := strconv.Atoi(cmp.Or(r.URL.Query().Get("page"), "1"))
	if err != nil || page < 1 || page > maxPage {
		return 0, errBadPage
	}
	return page, nil
}

// coursesByID is the order that the API has promised.
func (s source) coursesByID(r *http.Request) (any, error) { return s.courses(r, false) }

func (s source) home(r *http.Request) (any, error) {
	list, err := s.courses(r, true)
	if err == nil && list.Page == 1 && list.Season == "" {
		list.Events, err = s.allEvents(r.Context())
		list.Events = slices.DeleteFunc(eventList{list.Events}.OpenFirst(), func(e event) bool { return e.State == "closed" })
	}
	return list, err
}

func (s source) courses(r *http.Request, byName bool) (list courseList, err error) {
	page, err := pageNumber(r)
	if err != nil {
		return list, err
	}
	d, err := s.directory(r.Context())
	if err != nil {
		return list, err
	}
	all := d.byID
	if byName {
		all = d.byName
	}
	list = courseList{Courses: []courseCard{}, Season: r.URL.Query().Get("season"), paging: pagingOf(page, coursesPerPage, len(all))}
	shown := cut(all, page, coursesPerPage)
	var queries []records.BoardQuery
	for _, c := range shown {
		queries = append(queries, records.BoardQuery{Board: records.CourseBoard(c.ID, records.InSeason(list.Season)), Limit: podium})
	}
	tops, err := s.store.Boards(r.Context(), queries)
	for i, top := range tops {
		list.Courses = append(list.Courses, courseCard{course: shown[i], Players: top.Total, Top: runsOf(top.Rows)})
	}
	return list, err
}

// cut gives a page of a list.
func cut[T any](all []T, page, size int) []T {
	return all[min(len(all), (page-1)*size):min(len(all), page*size)]
}

// boardPage reads the page that a request asks for: by its number, or else the one with ?player= on it.
func (s source) boardPage(r *http.Request, board records.Board) (records.Page, paging, error) {
	number, err := pageNumber(r)
	if err != nil {
		return records.Page{}, paging{}, err
	}
	query := records.BoardQuery{Board: board, Offset: (number - 1) * runsPerPage, Limit: runsPerPage}
	query.Player, _ = uuid.Parse(r.URL.Query().Get("player"))
	page, err := s.store.Board(r.Context(), query)
	if own := page.Own; own != nil && own.Position > runsPerPage && !r.URL.Query().Has("page") {
		number = (own.Position-1)/runsPerPage + 1
		query.Offset = (number - 1) * runsPerPage
		page, err = s.store.Board(r.Context(), query)
	}
	return page, pagingOf(number, runsPerPage, page.Total), err
}

func (s source) ranking(r *http.Request) (any, error) {
	ctx, query := r.Context(), r.URL.Query()
	if _, err := pageNumber(r); err != nil {
		return nil, err
	}
	c, err := s.store.Course(ctx, r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	view := ranking{Course: courseOf(c.Course), Season: query.Get("season")}
	board := records.CourseBoard(c.ID, records.InSeason(view.Season))
	if id := query.Get("event"); id != "" {
		if view.Event, err = s.findEvent(ctx, id); err != nil {
			return nil, err
		}
		view.Season, board.Period = "", records.InEvent(id)
	}
	page, paging, err := s.boardPage(r, board)
	if err != nil {
		return nil, err
	}
	view.Runs, view.paging = runsOf(page.Rows), paging
	top, err := s.store.Board(ctx, records.BoardQuery{Board: board, Limit: 1})
	if len(top.Rows) > 0 {
		view.Record = millisOf(top.Rows[0].Time)
	}
	if err == nil && paging.Page == 1 && view.Event == nil {
		err = s.addRecordsAndFalls(ctx, &view, s.isSecret(c.Course))
	}
	return view, err
}

// addRecordsAndFalls adds the history of the record, and the blocks that runners fall from.
func (s source) addRecordsAndFalls(ctx context.Context, view *ranking, secret bool) error {
	history, err := s.store.RecordHistory(ctx, view.Course.ID, view.Season, recordsShown)
	for _, stored := range history {
		view.Records = append(view.Records, runOf(stored, 0))
	}
	if err != nil || view.Season != "" || secret {
		return err
	}
	spots, err := s.store.FallSpots(ctx, view.Course.ID, fallsShown)
	if err != nil || len(spots) == 0 {
		return err
	}
	for _, spot := range spots {
		view.Falls = append(view.Falls, fallSpot(spot))
	}
	fastest, found, err := s.store.FastestWithPath(ctx, records.PathQuery{Course: view.Course.ID})
	if found {
		fastest, err = s.store.Run(ctx, fastest.ID)
	}
	if report := fastest.Replay(); report != nil {
		view.RecordPath = thin(report.Path)
	}
	return err
}
