package main

import (
	"context"
	"fmt"

	"tasidecar/internal/i18n"
	"tasidecar/internal/records"
	"tasidecar/internal/records/importers/sheet"
	"tasidecar/internal/task"
)

type historyCmd struct {
	configFlag
	Player string `arg:"" help:"The player's name or UUID."`
	Course string `help:"Only this course (its id or name)."`
	Limit  uint16 `short:"n" default:"20" help:"How many finishes to list; 0 for all."`
	JSON   bool   `help:"Print JSON instead of a table."`
}

func (c *historyCmd) Help() string {
	return "Lists the newest first, with those that were struck, reset or hidden."
}

func (c *historyCmd) Run(ctx context.Context) error {
	db, err := c.openRecords(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	player, err := db.NamedPlayer(ctx, c.Player)
	if err != nil {
		return err
	}
	id, err := db.optionalCourseID(ctx, c.Course)
	if err != nil {
		return err
	}
	runs, total, err := db.History(ctx, records.HistoryQuery{Player: player.ID, Course: id, Limit: int(c.Limit)})
	if err != nil {
		return err
	}
	defer noteMore(len(runs), total)

	if c.JSON {
		return printJSONList(runs, newRunJSON)
	}
	attempts, err := db.Attempts(ctx, player.ID)
	if err != nil {
		return err
	}
	var tries int
	for course, n := range attempts {
		if id == "" || id == course {
			tries += n
		}
	}
	fmt.Printf("%s (%s): %s; %s this season\n", task.Printable(player.Name), player.ID, countOf(total, "run"), countOf(tries, "attempt"))
	if total == 0 {
		return nil
	}
	table := newTable()
	fmt.Fprintln(table, "RUN\tDATE\tTIME\tMETHOD\tSTATUS\tCOURSE")
	for _, run := range runs {
		status := sheet.Status(run)
		if run.Ranks && run.Season != "" {
			status = "season " + task.Printable(run.Season)
		}
		fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%s\t%s\n",
			run.ID, task.LocalMinute(run.At), i18n.Clock(run.Time), methodOf(run), status, task.Printable(run.Course))
	}
	return table.Flush()
}
