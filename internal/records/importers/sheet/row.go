package sheet

import (
	"cmp"
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/google/uuid"

	"tasidecar/internal/i18n"
	"tasidecar/internal/i18n/input"
	"tasidecar/internal/records"
	"tasidecar/timing"
)

const (
	maxCellBytes = 256 // of the cells that are kept as text
	firstYear    = 2009
)

var tenthsOnly = regexp.MustCompile(`:\d\d[.,]\d$`)

// rowReader reads the rows under a header.
type rowReader struct {
	options Options
	header  header
	notes   Notes
	keyed   []keyedRow
	take    func(records.Run) error
	takeErr error
	// courseNumber is another timer's number for the course that Options.Course stands for.
	courseNumber string
	pluginTable  bool

	line  int      // of the current row
	cells []string // of the current row
	err   error    // its first problem
}

func (r *rowReader) add(cells []string) error {
	if r.header.isFiller(cells) {
		return nil
	}
	if strings.TrimSpace(strings.Join(cells[min(len(cells), len(r.header.cells)):], "")) != "" {
		return i18n.Error("sheet_extra_cells", i18n.Quote(r.header.separator))
	}
	r.cells, r.err = cells, nil
	if format := r.cell("format"); r.isExported() && format != "" && r.number("format") > 1 {
		return i18n.Error("sheet_newer", i18n.Excerpt(format))
	}
	if r.isRemoved() {
		r.notes.Removed++
		return nil
	}

	if r.pluginTable && !r.isPossible() {
		r.notes.Impossible++
		return nil
	}

	run := records.Run{Finish: records.Finish{Key: r.key(), Course: r.course(), Time: r.time(), At: r.date()}}
	run.Player, run.Name = r.player()
	if r.isExported() {
		r.readDetails(&run)
	} else {
		falls, _ := strconv.ParseUint(narrow(r.cell("falls")), 10, 31) // a count that is none costs no time its row
		run.Falls = int(falls)
	}
	if r.err != nil {
		return r.err
	}
	if run.Key != uuid.Nil {
		r.keyed = append(r.keyed, newKeyedRow(run.Finish, r.line))
	}
	r.takeErr = r.take(run)
	return nil
}

// isPossible is false of what a plugin's clock gives when it goes on for weeks, or is cheated.
func (r *rowReader) isPossible() bool {
	ms, err := strconv.ParseInt(r.cell("time"), 10, 64)
	return err != nil || ms >= timing.Tick.Milliseconds() && ms <= timing.LongestRun.Milliseconds()
}

// isRemoved takes a date in the removed column for yes, since some timers note when.
func (r *rowReader) isRemoved() bool {
	if slices.Contains([]string{"struck", "reset", "hidden", "removed", "deleted"}, strings.ToLower(r.cell("status"))) {
		return true
	}
	text := strings.ToLower(narrow(r.cell("removed")))
	if slices.Contains([]string{"", "false", "f", "no", "n", "null", `\n`, "-", "いいえ"}, text) {
		return false
	}
	if n, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64); err == nil && n >= 0 && !math.IsInf(n, 0) {
		return n > 0
	}
	if _, _, err := r.options.Dates.Parse(text); err == nil || errors.Is(err, input.ErrDateOrder) ||
		slices.Contains([]string{"true", "t", "yes", "y", "はい"}, text) {
		return true
	}
	r.fail(i18n.Error("sheet_removed_unclear", i18n.Excerpt(r.cell("removed"))))
	return false
}

func (r *rowReader) fail(err error) { r.err = cmp.Or(r.err, err) }

func (r *rowReader) cell(column string) string {
	i, ok := r.header.index[column]
	if !ok || i >= len(r.cells) {
		return ""
	}
	// This is how MySQL saves a value that is missing.
	if text := r.cells[i]; text == `\N` || text == "NULL" && (column != "player" || r.pluginTable) {
		return ""
	}
	return strings.TrimSpace(fromText(strings.TrimSpace(r.cells[i])))
}

func (r *rowReader) text(column string) string {
	text := r.cell(column)
	// An offline server lets in any name, and our export has it as it was.
	if len(text) > maxCellBytes || strings.ContainsFunc(text, unicode.IsControl) && !r.isExported() {
		r.fail(i18n.Error("sheet_bad_text", column, i18n.Excerpt(text), maxCellBytes))
	}
	return text
}

// isExported tells our own rows from others, whose "method" or "key" may mean anything.
func (r *rowReader) isExported() bool {
	return r.header.has("format") && r.cell("key") != ""
}

func (r *rowReader) key() uuid.UUID {
	if !r.isExported() {
		return uuid.Nil
	}
	return r.uuid("key")
}

func (r *rowReader) uuid(column string) uuid.UUID {
	if r.cell(column) == "" {
		return uuid.Nil
	}
	id, err := uuid.Parse(narrow(r.cell(column)))
	if err != nil {
		r.fail(i18n.Error("sheet_bad_uuid", column, i18n.Excerpt(r.cell(column))))
	}
	return id
}

func (r *rowReader) player() (id uuid.UUID, name string) {
	// A "player id" beside a name can also be the number of a row in another table.
	name = r.text("player")
	if _, err := strconv.Atoi(r.cell("uuid")); err != nil || name == "" || fold(r.header.cells[r.header.index["uuid"]]) != "playerid" {
		id = r.uuid("uuid")
	}
	if id == uuid.Nil {
		name = input.FoldName(name)
		if inName, err := uuid.Parse(name); err == nil {
			id, name = inName, ""
		}
	}
	switch {
	case r.pluginTable && r.options.Names[id] != "":
		name = r.options.Names[id]
	case name != "":
	case id != uuid.Nil:
		name = cmp.Or(r.options.Names[id], id.String()[:8]) // until the player joins
	default:
		r.fail(i18n.Error("sheet_no_player"))
	}
	return id, name
}

func (r *rowReader) time() time.Duration {
	clock, ms, unit := asTyped(r.cell("time")), asTyped(r.cell("ms")), r.options.Unit
	if r.header.has("seconds") {
		clock, unit = asTyped(r.cell("seconds")), cmp.Or(unit, time.Second)
	} else if r.pluginTable {
		unit = time.Millisecond
	}
	if text := cmp.Or(ms, clock); unit != 0 && !r.isExported() && plainNumber.MatchString(narrow(text)) {
		counted, err := parseInUnit(text, unit)
		r.fail(err)
		return counted
	}
	shown, clockErr := parseTime(clock)
	switch {
	case clock == "" && ms == "":
		r.fail(i18n.Error("sheet_no_time"))
		return 0
	case ms == "":
		if r.fail(clockErr); tenthsOnly.MatchString(narrow(clock)) {
			r.notes.Tenths++
		} else if clockErr == nil && strings.Trim(narrow(clock), "0123456789") == "" {
			r.notes.Guessed, r.notes.LongestGuess = r.notes.Guessed+1, max(r.notes.LongestGuess, shown)
		}
		return shown
	}
	exact, err := parseMilliseconds(ms)
	r.fail(err)
	// A spreadsheet shows tenths, and drops the hours. Any other difference is somebody's edit.
	gap := (exact - shown).Abs()
	if clockErr == nil && gap > 0 && (!tenthsOnly.MatchString(narrow(clock)) || (gap-gap.Round(time.Hour)).Abs() > 100*time.Millisecond) {
		r.fail(i18n.Error("sheet_times_differ", i18n.Excerpt(clock), i18n.Excerpt(ms)))
	}
	return exact
}

func (r *rowReader) date() time.Time {
	text := r.cell("date")
	if text == "" {
		return time.Time{}
	}
	at, _, err := r.options.Dates.Parse(text)
	switch {
	case errors.Is(err, input.ErrDateOrder):
		r.fail(i18n.Error("sheet_date_order", err))
	case err != nil:
		r.fail(err)
	case !r.isExported() && (at.Year() < firstYear || at.After(r.options.Now.Add(24*time.Hour))):
		r.fail(i18n.Error("sheet_odd_date", i18n.Excerpt(text), at.Format(time.DateOnly)))
	}
	return at
}

// readDetails reads the columns that only an export has.
func (r *rowReader) readDetails(f *records.Run) {
	f.AtMost, f.Falls = time.Duration(r.number("at_most_ms"))*time.Millisecond, r.number("falls")
	f.ClientProtocol, f.Translator, f.Season = int32(r.number("client_protocol")), r.text("translator"), fromText(strings.TrimSuffix(strings.TrimPrefix(r.text("season"), "["), "]"))
	f.Method, f.Revision = r.text("method"), fromText(strings.Trim(r.text("revision"), "[]"))
	f.Ticks, f.Counted = r.number("ticks"), r.number("counted")
	f.Protocol, f.Rules = int32(r.number("protocol")), r.number("rules")
	f.WallClock = time.Duration(r.number("wall_clock_ms")) * time.Millisecond
	f.Ping = time.Duration(r.number("ping_ms")) * time.Millisecond
	for _, split := range strings.Fields(strings.Trim(r.cell("splits_ms"), "[]")) {
		f.Splits = append(f.Splits, time.Duration(r.parseNumber("splits_ms", split))*time.Millisecond)
	}
}

func (r *rowReader) number(column string) int {
	return r.parseNumber(column, cmp.Or(r.cell(column), "0"))
}

func (r *rowReader) parseNumber(column, text string) int {
	if match := wholeNumber.FindStringSubmatch(narrow(text)); match != nil {
		if n, err := strconv.ParseInt(nonDigits.ReplaceAllString(match[1], ""), 10, 32); err == nil {
			return int(n)
		}
	}
	r.fail(i18n.Error("sheet_not_whole", column, i18n.Excerpt(text)))
	return 0
}
