package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"tasidecar/internal/records"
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
		fmt.Fprintf(table, "%s\t%s\t%d\t%s\n", localMinute(s.From), localMinute(s.To), s.Players, printable(s.Name))
	}
	return table.Flush()
}

type seasonEndCmd struct {
	configFlag
	Name string `arg:"" optional:"" help:"What to call the season that ends, such as 2026."`
	Undo bool   `help:"Open the season that ended last again, with any runs made since."`
}

func (*seasonEndCmd) Help() string {
	return `The rankings and the scoreboard start empty. The old season stays whole: see it with "tasidecar top --season NAME".`
}

func (c *seasonEndCmd) Run(ctx context.Context) error {
	db, err := c.openRecords(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	ctx = db.asUser(ctx, "")
	if c.Undo {
		return c.undo(ctx, db)
	}
	ended, err := db.EndSeason(ctx, c.Name, time.Now())
	if err != nil {
		return err
	}
	fmt.Printf("Season %s has ended, with %s. To undo: tasidecar season end --undo\n", ended.Name, countOf(ended.Players, "player"))
	return nil
}

func (c *seasonEndCmd) undo(ctx context.Context, db *shellRecords) error {
	reopened, err := db.UndoSeasonEnd(ctx, c.Name)
	if errors.Is(err, records.ErrNotFound) {
		fmt.Println("There is no season's end to undo.")
		return nil
	} else if err != nil {
		return err
	}
	fmt.Printf("Season %s is open again.\n", reopened.Name)
	return nil
}
