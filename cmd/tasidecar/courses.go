package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"tasidecar/internal/config"
	"tasidecar/internal/course"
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
	cfg, err := config.LoadForShell(c.Config)
	if err != nil {
		return err
	}
	library, err := course.Open(cfg)
	if err != nil {
		return err
	}
	catalog := library.Catalog()
	warnOfCourses(catalog)
	switch {
	case c.JSON:
		return printCoursesJSON(catalog.All())
	case len(catalog.All()) == 0:
		fmt.Println(`No courses yet. Mark one in the game, add a [[course]] to the config, or build pads and run "tasidecar scan"; see docs/courses.md.`)
		return nil
	}
	// The name comes last, since wide characters would put later columns out of line.
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tOBJECTIVES\tWORLD\tFROM\tREVISION\tNAME")
	for _, each := range catalog.All() {
		names := scoreboard.For(each.Short)
		objectives := []string{names.Last, names.Best, names.Rank, names.Runs}
		if hasMedals(each) {
			objectives = append(objectives, scoreboard.Medal(each.Short))
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n",
			each.ID, strings.Join(objectives, " "), each.World, each.Source, each.Revision, each.PlainName())
	}
	return table.Flush()
}

func printCoursesJSON(courses []*course.Course) error {
	rows := []map[string]any{}
	for _, each := range courses {
		names := scoreboard.For(each.Short)
		objectives := map[string]string{"last": names.Last, "best": names.Best, "rank": names.Rank, "runs": names.Runs}
		if hasMedals(each) {
			objectives["medal"] = scoreboard.Medal(each.Short)
		}
		rows = append(rows, map[string]any{
			"id": each.ID, "name": each.PlainName(), "world": each.World, "from": each.Source.String(),
			"revision": each.Revision, "checkpoints": len(each.Checkpoints), "objectives": objectives,
		})
	}
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	return encoder.Encode(rows)
}

func hasMedals(c *course.Course) bool { return c.Medals != config.Medals{} }

func warnOfCourses(catalog *course.Catalog) {
	for _, note := range catalog.Notes() {
		fmt.Fprintln(os.Stderr, "warning:", note)
	}
}
