package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"text/tabwriter"
	"time"

	"tasidecar/internal/chat"
	"tasidecar/internal/sheet"
	"tasidecar/internal/store"
)

type topCmd struct {
	configFlag
	Course string `arg:"" help:"The course's id or name."`
	From   string `placeholder:"DATE" help:"Only runs from this day or moment, such as 2026-03-14 or \"2026-03-14 18:00\"."`
	To     string `placeholder:"DATE" help:"Only runs up to the end of this day, or before this moment."`
	Limit  uint16 `short:"n" default:"10" help:"How many players to list; 0 for all."`
	JSON   bool   `help:"Print JSON instead of a table."`
}

func (c *topCmd) Help() string {
	return "Lists each player's best. With --from and --to, it is their best between those dates, as for a tournament. " +
		"Dates are in this machine's time zone unless they name one, as in 2026-03-14T18:00+09:00."
}

func (c *topCmd) Run(ctx context.Context) error {
	from, to, err := c.period()
	if err != nil {
		return err
	}
	records, err := c.openRecords(ctx)
	if err != nil {
		return err
	}
	defer records.Close()
	id, err := records.courseID(c.Course)
	if err != nil {
		return err
	}
	bests, total, err := records.Top(ctx, store.TopQuery{Course: id, From: from, To: to, Limit: int(c.Limit)})
	if err != nil {
		return err
	}
	defer noteMore(len(bests), total)

	if c.JSON {
		rows := make([]runJSON, len(bests))
		for i, best := range bests {
			rows[i] = newRunJSON(best.Run)
			rows[i].Rank, rows[i].Finishes = best.Rank, best.Finishes
		}
		return printRunsJSON(rows)
	}
	if total == 0 {
		fmt.Printf("No times on %s.\n", id)
		return nil
	}
	// The name comes last, since wide characters would put later columns out of line.
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "RANK\tTIME\tRUN\tDATE\tMETHOD\tFINISHES\tPLAYER")
	for _, best := range bests {
		fmt.Fprintf(table, "%d\t%s\t%d\t%s\t%s\t%d\t%s\n",
			best.Rank, chat.Clock(best.Time), best.ID, localMinute(best.At), knownBy(best.Run), best.Finishes, printable(best.Name))
	}
	return table.Flush()
}

func (c *topCmd) period() (from, to time.Time, err error) {
	dates := sheet.Dates{Order: "ymd", Zone: time.Local}
	if c.From != "" {
		if from, _, err = dates.Parse(c.From); err != nil {
			return from, to, fmt.Errorf("--from: %w", err)
		}
	}
	if c.To != "" {
		var hasClock bool
		if to, hasClock, err = dates.Parse(c.To); err != nil {
			return from, to, fmt.Errorf("--to: %w", err)
		}
		if !hasClock {
			to = to.AddDate(0, 0, 1)
		}
		if !from.Before(to) {
			return from, to, errors.New("--from must be before --to")
		}
	}
	return from, to, nil
}
