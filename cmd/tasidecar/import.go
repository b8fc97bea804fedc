package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"tasidecar/internal/i18n/input"
	"tasidecar/internal/records"
	"tasidecar/internal/records/importers/plugins"
	"tasidecar/internal/records/importers/sheet"
	"tasidecar/timing"
)

// importHeap makes the garbage collector work harder, so that the largest import stays under 150 MiB.
const importHeap = 50 << 20

// maxSpellings is how many ways of naming a course are remembered, to spare looking each row's up.
const maxSpellings = 10_000

type importCmd struct {
	configFlag
	File   string `arg:"" optional:"" help:"A CSV file (- for standard input), the Parkour plugin's folder, or TimingSystem's folder or database."`
	DryRun bool   `help:"Say what would be added, and add nothing."`
	Season string `placeholder:"NAME" help:"File the times in this past season, so that they do not top the current ranking."`
	List   bool   `help:"List the imports that can be undone."`
	Undo   int64  `placeholder:"NUMBER" help:"Take out all the times that one import added."`

	Course             string            `group:"CSV" help:"The course of rows that name none."`
	Map                map[string]string `placeholder:"THEIRS=OURS" help:"Which course a name or number in the file stands for. May be repeated."`
	Unit               string            `group:"CSV" enum:",ms,s,ticks" default:"" help:"What a time that is a plain number counts: ms, s or ticks."`
	SkipBadRows        bool              `group:"CSV" help:"Add the good rows, and list the others."`
	SkipUnknownCourses bool              `group:"CSV" help:"Leave out the rows of courses that are not here."`
	Encoding           string            `group:"CSV" placeholder:"NAME" help:"The file's encoding, such as shift_jis for the plain CSV of Japanese Excel (default: UTF-8, or UTF-16 with a byte order mark)."`
	DateOrder          string            `group:"CSV" enum:",dmy,mdy,ymd" default:"" placeholder:"ORDER" help:"How to read a date such as 01/02/2026: dmy, mdy or ymd."`
}

func (c *importCmd) Help() string {
	return `A CSV file's header names the columns: player (or uuid), course, and time (1:02.350) or ms (62350); date is optional. ` +
		`If any row is bad, nothing is added. A time that is already stored is not added again.`
}

func (c *importCmd) Run(ctx context.Context) error {
	if (c.File != "") == (c.List || c.Undo != 0) {
		return errors.New("name a file or a folder to import, or give --list or --undo without one")
	}
	debug.SetMemoryLimit(importHeap)
	records, err := c.openRecords(ctx)
	if err != nil {
		return err
	}
	defer records.Close()
	switch {
	case c.Undo != 0:
		return undoImport(ctx, records, c.Undo)
	case c.List:
		return listImports(ctx, records)
	}

	times, err := newImportedTimes(ctx, records, c.Season)
	if err != nil {
		return err
	}
	defer times.Close()
	explain, err := c.read(ctx, records, times)
	if err != nil {
		return fmt.Errorf("nothing was imported:\n%w", err)
	}
	report, err := times.store(ctx, c.File, c.DryRun)
	if err != nil {
		return fmt.Errorf("nothing was imported: %w", err)
	}
	times.describe()
	explain()
	verb := "Added"
	if c.DryRun {
		verb = "Dry run: would add"
	}
	fmt.Printf("%s %s; %d already stored or repeated.\n", verb, countOf(report.Added, "time"), report.Duplicates)
	if report.Batch != 0 {
		fmt.Printf("To take them out again: tasidecar import --undo %d\n", report.Batch)
	}
	return nil
}

// read gathers the times. It returns what prints the account of those that did not come.
func (c *importCmd) read(ctx context.Context, records *shellRecords, times *importedTimes) (explain func(), err error) {
	if c.File != "-" && plugins.Recognises(c.File) {
		return c.readPlugin(ctx, records, times)
	}
	file := os.Stdin
	if c.File != "-" {
		if file, err = os.Open(c.File); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	options, err := c.sheetOptions(records)
	if err != nil {
		return nil, err
	}
	defer times.bar.Clear() //nolint:errcheck // see newProgress
	notes, err := sheet.Read(file, options, times.add)
	if err != nil {
		return nil, fmt.Errorf("%w%s", err, c.skipAdvice(err))
	}
	return func() { warnOfSheet(notes) }, nil
}

func (c *importCmd) sheetOptions(records *shellRecords) (sheet.Options, error) {
	course, err := records.optionalCourseID(c.Course)
	mapped := map[string]string{}
	for theirs, ours := range c.Map {
		id, mapErr := records.courseID(ours)
		mapped[theirs], err = id, errors.Join(err, mapErr)
	}
	return sheet.Options{
		Encoding: c.Encoding, Dates: input.Dates{Order: c.DateOrder, Zone: time.Local}, Now: time.Now(),
		Unit:   map[string]time.Duration{"ms": time.Millisecond, "s": time.Second, "ticks": timing.Tick}[c.Unit],
		Course: course, SkipBadRows: c.SkipBadRows, SkipUnknownCourses: c.SkipUnknownCourses,
		FindCourse: func(text string) (string, bool) {
			id, found := mapped[text]
			if !found {
				if id, found = records.findCourse(text); found && len(mapped) < maxSpellings {
					mapped[strings.Clone(text)] = id
				}
			}
			return id, found
		},
	}, err
}

func (c *importCmd) skipAdvice(err error) (advice string) {
	if errors.Is(err, sheet.ErrUnknownCourse) {
		advice = "\n--skip-unknown-courses leaves out the rows of courses that are not here."
	}
	if _, ofRows := err.(interface{ Unwrap() []error }); ofRows && !c.SkipBadRows {
		advice += "\n--skip-bad-rows adds the good rows without these."
	}
	return advice
}

func warnOfSheet(notes *sheet.Notes) {
	if len(notes.IgnoredColumns) > 0 {
		fmt.Fprintf(os.Stderr, "warning: ignored the columns %.40q\n", notes.IgnoredColumns)
	}
	for _, column := range notes.RemovingColumns {
		fmt.Fprintf(os.Stderr, "warning: the column %.40q looks as if it takes rows out, but was ignored; "+
			"if 1, true or yes in it means that a time does not count, rename it \"removed\"\n", column)
	}
	warnOfRows(notes.Removed, "left out, being marked as removed, struck, reset or hidden")
	warnOfRows(notes.Tenths, "the time has only tenths; if a spreadsheet rounded it, give the column the format [h]:mm:ss.000 and save again")
	if notes.Guessed > 0 && notes.LongestGuess < 10*time.Second {
		warnOfRows(notes.Guessed, "a plain number was read as milliseconds, and none comes to 10 seconds; if they are seconds or ticks, give --unit s or --unit ticks")
	}
	warnOfRows(notes.Skipped, "skipped")
	for _, problem := range notes.Problems {
		fmt.Fprintf(os.Stderr, "  %v\n", problem)
	}
}

func warnOfRows(rows int, text string) {
	if rows > 0 {
		fmt.Fprintf(os.Stderr, "warning: %s: %s\n", countOf(rows, "row"), text)
	}
}

func listImports(ctx context.Context, records *shellRecords) error {
	batches, err := records.Batches(ctx)
	if err == nil && len(batches) == 0 {
		fmt.Println("No import can be undone.")
	}
	for _, batch := range batches {
		fmt.Printf("%d  %s  %s from %s\n", batch.ID, localMinute(batch.At), countOf(batch.Runs, "time"), printable(batch.Source))
	}
	return err
}

func undoImport(ctx context.Context, db *shellRecords, batch int64) error {
	runs, err := db.UndoImport(ctx, batch)
	if errors.Is(err, records.ErrNotFound) {
		return fmt.Errorf(`there is no import %d to undo; "tasidecar import --list" shows their numbers`, batch)
	} else if err != nil {
		return err
	}
	fmt.Printf("Took out the %s of import %d.\n", countOf(runs, "time"), batch)
	return nil
}
