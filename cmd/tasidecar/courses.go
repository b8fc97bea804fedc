package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"tasidecar/internal/config"
	"tasidecar/internal/course"
	"tasidecar/internal/task"
	"tasidecar/scoreboard"
)

type coursesCmd struct {
	configFlag
	JSON bool `help:"Print JSON instead of a table."`
}

func (c *coursesCmd) Help() string {
	return "Lists the courses from the config, from the last scan for pads, and those marked in the game."
}

func (c *coursesCmd) Run(context.Context) error {
	_, library, err := c.openCourses(config.LoadForShell)
	if err != nil {
		return err
	}
	catalog := library.Catalog()
	warnOfCourses(catalog)
	switch {
	case c.JSON:
		return printJSONList(catalog.All(), newCourseJSON)
	case len(catalog.All()) == 0:
		fmt.Println(`No courses yet. Mark one in the game, add a [[course]] to the config, or build pads and run "tasidecar scan"; see docs/reference/courses.md.`)
		return nil
	}
	// The name comes last, since wide characters would put later columns out of line.
	table := newTable()
	fmt.Fprintln(table, "ID\tOBJECTIVES\tWORLD\tFROM\tREVISION\tNAME")
	for _, each := range catalog.All() {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n",
			each.ID, strings.Join(task.ObjectivesOf(each), " "), each.World, each.Source, each.Revision, each.PlainName())
	}
	return table.Flush()
}

func newCourseJSON(c *course.Course) map[string]any {
	names := scoreboard.For(c.Short)
	objectives := map[string]string{"last": names.Last, "best": names.Best, "rank": names.Rank, "runs": names.Runs, "top": scoreboard.Top(c.Short)}
	if c.Medals.Any() {
		objectives["medal"] = scoreboard.Medal(c.Short)
	}
	return map[string]any{
		"id": c.ID, "name": c.PlainName(), "world": c.World, "from": c.Source.String(),
		"revision": c.Revision, "checkpoints": len(c.Checkpoints), "objectives": objectives,
	}
}

// openCourses reads the config, with config.Load or config.LoadForShell, and the courses of all sources.
func (f configFlag) openCourses(load func(path string) (*config.Config, error)) (*config.Config, *course.Library, error) {
	cfg, err := load(f.Config)
	if err != nil {
		return nil, nil, err
	}
	library, err := course.Open(cfg.CourseSettings())
	return cfg, library, err
}

func warnOfCourses(catalog *course.Catalog) {
	for _, note := range catalog.Notes() {
		fmt.Fprintln(os.Stderr, "warning:", note)
	}
}
