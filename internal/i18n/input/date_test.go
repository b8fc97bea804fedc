package input

import (
	"errors"
	"strings"
	"testing"
	"time"
)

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
			"2026/3/14 18:30", "2026-03-14T18:30", "2026-03-14T09:30:00.000Z", "2026-03-14 09:30:00.000000+00", "1773480600.000", "1773480600000000",
			"2026-03-14T18:30:00.000+09:00[Asia/Tokyo]", "2026-03-14 10:30:00 +01:00", "2026-03-14 09:30:00+00",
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
		if got, _, err := (Dates{Zone: tokyo}).Parse(cell); !errors.Is(err, ErrDateOrder) {
			t.Errorf("%q: got %v, %v", cell, got, err)
		}
	}
	for order, want := range map[string]string{"dmy": "2026-02-01", "mdy": "2026-01-02", "ymd": "2001-02-26"} {
		if got, _, err := (Dates{Order: order, Zone: tokyo}).Parse("01/02/26"); err != nil || got.Format(time.DateOnly) != want {
			t.Errorf("%s: got %v, %v", order, got, err)
		}
	}
}
