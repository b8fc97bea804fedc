package main

import (
	"context"
	"errors"
	"os"

	"tasidecar/internal/sim/demo"
)

type benchSocketsCmd struct {
	Runs   int    `default:"5" help:"Runs for each client, link and number of stops."`
	Seed   uint64 `default:"1" help:"Picks the runs."`
	Shaper bool   `help:"Run players who move a delay from their upload to their download, on a course with no settings and on one with strict = false."`
}

func (c *benchSocketsCmd) Run(ctx context.Context) error {
	if c.Runs < 1 || c.Runs > 1000 {
		return errors.New("--runs must be from 1 to 1000")
	}
	measure := demo.MeasureSockets
	if c.Shaper {
		measure = demo.MeasureShaper
	}
	return simulate(ctx, func() error { return measure(ctx, os.Stdout, c.Runs, c.Seed) })
}
