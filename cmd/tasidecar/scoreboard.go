package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"tasidecar/internal/config"
	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/gameserver/mirror"
	"tasidecar/internal/records/database"
	"tasidecar/rcon"
	"tasidecar/scoreboard"
)

type scoreboardCmd struct {
	Purge purgeCmd `cmd:"" help:"Remove the sidecar's objectives from the server."`
}

type purgeCmd struct {
	configFlag
}

func (c *purgeCmd) Help() string {
	return "Stop the sidecar first, and leave the Minecraft server running. The records are kept: " +
		"if the sidecar starts again, it writes all scores again."
}

func (c *purgeCmd) Run(ctx context.Context) error {
	cfg, library, err := c.openCourses(config.Load)
	if err != nil {
		return err
	}
	if _, err := os.Stat(cfg.DataDir); err == nil {
		unlock, err := database.Lock(cfg.DataDir)
		if errors.Is(err, database.ErrLocked) {
			return fmt.Errorf("stop the sidecar first: it is running on %s, and would write the objectives again", cfg.DataDir)
		} else if err != nil {
			return err
		}
		defer func() { _ = unlock() }() // the lock ends with the process anyway
	}
	client := rcon.New(cfg.RCON.Address, string(cfg.RCON.Password))
	defer client.Close()
	server := console.New(client)
	names, err := server.OurObjectives(ctx)
	if err != nil {
		return fmt.Errorf(`%w; the server must be running, and "tasidecar doctor" checks RCON`, err)
	}

	// From 1.13 the list has only display names, which an owner may have changed.
	for _, each := range library.Catalog().All() {
		names = append(names, objectivesOf(each)...)
	}
	for _, event := range library.Catalog().Events() {
		names = append(names, scoreboard.Event(scoreboard.Short(event.ID)))
	}
	slices.Sort(names)
	// The marker goes first: without it a sidecar writes everything again, so a purge cut short does no harm.
	for _, name := range append([]string{mirror.MarkerObjective}, slices.Compact(names)...) {
		if err := server.Scores().RemoveObjective(ctx, name); err != nil {
			return fmt.Errorf("removing %s: %w", name, err)
		}
		fmt.Println(name)
	}
	fmt.Println("These objectives are no longer on the server. The records are kept.")
	return nil
}
