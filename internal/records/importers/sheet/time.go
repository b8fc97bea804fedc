package sheet

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"tasidecar/internal/i18n/input"
	"tasidecar/internal/records"
)

var (
	// 62350, 62,350 or 62 350, and the same with a fraction of zeros.
	wholeNumber = regexp.MustCompile(`^(\d{1,3}(?:(?:,\d{3})+|(?:\.\d{3})+|(?:[ '’]\d{3})+)|\d+)(?:[.,]0+)?$`)
	// 1:60:00 is more likely a slip than two hours.
	tooManyMinutes = regexp.MustCompile(`^\d+:0*([6-9]\d|[1-9]\d\d+):\d\d?\b`)
	// 6.24E+04, or a fraction of a day.
	spreadsheetNumber = regexp.MustCompile(`^(\d[.,]?\d*[Ee][-+]\d+|0[.,]\d{4,})$`)
	nonDigits         = regexp.MustCompile(`\D`)
	// Seconds with a fraction of zeros, or milliseconds?
	roundDecimal = regexp.MustCompile(`^(\d{4,}[.,]|\d+(,\d{3})+\.|\d+(\.\d{3})+,|\d+( \d{3})+[.,])0+$`)
	fewDigits    = regexp.MustCompile(`^\d{1,3}$`)
	plainNumber  = regexp.MustCompile(`^\d[\d.,'’ ]*$`)
	decimal      = regexp.MustCompile(`^\d+[.,]\d+$`)
)

var errUnit = errors.New("could be seconds or milliseconds")

func narrow(text string) string { return strings.TrimSpace(input.Fold(text)) }

// parseTime reads a cell of the time column: a clock's reading, seconds with a
// fraction, or whole milliseconds. "62.350" is the same time either way.
func parseTime(cell string) (time.Duration, error) {
	text := narrow(cell)
	switch {
	case fewDigits.MatchString(text) || roundDecimal.MatchString(text):
		return 0, fmt.Errorf(`the time %.40q %w; write it like 1:02.350, name the column "ms", or give --unit`, cell, errUnit)
	case decimal.MatchString(text):
		return parseClock(cell)
	}
	return parseMilliseconds(cell)
}

// parseMilliseconds reads a cell of the ms column, which may hold a clock's reading too.
func parseMilliseconds(cell string) (time.Duration, error) {
	text := strings.TrimSpace(strings.TrimSuffix(narrow(cell), "ms"))
	match := wholeNumber.FindStringSubmatch(text)
	if match == nil {
		if decimal.MatchString(text) {
			return 0, badTime(cell) // a fraction of a millisecond
		}
		return parseClock(cell)
	}
	ms, err := strconv.ParseInt(nonDigits.ReplaceAllString(match[1], ""), 10, 64)
	if err != nil {
		return 0, badTime(cell)
	}
	return inRange(cell, ms)
}

// parseInUnit reads a plain number whose unit is known. Only seconds have a fraction, so in
// milliseconds and ticks "1,234" is a whole number.
func parseInUnit(cell string, unit time.Duration) (time.Duration, error) {
	text := narrow(cell)
	if unit == time.Second && decimal.MatchString(text) {
		text = strings.Replace(text, ",", ".", 1)
	} else if match := wholeNumber.FindStringSubmatch(text); match != nil {
		text = nonDigits.ReplaceAllString(match[1], "")
	} else {
		return 0, badTime(cell)
	}
	count, _ := strconv.ParseFloat(text, 64) // only too many digits can fail, and give infinity
	return inRange(cell, int64(min(math.Round(count*float64(unit.Milliseconds())), math.MaxUint32)))
}

func parseClock(cell string) (time.Duration, error) {
	d, ok := input.RunTime(cell)
	if !ok || d < 0 || d < records.MaxTime && d%time.Millisecond != 0 || tooManyMinutes.MatchString(narrow(cell)) {
		return 0, badTime(cell)
	}
	return inRange(cell, d.Milliseconds())
}

func inRange(cell string, ms int64) (time.Duration, error) {
	if ms < 1 || ms > records.MaxTime.Milliseconds() {
		return 0, fmt.Errorf("the time %.40q is not between 1 ms and 24 days", cell)
	}
	return time.Duration(ms) * time.Millisecond, nil
}

func badTime(cell string) error {
	if spreadsheetNumber.MatchString(cell) {
		return fmt.Errorf("%.40q is not a time, and may have lost digits; give the column the format [h]:mm:ss.000, or 0 for milliseconds, and save again", cell)
	}
	return fmt.Errorf("%.40q is not a time; write it like 1:02.350, or in milliseconds like 62350", cell)
}
