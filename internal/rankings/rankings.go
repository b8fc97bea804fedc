// Package rankings shows the best times in chat.
package rankings

import (
	"context"
	"slices"
	"time"

	"tasidecar/internal/chat"
	"tasidecar/internal/course"
	"tasidecar/internal/players"
	"tasidecar/internal/store"
)

type rankings struct{ store *store.Store }

// New gives the verbs.
func New(records *store.Store) players.Feature {
	r := rankings{records}
	return players.Feature{Verbs: []players.Verb{
		{Name: "top", Help: chat.HelpTop, MaxWords: players.AnyWords, Complete: players.OfferCourses, Run: r.top},
		{Name: "best", Help: chat.HelpBest, MaxWords: players.AnyWords, Complete: players.OfferCourses, Run: r.best},
	}}
}

func (r rankings) top(s *players.Session, _ time.Time, words []string) {
	c := s.FindCourse(words)
	if c == nil {
		return
	}
	s.Background(players.QueryTimeout, func(ctx context.Context) {
		rows, _, err := r.store.Top(ctx, store.TopQuery{Course: c.ID, Limit: players.ListLength})
		if err == nil {
			s.Reply(chat.TopTitle, chat.Args{"course": chat.Parse(c.Name)})
		}
		list(s, chat.TopRow, rows, err)
	})
}

// best lists the player's best on one course, or on those that they ran most lately.
func (r rankings) best(s *players.Session, _ time.Time, words []string) {
	var only *course.Course
	if len(words) > 0 {
		if only = s.FindCourse(words); only == nil {
			return
		}
	}
	s.Background(players.QueryTimeout, func(ctx context.Context) {
		rows, err := r.store.Bests(ctx, s.Conn.UUID)
		rows = slices.DeleteFunc(rows, func(b store.Best) bool {
			return only != nil && b.Course != only.ID || s.Settings().Catalog.ByID(b.Course) == nil
		})
		slices.SortFunc(rows, func(a, b store.Best) int { return b.At.Compare(a.At) })
		list(s, chat.BestRow, rows[:min(len(rows), players.ListLength)], err)
	})
}

// list is for background work.
func list(s *players.Session, key chat.Key, rows []store.Best, err error) {
	if err != nil {
		s.Failed(err)
	} else if len(rows) == 0 {
		s.Reply(chat.NoTimes, nil)
	}
	for _, row := range rows {
		s.Reply(key, chat.Args{
			"rank": chat.Number(row.Rank), "player": chat.Literal(row.Name),
			"course": s.Settings().CourseName(row.Course), "time": chat.Time(row.Time),
		})
	}
}
