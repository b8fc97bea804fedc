package sheet

import (
	"errors"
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
	},
	62000:   {"1:02", "62.0", "62.000", "62s", "62秒", "1分2秒"},
	50:      {"0.05", "0.050", "00:00.050", "50ms"},
	3723450: {"1:02:03.450", "62:03.45", "3,723,450", "3.723.450", "3723.45"},
	3723000: {"1:02:03"},
}

func TestTimes(t *testing.T) {
	for ms, cells := range spellings {
		for _, cell := range cells {
			if got, err := parseTime(cell); got.Milliseconds() != ms || err != nil {
				t.Errorf("%q: got %v, %v; want %d ms", cell, got, err, ms)
			}
		}
	}
}

func TestUnclearOrImpossibleTimes(t *testing.T) {
	for cause, cells := range map[string][]string{
		"seconds or milliseconds": {"62", "62350.0", "1200,00", "1,200.00", "1 200,00"},
		"is not a time": {
			"DNF", "-62350", "1:60.000", "1:60:00", "1:02.3501", "0.000721644", "6.24E+04", "62:350", "1:", ":02", "1分",
			"12:01:02 AM", "NaN", "1,23,4", strings.Repeat("9", 30),
		},
		"between 1 ms and 24 days": {"0:00.000", "0000", "2147483648", "999999999:00:00"},
	} {
		for _, cell := range cells {
			if got, err := parseTime(cell); err == nil || !strings.Contains(err.Error(), cause) {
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

func TestDates(t *testing.T) {
	for want, cells := range map[string][]string{
		"2026-03-14 00:00:00": {
			"2026-03-14", "2026/3/14", "2026.03.14", "20260314", "2026年3月14日", "２０２６／３／１４", "14.03.2026", "14/3/2026",
			"3/14/2026", "14 Mar 2026", "14-Mar-26", "Mar 14, 2026", "March 14, 2026",
		},
		"2026-03-03 00:00:00": {"3/3/2026"},
		"2026-03-04 00:00:00": {"04.03.2026", "4-Mar-26", "Mar 4, 2026", "March 4 2026"},
		"2026-03-14 18:30:00": {
			"2026/3/14 18:30", "2026-03-14T18:30", "2026-03-14T09:30:00.000Z", "2026-03-14 10:30:00 +01:00", "2026-03-14 09:30:00+00",
			"2026-03-14 09:30:00 UTC", "3/14/2026 6:30 PM", "March 14, 2026, 6:30:00 pm", "2026年3月14日 18時30分", "1773480600", "1773480600000",
		},
		"2026-03-14 08:05:00": {"2026/3/14 8:05"},
	} {
		for _, cell := range cells {
			got, hasClock, err := Dates{Zone: tokyo}.Parse(cell)
			if err != nil || got.In(tokyo).Format(time.DateTime) != want || hasClock == strings.HasSuffix(want, "00:00:00") {
				t.Errorf("%q: got %v, %v, %v; want %s", cell, got, hasClock, err, want)
			}
		}
	}
	for _, cell := range []string{"", "yesterday", "46095", "2026-02-30", "2026-03", "2026-03-14 25:00", "2026-03-14 18:30 JST"} {
		if got, _, err := (Dates{Zone: tokyo}).Parse(cell); err == nil {
			t.Errorf("%q was read as %v", cell, got)
		}
	}
}

func TestAnUnclearDateNeedsItsOrder(t *testing.T) {
	for _, cell := range []string{"01/02/2026", "01/02/26", "26/03/14"} {
		if got, _, err := (Dates{Zone: tokyo}).Parse(cell); !errors.Is(err, errDateOrder) {
			t.Errorf("%q: got %v, %v", cell, got, err)
		}
	}
	for order, want := range map[string]string{"dmy": "2026-02-01", "mdy": "2026-01-02", "ymd": "2001-02-26"} {
		if got, _, err := (Dates{Order: order, Zone: tokyo}).Parse("01/02/26"); err != nil || got.Format(time.DateOnly) != want {
			t.Errorf("%s: got %v, %v", order, got, err)
		}
	}
}
