package task

import (
	"cmp"
	"context"
	"errors"

	"tasidecar/internal/i18n"
	"tasidecar/internal/records"
)

// Courses finds the courses that an owner names: those in use, drafts, and removed ones that have times.
type Courses struct {
	env *Env
	// Stored is by id.
	Stored map[string]records.CourseSummary
}

// allCourses needs the store and the library.
func (e *Env) allCourses(ctx context.Context) (Courses, error) {
	summaries, err := e.Courses(ctx)
	all := Courses{e, map[string]records.CourseSummary{}}
	for _, c := range summaries {
		all.Stored[c.ID] = c
	}
	return all, err
}

// Find gives the id of a course.
func (all Courses) Find(text string) (id string, found bool) {
	if _, found := all.Stored[text]; found {
		return text, true
	}
	catalog := all.env.Library.Catalog()
	if c := cmp.Or(catalog.Find(text), catalog.FindWithDrafts(text)); c != nil {
		return c.ID, true
	}
	return "", false
}

// ID is Find with an error.
func (all Courses) ID(text string) (string, error) {
	id, found := all.Find(text)
	if !found {
		list := "tasidecar courses"
		if all.env.InGame {
			list = all.env.verb("course list")
		}
		return "", i18n.Error("no_such_course", i18n.Quote(text), list)
	}
	return id, nil
}

// CourseID looks up one course.
func (e *Env) CourseID(ctx context.Context, text string) (string, error) {
	courses, err := e.allCourses(ctx)
	if err != nil {
		return "", err
	}
	return courses.ID(text)
}

// NamedPlayer is FindPlayer with advice.
func (e *Env) NamedPlayer(ctx context.Context, nameOrUUID string) (records.Player, error) {
	player, err := e.FindPlayer(ctx, nameOrUUID)
	if errors.Is(err, records.ErrNotFound) {
		err = i18n.Error("no_such_player", i18n.Quote(nameOrUUID))
	}
	return player, err
}

// NumberedRun is Run with advice.
func (e *Env) NumberedRun(ctx context.Context, id int64) (records.Run, error) {
	run, err := e.Run(ctx, id)
	switch {
	case !errors.Is(err, records.ErrNotFound):
	case e.InGame:
		err = i18n.Error("no_such_run_in_game", id)
	default:
		err = i18n.Error("no_such_run", id)
	}
	return run, err
}
