package rankings

import (
	"context"
	"errors"
	"fmt"

	"tasidecar/internal/feature"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
)

// pager turns the pages of a list that a verb shows, such as "top dash". A season comes after the page.
func pager(verb string, page int, season string) feature.Pager {
	if season != "" {
		season = " season " + season
	}
	return feature.Pager{Page: page, Command: func(page int) string { return fmt.Sprint(verb, " page ", page, season) }}
}

// show sends a page of a board, with the player's own row if it is on another page.
func (r rankings) show(s *session.Session, board records.Board, season string, title text.Text, pager feature.Pager) {
	if season != "" {
		title = append(title, s.Render("in_season", i18n.Args{"season": text.Literal(season)})...)
	}
	if board.Kind == records.OneCourse {
		title = s.Link(title, "courses/"+board.Course, season)
	} else {
		title = s.Link(title, "overall", season)
	}
	s.Background(session.QueryTimeout, func(ctx context.Context) {
		page, err := pager.Read(ctx, r.store, board, s.Conn.UUID)
		if errors.Is(err, records.ErrNotFound) {
			s.Tell("no_such_season", i18n.Args{"season": text.Literal(season), "command": text.Literal(s.Command("seasons"))})
			return
		} else if err != nil {
			s.Failed(err)
			return
		}
		var rows []text.Text
		for _, row := range page.Rows {
			rows = append(rows, boardRow(s, row))
		}
		if page.Total == 0 {
			rows = append(rows, s.Render("no_times", nil))
		}
		if own := page.Own; own != nil && pager.PageOf(own.Position) != pager.Page {
			rows = append(rows, s.Clickable(s.Render("own_row", i18n.Args{"row": boardRow(s, *own)}), pager.Command(pager.PageOf(own.Position))))
		}
		pager.Send(s, title, rows)
	})
}

func boardRow(s *session.Session, row records.Row) text.Text {
	line := s.Render(feature.Wordings[row.Measure].Row, feature.PlaceArgs(row.Name, row.Place))
	if row.Measure != records.BestTime && row.Gold+row.Silver+row.Bronze > 0 {
		line = append(line, s.Render("row_medals", i18n.Args{"gold": text.Number(row.Gold), "silver": text.Number(row.Silver), "bronze": text.Number(row.Bronze)})...)
	}
	if row.First {
		line = append(line, s.Render("row_first", nil)...)
	}
	return line
}
