package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"tasidecar/internal/sim/accuracy"
)

type benchAccuracyCmd struct {
	Runs int    `default:"1000" help:"Runs for each case and link; the long and the translated cases get fewer."`
	Seed uint64 `default:"1" help:"The same seed gives the same figures."`
	Case string `placeholder:"TEXT" help:"Only the cases whose name contains this text."`
}

func (c *benchAccuracyCmd) Run(ctx context.Context) error {
	if c.Runs < 1 || c.Runs > 1_000_000 {
		return errors.New("--runs must be from 1 to 1000000")
	}
	cases := slices.DeleteFunc(accuracy.Cases(), func(kind accuracy.Case) bool {
		return !strings.Contains(kind.Name, strings.ToLower(c.Case))
	})
	if len(cases) == 0 {
		return fmt.Errorf("no case has %q in its name; see the names with --runs 1", c.Case)
	}
	fmt.Printf("Simulated clients and links, on fake time: %d runs for each case and link, seed %d.\n\n", c.Runs, c.Seed)
	var rows []accuracy.Row
	err := simulate(ctx, func() (err error) {
		rows, err = accuracy.Measure(ctx, cases, c.Runs, c.Seed)
		return err
	})
	if err != nil {
		return err
	}
	if err := accuracy.Report(os.Stdout, rows); err != nil {
		return err
	}
	if slices.ContainsFunc(rows, accuracy.Row.Missed) {
		return errors.New("a target was missed (with few runs, chance alone can do that)")
	}
	return nil
}
