// Package rankings shows boards, a player's bests and the list of courses in chat.
package rankings

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"tasidecar/internal/chat"
	"tasidecar/internal/players"
	"tasidecar/internal/store"
)

type rankings struct{ store *store.Store }

// New gives the verbs.
func New(records *store.Store) players.Feature {
	r := rankings{records}
	return players.Feature{Verbs: []players.Verb{
		{Name: "list", Help: chat.HelpList, MaxWords: 2, Run: r.list},
		{Name: "top", Help: chat.HelpTop, MaxWords: players.AnyWords, Complete: players.OfferCourses, Run: r.top},
		{Name: "best", Help: chat.HelpBest, MaxWords: players.AnyWords, Complete: players.OfferCourses, Run: r.best},
		{Name: "overall", Help: chat.HelpOverall, MaxWords: players.AnyWords, Run: r.overall},
		{Name: "seasons", Help: chat.HelpSeasons, MaxWords: 2, Run: r.seasons},
	}}
}

// top takes "[course] [page] [season NAME]".
func (r rankings) top(s *players.Session, _ time.Time, words []string) {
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
		title := s.Render(chat.TopTitle, chat.Args{"course": chat.Parse(c.Name)})
		r.show(s, listing{board: store.Board{Course: c.ID, Season: season}, title: title, page: page, command: "top " + c.ID})
	}
}

// overall takes "[page] [season NAME]".
func (r rankings) overall(s *players.Session, _ time.Time, words []string) {
	words, season := cutSeason(words)
	if page, ok := onlyPage(s, "overall", words); ok {
		r.show(s, listing{board: store.Board{Season: season}, title: s.Render(chat.OverallTitle, nil), page: page, command: "overall"})
	}
}

func cutSeason(words []string) (before []string, season string) {
	i := slices.IndexFunc(words, func(word string) bool { return strings.TrimLeft(players.Fold([]string{word}), "-") == "season" })
	if i < 0 || i == len(words)-1 {
		return words, ""
	}
	return words[:i], strings.Join(words[i+1:], " ")
}

func (r rankings) show(s *players.Session, view listing) {
	season := chat.Literal(view.board.Season)
	if view.board.Season != "" {
		view.title = append(view.title, s.Render(chat.InSeason, chat.Args{"season": season})...)
	}
	s.Background(players.QueryTimeout, func(ctx context.Context) {
		if err := showBoard(ctx, s, r.store, view); errors.Is(err, store.ErrNotFound) {
			s.Reply(chat.NoSuchSeason, chat.Args{"season": season, "command": chat.Literal(s.Command("seasons"))})
		} else if err != nil {
			s.Failed(err)
		}
	})
}

func (r rankings) seasons(s *players.Session, _ time.Time, words []string) {
	page, ok := onlyPage(s, "seasons", words)
	if !ok {
		return
	}
	s.Background(players.QueryTimeout, func(ctx context.Context) {
		seasons, err := r.store.Seasons(ctx)
		if err != nil {
			s.Failed(err)
			return
		}
		s.Locked(func() {
			if len(seasons) == 0 {
				s.Tell(chat.NoSeasons, nil)
				return
			}
			var rows []chat.Text
			for _, season := range onPage(seasons, page) {
				row := s.Render(chat.SeasonRow, chat.Args{"season": chat.Literal(season.Name), "players": chat.Number(season.Players)})
				rows = append(rows, s.Clickable(row, "overall season", season.Name))
			}
			sendPage(s, listing{title: s.Render(chat.SeasonsTitle, nil), page: page, command: "seasons"}, rows, len(seasons))
		})
	})
}
