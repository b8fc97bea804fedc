package task

import (
	"context"
	"errors"
	"strings"
	"time"

	"tasidecar/internal/i18n"
	"tasidecar/internal/records"
)

// Reset takes a course's runs off its rankings.
type Reset struct {
	Course []string `arg:"" help:"The course's id or name."`
	Undo   bool     `help:"Bring back the runs of the latest reset, beside any made since."`
}

// Do needs the store and the library.
func (t *Reset) Do(ctx context.Context, e *Env) error {
	id, err := e.CourseID(ctx, strings.Join(t.Course, " "))
	if err != nil {
		return err
	}
	change := e.Reset
	if t.Undo {
		change = e.UndoReset
	}
	runs, err := change(ctx, id)
	if err != nil && !errors.Is(err, records.ErrNotFound) { // the store may not have heard of a new course
		return err
	}
	switch {
	case runs > 0 && t.Undo:
		e.Say(i18n.T("reset_undone", i18n.Count("runs", runs), id))
	case runs > 0:
		e.Say(i18n.T("reset_done", i18n.Count("runs", runs), id, e.command("reset --undo", id)))
	case t.Undo:
		e.Say(i18n.T("no_reset", id))
	default:
		e.Say(i18n.T("nothing_to_reset", id))
	}
	return nil
}

// EndSeason closes the season on every course.
type EndSeason struct {
	Name []string `arg:"" optional:"" help:"What to call the season that ends, such as 2026."`
	Undo bool     `help:"Open the season that ended last again, with any runs made since."`
}

// Do needs the store.
func (t *EndSeason) Do(ctx context.Context, e *Env) error {
	name := strings.Join(t.Name, " ")
	if !t.Undo {
		ended, err := e.EndSeason(ctx, name, time.Now())
		if err == nil {
			e.Say(i18n.T("season_ended", ended.Name, i18n.Count("players", ended.Players), e.command("season end --undo")))
		}
		return err
	}
	switch reopened, err := e.UndoSeasonEnd(ctx, name); {
	case errors.Is(err, records.ErrNotFound):
		e.Say(i18n.T("no_season_end"))
	case err != nil:
		return err
	default:
		e.Say(i18n.T("season_reopened", reopened.Name))
	}
	return nil
}
