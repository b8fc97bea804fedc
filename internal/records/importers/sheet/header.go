package sheet

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"tasidecar/internal/i18n"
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

// spareHeadings are other timers' words for a column. They count only in a file that has no other for it.
var spareHeadings = map[string][]string{
	"player":  {"user", "nick", "nickname", "runner"},
	"uuid":    {"player id", "unique id", "user uuid"},
	"course":  {"track", "track id", "track name", "map id", "map name", "parkour", "parkour id", "parkour name", "level", "level id", "level name", "arena", "arena id", "arena name"},
	"date":    {"achieved", "achieved at", "created at", "finished at", "completed at"},
	"time":    {"duration", "elapsed", "best", "record", "personal best", "finish time", "time taken"},
	"ms":      {"millis", "time millis", "duration ms", "elapsed ms"},
	"seconds": {"seconds", "time s", "time sec", "time seconds", "duration s", "duration seconds", "秒", "タイム 秒"},
	"falls":   {"deaths", "fails"},
	"removed": {"removed", "is removed", "deleted", "is deleted", "deleted at", "削除"},
}

// timeColumns are the ways to give a time.
var timeColumns = []string{"time", "ms", "seconds"}

// removingHeading matches headings that may say which rows count, in a way that we cannot be sure of.
var removingHeading = regexp.MustCompile(`remov|delet|valid|void|ban(ned|$)|cheat|disqual|^dq$|^dnf$|reject|hidden|active|enabled|approved|verified|無効|有効|失格|削除|不正`)

var errNoHeader = i18n.Error("sheet_no_header")

// header is the row that names the columns.
type header struct {
	line      int
	separator rune
	cells     []string
	index     map[string]int // by the names in columns
	ignored   []string
}

// findHeader reads up to the header of a table of times.
func findHeader(text *lines) (header, error) {
	var namingErr error
	h, err := findHeaderThat(text, func(h *header) bool {
		namingErr = h.name()
		return h.has("player", "uuid") && h.has(timeColumns...)
	})
	return h, cmp.Or(err, namingErr)
}

// findHeaderThat reads up to the first line that fits. The separator is the one with which it does.
func findHeaderThat(text *lines, fits func(*header) bool) (header, error) {
	for number := 1; number <= maxTitleLines; number++ {
		line, err := text.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return header{}, err
		}
		for _, separator := range ",;\t|" {
			cells, _ := newReader(bytes.NewReader(line), separator).Read() // a title need not be good CSV
			h := header{line: number, separator: separator, cells: cells, index: map[string]int{}}
			if fits(&h) {
				return h, nil
			}
		}
	}
	return header{}, errNoHeader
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
			err = i18n.Error("sheet_column_twice", h.line, i18n.Quote(h.cells[first]), i18n.Quote(cell), column)
		case column != "":
			h.index[column] = i
		}
	}
	for i, cell := range h.cells {
		spare := columnAmong(spareHeadings, cell)
		switch column := columnFor(cell); {
		case spare != "" && !h.has(spare) && (!slices.Contains(timeColumns, spare) || !h.has(timeColumns...)):
			h.index[spare] = i
		case slices.Contains([]string{"id", "timeid"}, fold(cell)): // a table's own numbers
		case column == "" && fold(cell) != "", column == "season" && !h.has("format"):
			h.ignored = append(h.ignored, strings.TrimSpace(cell))
		}
	}
	return err
}

// position gives that of the column with a heading, or -1.
func (h *header) position(heading string) int {
	return slices.IndexFunc(h.cells, func(cell string) bool { return fold(cell) == fold(heading) })
}

// isPluginTable knows the tables of times of Parkour and TimingSystem.
func (h *header) isPluginTable() bool {
	has := func(heading string) bool { return h.position(heading) >= 0 }
	return has("timeid") && has("courseid") || has("trackid") && has("isremoved")
}

func (h *header) removing() []string {
	return slices.DeleteFunc(slices.Clone(h.ignored), func(heading string) bool { return !removingHeading.MatchString(fold(heading)) })
}

func (h *header) has(anyOf ...string) bool {
	return slices.ContainsFunc(anyOf, func(column string) bool {
		_, ok := h.index[column]
		return ok
	})
}

func columnFor(heading string) string {
	if i := slices.IndexFunc(columns, func(column string) bool { return fold(column) == fold(heading) }); i >= 0 {
		return columns[i]
	}
	return columnAmong(otherHeadings, heading)
}

func columnAmong(headings map[string][]string, heading string) string {
	for column, names := range headings {
		if slices.ContainsFunc(names, func(name string) bool { return fold(name) == fold(heading) }) {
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
