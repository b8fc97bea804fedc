package rankings

import (
	"context"
	"fmt"
	"strings"
	"time"

	"tasidecar/internal/feature"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
)

// history takes "[course] [page]".
func (r rankings) history(s *session.Session, _ time.Time, words []string) {
	words, page := feature.CutPageAfterCourse(s, words)
	query := records.HistoryQuery{Player: s.Conn.UUID, Offset: (page - 1) * session.ListLength, Limit: session.ListLength}
	if len(words) > 0 {
		c := s.FindCourse(words)
		if c == nil {
			return
		}
		query.Course = c.ID
	}
	s.Background(session.QueryTimeout, func(ctx context.Context) {
		runs, total, err := r.store.History(ctx, query)
		if err != nil {
			s.Failed(err)
			return
		}
		var rows []text.Text
		for _, run := range runs {
			rows = append(rows, historyRow(s, run))
		}
		if total == 0 {
			rows = append(rows, s.Render("no_times", nil))
		}
		pager := pager(strings.TrimSpace("history "+query.Course), page, "")
		pager.Total = total
		pager.Send(s, s.Render("history_title", nil), rows)
	})
}

func historyRow(s *session.Session, run records.Run) text.Text {
	row := s.Render("history_row", i18n.Args{
		"date": text.Literal(run.At.Local().Format("2006-01-02 15:04")), "course": s.Settings().CourseName(run.Course), "time": i18n.Time(run.Time),
	})
	switch {
	case run.Struck || run.Cleared || run.OldRevision && !run.Ranks:
		row = append(row, s.Render("history_unranked", nil)...)
	case run.Imported:
		row = append(row, s.Render("history_imported", nil)...)
	case run.Then.PersonalBest:
		row = append(row, s.Render("history_best", nil)...)
	}
	if run.Struck || run.Cleared || run.Hidden {
		return row
	}
	return s.Link(row, fmt.Sprint("runs/", run.ID), "")
}
