package sheet

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tasidecar/internal/store"
)

const (
	maxBytes    = 512 << 20
	maxRows     = 2_000_000
	maxProblems = 50
)

// Options say how to read a file.
type Options struct {
	// Encoding is a name such as "shift_jis"; UTF-8 if empty. A byte order mark overrides it.
	Encoding string
	Dates    Dates
	// Course is for rows that name none.
	Course string
	// FindCourse gives the id of the course that a cell names.
	FindCourse func(text string) (id string, found bool)
	// Now tells which dates are in the future.
	Now time.Time
}

// Sheet is what a file holds.
type Sheet struct {
	Finishes []store.Finish
	// IgnoredColumns are the headings that mean nothing here.
	IgnoredColumns []string
	// Removed counts the rows left out because an export marks them as struck, reset or hidden.
	Removed int
	// Tenths counts the times like 01:02.4, which a spreadsheet may have rounded.
	Tenths int
}

// Read reads a whole file. If any row is bad it returns only an error, which
// lists the first 50 such rows by line.
func Read(file io.Reader, options Options) (*Sheet, error) {
	text, err := decode(file, options.Encoding)
	if err != nil {
		return nil, err
	}
	head, body, err := findHeader(text)
	if err != nil {
		return nil, err
	}
	if !head.has("course") && options.Course == "" {
		return nil, fmt.Errorf(`line %d: there is no "course" column; add one, or name the course with --course`, head.line)
	}

	r := rowReader{options: options, header: head, keys: map[uuid.UUID]int{}, sheet: Sheet{IgnoredColumns: head.ignored}}
	var problems []error
	rows := newReader(strings.NewReader(body), head.separator)
	for len(problems) < maxProblems {
		cells, err := rows.Read()
		if errors.Is(err, io.EOF) {
			if len(problems) > 0 {
				return nil, errors.Join(problems...)
			}
			return &r.sheet, nil
		}
		var line int
		if syntax, ok := errors.AsType[*csv.ParseError](err); ok {
			line, err = syntax.StartLine, errors.New(`a quote is out of place; put quotes around the whole cell, and write one inside it as ""`)
		} else if err == nil {
			line, _ = rows.FieldPos(0)
			err = r.add(cells)
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("line %d: %w", head.line+line, err))
		}
		if len(r.sheet.Finishes) > maxRows {
			return nil, errors.New("the file has over 2,000,000 rows; split it")
		}
	}
	return nil, errors.Join(append(problems, errors.New("stopped after 50 bad rows"))...)
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func decode(file io.Reader, name string) (string, error) {
	name = cmp.Or(name, "utf-8")
	encoding, err := htmlindex.Get(name)
	if err != nil {
		return "", fmt.Errorf("%q is not an encoding; try utf-8, shift_jis or windows-1252", name)
	}
	var decoded strings.Builder
	if _, err := io.Copy(&decoded, io.LimitReader(transform.NewReader(file, unicode.BOMOverride(encoding.NewDecoder())), maxBytes+1)); err != nil {
		return "", err
	}
	if decoded.Len() > maxBytes {
		return "", errors.New("the file is larger than 512 MiB; split it")
	}
	text := lineEnds.Replace(decoded.String())
	if strings.ContainsRune(text, 0) {
		return "", errors.New(`the file is not text in ` + name + `; save it from the spreadsheet as "CSV UTF-8", or give its --encoding`)
	}
	if i := strings.IndexRune(text, utf8.RuneError); i >= 0 {
		return "", fmt.Errorf(`line %d is not text in %s; save the file as "CSV UTF-8", or give its encoding: `+
			`--encoding shift_jis for Japanese Excel, --encoding windows-1252 for Western`, 1+strings.Count(text[:i], "\n"), name)
	}
	return text, nil
}

// isFiller reports whether a row is empty, a comment, or the header again, as in files joined end to end.
func (h *header) isFiller(cells []string) bool {
	filled := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return strings.TrimSpace(cell) == "" })
	return len(filled) == 0 || len(filled) == 1 && strings.HasPrefix(filled[0], "#") ||
		slices.EqualFunc(cells, h.cells, func(a, b string) bool { return fold(a) == fold(b) })
}
