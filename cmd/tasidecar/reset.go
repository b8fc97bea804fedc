package main

import (
	"context"

	"tasidecar/internal/task"
)

type resetCmd struct {
	configFlag
	task.Reset
}

func (c *resetCmd) Help() string {
	return `The season's runs so far on this course stop ranking. They are kept, so this can be undone. For all courses, see "tasidecar season end".`
}

func (c *resetCmd) Run(ctx context.Context) error {
	return c.onRecords(ctx, func(r *shellRecords) error { return c.Do(r.asUser(ctx, ""), r.Env) })
}
