package task

import (
	"context"
	"slices"

	"tasidecar/internal/course"
	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/i18n"
	"tasidecar/scoreboard"
)

// Purge takes our objectives off the server.
type Purge struct{}

// Do needs the library and the console, and that nothing writes scores meanwhile.
func (*Purge) Do(ctx context.Context, e *Env) error {
	names, err := e.Console.OurObjectives(ctx)
	if err != nil {
		return i18n.Error("purge_needs_server", err, e.command("doctor"))
	}
	// From 1.13 the list has only display names, which an owner may have changed.
	for _, each := range e.Library.Catalog().All() {
		names = append(names, ObjectivesOf(each)...)
	}
	for _, event := range e.Library.Catalog().Events() {
		names = append(names, scoreboard.Event(scoreboard.Short(event.ID)))
	}
	slices.Sort(names)
	// The marker goes first: without it a sidecar writes everything again, so a purge cut short does no harm.
	names = append([]string{console.MarkerObjective, scoreboard.Clears, scoreboard.Points}, slices.Compact(names)...)
	for i, name := range names {
		if err := e.Console.Scores().RemoveObjective(ctx, name); err != nil {
			return i18n.Error("error_at", name, err)
		}
		if e.InGame {
			e.Progress(i18n.T("step_removing"), i+1, len(names))
		} else {
			e.Say(i18n.Plain(name))
		}
	}
	if e.InGame {
		e.Say(i18n.T("purged_in_game", len(names)))
	} else {
		e.Say(i18n.T("purged"))
	}
	return nil
}

// ObjectivesOf lists those that a course has on the server.
func ObjectivesOf(c *course.Course) []string {
	names := scoreboard.For(c.Short)
	objectives := []string{names.Last, names.Best, names.Rank, names.Runs, scoreboard.Top(c.Short)}
	if c.Medals.Any() {
		objectives = append(objectives, scoreboard.Medal(c.Short))
	}
	return objectives
}
