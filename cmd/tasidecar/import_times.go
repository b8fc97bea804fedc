package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/schollz/progressbar/v3"

	"tasidecar/internal/i18n"
	"tasidecar/internal/records"
	"tasidecar/scoreboard"
)

// importedTimes keeps the times in a temporary file until all have been read and
// found good. So the records are locked for no longer than it takes to write them.
type importedTimes struct {
	ctx     context.Context
	records *shellRecords
	season  string
	bar     *progressbar.ProgressBar

	file    *os.File
	buffer  *bufio.Writer
	encoder *gob.Encoder

	total   int
	courses map[string]*importedCourse
	// coming has the courses that this import adds, or would add.
	coming map[string]bool
	// These count rows to warn of.
	otherRevision, undated, oddNames, early int
}

type importedCourse struct {
	rows    int
	fastest records.Finish
}

type importedTime struct {
	Finish records.Finish
	Season string
}

func newImportedTimes(ctx context.Context, records *shellRecords, season string) (*importedTimes, error) {
	file, err := os.CreateTemp("", "tasidecar-import")
	if err != nil {
		return nil, err
	}
	buffer := bufio.NewWriter(file)
	return &importedTimes{
		ctx: ctx, records: records, season: season, bar: newProgress("Reading", -1),
		file: file, buffer: buffer, encoder: gob.NewEncoder(buffer), courses: map[string]*importedCourse{}, coming: map[string]bool{},
	}, nil
}

func (t *importedTimes) Close() error { return errors.Join(t.file.Close(), os.Remove(t.file.Name())) }

func (t *importedTimes) add(run records.Run) error {
	f, season := run.Finish, cmp.Or(t.season, run.Season)
	if c, stored := t.records.catalog.ByID(f.Course), t.records.stored[f.Course]; c != nil && season == "" {
		revision := c.Revision
		if stored.Revision == c.StrictRevision {
			revision = stored.Revision // until this release has run
		}
		if f.Revision == c.StrictRevision || f.Revision == c.Revision {
			f.Revision = revision
		}
		if f.Revision != "" && f.Revision != revision && !c.RankOldTimes {
			t.otherRevision++
		}
		// The records have yet to hear of an edit of this course, and the time would stop ranking when they do.
		if f.Revision == "" && stored.Revision != "" && stored.Revision != revision {
			if f.Revision = c.Revision; !stored.RankOldTimes {
				t.early++
			}
		}
	}
	if f.At.IsZero() {
		t.undated++
	}
	if !scoreboard.ValidHolder(f.Name) {
		t.oddNames++
	}
	c := t.courses[f.Course]
	if c == nil {
		c = &importedCourse{fastest: f}
		t.courses[f.Course] = c
	}
	if c.rows++; f.Time < c.fastest.Time {
		c.fastest = f
	}
	t.total++
	_ = t.bar.Add(1)
	return cmp.Or(t.ctx.Err(), t.encoder.Encode(importedTime{f, season}))
}

func (t *importedTimes) store(ctx context.Context, source string, dryRun bool) (records.ImportReport, error) {
	_ = t.bar.Finish()
	if err := t.buffer.Flush(); err != nil {
		return records.ImportReport{}, err
	}
	if _, err := t.file.Seek(0, io.SeekStart); err != nil {
		return records.ImportReport{}, err
	}
	decoder, bar := gob.NewDecoder(t.file), newProgress("Adding", t.total)
	runs := func(yield func(records.Run, error) bool) {
		for range t.total {
			var one importedTime
			err := decoder.Decode(&one)
			if _ = bar.Add(1); !yield(records.Run{Finish: one.Finish, Season: one.Season}, err) {
				return
			}
		}
	}
	return t.records.Import(ctx, runs, records.ImportOptions{Source: source, DryRun: dryRun, Ranking: func(done, total int) {
		if done == 1 {
			bar = newProgress("Ranking players", total)
		}
		_ = bar.Set(done)
	}})
}

// describe gives each course's fastest time, where a wrong unit shows first.
func (t *importedTimes) describe() {
	for _, id := range slices.Sorted(maps.Keys(t.courses)) {
		c := t.courses[id]
		fmt.Printf("%s: %s, the fastest %s by %s\n", printable(id), countOf(c.rows, "row"), i18n.Clock(c.fastest.Time), printable(c.fastest.Name))
		if _, known := t.records.findCourse(id); !known && !t.coming[id] {
			fmt.Fprintf(os.Stderr, "warning: there is no course %s here; its times reach the scoreboard once there is\n", printable(id))
		}
		if record := t.records.stored[id].Record; record > 0 && (c.fastest.Time*3 < record || c.fastest.Time > record*15) {
			fmt.Fprintf(os.Stderr, "warning: the record on %s was %s; is the file's unit right? See --unit\n", printable(id), i18n.Clock(record))
		} else if c.fastest.Time > 6*time.Hour {
			fmt.Fprintf(os.Stderr, "warning: no time on %s is under 6 hours; is the file's unit right? See --unit\n", printable(id))
		}
	}
	warnOfRows(t.oddNames, "the name cannot be on a scoreboard (does it have a space?)")
	warnOfRows(t.undated, "no date, so dated today")
	warnOfRows(t.early, "the course has changed, and the time ranks once the sidecar has started or reloaded")
	warnOfRows(t.otherRevision, "run on another revision of the course, which ranks only with rank_old_times")
}
