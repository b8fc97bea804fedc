package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/schollz/progressbar/v3"

	"tasidecar/internal/config"
	"tasidecar/internal/course"
)

type scanCmd struct {
	configFlag
}

func (c *scanCmd) Help() string {
	return "Reads the region files of the folders in pads.worlds that have changed since the last scan. " +
		`It is safe while the server and the sidecar run. The files lag behind the game: run "save-all" on the server first.`
}

func (c *scanCmd) Run(ctx context.Context) error {
	_, library, err := c.openCourses(config.LoadForShell)
	if err != nil {
		return err
	}
	report, err := scanWithBar(ctx, library)
	if errors.Is(err, context.Canceled) {
		return errors.New("the scan was stopped; the courses are as they were")
	}
	if err != nil {
		return err
	}

	catalog := library.Catalog()
	for _, warning := range slices.Concat(report.Unread, report.Damaged) {
		fmt.Fprintln(os.Stderr, "warning:", warning)
	}
	for _, pad := range catalog.StrayPads() {
		fmt.Fprintln(os.Stderr, "warning:", pad)
	}
	warnOfCourses(catalog)
	printScanReport(report, catalog)
	if len(report.Unread) > 0 {
		return errors.New("not every folder could be scanned; fix pads.worlds, or let this user read them")
	}
	return nil
}

func scanWithBar(ctx context.Context, library *course.Library) (course.Report, error) {
	var bar *progressbar.ProgressBar
	return library.Scan(ctx, func(done, total int) {
		if bar == nil {
			bar = newProgress("Region files", total)
		}
		_ = bar.Set(done)
	})
}

func printScanReport(report course.Report, catalog *course.Catalog) {
	fmt.Printf("Region files: %d (%d read). Pads: %d. Courses made of pads: %d.\n", report.Regions, report.Read, report.Pads, report.Courses)
	for _, id := range report.Added {
		fmt.Printf("added    %s  %s\n", id, catalog.ByID(id).PlainName())
	}
	for _, id := range report.Changed {
		fmt.Printf("changed  %s  %s\n", id, catalog.ByID(id).PlainName())
	}
	for _, id := range report.Removed {
		fmt.Printf("removed  %s\n", id)
	}
	if len(report.Added)+len(report.Changed)+len(report.Removed) > 0 {
		fmt.Println("A running sidecar takes this up at its next scan or reload. \"tasidecar changes\" lists what would wait for you.")
	}
}
