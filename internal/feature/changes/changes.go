// Package changes tells admins of the changes that would take times off a board, and takes their answers.
package changes

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"tasidecar/internal/feature"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
)

const (
	// answerTimeout allows for resetting many large courses.
	answerTimeout = time.Hour
	// A client needs a moment after joining to say which language it speaks.
	afterArrival = time.Second
	allWord      = "all"
)

type changes struct {
	feature.Parts
	logged []string // belongs to refresh
}

// listener is one connection's state.
type listener struct {
	arrived time.Time
	told    []string
}

// New gives /ta changes, and the part that tells the admins and the console.
func New(parts feature.Parts) session.Feature {
	c := &changes{Parts: parts}
	answer := func(name string, help i18n.Key, keep bool) session.Verb {
		return session.Verb{Name: name, Help: help, Admin: true, MaxWords: session.AnyWords, Complete: c.offer, Run: func(s *session.Session, _ time.Time, words []string) {
			if len(words) == 0 {
				s.Help(name)
				return
			}
			s.Background(answerTimeout, func(ctx context.Context) { c.answer(ctx, s, strings.Join(words, " "), keep) })
		}}
	}
	return session.Feature{
		Verbs: []session.Verb{
			{Name: "changes", Help: "help_changes", Admin: true, MaxWords: 2, Run: c.list},
			answer("changes keep", "help_changes_keep", true),
			answer("changes anew", "help_changes_anew", false),
		},
		Arrived: func(s *session.Session, at time.Time) { session.State[listener](s).arrived = at },
		Refresh: c.refresh,
	}
}

func (c *changes) offer(*session.Session) []string {
	words := []string{allWord}
	for _, q := range c.Questions() {
		words = append(words, q.Subject())
	}
	return words[:min(len(words), 100)]
}

func (c *changes) refresh(context.Context, records.Head) session.Round {
	questions := c.Questions()
	if len(questions)+len(c.logged) == 0 {
		return session.Round{}
	}
	settings := c.Settings()
	for _, q := range news(questions, &c.logged) {
		answers := "/" + settings.Chat.Command + " changes, or tasidecar changes"
		slog.Warn("a change waits for an admin", "change", Plain(q, settings.Catalog), "see", answers)
	}
	return session.Round{Query: func() func(*session.Session) { return nil }, Gather: func(s *session.Session) {
		if own := session.State[listener](s); s.IsAdmin() && time.Since(own.arrived) > afterArrival {
			if fresh := news(questions, &own.told); len(fresh) > 0 {
				c.show(s, fresh, 1)
			}
		}
	}}
}

// news gives the questions that are not among those told, and then takes all to be told.
func news(questions []records.Question, told *[]string) (fresh []records.Question) {
	var now []string
	for _, q := range questions {
		if now = append(now, q.Key()); !slices.Contains(*told, q.Key()) {
			fresh = append(fresh, q)
		}
	}
	*told = now
	return fresh
}

func (c *changes) list(s *session.Session, _ time.Time, words []string) {
	page, ok := feature.OnlyPage(s, "changes", words)
	if !ok {
		return
	}
	s.Background(session.QueryTimeout, func(ctx context.Context) {
		if review, err := c.Store.Review(ctx, c.Library.Catalog()); err != nil {
			s.Failed(err)
		} else if len(review.Questions) == 0 {
			s.Tell("changes_none", nil)
		} else {
			c.show(s, review.Questions, page)
		}
	})
}

func (c *changes) show(s *session.Session, questions []records.Question, page int) {
	pager := feature.Pager{Page: page, Total: len(questions), Length: 3, Command: func(page int) string { return fmt.Sprint("changes ", page) }}
	offer := func(key i18n.Key, words ...string) text.Text {
		return s.Clickable(s.Render(key, i18n.Args{"command": text.Literal(s.Command(words...))}), words...)
	}
	var rows []text.Text
	for _, q := range feature.OnPage(pager, questions) {
		d := describe(q, c.Library.Catalog())
		if rows = append(rows, s.Render(d.what, d.args)); d.keep != "" {
			rows = append(rows, offer(d.keep, "changes keep", q.Subject()), offer(d.anew, "changes anew", q.Subject()))
		}
	}
	if len(Open(questions)) > 1 {
		rows = append(rows, offer("change_keep_all", "changes keep", allWord), offer("change_anew_all", "changes anew", allWord))
	}
	pager.Send(s, s.Render("changes_title", i18n.Args{"count": text.Number(len(questions))}), rows)
}

func (c *changes) answer(ctx context.Context, s *session.Session, subject string, keep bool) {
	catalog := c.Library.Catalog()
	review, err := c.Store.Review(ctx, catalog)
	if err != nil {
		s.Failed(err)
		return
	}
	questions := Named(review.Questions, catalog, subject)
	if len(questions) == 0 && session.Fold([]string{subject}) == allWord {
		questions = Open(review.Questions)
	}
	if len(questions) == 0 {
		s.Tell("change_unknown", i18n.Args{"name": text.Literal(subject), "command": text.Literal(s.Command("changes"))})
		return
	}
	err = c.Store.Answer(records.WithActor(ctx, records.Actor{Name: s.Conn.Name}), keep, questions...)
	c.ApplyCourses()
	count := i18n.Args{"count": text.Number(len(questions))}
	switch {
	case errors.Is(err, records.ErrNoAnswer):
		d := describe(questions[0], catalog)
		s.Tell(d.what, d.args)
	case err != nil:
		s.Failed(err)
	case keep:
		s.Tell("changes_kept", count)
	default:
		s.Tell("changes_anew", count)
	}
}
