package main

import (
	"context"
	"runtime/debug"

	"tasidecar/internal/task"
)

// importHeap makes the garbage collector work harder, so that the largest import stays under 150 MiB.
const importHeap = 50 << 20

type importCmd struct {
	configFlag
	task.Import
}

func (c *importCmd) Help() string {
	return `A CSV file's header names the columns: player (or uuid), course, and time (1:02.350) or ms (62350); date is optional. ` +
		`If any row is bad, nothing is added. A time that is already stored is not added again.`
}

func (c *importCmd) Run(ctx context.Context) error {
	debug.SetMemoryLimit(importHeap)
	return c.onRecords(ctx, func(r *shellRecords) error { return c.Do(ctx, r.Env) })
}
