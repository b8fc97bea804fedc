// Package rankings shows boards, a player's bests and the list of courses in chat.
package rankings

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
)

type rankings struct{ store *records.Store }

// New gives the verbs.
func New(records *records.Store) session.Feature {
	r := rankings{records}
	return session.Feature{Verbs: []session.Verb{
		{Name: "list", Help: "help_list", MaxWords: 2, Run: r.list},
		{Name: "top", Help: "help_top", MaxWords: session.AnyWords, Complete: session.OfferCourses, Run: r.top},
		{Name: "best", Help: "help_best", MaxWords: session.AnyWords, Complete: session.OfferCourses, Run: r.best},
		{Name: "overall", Help: "help_overall", MaxWords: session.AnyWords, Run: r.overall},
		{Name: "seasons", Help: "help_seasons", MaxWords: 2, Run: r.seasons},
	}}
}

// top takes "[course] [page] [season NAME]".
func (r rankings) top(s *session.Session, _ time.Time, words []string) {
	isCourse := func(words []string) bool { return s.Settings().Catalog.Find(strings.Join(words, " ")) != nil }
	var season string
	if !isCourse(words) {
		words, season = cutSeason(words)
	}
	page := 1
	if !isCourse(words) { // a name can end in a number too
		words, page = CutPage(words)
	}
	if c := s.FindCourse(words); c != nil {
		title := s.Render("top_title", i18n.Args{"course": text.Parse(c.Name)})
		r.show(s, listing{board: records.Board{Course: c.ID, Season: season}, title: title, page: page, command: "top " + c.ID})
	}
}

// overall takes "[page] [season NAME]".
func (r rankings) overall(s *session.Session, _ time.Time, words []string) {
	words, season := cutSeason(words)
	if page, ok := onlyPage(s, "overall", words); ok {
		r.show(s, listing{board: records.Board{Season: season}, title: s.Render("overall_title", nil), page: page, command: "overall"})
	}
}

func cutSeason(words []string) (before []string, season string) {
	i := slices.IndexFunc(words, func(word string) bool { return strings.TrimLeft(session.Fold([]string{word}), "-") == "season" })
	if i < 0 || i == len(words)-1 {
		return words, ""
	}
	return words[:i], strings.Join(words[i+1:], " ")
}

func (r rankings) show(s *session.Session, view listing) {
	season := text.Literal(view.board.Season)
	if view.board.Season != "" {
		view.title = append(view.title, s.Render("in_season", i18n.Args{"season": season})...)
	}
	s.Background(session.QueryTimeout, func(ctx context.Context) {
		if err := showBoard(ctx, s, r.store, view); errors.Is(err, records.ErrNotFound) {
			s.Reply("no_such_season", i18n.Args{"season": season, "command": text.Literal(s.Command("seasons"))})
		} else if err != nil {
			s.Failed(err)
		}
	})
}

func (r rankings) seasons(s *session.Session, _ time.Time, words []string) {
	page, ok := onlyPage(s, "seasons", words)
	if !ok {
		return
	}
	s.Background(session.QueryTimeout, func(ctx context.Context) {
		seasons, err := r.store.Seasons(ctx)
		if err != nil {
			s.Failed(err)
			return
		}
		s.Locked(func() {
			if len(seasons) == 0 {
				s.Tell("no_seasons", nil)
				return
			}
			var rows []text.Text
			for _, season := range onPage(seasons, page) {
				row := s.Render("season_row", i18n.Args{"season": text.Literal(season.Name), "players": text.Number(season.Players)})
				rows = append(rows, s.Clickable(row, "overall season", season.Name))
			}
			sendPage(s, listing{title: s.Render("seasons_title", nil), page: page, command: "seasons"}, rows, len(seasons))
		})
	})
}
