package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/i18n"
	"tasidecar/internal/i18n/input"
	"tasidecar/internal/records"
	"tasidecar/internal/task"
)

type topCmd struct {
	configFlag
	Course     *string `arg:"" optional:"" help:"The course's id or name. Leave it out for all courses together."`
	Event      string  `xor:"board" placeholder:"ID" help:"The standings of an event."`
	Season     string  `xor:"board" placeholder:"NAME" help:"A past season, in place of the current one."`
	AllSeasons bool    `xor:"board" help:"All seasons together."`
	From       string  `placeholder:"DATE" help:"Only runs from this day or moment, such as 2026-03-14 or \"2026-03-14 18:00\"."`
	To         string  `placeholder:"DATE" help:"Only runs up to the end of this day, or before this moment."`
	NoImports  bool    `help:"Leave out imported times."`
	Method     *string `enum:"counted,estimated,clock" help:"Only times measured here in this way: counted, estimated or clock."`
	Limit      uint16  `short:"n" default:"10" help:"How many players to list; 0 for all."`
	JSON       bool    `help:"Print JSON instead of a table."`
}

func (c *topCmd) Help() string {
	return "Lists each player's best on a course, or without one the overall ranking by points. " +
		"With --from and --to, only the runs between those dates count. " +
		"Dates are in this machine's time zone unless they name one, as in 2026-03-14T18:00+09:00."
}

func (c *topCmd) Run(ctx context.Context) error {
	db, err := c.openRecords(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	board, eventID, err := c.board(ctx, db)
	if err != nil {
		return err
	}
	page, err := db.Board(ctx, records.BoardQuery{Board: board, Limit: int(c.Limit)})
	if errors.Is(err, records.ErrNotFound) {
		return fmt.Errorf(`there is no season %q; "tasidecar season" lists them`, c.Season)
	} else if err != nil {
		return err
	}
	defer noteMore(len(page.Rows), page.Total)

	switch {
	case c.JSON && board.Kind == records.OneCourse:
		return printJSONList(page.Rows, newBestJSON)
	case c.JSON:
		return printJSONList(page.Rows, newTotalJSON)
	case page.Total == 0:
		fmt.Printf("No times on %s.\n", cmp.Or(board.Course, eventID, "any course"))
		return nil
	}
	table, layout := newTable(), layouts[page.Rows[0].Measure]
	fmt.Fprintln(table, layout.heading+"\tPLAYER")
	for _, row := range page.Rows {
		// The name comes last, since wide characters would put later columns out of line.
		for _, cell := range layout.cells(row) {
			fmt.Fprint(table, cell, "\t")
		}
		fmt.Fprintln(table, nameIn(row))
	}
	return table.Flush()
}

func (c *topCmd) board(ctx context.Context, db *shellRecords) (board records.Board, eventID string, err error) {
	board = records.OverallBoard(records.InSeason(c.Season))
	if c.AllSeasons {
		board.Period = records.AllSeasons
	}
	if board.From, board.To, err = c.period(); err != nil {
		return board, "", err
	}
	if board.NoImports = c.NoImports; c.Method != nil {
		board.Method = *c.Method
	}
	if c.Course != nil {
		board.Kind = records.OneCourse
		board.Course, err = db.CourseID(ctx, *c.Course)
	}
	if c.Event == "" || err != nil {
		return board, "", err
	}
	event, err := db.event(ctx, c.Event)
	if err == nil && board.Kind == records.OneCourse && !slices.Contains(event.Courses, board.Course) {
		err = fmt.Errorf("%s is not a course of %s, which has %s", board.Course, event.ID, strings.Join(event.Courses, ", "))
	}
	board.Period = records.InEvent(event.ID)
	return board, event.ID, err
}

// layouts has the columns for each measure, before the player's name.
var layouts = map[records.Measure]struct {
	heading string
	cells   func(records.Row) []any
}{
	records.BestTime: {"RANK\tTIME\tRUN\tDATE\tMETHOD\tFINISHES", func(r records.Row) []any {
		return []any{r.Rank, i18n.Clock(r.Time), r.Best.ID, task.LocalMinute(r.At), methodOf(r.Best), r.Finishes}
	}},
	records.TotalPoints: {"RANK\tPOINTS\tCOURSES\tGOLD\tSILVER\tBRONZE", func(r records.Row) []any {
		return []any{r.Rank, r.Points, r.Courses, r.Gold, r.Silver, r.Bronze}
	}},
	records.TotalTime: {"RANK\tCOURSES\tTIME\tDATE", func(r records.Row) []any {
		return []any{r.Rank, r.Courses, i18n.Clock(r.Time), task.LocalMinute(r.At)}
	}},
}

func nameIn(row records.Row) string {
	if row.First {
		return task.Printable(row.Name) + " (first of the tie)"
	}
	return task.Printable(row.Name)
}

func newBestJSON(row records.Row) runJSON {
	best := newRunJSON(row.Best)
	best.Rank, best.Finishes, best.Tied, best.First = row.Rank, row.Finishes, row.Tied, row.First
	return best
}

// totalJSON is a row of a board of several courses.
type totalJSON struct {
	Rank    int       `json:"rank"`
	Player  string    `json:"player"`
	UUID    uuid.UUID `json:"uuid"`
	Points  int       `json:"points"`
	Courses int       `json:"courses"`
	MS      int64     `json:"ms"`
	Date    time.Time `json:"date"`
	Gold    int       `json:"gold"`
	Silver  int       `json:"silver"`
	Bronze  int       `json:"bronze"`
	Tied    bool      `json:"tied,omitempty"`
	First   bool      `json:"first,omitempty"`
}

func newTotalJSON(r records.Row) totalJSON {
	return totalJSON{
		Rank: r.Rank, Player: r.Name, UUID: r.Player, Points: r.Points, Courses: r.Courses, MS: r.Time.Milliseconds(), Date: r.At,
		Gold: r.Gold, Silver: r.Silver, Bronze: r.Bronze, Tied: r.Tied, First: r.First,
	}
}

func (c *topCmd) period() (from, to time.Time, err error) {
	dates := input.Dates{Order: "ymd", Zone: time.Local}
	if c.From != "" {
		if from, _, err = dates.Parse(c.From); err != nil {
			return from, to, fmt.Errorf("--from: %w", err)
		}
	}
	if c.To != "" {
		var hasClock bool
		if to, hasClock, err = dates.Parse(c.To); err != nil {
			return from, to, fmt.Errorf("--to: %w", err)
		}
		if !hasClock {
			to = to.AddDate(0, 0, 1)
		}
		if !from.Before(to) {
			return from, to, errors.New("--from must be before --to")
		}
	}
	return from, to, nil
}
