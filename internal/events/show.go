package events

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"time"

	"tasidecar/internal/chat"
	"tasidecar/internal/config"
	"tasidecar/internal/players"
	"tasidecar/internal/rankings"
	"tasidecar/internal/store"
)

// Feature gives /ta event, and tells a runner their place after a finish.
func (e *Events) Feature() players.Feature {
	return players.Feature{
		Verbs:   []players.Verb{{Name: "event", Help: chat.HelpEvent, MaxWords: players.AnyWords, Complete: offerEvents, Run: e.show}},
		Receipt: e.tellPlaces,
	}
}

func offerEvents(s *players.Session) (ids []string) {
	for _, event := range nearest(s, time.Now()) {
		ids = append(ids, event.ID)
	}
	return ids
}

// nearest lists the first few events: those that are open, and then the others by how far off they are.
func nearest(s *players.Session, now time.Time) []config.Event {
	distance := func(event config.Event) time.Duration { return max(0, event.From.Sub(now), now.Sub(event.To)) }
	events := slices.Clone(s.Settings().Catalog.Events())
	slices.SortStableFunc(events, func(a, b config.Event) int { return cmp.Compare(distance(a), distance(b)) })
	return events[:min(len(events), players.ListLength)]
}

func (e *Events) show(s *players.Session, _ time.Time, words []string) {
	now := time.Now()
	near := nearest(s, now)
	if len(near) == 0 {
		s.Tell(chat.NoEvents, nil)
		return
	}
	find := func(words []string) *config.Event {
		if len(words) == 0 {
			return &near[0]
		}
		return s.Settings().Catalog.Event(strings.Join(words, " "))
	}
	event, pageNumber := find(words), 1
	if event == nil { // a name can end in a number too
		words, pageNumber = rankings.CutPage(words)
		event = find(words)
	}
	switch {
	case event == nil:
		s.Tell(chat.WhichEvent, chat.Args{"events": links(s, near)})
	case now.Before(event.From):
		s.Send(heading(s, chat.EventAhead, *event, event.From.Sub(now)))
		tellOthers(s, near, *event)
	default:
		s.Background(players.QueryTimeout, func(ctx context.Context) { e.showPage(ctx, s, *event, pageNumber) })
	}
}

func (e *Events) showPage(ctx context.Context, s *players.Session, event config.Event, number int) {
	page, err := e.standings(ctx, event, (number-1)*players.ListLength, players.ListLength, s.Conn.UUID)
	if err != nil {
		s.Failed(err)
		return
	}
	pages := rankings.PageOf(page.Total)
	if number > pages {
		e.showPage(ctx, s, event, pages)
		return
	}
	s.Locked(func() {
		title, left := chat.EventOpen, time.Until(event.To)
		if left <= 0 {
			title = chat.EventResult
		}
		s.Send(heading(s, title, event, left))
		tellStandings(s, event, page)
		if number < pages {
			next := s.Command("event " + event.ID + " " + strconv.Itoa(number+1))
			s.Send(s.Render(chat.EventNext, chat.Args{"page": chat.Number(number), "pages": chat.Number(pages)}).WithClick(next))
		}
		tellOthers(s, nearest(s, time.Now()), event)
	})
}

func (e *Events) tellPlaces(s *players.Session, f store.Finish, r store.Receipt) {
	for _, event := range s.Settings().Catalog.Events() {
		if r.State != store.Saved || f.At.Before(event.From) || !f.At.Before(event.To) || !slices.Contains(event.Courses, f.Course) {
			continue
		}
		s.Background(players.QueryTimeout, func(ctx context.Context) {
			page, err := e.standings(ctx, event, 0, 1, f.Player)
			if err != nil && !errors.Is(err, context.Canceled) {
				slog.Warn("cannot read a player's place in an event", "event", event.ID, "player", f.Name, "error", err)
			}
			s.Locked(func() { tellPlace(s, event, page) })
		})
	}
}

func heading(s *players.Session, key chat.Key, event config.Event, left time.Duration) chat.Text {
	var courses []chat.Text
	for _, id := range event.Courses[:min(len(event.Courses), players.ListLength)] {
		courses = append(courses, s.Settings().CourseName(id))
	}
	if len(courses) < len(event.Courses) {
		courses = append(courses, chat.Literal("…"))
	}
	return s.Render(key, chat.Args{"event": chat.Parse(event.Name), "left": duration(s, left), "courses": list(courses)})
}

func tellStandings(s *players.Session, event config.Event, page store.Page) {
	if page.Total == 0 {
		s.Tell(chat.NoTimes, nil)
	}
	for _, row := range page.Rows {
		s.Tell(chat.EventRow, chat.Args{"rank": chat.Number(row.Rank), "player": chat.Literal(row.Name), "score": score(s, event, row)})
	}
	tellPlace(s, event, page)
}

func tellPlace(s *players.Session, event config.Event, page store.Page) {
	if page.Own != nil {
		s.Send(s.Render(chat.EventPlace, chat.Args{
			"event": chat.Parse(event.Name), "rank": chat.Number(page.Own.Rank), "players": chat.Number(page.Total), "score": score(s, event, *page.Own),
		}).WithClick(s.Command("event " + event.ID)))
	}
}

func tellOthers(s *players.Session, near []config.Event, shown config.Event) {
	if others := slices.DeleteFunc(near, func(event config.Event) bool { return event.ID == shown.ID }); len(others) > 0 {
		s.Tell(chat.EventOthers, chat.Args{"events": links(s, others)})
	}
}

func score(s *players.Session, event config.Event, row store.Row) chat.Text {
	switch {
	case event.Scoring == config.ScoreByPoints:
		return s.Render(chat.EventPoints, chat.Args{"points": chat.Number(row.Points)})
	case len(event.Courses) == 1:
		return chat.Time(row.Time)
	}
	return s.Render(chat.EventTime, chat.Args{"time": chat.Time(row.Time), "finished": chat.Number(row.Courses), "courses": chat.Number(len(event.Courses))})
}

// duration says how long is left, since players may be in any time zone.
func duration(s *players.Session, left time.Duration) chat.Text {
	minutes := max(1, int(left.Round(time.Minute).Minutes()))
	key := chat.EventMinutes
	if minutes >= 24*60 {
		key = chat.EventDays
	} else if minutes >= 60 {
		key = chat.EventHours
	}
	return s.Render(key, chat.Args{"days": chat.Number(minutes / 60 / 24), "hours": chat.Number(minutes / 60 % 24), "minutes": chat.Number(minutes % 60)})
}

func links(s *players.Session, events []config.Event) chat.Text {
	var names []chat.Text
	for _, event := range events {
		names = append(names, chat.Parse(event.Name).WithClick(s.Command("event "+event.ID)))
	}
	return list(names)
}

func list(items []chat.Text) (text chat.Text) {
	for i, item := range items {
		if i > 0 {
			text = append(text, chat.Literal(", ")...)
		}
		text = append(text, item...)
	}
	return text
}
