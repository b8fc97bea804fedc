package rankings

import (
	"context"

	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
)

// listing is one page of a board or another list, as a player asked for it.
type listing struct {
	board records.Board
	title text.Text
	// page counts from 1.
	page int
	// command is the verb and the words that show this board, such as "top dash". The pager adds "page 2".
	command string
}

// showBoard sends a page of a board, with the player's own row if it is on another page. It is for background work.
func showBoard(ctx context.Context, s *session.Session, db *records.Store, view listing) error {
	page, err := db.Board(ctx, records.BoardQuery{
		Board: view.board, Offset: (view.page - 1) * session.ListLength, Limit: session.ListLength, Player: s.Conn.UUID,
	})
	if err != nil {
		return err
	}
	s.Locked(func() {
		var rows []text.Text
		for _, row := range page.Rows {
			rows = append(rows, boardRow(s, view.board, page.Scoring, row))
		}
		if page.Total == 0 {
			rows = append(rows, s.Render("no_times", nil))
		}
		if own := page.Own; own != nil && PageOf(own.Position) != view.page {
			row := s.Render("own_row", i18n.Args{"row": boardRow(s, view.board, page.Scoring, *own)})
			rows = append(rows, s.Clickable(row, view.pageCommand(PageOf(own.Position))))
		}
		sendPage(s, view, rows, page.Total)
	})
	return nil
}

func boardRow(s *session.Session, board records.Board, scoring records.Scoring, row records.Row) text.Text {
	key := i18n.Key("top_row")
	if board.Course == "" {
		key = map[records.Scoring]i18n.Key{records.ByTime: "sum_row", records.ByPoints: "points_row"}[scoring]
	}
	message := s.Render(key, i18n.Args{
		"rank": text.Number(row.Rank), "player": text.Literal(row.Name), "time": i18n.Time(row.Time),
		"points": text.Number(row.Points), "courses": text.Number(row.Courses),
	})
	if board.Course == "" && row.Gold+row.Silver+row.Bronze > 0 {
		message = append(message, s.Render("row_medals", i18n.Args{"gold": text.Number(row.Gold), "silver": text.Number(row.Silver), "bronze": text.Number(row.Bronze)})...)
	}
	if row.First {
		message = append(message, s.Render("row_first", nil)...)
	}
	return message
}
