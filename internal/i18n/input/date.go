package input

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"tasidecar/internal/i18n"
)

// ErrDateOrder is wrapped by the error for a date such as 01/02/2026.
var ErrDateOrder = i18n.Error("date_order")

// Dates says how to read what a date leaves open.
type Dates struct {
	// Order is "dmy", "mdy" or "ymd". Without it, a date that needs it is refused.
	Order string
	// Zone is for dates that name none.
	Zone *time.Location
}

var (
	dayAndClock = regexp.MustCompile(`^(.+?)(?:(?:T|,? +)(\d{1,2}:\d\d.*))?$`)
	dayParts    = regexp.MustCompile(`^(\w+)[-/., ]+(\w+)[-/., ]+(\w+)$`)
	compactDay  = regexp.MustCompile(`^(20\d\d)(\d\d)(\d\d)$`)
	dayNumber   = regexp.MustCompile(`^\d{5}([.,]\d+)?$`)
	unixTime    = regexp.MustCompile(`^\d{10}((\d{3}){1,3}|\d{3}\.\d+|\.\d+)?$`)
	// Java writes the name of a zone after its offset.
	zoneName  = regexp.MustCompile(`(Z|[-+]\d\d:\d\d)\[[\w/+-]+\]$`)
	dateMarks = strings.NewReplacer("年", "-", "月", "-", "日", " ", "時", ":", "分", ":", "秒", "", "UTC", "Z", "GMT", "Z")
)

// Parse reads a date with or without a time of day, and says which it was.
func (d Dates) Parse(cell string) (at time.Time, hasClock bool, err error) {
	// The forms that programs write, and so large files have, need none of the work below.
	for _, layout := range []string{time.DateTime, "2006-01-02 15:04", time.RFC3339} {
		if at, err := time.ParseInLocation(layout, cell, d.Zone); err == nil {
			return at, true, nil
		}
	}
	cell = zoneName.ReplaceAllString(cell, "$1")
	text := strings.TrimRight(dateMarks.Replace(strings.ToUpper(strings.TrimSpace(Fold(cell)))), " :")
	if unixTime.MatchString(text) {
		ms, err := strconv.ParseInt((strings.Replace(text, ".", "", 1) + "000")[:13], 10, 64)
		return time.UnixMilli(ms), true, err
	}
	if dayNumber.MatchString(text) {
		return at, false, i18n.Error("date_day_number", i18n.Excerpt(cell))
	}
	bad := i18n.Error("not_a_date", i18n.Excerpt(cell))
	match := dayAndClock.FindStringSubmatch(text)
	if match == nil {
		return at, false, bad
	}
	days := d.readings(compactDay.ReplaceAllString(match[1], "$1-$2-$3"))
	if len(days) > 1 {
		return at, false, i18n.Error("date_unclear", i18n.Excerpt(cell), ErrDateOrder)
	}
	clock := strings.ReplaceAll(match[2], " ", "")
	extraDays := 0
	if rest, found := strings.CutPrefix(clock, "24:"); found { // how people write the end of a day
		clock, extraDays = "00:"+rest, 1
	}
	for _, day := range days {
		for _, clockLayout := range []string{"", "15:04", "15:04:05", "3:04PM", "3:04:05PM"} {
			for _, zoneLayout := range []string{"", "Z07:00", "Z0700", "Z07"} {
				if at, err := time.ParseInLocation("2006-01-02/"+clockLayout+zoneLayout, day+"/"+clock, d.Zone); err == nil {
					return at.AddDate(0, 0, extraDays), clock != "", nil
				}
			}
		}
	}
	return at, false, bad
}

// readings returns the different days that text can mean, as yyyy-mm-dd.
func (d Dates) readings(text string) (days []string) {
	parts := dayParts.FindStringSubmatch(text)
	if parts == nil {
		return nil
	}
	orders := []string{"ymd", "dmy", "mdy"}
	switch {
	case len(parts[1]) == 4 && parts[1][0] <= '9':
		orders = []string{"ymd"}
	case d.Order != "":
		orders = []string{d.Order}
	case parts[2][0] >= 'A', len(parts[3]) == 4 && strings.Count(text, ".") == 2:
		orders = []string{"dmy"} // 14-Mar-26 and 14.03.2026
	}
	for _, order := range orders {
		part := func(letter byte) string { return parts[1+strings.IndexByte(order, letter)] }
		for _, layout := range []string{"2006 1 2", "06 1 2", "2006 Jan 2", "06 Jan 2", "2006 January 2"} {
			if day, err := time.Parse(layout, part('y')+" "+part('m')+" "+part('d')); err == nil {
				days = append(days, day.Format(time.DateOnly))
			}
		}
	}
	slices.Sort(days)
	return slices.Compact(days)
}
