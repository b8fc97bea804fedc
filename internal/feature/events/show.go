package events

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/feature"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/records"
	"tasidecar/internal/records/recorder"
	"tasidecar/internal/session"
)

func offerEvents(s *session.Session) (ids []string) {
	for _, event := range nearest(s, time.Now()) {
		ids = append(ids, event.ID)
	}
	return ids
}

// nearest lists the first few events: those that are open, and then the others by how far off they are.
func nearest(s *session.Session, now time.Time) []course.Event {
	distance := func(event course.Event) time.Duration { return max(0, event.From.Sub(now), now.Sub(event.To)) }
	events := slices.Clone(s.Settings().Catalog.Events())
	slices.SortStableFunc(events, func(a, b course.Event) int { return cmp.Compare(distance(a), distance(b)) })
	return events[:min(len(events), session.ListLength)]
}

func (e *events) show(s *session.Session, _ time.Time, words []string) {
	now := time.Now()
	near := nearest(s, now)
	if len(near) == 0 {
		s.Tell("no_events", nil)
		return
	}
	find := func(words []string) *course.Event {
		if len(words) == 0 {
			return &near[0]
		}
		return s.Settings().Catalog.Event(strings.Join(words, " "))
	}
	event, pageNumber := find(words), 1
	if event == nil { // a name can end in a number too
		words, pageNumber = feature.CutPage(words)
		event = find(words)
	}
	switch {
	case event == nil:
		s.Tell("which_event", i18n.Args{"events": links(s, near)})
	case now.Before(event.From):
		s.Send(heading(s, "event_ahead", *event, event.From.Sub(now)))
		tellOthers(s, near, *event)
	default:
		s.Background(session.QueryTimeout, func(ctx context.Context) { e.showPage(ctx, s, *event, pageNumber) })
	}
}

func (e *events) showPage(ctx context.Context, s *session.Session, event course.Event, number int) {
	pager := feature.Pager{Page: number, Command: func(page int) string { return fmt.Sprint("event ", event.ID, " ", page) }}
	page, err := pager.Read(ctx, e.Store, boardOf(event), s.Conn.UUID)
	if err != nil {
		s.Failed(err)
		return
	}
	title, left := i18n.Key("event_open"), time.Until(event.To)
	if left <= 0 {
		title = "event_result"
	}
	s.Send(s.Link(heading(s, title, event, left), "events/"+event.ID, ""))
	tellStandings(s, event, page)
	pager.SendNext(s, "event_next")
	tellOthers(s, nearest(s, time.Now()), event)
}

func (e *events) tellPlaces(s *session.Session, f records.Finish, r recorder.Receipt) {
	for _, event := range s.Settings().Catalog.Events() {
		if r.State != recorder.Saved || f.At.Before(event.From) || !f.At.Before(event.To) || !slices.Contains(event.Courses, f.Course) {
			continue
		}
		s.Background(session.QueryTimeout, func(ctx context.Context) {
			page, err := e.Store.Board(ctx, records.BoardQuery{Board: boardOf(event), Limit: 1, Player: f.Player})
			if err != nil && !errors.Is(err, context.Canceled) {
				slog.Warn("cannot read a player's place in an event", "event", event.ID, "player", f.Name, "error", err)
			}
			tellPlace(s, event, page)
		})
	}
}

func heading(s *session.Session, key i18n.Key, event course.Event, left time.Duration) text.Text {
	var courses []text.Text
	for _, id := range event.Courses[:min(len(event.Courses), session.ListLength)] {
		courses = append(courses, s.Settings().CourseName(id))
	}
	if len(courses) < len(event.Courses) {
		courses = append(courses, text.Literal("…"))
	}
	return s.Render(key, i18n.Args{"event": text.Parse(event.Name), "left": duration(s, left), "courses": list(courses)})
}

func tellStandings(s *session.Session, event course.Event, page records.Page) {
	if page.Total == 0 {
		s.Tell("no_times", nil)
	}
	for _, row := range page.Rows {
		s.Tell("event_row", i18n.Args{"rank": text.Number(row.Rank), "player": text.Literal(row.Name), "score": feature.EventScore(s, event, row.Score)})
	}
	tellPlace(s, event, page)
}

func tellPlace(s *session.Session, event course.Event, page records.Page) {
	if page.Own != nil {
		s.Send(s.Render("event_place", i18n.Args{
			"event": text.Parse(event.Name), "rank": text.Number(page.Own.Rank), "players": text.Number(page.Total), "score": feature.EventScore(s, event, page.Own.Score),
		}).WithClick(s.Command("event " + event.ID)))
	}
}

func tellOthers(s *session.Session, near []course.Event, shown course.Event) {
	if others := slices.DeleteFunc(near, func(event course.Event) bool { return event.ID == shown.ID }); len(others) > 0 {
		s.Tell("event_others", i18n.Args{"events": links(s, others)})
	}
}

// duration says how long is left, since players may be in any time zone.
func duration(s *session.Session, left time.Duration) text.Text {
	minutes := max(1, int(left.Round(time.Minute).Minutes()))
	key := i18n.Key("event_minutes")
	if minutes >= 24*60 {
		key = "event_days"
	} else if minutes >= 60 {
		key = "event_hours"
	}
	return s.Render(key, i18n.Args{"days": text.Number(minutes / 60 / 24), "hours": text.Number(minutes / 60 % 24), "minutes": text.Number(minutes % 60)})
}

func links(s *session.Session, events []course.Event) text.Text {
	var names []text.Text
	for _, event := range events {
		names = append(names, text.Parse(event.Name).WithClick(s.Command("event "+event.ID)))
	}
	return list(names)
}

func list(items []text.Text) (message text.Text) {
	for i, item := range items {
		if i > 0 {
			message = append(message, text.Literal(", ")...)
		}
		message = append(message, item...)
	}
	return message
}
