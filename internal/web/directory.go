package web

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/records"
)

// directory is the courses and the events. Finishes do not change it, so it is kept between requests. It is never changed.
type directory struct {
	head         records.Head
	byID, byName []course
	courses      map[string]course
	events       []event // without their State
}

func (s source) directory(ctx context.Context) (*directory, error) {
	head, err := s.store.Head(ctx)
	if d := s.latest.Load(); err != nil || d != nil && d.head.SameEdits(head) {
		return d, err
	}
	courses, err := s.store.BareCourses(ctx)
	if err != nil {
		return nil, err
	}
	events, err := s.store.Events(ctx)
	if err != nil {
		return nil, err
	}
	d := &directory{head: head, courses: map[string]course{}}
	for _, stored := range courses {
		d.byID = append(d.byID, courseOf(stored))
	}
	d.byName = slices.Clone(d.byID)
	order := i18n.NameOrder()
	slices.SortFunc(d.byName, func(a, b course) int { return cmp.Or(order(a.Name, b.Name), cmp.Compare(a.ID, b.ID)) })
	for i, c := range d.byName {
		c.place, c.searched = i, strings.ToLower(typed(c.Name))
		d.byName[i], d.courses[c.ID] = c, c
	}
	for _, e := range events {
		view := event{course: courseOf(records.Course{ID: e.ID, Name: e.Name}), From: e.From.UTC(), To: e.To.UTC(), Scoring: string(e.Scoring)}
		for _, id := range e.Courses {
			c, known := d.courses[id]
			if !known {
				c = course{ID: id, Name: id, Styled: text.Literal(id), place: len(d.byName), Gone: true}
			}
			view.Courses = append(view.Courses, c)
		}
		slices.SortStableFunc(view.Courses, func(a, b course) int { return a.place - b.place })
		d.events = append(d.events, view)
	}
	s.latest.Store(d)
	return d, nil
}

func (s source) allEvents(ctx context.Context) ([]event, error) {
	d, err := s.directory(ctx)
	if err != nil {
		return nil, err
	}
	events, now := append([]event{}, d.events...), time.Now()
	for i, e := range events {
		switch {
		case now.Before(e.From):
			events[i].State = "coming"
		case now.Before(e.To):
			events[i].State = "open"
		default:
			events[i].State = "closed"
		}
	}
	return events, nil
}
