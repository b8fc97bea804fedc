package sheet

import (
	"strings"
	"testing"
	"time"

	"tasidecar/internal/i18n"
	"tasidecar/internal/records"
)

var spellings = map[int64][]string{
	62350: {
		"1:02.350", "01:02.35", "0:01:02.350", "00:01:02.350000", "1:02,350", "1:02:350", "0:01:02:350", " 1:02.350 ",
		"62350", "62,350", "62.350", "62 350", "62\u00a0350", "62'350", "62350ms", "62350 ms", "62.35", "62,35", "62.35s", "62.35 s",
		"１：０２．３５０", "６２３５０", "1分02秒350", "1分2.35秒", "62秒35", `1'02"350`, "1′02″35",
		"62.35000000000001", "62.349999999999994", "62.349998", "62.35001", "6.235000000000000142e+01", "6.235E1", "PT1M2.35S",
	},
	62351:   {"1:02.3501", "62.3509"}, // never faster than it was
	62000:   {"1:02", "62.0", "62.000", "62s", "62秒", "1分2秒"},
	50:      {"0.05", "0.050", "00:00.050", "50ms"},
	3723450: {"1:02:03.450", "62:03.45", "3,723,450", "3.723.450", "3723.45"},
	3723000: {"1:02:03"},
}

func TestTimes(t *testing.T) {
	for ms, cells := range spellings {
		for _, cell := range cells {
			if got, err := parseTime(asTyped(cell)); got.Milliseconds() != ms || err != nil {
				t.Errorf("%q: got %v, %v; want %d ms", cell, got, err, ms)
			}
		}
	}
}

func TestUnclearOrImpossibleTimes(t *testing.T) {
	for cause, cells := range map[string][]string{
		"seconds or milliseconds": {"62", "62350.0", "62349.99999999999", "1200,00", "1,200.00", "1 200,00"},
		"is not a time": {
			"DNF", "-62350", "1:60.000", "1:60:00", "0.000721644", "0.00072164351851852", "6.24E+04", "62:350", "1:", ":02", "1分",
			"12:01:02 AM", "NaN", "1,23,4", strings.Repeat("9", 30),
		},
		"between 1 ms and 24 days": {"0:00.000", "0000", "2147483648", "999999999:00:00"},
	} {
		for _, cell := range cells {
			if got, err := parseTime(asTyped(cell)); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("%q: got %v, %v; want %q", cell, got, err, cause)
			}
		}
	}
}

func TestAColumnOfMillisecondsLeavesNoDoubt(t *testing.T) {
	for cell, ms := range map[string]int64{"62": 62, "62350.0": 62350, "62,350.000": 62350, "62.000": 62000, "1:02.350": 62350} {
		if got, err := parseMilliseconds(cell); got.Milliseconds() != ms || err != nil {
			t.Errorf("%q: got %v, %v; want %d ms", cell, got, err, ms)
		}
	}
	if got, err := parseMilliseconds("62.35"); err == nil {
		t.Errorf("a fraction of a millisecond was read as %v", got)
	}
}

func FuzzTime(f *testing.F) {
	for _, cells := range spellings {
		for _, cell := range cells {
			f.Add(cell)
		}
	}
	f.Fuzz(func(t *testing.T, cell string) {
		for _, parse := range []func(string) (time.Duration, error){parseTime, parseMilliseconds} {
			got, err := parse(cell)
			if err != nil {
				continue
			}
			if again, err := parse(i18n.Clock(got)); got < time.Millisecond || got > records.MaxTime || again != got {
				t.Errorf("%q gave %v, and then %v, %v", cell, got, again, err)
			}
		}
	})
}

var tokyo = time.FixedZone("", 9*3600)
