package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"tasidecar/internal/i18n"
	"tasidecar/internal/install/wrap"
)

type unwrapCmd struct {
	ServerDir string `default:"." type:"existingdir" placeholder:"DIR" help:"The server's folder (default: this one)."`
	Guard     bool   `hidden:"" help:"Wait until the input closes. wrap starts one of these, in case it is killed."`
}

func (*unwrapCmd) Help() string {
	return "wrap does this by itself when the server ends, and at its next start. " +
		"You need it only to start the server without wrap after a power cut or a kill."
}

func (c *unwrapCmd) Run(ctx context.Context) error {
	if c.Guard {
		signal.Ignore(os.Interrupt, syscall.SIGTERM) // systemd sends them to every process of a service
		return wrap.Guard(context.WithoutCancel(ctx), os.Stdin, c.ServerDir)
	}
	restored, err := wrap.Restore(ctx, os.Stderr, c.ServerDir)
	switch {
	case err != nil:
	case restored:
		fmt.Println(i18n.T("unwrapped"))
	default:
		fmt.Println(i18n.T("nothing_to_unwrap", c.ServerDir))
	}
	return err
}
