package main

import (
	"context"
	"os"

	"tasidecar/internal/setup"
)

type initCmd struct {
	configFlag
	ServerDir string `required:"" type:"path" placeholder:"DIR" help:"The folder that holds server.properties."`
	Force     bool   `help:"Replace an existing config, and keep a copy of it."`
}

func (*initCmd) Help() string {
	return "Reads server.properties and the Spigot or Paper config, picks a safe way to pass players on, " +
		"and prints what to change on the server. It edits none of the server's files."
}

func (c *initCmd) Run(context.Context) error {
	return setup.Init(os.Stdout, c.ServerDir, c.Config, c.Force)
}
