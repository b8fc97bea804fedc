package main

import (
	"context"
	"os"

	"tasidecar/internal/install/detect"
)

type initCmd struct {
	configFlag
	ServerDir string `required:"" type:"path" placeholder:"DIR" help:"The folder that holds server.properties."`
	Force     bool   `help:"Replace an existing config, and keep a copy of it."`
}

func (*initCmd) Help() string {
	return "Reads the server's settings and its list of plugins, picks a safe way to pass players on, " +
		"and prints what to change on the server. It edits none of the server's files; wrap does all this by itself."
}

func (c *initCmd) Run(context.Context) error {
	return detect.Init(os.Stdout, c.ServerDir, c.Config, c.Force)
}
