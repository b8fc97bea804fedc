package input

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	// [h:]m:s[.fff], s.fff, or with a colon before three digits of milliseconds.
	stopwatch = regexp.MustCompile(`^(?:(?:(\d+):)??(\d+):)?(\d+)(?:[.,](\d+)|:(\d{3}))?$`)
	// 1分02秒350 and 1'02"350.
	stopwatchMarks = strings.NewReplacer("分", ":", "秒", ".", "''", ".", "′′", ".", `"`, ".", "”", ".", "'", ":", "′", ":", "’", ":")
)

// Duration reads a length of time that names its units, like "90s" or "1h 30m".
func Duration(text string) (time.Duration, bool) {
	d, err := time.ParseDuration(strings.ReplaceAll(strings.ToLower(Fold(text)), " ", ""))
	return d, err == nil
}

// RunTime is Duration for the time of a run, which may also be a stopwatch's
// reading, like "1:02.350". A plain number counts seconds.
func RunTime(text string) (time.Duration, bool) {
	reading := stopwatchMarks.Replace(strings.TrimSuffix(strings.TrimSpace(Fold(text)), "s"))
	parts := stopwatch.FindStringSubmatch(strings.TrimSpace(strings.TrimSuffix(reading, ".")))
	if parts == nil {
		return Duration(text)
	}
	if seconds, _ := strconv.Atoi(parts[3]); parts[2] != "" && seconds > 59 {
		return 0, false
	}
	d, ok := Duration("0" + parts[1] + "h0" + parts[2] + "m" + parts[3] + "." + parts[4] + parts[5] + "s")
	if !ok {
		return math.MaxInt64, true // Only its size can be wrong, which the caller judges.
	}
	return d, true
}
