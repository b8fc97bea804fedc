package main

import (
	"context"
	"errors"
	"fmt"

	"tasidecar/internal/task"
)

type hideCmd struct {
	configFlag
	Player string `arg:"" optional:"" help:"The player's name or UUID. Leave it out to list the hidden players."`
	Reason string `help:"Why, for \"tasidecar actions\". The player is not told."`
	Undo   bool   `help:"Show the player again."`
}

func (c *hideCmd) Help() string {
	return "The player leaves every ranking, the scoreboard and the web pages. They can still run, and their times are kept, so this can be undone."
}

func (c *hideCmd) Run(ctx context.Context) error {
	if c.Player == "" && c.Undo {
		return errors.New(`name the player to show again; "tasidecar hide" lists the hidden ones`)
	}
	db, err := c.openRecords(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	if c.Player == "" {
		return listHidden(ctx, db)
	}
	player, err := db.NamedPlayer(ctx, c.Player)
	if err != nil {
		return err
	}
	changed, err := db.SetHidden(db.asUser(ctx, c.Reason), player.ID, !c.Undo)
	if err != nil {
		return err
	}
	switch name := task.Printable(player.Name); {
	case changed && c.Undo:
		fmt.Println(name, "is no longer hidden.")
	case changed:
		fmt.Println(name, "is hidden. To undo: tasidecar hide --undo", player.ID)
	case c.Undo:
		fmt.Println(name, "was not hidden.")
	default:
		fmt.Println(name, "was already hidden.")
	}
	return nil
}

func listHidden(ctx context.Context, db *shellRecords) error {
	players, err := db.HiddenPlayers(ctx)
	if err == nil && len(players) == 0 {
		fmt.Println("Nobody is hidden.")
	}
	for _, player := range players {
		fmt.Printf("%s  %s\n", player.ID, task.Printable(player.Name))
	}
	return err
}
