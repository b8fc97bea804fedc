package sheet

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"tasidecar/internal/i18n"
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
	// As a program prints a float: with more digits than a clock has, or with an exponent and all its digits.
	longFloat = regexp.MustCompile(`^\d+\.\d{9,}$|^\d\.(\d+[Ee]\d+|\d{6,}[Ee][-+]\d+)$`)
	// 62350.4 is a fraction of a millisecond, where 62.35 may be seconds.
	fineMilliseconds = regexp.MustCompile(`^\d{4,}[.,]\d+$`)
	decimal          = regexp.MustCompile(`^\d+[.,]\d+$`)
)

var errUnit = i18n.Error("sheet_unit")

func narrow(text string) string { return strings.TrimSpace(input.Fold(text)) }

// asTyped gives a cell that a program has printed as a person would have typed it.
func asTyped(cell string) string {
	if !longFloat.MatchString(cell) {
		return strings.TrimPrefix(cell, "PT") // as in PT1M2.35S
	}
	number, _ := strconv.ParseFloat(cell, 64)
	if number < 1 {
		return cell // perhaps a fraction of a day
	}
	text := strconv.FormatFloat(math.Round(number*1e6)/1e6, 'f', -1, 64)
	if _, fraction, _ := strings.Cut(text, "."); fraction == "" {
		return text + ".0"
	}
	return text
}

// wholeMilliseconds rounds up, but not for the error in a float.
func wholeMilliseconds(ms float64) int64 {
	const floatError = 0.05
	return int64(min(math.Ceil(ms-floatError), math.MaxUint32))
}

// parseTime reads a cell of the time column: a clock's reading, seconds with a
// fraction, or whole milliseconds. "62.350" is the same time either way.
func parseTime(cell string) (time.Duration, error) {
	text := narrow(cell)
	switch {
	case fewDigits.MatchString(text) || roundDecimal.MatchString(text):
		return 0, i18n.Error("sheet_unit_unclear", i18n.Excerpt(cell), errUnit)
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
		if fineMilliseconds.MatchString(text) {
			return parseInUnit(text, time.Millisecond)
		} else if decimal.MatchString(text) {
			return 0, badTime(cell)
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
	if unit == time.Second && decimal.MatchString(text) || unit == time.Millisecond && fineMilliseconds.MatchString(text) {
		text = strings.Replace(text, ",", ".", 1)
	} else if match := wholeNumber.FindStringSubmatch(text); match != nil {
		text = nonDigits.ReplaceAllString(match[1], "")
	} else {
		return 0, badTime(cell)
	}
	count, _ := strconv.ParseFloat(text, 64) // only too many digits can fail, and give infinity
	return inRange(cell, wholeMilliseconds(count*float64(unit.Milliseconds())))
}

func parseClock(cell string) (time.Duration, error) {
	d, ok := input.RunTime(cell)
	if !ok || d < 0 || d < time.Second && d%time.Millisecond != 0 || tooManyMinutes.MatchString(narrow(cell)) {
		return 0, badTime(cell)
	}
	return inRange(cell, wholeMilliseconds(float64(d)/float64(time.Millisecond)))
}

func inRange(cell string, ms int64) (time.Duration, error) {
	if ms < 1 || ms > records.MaxTime.Milliseconds() {
		return 0, i18n.Error("sheet_time_range", i18n.Excerpt(cell))
	}
	return time.Duration(ms) * time.Millisecond, nil
}

func badTime(cell string) error {
	if spreadsheetNumber.MatchString(cell) {
		return i18n.Error("sheet_lost_digits", i18n.Excerpt(cell))
	}
	return i18n.Error("sheet_bad_time", i18n.Excerpt(cell))
}
