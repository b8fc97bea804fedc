package rankings

import (
	"context"

	"tasidecar/internal/chat"
	"tasidecar/internal/players"
	"tasidecar/internal/store"
)

// listing is one page of a board or another list, as a player asked for it.
type listing struct {
	board store.Board
	title chat.Text
	// page counts from 1.
	page int
	// command is the verb and the words that show this board, such as "top dash". The pager adds "page 2".
	command string
}

// showBoard sends a page of a board, with the player's own row if it is on another page. It is for background work.
func showBoard(ctx context.Context, s *players.Session, records *store.Store, view listing) error {
	page, err := records.Board(ctx, store.BoardQuery{
		Board: view.board, Offset: (view.page - 1) * players.ListLength, Limit: players.ListLength, Player: s.Conn.UUID,
	})
	if err != nil {
		return err
	}
	s.Locked(func() {
		var rows []chat.Text
		for _, row := range page.Rows {
			rows = append(rows, boardRow(s, view.board, page.Scoring, row))
		}
		if page.Total == 0 {
			rows = append(rows, s.Render(chat.NoTimes, nil))
		}
		if own := page.Own; own != nil && PageOf(own.Position) != view.page {
			row := s.Render(chat.OwnRow, chat.Args{"row": boardRow(s, view.board, page.Scoring, *own)})
			rows = append(rows, s.Clickable(row, view.pageCommand(PageOf(own.Position))))
		}
		sendPage(s, view, rows, page.Total)
	})
	return nil
}

func boardRow(s *players.Session, board store.Board, scoring store.Scoring, row store.Row) chat.Text {
	key := chat.TopRow
	if board.Course == "" {
		key = map[store.Scoring]chat.Key{store.ByTime: chat.SumRow, store.ByPoints: chat.PointsRow}[scoring]
	}
	text := s.Render(key, chat.Args{
		"rank": chat.Number(row.Rank), "player": chat.Literal(row.Name), "time": chat.Time(row.Time),
		"points": chat.Number(row.Points), "courses": chat.Number(row.Courses),
	})
	if board.Course == "" && row.Gold+row.Silver+row.Bronze > 0 {
		text = append(text, s.Render(chat.RowMedals, chat.Args{"gold": chat.Number(row.Gold), "silver": chat.Number(row.Silver), "bronze": chat.Number(row.Bronze)})...)
	}
	if row.First {
		text = append(text, s.Render(chat.RowFirst, nil)...)
	}
	return text
}
