package main

import (
	"context"
	"fmt"
	"time"

	"tasidecar/internal/records"
	"tasidecar/internal/task"
)

type seasonCmd struct {
	List seasonListCmd `cmd:"" default:"withargs" help:"List the past seasons."`
	End  seasonEndCmd  `cmd:"" help:"Close the season on every course, and begin an empty one."`
}

type seasonListCmd struct {
	configFlag
	JSON bool `help:"Print JSON instead of a table."`
}

type seasonJSON struct {
	Name    string    `json:"name"`
	From    time.Time `json:"from,omitzero"`
	To      time.Time `json:"to,omitzero"`
	Players int       `json:"players"`
}

func (c *seasonListCmd) Run(ctx context.Context) error {
	db, err := c.openRecords(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	seasons, err := db.Seasons(ctx)
	switch {
	case err != nil:
		return err
	case c.JSON:
		return printJSONList(seasons, func(s records.Season) seasonJSON { return seasonJSON(s) })
	case len(seasons) == 0:
		fmt.Println(`No season has ended. "tasidecar season end NAME" ends the first.`)
		return nil
	}
	table := newTable()
	fmt.Fprintln(table, "FROM\tTO\tPLAYERS\tSEASON")
	for _, s := range seasons {
		fmt.Fprintf(table, "%s\t%s\t%d\t%s\n", task.LocalMinute(s.From), task.LocalMinute(s.To), s.Players, task.Printable(s.Name))
	}
	return table.Flush()
}

type seasonEndCmd struct {
	configFlag
	task.EndSeason
}

func (*seasonEndCmd) Help() string {
	return `The rankings and the scoreboard start empty. The old season stays whole: see it with "tasidecar top --season NAME".`
}

func (c *seasonEndCmd) Run(ctx context.Context) error {
	return c.onRecords(ctx, func(r *shellRecords) error { return c.Do(r.asUser(ctx, ""), r.Env) })
}
