package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"tasidecar/internal/chat"
	"tasidecar/internal/sheet"
	"tasidecar/internal/store"
	"tasidecar/scoreboard"
)

type importCmd struct {
	configFlag
	File      *os.File `arg:"" help:"The CSV file, or - for standard input."`
	DryRun    bool     `help:"Say what would be added, and add nothing."`
	Course    string   `help:"The course of rows that name none."`
	Encoding  string   `placeholder:"NAME" help:"The file's encoding, such as shift_jis for the plain CSV of Japanese Excel (default: UTF-8, or UTF-16 with a byte order mark)."`
	DateOrder string   `enum:",dmy,mdy,ymd" default:"" placeholder:"ORDER" help:"How to read a date such as 01/02/2026: dmy, mdy or ymd."`
}

func (c *importCmd) Help() string {
	return `The header names the columns: player (or uuid), course, and time (1:02.350) or ms (62350); date is optional. ` +
		`If any row is bad, nothing is added. A time that is already stored is not added again.`
}

func (c *importCmd) Run(ctx context.Context) error {
	defer c.File.Close()
	records, err := c.openRecords(ctx)
	if err != nil {
		return err
	}
	defer records.Close()
	course, err := records.optionalCourseID(c.Course)
	if err != nil {
		return err
	}
	read, err := sheet.Read(c.File, sheet.Options{
		Encoding: c.Encoding, Dates: sheet.Dates{Order: c.DateOrder, Zone: time.Local},
		Course: course, FindCourse: records.findCourse, Now: time.Now(),
	})
	if err != nil {
		return fmt.Errorf("nothing was imported:\n%w", err)
	}
	early := reviseAhead(records, read.Finishes)
	report, err := records.Import(ctx, read.Finishes, c.DryRun)
	if err != nil {
		return fmt.Errorf("nothing was imported: %w", err)
	}

	describeImport(records, read, early)
	verb := "Added"
	if c.DryRun {
		verb = "Dry run: would add"
	}
	fmt.Printf("%s %s; %d already stored or repeated.\n", verb, countOf(report.Added, "time"), report.Duplicates)
	return nil
}

// reviseAhead puts times on the present revision of a course whose edit the records have yet to
// hear of, where they would otherwise stop ranking at the next start. It returns how many must wait for that.
func reviseAhead(records *records, finishes []store.Finish) (early int) {
	for i, f := range finishes {
		c, stored := records.catalog.ByID(f.Course), records.stored[f.Course]
		if f.Revision == "" && c != nil && stored.Revision != "" && stored.Revision != c.Revision {
			finishes[i].Revision = c.Revision
			if !stored.RankOldTimes {
				early++
			}
		}
	}
	return early
}

// describeImport gives each course's fastest time, where a wrong unit shows first.
func describeImport(records *records, read *sheet.Sheet, early int) {
	rows, fastest := map[string]int{}, map[string]store.Finish{}
	otherRevision, undated, oddNames := 0, 0, 0
	for _, f := range read.Finishes {
		if rows[f.Course]++; rows[f.Course] == 1 || f.Time < fastest[f.Course].Time {
			fastest[f.Course] = f
		}
		if c := records.catalog.ByID(f.Course); c != nil && !c.RankOldTimes && f.Revision != "" && f.Revision != c.Revision {
			otherRevision++
		}
		if f.At.IsZero() {
			undated++
		}
		if !scoreboard.ValidHolder(f.Name) {
			oddNames++
		}
	}
	for _, id := range slices.Sorted(maps.Keys(rows)) {
		fmt.Printf("%s: %s, the fastest %s by %s\n", id, countOf(rows[id], "row"), chat.Clock(fastest[id].Time), printable(fastest[id].Name))
		if _, known := records.findCourse(id); !known {
			fmt.Fprintf(os.Stderr, "warning: there is no course %s here; its times reach the scoreboard once there is\n", id)
		}
	}
	if len(read.IgnoredColumns) > 0 {
		fmt.Fprintf(os.Stderr, "warning: ignored the columns %.40q\n", read.IgnoredColumns)
	}
	warn := func(rows int, text string) {
		if rows > 0 {
			fmt.Fprintf(os.Stderr, "warning: %s: %s\n", countOf(rows, "row"), text)
		}
	}
	warn(read.Removed, "left out, being marked as struck, reset or hidden")
	warn(read.Tenths, "the time has only tenths; if a spreadsheet rounded it, give the column the format [h]:mm:ss.000 and save again")
	warn(oddNames, "the name cannot be on a scoreboard (does it have a space?)")
	warn(undated, "no date, so dated today")
	warn(early, "the course has changed, and the time ranks once the sidecar has started or reloaded")
	warn(otherRevision, "run on another revision of the course, which ranks only with rank_old_times")
}
