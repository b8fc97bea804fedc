package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"tasidecar/internal/config"
	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/records/database"
	"tasidecar/internal/task"
	"tasidecar/rcon"
)

type scoreboardCmd struct {
	Purge purgeCmd `cmd:"" help:"Remove the sidecar's objectives from the server."`
}

type purgeCmd struct {
	configFlag
	task.Purge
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
	return c.Do(ctx, shellEnv(task.Env{Config: cfg, Library: library, Console: console.New(client)}))
}
