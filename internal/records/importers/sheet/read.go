package sheet

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/i18n"
	"tasidecar/internal/i18n/input"
	"tasidecar/internal/records"
)

const (
	maxRows     = 2_000_000
	maxProblems = 50
)

// Options say how to read a file.
type Options struct {
	// Encoding is a name such as "shift_jis"; UTF-8 if empty. A byte order mark overrides it.
	Encoding string
	Dates    input.Dates
	// Unit is what a time that is a plain number counts. If it is 0, the heading and the number's form decide.
	Unit time.Duration
	// Course is for rows that name none, or that have only another timer's number for it.
	Course string
	// FindCourse gives the id of the course that a cell names.
	FindCourse func(text string) (id string, found bool)
	// Names are for rows that have only a UUID.
	Names map[uuid.UUID]string
	// SkipBadRows leaves out every row with a problem, and SkipUnknownCourses those of a course that is not here.
	SkipBadRows, SkipUnknownCourses bool
	// Now tells which dates are in the future.
	Now time.Time
}

// Notes are what the owner should hear of a file.
type Notes struct {
	// IgnoredColumns are the headings that mean nothing here. Those among them
	// that look as if they take rows out are also in RemovingColumns.
	IgnoredColumns, RemovingColumns []string
	// Removed counts the rows left out because the file marks them as removed, struck, reset or hidden.
	Removed int
	// Impossible counts the rows of a plugin's table that are left out for being under a tick or over 24 hours.
	Impossible int
	// Tenths counts the times like 01:02.4, which a spreadsheet may have rounded.
	Tenths int
	// Guessed counts the plain numbers that were taken for milliseconds with nothing to say so, and LongestGuess is the longest.
	Guessed      int
	LongestGuess time.Duration
	// Skipped counts the rows that the options left out, and Problems has the first 50 of them.
	Skipped  int
	Problems []error
}

// BadRows lists the problems of single rows.
type BadRows struct{ error }

func (b BadRows) Unwrap() error { return b.error }

// Read gives take the Finish and Season of each row. If any row is bad and may not be
// skipped, it goes on only to list the first 50 such rows by line, and what was taken must not be used.
func Read(file io.Reader, options Options, take func(records.Run) error) (*Notes, error) {
	text, err := newLines(file, options.Encoding)
	if err != nil {
		return nil, err
	}
	head, err := findHeader(text)
	if err != nil {
		return nil, err
	}
	if !head.has("course") && options.Course == "" {
		return nil, i18n.Error("sheet_no_course_column", head.line)
	}

	r := rowReader{options: options, header: head, take: take, pluginTable: head.isPluginTable() && options.Unit == 0, notes: Notes{IgnoredColumns: head.ignored, RemovingColumns: head.removing()}}
	var problems []error
	rows := newReader(text, head.separator)
	rows.ReuseRecord = true
	for count := 0; len(problems) < maxProblems; count++ {
		text.rowStart = text.total
		cells, err := rows.Read()
		syntax, malformed := errors.AsType[*csv.ParseError](err)
		switch {
		case errors.Is(err, io.EOF):
			if problems = append(problems, r.copiedKeys()...); len(problems) > 0 {
				return nil, BadRows{errors.Join(problems...)}
			}
			return &r.notes, nil
		case malformed:
			r.line, err = head.line+syntax.StartLine, i18n.Error("sheet_stray_quote")
		case err != nil:
			return nil, err
		case count >= maxRows:
			return nil, i18n.Error("sheet_many_rows")
		default:
			r.line, _ = rows.FieldPos(0)
			r.line += head.line
			if err = r.add(cells); r.takeErr != nil {
				return nil, r.takeErr
			}
		}
		if err == nil {
			continue
		}
		err = i18n.Error("at_line", r.line, err)
		swallowedRows := malformed && syntax.Line > syntax.StartLine
		if options.SkipBadRows && !swallowedRows && !needsAnOption(err) || options.SkipUnknownCourses && errors.Is(err, ErrUnknownCourse) {
			if r.notes.Skipped++; len(r.notes.Problems) < maxProblems {
				r.notes.Problems = append(r.notes.Problems, err)
			}
		} else {
			problems = append(problems, err)
		}
	}
	return nil, BadRows{errors.Join(append(problems, i18n.Error("sheet_stopped"))...)}
}

// needsAnOption tells the problems of the whole file from those of a row. Skipping them would drop good times.
func needsAnOption(err error) bool {
	return errors.Is(err, input.ErrDateOrder) || errors.Is(err, errUnit) || errors.Is(err, errSeveralCourses)
}

// isFiller reports whether a row is empty, a comment, or the header again, as in files joined end to end.
func (h *header) isFiller(cells []string) bool {
	filled := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return strings.TrimSpace(cell) == "" })
	return len(filled) == 0 || len(filled) == 1 && strings.HasPrefix(filled[0], "#") ||
		slices.EqualFunc(cells, h.cells, func(a, b string) bool { return fold(a) == fold(b) })
}
