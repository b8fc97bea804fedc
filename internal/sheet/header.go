package sheet

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
)

// maxTitleLines is how far down the header may be.
const maxTitleLines = 50

// otherHeadings are what owners call the columns that they write themselves.
var otherHeadings = map[string][]string{
	"player": {"name", "player name", "username", "mcid", "プレイヤー", "プレイヤー名", "プレーヤー", "名前"},
	"uuid":   {"player uuid"},
	"course": {"course id", "course name", "map", "コース", "コース名"},
	"time":   {"best time", "タイム", "記録"},
	"ms":     {"milliseconds", "time ms", "ミリ秒", "タイム ms", "タイム ミリ秒"},
	"date":   {"timestamp", "date time", "日付", "日時"},
}

var errNoHeader = errors.New(`no header found: one of the first 50 lines must name the columns, such as "player,course,time"; ` +
	`the time's column is "time" or "ms"`)

// header is the row that names the columns.
type header struct {
	line      int
	separator rune
	cells     []string
	index     map[string]int // by the names in columns
	ignored   []string
}

// findHeader returns the header and the text after it. The separator is the
// one with which a line reads as a header.
func findHeader(text string) (h header, rest string, err error) {
	for number := 1; number <= maxTitleLines; number++ {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		for _, separator := range ",;\t|" {
			cells, _ := newReader(strings.NewReader(line), separator).Read() // a title need not be good CSV
			h = header{line: number, separator: separator, cells: cells, index: map[string]int{}}
			if err := h.name(); h.has("player", "uuid") && h.has("time", "ms") {
				return h, text, err
			}
		}
	}
	return header{}, "", errNoHeader
}

func newReader(text io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(text)
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	return reader
}

func (h *header) name() (err error) {
	for i, cell := range h.cells {
		column := columnFor(cell)
		switch first, twice := h.index[column]; {
		case twice:
			err = fmt.Errorf("line %d: the columns %q and %q both give the %s; remove or rename one", h.line, h.cells[first], cell, column)
		case column != "":
			h.index[column] = i
		case fold(cell) != "":
			h.ignored = append(h.ignored, strings.TrimSpace(cell))
		}
	}
	return err
}

func (h *header) has(anyOf ...string) bool {
	return slices.ContainsFunc(anyOf, func(column string) bool {
		_, ok := h.index[column]
		return ok
	})
}

func columnFor(heading string) string {
	heading = fold(heading)
	for _, column := range columns {
		if heading == fold(column) || slices.ContainsFunc(otherHeadings[column], func(other string) bool { return heading == fold(other) }) {
			return column
		}
	}
	return ""
}

// fold keeps only letters and digits, so that "Time (ms)" is "time_ms".
func fold(heading string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, narrow(heading))
}
