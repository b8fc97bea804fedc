// Package sheet reads and writes finishes as CSV, for people and spreadsheets.
package sheet

import (
	"encoding/csv"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"

	"tasidecar/internal/i18n"
	"tasidecar/internal/records"
)

// formatVersion is in the format column of an export. New columns go at the end, and do not change it.
const formatVersion = "1"

var columns = []string{
	"run", "course", "player", "uuid", "time", "ms", "date", "status", "imported", "method", "ticks", "counted",
	"wall_clock_ms", "ping_ms", "splits_ms", "protocol", "rules", "revision", "key", "format",
	"at_most_ms", "falls", "client_protocol", "translator", "season",
}

// A spreadsheet may take a semicolon, a tab or a line break for the start of a
// cell too. Apostrophes get one of their own, so that reading can undo it all.
var (
	formulaStart = regexp.MustCompile(`(^|[;\t\r\n])([ "\x{3000}]*[-=+@'－＝＋＠])`)
	apostrophe   = regexp.MustCompile(`(^|[;\t\r\n])'`)
)

// asText also takes out the replacement character, which Read takes for a wrong encoding.
func asText(cell string) string {
	return formulaStart.ReplaceAllString(strings.ReplaceAll(cell, "\uFFFD", "?"), "$1'$2")
}

func fromText(cell string) string {
	if !strings.Contains(cell, "'") {
		return cell
	}
	return apostrophe.ReplaceAllString(cell, "$1")
}

// Status says in a word or two whether a run ranks, or why it does not.
func Status(run records.Run) string {
	switch {
	case run.Struck:
		return "struck"
	case run.Cleared:
		return "reset"
	case run.Hidden:
		return "hidden"
	case !run.Ranks:
		return "old revision"
	}
	return "ranks"
}

// Writer writes runs in the form that Read takes.
type Writer struct {
	csv *csv.Writer
}

// NewWriter writes the header, after the byte order mark by which Excel knows UTF-8.
func NewWriter(out io.Writer) (*Writer, error) {
	if _, err := io.WriteString(out, "\uFEFF"); err != nil {
		return nil, err
	}
	w := &Writer{csv.NewWriter(out)}
	return w, w.csv.Write(columns)
}

// Write adds a row. The time stands twice, since a spreadsheet rounds 01:02.350 but not 62350.
func (w *Writer) Write(run records.Run) error {
	splits := make([]string, len(run.Splits))
	for i, split := range run.Splits {
		splits[i] = milliseconds(split)
	}
	imported := "no"
	if run.Imported {
		imported = "yes"
	}
	var atMost, season string
	if run.AtMost > 0 {
		atMost = milliseconds(run.AtMost)
	}
	if run.Season != "" {
		season = "[" + asText(run.Season) + "]" // or a spreadsheet would take 2026-1 for a date
	}
	return w.csv.Write([]string{
		strconv.FormatInt(run.ID, 10), asText(run.Course), asText(run.Name), run.Player.String(),
		i18n.Clock(run.Time), milliseconds(run.Time), run.At.Format("2006-01-02T15:04:05.000Z07:00"),
		Status(run), imported, asText(run.Method), strconv.Itoa(run.Ticks), strconv.Itoa(run.Counted),
		milliseconds(run.WallClock), milliseconds(run.Ping), "[" + strings.Join(splits, " ") + "]",
		strconv.Itoa(int(run.Protocol)), strconv.Itoa(run.Rules),
		"[" + asText(run.Revision) + "]", // or a spreadsheet would take 00123e45 for a number
		run.Key.String(), formatVersion,
		atMost, strconv.Itoa(run.Falls), strconv.Itoa(int(run.ClientProtocol)), asText(run.Translator), season,
	})
}

// Flush writes what is buffered.
func (w *Writer) Flush() error {
	w.csv.Flush()
	return w.csv.Error()
}

func milliseconds(d time.Duration) string { return strconv.FormatInt(d.Milliseconds(), 10) }
