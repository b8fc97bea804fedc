// Package rankings shows boards, a player's bests and the list of courses in chat.
package rankings

import (
	"context"
	"slices"
	"strings"
	"time"

	"tasidecar/internal/feature"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
)

type rankings struct{ store *records.Store }

// New gives the verbs.
func New(parts feature.Parts) session.Feature {
	r := rankings{parts.Store}
	return session.Feature{Verbs: []session.Verb{
		{Name: "list", Help: "help_list", MaxWords: 3, Complete: session.Offer(unclearedWord), Run: r.list},
		{Name: "top", Help: "help_top", MaxWords: session.AnyWords, Complete: session.OfferCourses, Run: r.top},
		{Name: "best", Help: "help_best", MaxWords: session.AnyWords, Complete: session.OfferCourses, Run: r.best},
		{Name: "history", Help: "help_history", MaxWords: session.AnyWords, Complete: session.OfferCourses, Run: r.history},
		{Name: "overall", Help: "help_overall", MaxWords: session.AnyWords, Run: r.overall},
		{Name: "seasons", Help: "help_seasons", MaxWords: 2, Run: r.seasons},
	}}
}

// top takes "[course] [page] [season NAME]".
func (r rankings) top(s *session.Session, _ time.Time, words []string) {
	var season string
	if s.Settings().Catalog.Find(strings.Join(words, " ")) == nil {
		words, season = cutSeason(words)
	}
	words, page := feature.CutPageAfterCourse(s, words)
	if c := s.FindCourse(words); c != nil {
		title := s.Render("top_title", i18n.Args{"course": text.Parse(c.Name)})
		r.show(s, records.CourseBoard(c.ID, records.InSeason(season)), season, title, pager("top "+c.ID, page, season))
	}
}

// overall takes "[page] [season NAME]".
func (r rankings) overall(s *session.Session, _ time.Time, words []string) {
	words, season := cutSeason(words)
	if page, ok := feature.OnlyPage(s, "overall", words); ok {
		r.show(s, records.OverallBoard(records.InSeason(season)), season, s.Render("overall_title", nil), pager("overall", page, season))
	}
}

func cutSeason(words []string) (before []string, season string) {
	i := slices.IndexFunc(words, func(word string) bool { return strings.TrimLeft(session.Fold([]string{word}), "-") == "season" })
	if i < 0 || i == len(words)-1 {
		return words, ""
	}
	return words[:i], strings.Join(words[i+1:], " ")
}

func (r rankings) seasons(s *session.Session, _ time.Time, words []string) {
	page, ok := feature.OnlyPage(s, "seasons", words)
	if !ok {
		return
	}
	s.Background(session.QueryTimeout, func(ctx context.Context) {
		seasons, err := r.store.Seasons(ctx)
		if err != nil {
			s.Failed(err)
			return
		}
		if len(seasons) == 0 {
			s.Tell("no_seasons", nil)
			return
		}
		pager := pager("seasons", page, "")
		pager.Total = len(seasons)
		var rows []text.Text
		for _, season := range feature.OnPage(pager, seasons) {
			row := s.Render("season_row", i18n.Args{"season": text.Literal(season.Name), "players": text.Number(season.Players)})
			rows = append(rows, s.Clickable(row, "overall season", season.Name))
		}
		pager.Send(s, s.Render("seasons_title", nil), rows)
	})
}
