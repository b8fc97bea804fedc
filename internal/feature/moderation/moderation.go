// Package moderation lets admins strike runs and hide players in the game, and tells players of their struck runs.
package moderation

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"tasidecar/internal/course"
	"tasidecar/internal/feature"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
)

type verbs struct{ store *records.Store }

// New gives the verbs, and the news for players whose runs are struck.
func New(parts feature.Parts) session.Feature {
	v, n := verbs{parts.Store}, &notifier{store: parts.Store, told: map[int64]bool{}}
	return session.Feature{
		Verbs: []session.Verb{
			{Name: "strike", Help: "help_strike", Admin: true, MaxWords: session.AnyWords, Run: v.strike},
			{Name: "strike undo", Help: "help_strike_undo", Admin: true, MaxWords: 1, Run: v.undoStrike},
			{Name: "hide", Help: "help_hide", Admin: true, MaxWords: session.AnyWords, Run: v.hide(true)},
			{Name: "hide undo", Help: "help_hide_undo", Admin: true, MaxWords: 1, Run: v.hide(false)},
		},
		Arrived: func(s *session.Session, at time.Time) { session.State[arrival](s).at = at },
		Refresh: n.refresh,
	}
}

// act does work in the background in the admin's name.
func act(s *session.Session, reason []string, work func(context.Context) error) {
	actor := records.Actor{Name: s.Conn.Name, Reason: strings.Join(reason, " ")}
	if utf8.RuneCountInString(actor.Reason) > records.MaxReason {
		s.Tell("strike_reason_too_long", i18n.Args{"limit": text.Number(records.MaxReason)})
		return
	}
	s.Background(session.QueryTimeout, func(ctx context.Context) {
		if err := work(records.WithActor(ctx, actor)); err != nil {
			s.Failed(err)
		}
	})
}

// runNumber reads "#12" or "12".
func runNumber(word string) (int64, bool) {
	run, err := strconv.ParseInt(strings.TrimPrefix(session.Fold([]string{word}), "#"), 10, 64)
	return run, err == nil
}

// leadingCourse finds the course whose whole id or name the words begin with, and the words after it.
func leadingCourse(catalog *course.Catalog, words []string) (*course.Course, []string) {
	for n := len(words); n > 0; n-- {
		if c := catalog.Find(strings.Join(words[:n], " ")); c != nil {
			return c, words[n:]
		}
	}
	return nil, words
}

func (v verbs) strike(s *session.Session, _ time.Time, words []string) {
	if len(words) == 0 {
		s.Help("strike")
		return
	}
	c, reason := leadingCourse(s.Settings().Catalog, words[1:])
	run, isNumber := runNumber(words[0])
	switch {
	case isNumber && (c == nil || strings.HasPrefix(session.Fold(words[:1]), "#")): // a player's name can be all digits
		act(s, words[1:], func(ctx context.Context) error { return v.setStruck(ctx, s, run, true) })
	case c != nil:
		act(s, reason, func(ctx context.Context) error { return v.strikeBest(ctx, s, words[0], c.ID) })
	case len(words) > 1:
		s.Tell("no_such_course", i18n.Args{"name": text.Literal(words[1])})
	default:
		s.Help("strike")
	}
}

func (v verbs) undoStrike(s *session.Session, _ time.Time, words []string) {
	run, isNumber := runNumber(strings.Join(words, ""))
	if !isNumber {
		s.Help("strike undo")
		return
	}
	act(s, nil, func(ctx context.Context) error { return v.setStruck(ctx, s, run, false) })
}

func (v verbs) strikeBest(ctx context.Context, s *session.Session, name, course string) error {
	player, found, err := v.findPlayer(ctx, s, name)
	if !found {
		return err
	}
	own, err := v.store.Row(ctx, records.CourseBoard(course, records.CurrentSeason), player.ID)
	if err != nil {
		return err
	}
	if own == nil {
		s.Tell("no_best_to_strike", i18n.Args{"player": text.Literal(player.Name), "course": s.Settings().CourseName(course)})
		return nil
	}
	return v.setStruck(ctx, s, own.Best.ID, true)
}

func (v verbs) setStruck(ctx context.Context, s *session.Session, id int64, struck bool) error {
	number := strconv.FormatInt(id, 10)
	run, err := v.store.Run(ctx, id)
	if errors.Is(err, records.ErrNotFound) {
		s.Tell("no_run_to_strike", i18n.Args{"run": text.Literal(number)})
		return nil
	} else if err != nil {
		return err
	}
	changed, err := v.store.SetStruck(ctx, id, struck)
	if err != nil {
		return err
	}
	s.Tell(answer(changed, struck, "struck", "already_struck", "unstruck", "not_struck"), i18n.Args{
		"run": text.Literal(number), "player": text.Literal(run.Name), "time": i18n.Time(run.Time),
		"course": s.Settings().CourseName(run.Course), "undo": clickable(s, "strike undo #"+number),
	})
	return nil
}

func (v verbs) hide(hidden bool) func(*session.Session, time.Time, []string) {
	return func(s *session.Session, _ time.Time, words []string) {
		if len(words) == 0 {
			s.Help("hide")
			return
		}
		act(s, words[1:], func(ctx context.Context) error {
			player, found, err := v.findPlayer(ctx, s, words[0])
			if !found {
				return err
			}
			changed, err := v.store.SetHidden(ctx, player.ID, hidden)
			if err != nil {
				return err
			}
			// The click goes by UUID, since the name may be somebody else's by then.
			undo := text.Literal(s.Command("hide undo " + player.Name)).WithClick(s.Command("hide undo " + player.ID.String()))
			s.Tell(answer(changed, hidden, "hidden", "already_hidden", "unhidden", "not_hidden"),
				i18n.Args{"player": text.Literal(player.Name), "undo": undo})
			return nil
		})
	}
}

// findPlayer tells the admin if there is no such player.
func (v verbs) findPlayer(ctx context.Context, s *session.Session, name string) (player records.Player, found bool, err error) {
	player, err = v.store.FindPlayer(ctx, name)
	if errors.Is(err, records.ErrNotFound) {
		s.Tell("nobody_to_moderate", i18n.Args{"name": text.Literal(name)})
		return player, false, nil
	}
	return player, err == nil, err
}

func answer(changed, on bool, turnedOn, alreadyOn, turnedOff, alreadyOff i18n.Key) i18n.Key {
	switch {
	case on && changed:
		return turnedOn
	case on:
		return alreadyOn
	case changed:
		return turnedOff
	}
	return alreadyOff
}

func clickable(s *session.Session, words string) text.Text {
	return text.Literal(s.Command(words)).WithClick(s.Command(words))
}
