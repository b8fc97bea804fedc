package main

import (
	"context"
	"errors"
	"fmt"

	"tasidecar/internal/records"
)

type resetCmd struct {
	configFlag
	Course string `arg:"" help:"The course's id or name."`
	Undo   bool   `help:"Bring back the runs of the latest reset, beside any made since."`
}

func (c *resetCmd) Help() string {
	return `The season's runs so far on this course stop ranking. They are kept, so this can be undone. For all courses, see "tasidecar season end".`
}

func (c *resetCmd) Run(ctx context.Context) error {
	db, err := c.openRecords(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	id, err := db.courseID(c.Course)
	if err != nil {
		return err
	}
	change := db.Reset
	if c.Undo {
		change = db.UndoReset
	}
	runs, err := change(db.asUser(ctx, ""), id)
	if err != nil && !errors.Is(err, records.ErrNotFound) { // the store may not have heard of a new course
		return err
	}
	switch {
	case runs > 0 && c.Undo:
		fmt.Printf("Brought back %s on %s.\n", countOf(runs, "run"), id)
	case runs > 0:
		fmt.Printf("Reset %s on %s. To undo: tasidecar reset --undo %s\n", countOf(runs, "run"), id, id)
	case c.Undo:
		fmt.Printf("There is no reset of %s to undo.\n", id)
	default:
		fmt.Printf("There are no runs on %s to reset.\n", id)
	}
	return nil
}
