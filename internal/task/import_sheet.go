package task

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/i18n"
	"tasidecar/internal/i18n/input"
	"tasidecar/internal/records/importers/plugins"
	"tasidecar/internal/records/importers/sheet"
	"tasidecar/timing"
)

// maxSpellings is how many ways of naming a course are remembered, to spare looking each row's up.
const maxSpellings = 10_000

// readSheet gathers the times. It returns what gives the account of those that did not come.
func (t *Import) readSheet(_ context.Context, e *Env, path string, times *importedTimes) (explain func(), err error) {
	file := os.Stdin
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	options, err := t.sheetOptions(e, path, times.known)
	if err != nil {
		return nil, err
	}
	notes, err := sheet.Read(file, options, times.add)
	if err != nil {
		return nil, t.withSkipAdvice(err)
	}
	return func() { e.warnOfSheet(notes) }, nil
}

func (t *Import) sheetOptions(e *Env, path string, courses Courses) (options sheet.Options, err error) {
	var course string
	if t.Course != "" {
		course, err = courses.ID(t.Course)
	}
	mapped := map[string]string{}
	for theirs, ours := range t.Map {
		id, mapErr := courses.ID(ours)
		mapped[theirs], err = id, errors.Join(err, mapErr)
	}
	for number, name := range t.courseNames(e, path) {
		if mapped[number] == "" {
			// It stays empty for a course that is not here, whose number must not be taken for another's name.
			mapped[number], _ = courses.Find(cmp.Or(t.Map[name], name))
		}
	}
	return sheet.Options{
		Encoding: t.Encoding, Dates: input.Dates{Order: t.DateOrder, Zone: time.Local}, Now: time.Now(), Names: t.playerNames(e, filepath.Dir(path)),
		Unit:   map[string]time.Duration{"ms": time.Millisecond, "s": time.Second, "ticks": timing.Tick}[t.Unit],
		Course: course, SkipBadRows: t.SkipBadRows, SkipUnknownCourses: t.SkipUnknownCourses,
		FindCourse: func(text string) (string, bool) {
			id, found := mapped[text]
			if !found {
				if id, found = courses.Find(text); found && len(mapped) < maxSpellings {
					mapped[strings.Clone(text)] = id
				}
			}
			return id, id != ""
		},
	}, err
}

// courseNames reads Parkour's or TimingSystem's table of courses, as MySQL's tools name the files. The two number their courses apart.
func (t *Import) courseNames(e *Env, times string) map[string]string {
	folder, name := filepath.Split(times)
	if !strings.HasPrefix(strings.ToLower(name), "ts_") {
		if names := t.readNames(e, filepath.Join(folder, "course.csv"), "courseId"); len(names) > 0 {
			return names
		}
	}
	return t.readNames(e, filepath.Join(folder, "ts_tracks.csv"), "id")
}

// playerNames takes them from TimingSystem's table, and from a usercache.json beside the file or in the server's folder.
func (t *Import) playerNames(e *Env, folder string) map[uuid.UUID]string {
	names := map[uuid.UUID]string{}
	for text, name := range t.readNames(e, filepath.Join(folder, "ts_players.csv"), "uuid") {
		if id, err := uuid.Parse(text); err == nil {
			names[id] = name
		}
	}
	for _, dir := range slices.Compact([]string{folder, e.homeFolder()}) {
		cached, err := plugins.PlayerNames(dir)
		if maps.Copy(names, cached); err != nil {
			e.Warn(i18n.T("names_missing", err))
		}
	}
	return names
}

// readNames gives none if there is no such table.
func (t *Import) readNames(e *Env, path, key string) map[string]string {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	names, err := sheet.ReadNames(file, t.Encoding, key)
	if err != nil {
		e.Warn(i18n.T("error_at", filepath.Base(path), err))
	} else if len(names) > 0 {
		e.Say(i18n.T("names_from", filepath.Base(path)))
	}
	return names
}

func (t *Import) withSkipAdvice(err error) error {
	all := []error{err}
	if errors.Is(err, sheet.ErrUnknownCourse) {
		all = append(all, i18n.Error("skip_unknown_advice"))
	}
	if _, ofRows := errors.AsType[sheet.BadRows](err); ofRows && !t.SkipBadRows {
		all = append(all, i18n.Error("skip_bad_advice"))
	}
	return errors.Join(all...)
}

func (e *Env) warnOfSheet(notes *sheet.Notes) {
	if len(notes.IgnoredColumns) > 0 {
		e.Warn(i18n.T("ignored_columns", i18n.Excerpt(notes.IgnoredColumns)))
	}
	for _, column := range notes.RemovingColumns {
		e.Warn(i18n.T("removing_column", i18n.Excerpt(column)))
	}
	e.warnOfRows(notes.Removed, i18n.T("rows_removed"))
	e.warnOfRows(notes.Impossible, i18n.T("rows_impossible"))
	e.warnOfRows(notes.Tenths, i18n.T("rows_tenths"))
	if notes.Guessed > 0 && notes.LongestGuess < 10*time.Second {
		e.warnOfRows(notes.Guessed, i18n.T("rows_guessed"))
	}
	e.warnOfRows(notes.Skipped, i18n.Join(append([]error{i18n.Error("rows_skipped")}, notes.Problems...), "\n  "))
}
