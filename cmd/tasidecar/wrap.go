package main

import (
	"context"
	"log/slog"
	"os"

	"tasidecar/internal/i18n"
	"tasidecar/internal/install/wrap"
)

type wrapCmd struct {
	configFlag
	NewUUIDs bool     `name:"new-uuids" help:"Go ahead even if players get new UUIDs, and so lose their inventories and rights."`
	Command  []string `arg:"" optional:"" passthrough:"partial" help:"The command that starts the server, after --."`
}

func (*wrapCmd) Help() string {
	return "In the server's folder, put \"tasidecar wrap --\" in front of the usual start command:\n\n" +
		"    tasidecar wrap -- java -jar server.jar nogui\n\n" +
		"It changes the server's settings while the server runs, and puts them back when it ends. The exit status is the server's."
}

func (c *wrapCmd) Run(ctx context.Context, flags *cli) error {
	if len(c.Command) > 0 && c.Command[0] == "--" {
		c.Command = c.Command[1:]
	}
	if len(c.Command) == 0 {
		return i18n.Error("wrap_needs_command")
	}
	if flags.LogLevel == nil {
		logLevel.Set(slog.LevelWarn) // the terminal is the server's
	}
	defer beginServing()()
	status, err := wrap.Run(ctx, wrap.Options{Command: c.Command, ConfigPath: c.Config, NewUUIDs: c.NewUUIDs, Out: os.Stderr})
	if err == nil && status != 0 {
		return exitStatus(status)
	}
	return err
}
