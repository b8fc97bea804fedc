package main

import (
	"context"
	"fmt"

	"tasidecar/internal/i18n"
	"tasidecar/internal/task"
)

type explainCmd struct {
	configFlag
	task.Explain
}

func (c *explainCmd) Help() string {
	return "Fails if the trace does not give the stored time. docs/reference/timing.md says how."
}

func (c *explainCmd) Run(ctx context.Context) error {
	return c.onRecords(ctx, func(r *shellRecords) error {
		table := newTable()
		defer table.Flush()
		r.Say = func(line i18n.Phrase) { fmt.Fprintln(table, line) }
		return c.Do(ctx, r.Env)
	})
}
