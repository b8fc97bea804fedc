package main

import (
	"context"
	"fmt"

	"tasidecar/internal/i18n"
	"tasidecar/internal/records"
	"tasidecar/internal/task"
)

type strikeCmd struct {
	configFlag
	ID     int64  `arg:"" name:"run" help:"The run's number, from \"top\" or \"history\"."`
	Reason string `help:"Why. The player is told it."`
	Undo   bool   `help:"Put the run back."`
}

func (c *strikeCmd) Help() string {
	return "The player's previous best returns, and they are told when they are next in the game. The run is kept, so this can be undone."
}

func (c *strikeCmd) Run(ctx context.Context) error {
	db, err := c.openRecords(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	run, err := db.NumberedRun(ctx, c.ID)
	if err != nil {
		return err
	}
	changed, err := db.SetStruck(db.asUser(ctx, c.Reason), run.ID, !c.Undo)
	if err != nil {
		return err
	}
	name := task.Printable(run.Name)
	which := fmt.Sprintf("Run %d (%s, %s on %s)", run.ID, name, i18n.Clock(run.Time), task.Printable(run.Course))
	switch {
	case changed && c.Undo:
		fmt.Println(which, "is no longer struck.")
	case changed:
		fmt.Printf("%s is struck. To undo: tasidecar strike --undo %d\n", which, run.ID)
	case c.Undo:
		fmt.Println(which, "was not struck.")
	default:
		fmt.Println(which, "was already struck.")
	}

	own, err := db.Row(ctx, records.CourseBoard(run.Course, records.InSeason(run.Season)), run.Player)
	if err != nil {
		return err
	}
	if own != nil {
		fmt.Printf("The best of %s there is %s (run %d), at rank %d.\n", name, i18n.Clock(own.Time), own.Best.ID, own.Rank)
	} else {
		fmt.Println(name, "has no time that ranks there.")
	}
	return nil
}
