package web

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"tasidecar/internal/course/sections"
	"tasidecar/internal/records"
	"tasidecar/timing"
)

// comparison is a run beside another on the same course.
type comparison struct {
	With run `json:"with"`
	// Sections make up both runs, and By says where they end: at "checkpoints", or by "distance". It is empty if there is only the whole.
	By       string    `json:"by,omitempty"`
	Sections []section `json:"sections"`
	// Shared has those that both runs have, if they do not have all.
	Shared []section `json:"shared_sections,omitempty"`
	// Rows has all of this run's, which end as RowsBy says.
	Rows   []section   `json:"-"`
	RowsBy sections.By `json:"-"`
	Path   []point     `json:"path,omitempty"`
	// ForImport is set if it stands in for an imported time, which has no sections.
	ForImport bool `json:"-"`
}

// section has the time that each run took over it.
type section struct {
	Number int    `json:"number,omitempty"`
	End    millis `json:"end_ms"`
	Time   millis `json:"time_ms"`
	Other  millis `json:"other_ms"`
	Paired bool   `json:"-"`
}

// sectioned takes nil for a run with no path to show.
func sectioned(r records.Run, report *timing.Report) sections.Run {
	cut := r.Sectioned()
	if report != nil {
		cut.Path = report.Path
	}
	return cut
}

func (c *comparison) divide(own, other sections.Run) {
	by, all := sections.Compare(own, other)
	c.RowsBy, c.Sections = by, []section{{End: millisOf(own.Time), Time: millisOf(own.Time), Other: millisOf(other.Time)}}
	for i, s := range all {
		row := section{Number: i + 1, End: millisOf(s.End), Time: millisOf(s.Time), Other: millisOf(s.Others[0]), Paired: s.Others[0] != sections.None}
		if c.Rows = append(c.Rows, row); row.Paired {
			c.Shared = append(c.Shared, row)
		}
	}
	switch {
	case by == sections.Whole || len(c.Shared) == 0:
		c.Rows, c.Shared = nil, nil
	case len(c.Shared) == len(c.Rows):
		c.By, c.Sections, c.Shared = string(by), c.Rows, nil
	}
}

// addComparison takes the run or the player in ?vs=, or else the record, or for the record the next best.
func (s source) addComparison(r *http.Request, view *runDetail, own records.Run, report *timing.Report, board records.Board) error {
	ctx, asked := r.Context(), r.URL.Query().Get("vs")
	if asked == "" && !own.Ranks && view.Event == nil {
		return nil
	}
	rival, forImport, err := s.findRival(ctx, asked, own, board, view.Event == nil)
	if errors.Is(err, records.ErrNotFound) {
		view.NoSuchRival = asked != ""
		return nil
	} else if err != nil {
		return err
	}
	c := &comparison{With: runOf(rival, 0), ForImport: forImport}
	var theirs *timing.Report
	if view.Comparison = c; view.Secret {
		report = nil
	} else if theirs = rival.Replay(); theirs != nil {
		c.Path = thin(theirs.Path)
	}
	c.divide(sectioned(own, report), sectioned(rival, theirs))
	best, err := s.store.Row(ctx, board, rival.Player)
	c.With.IsRecord = best != nil && best.Rank == 1 && best.Best.ID == rival.ID
	return err
}

// findRival gives the run with its trace. In a season, the fastest run that has a path stands in for an imported one.
func (s source) findRival(ctx context.Context, asked string, own records.Run, board records.Board, inSeason bool) (rival records.Run, forImport bool, err error) {
	query := records.PathQuery{Course: own.Course, Season: own.Season, Except: own.ID}
	if asked != "" {
		if rival, err = s.publicRun(ctx, asked); err == nil && rival.Course == own.Course || err != nil && !errors.Is(err, records.ErrNotFound) {
			return rival, false, err
		}
		player, err := s.findPlayer(ctx, asked)
		if err != nil {
			return rival, false, err
		}
		query.Player = player.ID
	}
	page, err := s.store.Board(ctx, records.BoardQuery{Board: board, Limit: 2, Player: query.Player})
	if err != nil {
		return rival, false, err
	}
	row := page.Own
	if i := slices.IndexFunc(page.Rows, func(row records.Row) bool { return row.Best.ID != own.ID }); asked == "" && i >= 0 {
		row = &page.Rows[i]
	}
	if row == nil {
		return rival, false, records.ErrNotFound
	}
	if rival = row.Best; rival.ID == own.ID { // They have typed their own name.
		return s.findRival(ctx, "", own, board, inSeason)
	} else if inSeason && rival.Imported && len(rival.Splits) == 0 {
		traced, found, err := s.store.FastestWithPath(ctx, query)
		if err != nil {
			return rival, false, err
		}
		if forImport = found; forImport {
			rival = traced
		}
	}
	rival, err = s.store.Run(ctx, rival.ID)
	return rival, forImport, err
}

// Whole is the two runs' times, for a run that has a Comparison.
func (r runDetail) Whole() section {
	return section{Time: r.Time, Other: r.Comparison.With.Time, Paired: true}
}

// OtherPath is nil if there is no other run, or its path is not kept.
func (r runDetail) OtherPath() []point {
	if r.Comparison == nil {
		return nil
	}
	return r.Comparison.Path
}

// Cuts gives where on the path each section but the last ends.
func (r runDetail) Cuts() (cuts []point) {
	var ends []millis
	if c := r.Comparison; c != nil && c.Rows != nil {
		for _, row := range c.Rows[:len(c.Rows)-1] {
			ends = append(ends, row.End)
		}
	} else if r.Measured != nil {
		ends = r.Measured.SplitsAsReached()
	}
	for _, end := range ends {
		if i := slices.IndexFunc(r.Path, func(p point) bool { return p.TimeMS >= int64(end) }); i >= 0 {
			cuts = append(cuts, r.Path[i])
		}
	}
	return cuts
}
