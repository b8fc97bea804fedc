package input

import (
	"testing"
	"time"
)

func TestRunTimes(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"62.5": 62500, "62.5s": 62500, "1m 2.5S": 62500, "1:02.500": 62500, "１：０２．５": 62500, "1分02秒5": 62500, "1:02:500": 62500,
		"1:02:03": 3723000, "0:90:00": 5400000, "50ms": 50, "": 0, "1:60": 0, "1:": 0, "fast": 0,
	} {
		if got, ok := RunTime(text); got != want*time.Millisecond || ok != (want > 0) {
			t.Errorf("%q: got %v, %t", text, got, ok)
		}
	}
}

// "1:30" could be minutes or hours.
func TestADurationNamesItsUnits(t *testing.T) {
	for text, want := range map[string]time.Duration{"1h 30m": 90 * time.Minute, "９０ｓ": 90 * time.Second, "1:30": 0, "90": 0} {
		if got, ok := Duration(text); got != want || ok != (want > 0) {
			t.Errorf("%q: got %v, %t", text, got, ok)
		}
	}
}
