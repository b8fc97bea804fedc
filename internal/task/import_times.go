package task

import (
	"bufio"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"io"
	"maps"
	"os"
	"slices"
	"time"

	"tasidecar/internal/i18n"
	"tasidecar/internal/records"
	"tasidecar/scoreboard"
)

// importedTimes keeps the times in a temporary file until all have been read and
// found good. So the records are locked for no longer than it takes to write them.
type importedTimes struct {
	ctx     context.Context
	env     *Env
	known   Courses
	season  string
	reading i18n.Phrase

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

func newImportedTimes(ctx context.Context, e *Env, season string) (*importedTimes, error) {
	known, err := e.allCourses(ctx)
	if err != nil {
		return nil, err
	}
	file, err := os.CreateTemp("", "tasidecar-import")
	if err != nil {
		return nil, err
	}
	buffer := bufio.NewWriter(file)
	return &importedTimes{
		ctx: ctx, env: e, known: known, season: season, reading: i18n.T("step_reading"),
		file: file, buffer: buffer, encoder: gob.NewEncoder(buffer), courses: map[string]*importedCourse{}, coming: map[string]bool{},
	}, nil
}

func (t *importedTimes) Close() error { return errors.Join(t.file.Close(), os.Remove(t.file.Name())) }

func (t *importedTimes) add(run records.Run) error {
	f, season := run.Finish, cmp.Or(t.season, run.Season)
	if c, stored := t.env.Library.Catalog().ByID(f.Course), t.known.Stored[f.Course]; c != nil && season == "" {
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
	t.env.Progress(t.reading, t.total, -1)
	return cmp.Or(t.ctx.Err(), t.encoder.Encode(importedTime{f, season}))
}

func (t *importedTimes) store(ctx context.Context, source string, dryRun bool) (records.ImportReport, error) {
	if err := t.buffer.Flush(); err != nil {
		return records.ImportReport{}, err
	}
	if _, err := t.file.Seek(0, io.SeekStart); err != nil {
		return records.ImportReport{}, err
	}
	decoder, adding, ranking := gob.NewDecoder(t.file), i18n.T("step_adding"), i18n.T("step_ranking")
	runs := func(yield func(records.Run, error) bool) {
		for i := range t.total {
			var one importedTime
			err := decoder.Decode(&one)
			if t.env.Progress(adding, i+1, t.total); !yield(records.Run{Finish: one.Finish, Season: one.Season}, err) {
				return
			}
		}
	}
	return t.env.Import(ctx, runs, records.ImportOptions{Source: source, DryRun: dryRun, Ranking: func(done, total int) {
		t.env.Progress(ranking, done, total)
	}})
}

// describe gives each course's fastest time, where a wrong unit shows first.
func (t *importedTimes) describe() {
	e := t.env
	for _, id := range slices.Sorted(maps.Keys(t.courses)) {
		c, name := t.courses[id], Printable(id)
		e.Say(i18n.T("import_fastest", name, i18n.Count("rows", c.rows), i18n.Clock(c.fastest.Time), Printable(c.fastest.Name)))
		if _, known := t.known.Find(id); !known && !t.coming[id] {
			e.Warn(i18n.T("import_no_course", name))
		}
		if record := t.known.Stored[id].Record; record > 0 && (c.fastest.Time*3 < record || c.fastest.Time > record*15) {
			e.Warn(i18n.T("import_far_from_record", name, i18n.Clock(record)))
		} else if c.fastest.Time > 6*time.Hour {
			e.Warn(i18n.T("import_all_slow", name))
		}
	}
	e.warnOfRows(t.oddNames, i18n.T("rows_odd_name"))
	e.warnOfRows(t.undated, i18n.T("rows_undated"))
	e.warnOfRows(t.early, i18n.T("rows_early"))
	e.warnOfRows(t.otherRevision, i18n.T("rows_other_revision"))
}
