package config

import (
	"testing"
	"time"
)

func TestInstantsAsPeopleWriteThem(t *testing.T) {
	local := time.Date(2027, 1, 9, 0, 0, 0, 0, time.Local)
	tokyo := time.Date(2027, 1, 8, 15, 0, 0, 0, time.UTC)
	for written, want := range map[string]time.Time{
		`"2027-01-09 00:00"`: local, `"2027/1/9 0:00"`: local, `"2027年1月9日 0:00"`: local, `"２０２７－０１－０９　００：００"`: local,
		`"2027-01-08 24:00"`: local, `"2027-01-09T00:00:00"`: local, `2027-01-09 00:00:00`: local,
		`"2027-01-09 00:00 +09:00"`: tokyo, `"2027-01-08 15:00 UTC"`: tokyo, `2027-01-09T00:00:00+09:00`: tokyo,
		`"2027-01-08T15:00:00.000Z"`: tokyo,
	} {
		config := mustLoad(t, t.TempDir(), required+"[[event]]\nid = 'a'\ncourses = 'a'\nto = '2030-01-01 00:00'\nfrom = "+written)
		if got := config.Events[0].From; !got.Equal(want) {
			t.Errorf("%s: got %v, want %v", written, got, want)
		}
	}
	for _, wrong := range []string{"2027-02-30 10:00", "2027-01-09 25:00", "2027-01-09 8:00 PM", "2027-01-09 20:00 JST", "27/01/29 20:00", "1773480600"} {
		if at, ok := parseInstant(wrong); ok {
			t.Errorf("%s was read as %v", wrong, at)
		}
	}
}

func TestAPlaceEarnsEachRangeThatHoldsIt(t *testing.T) {
	event := mustLoad(t, t.TempDir(), everything).Events[0]
	wantEqual(t, [][]string{event.Commands(1), event.Commands(2), event.Commands(10), event.Commands(11)},
		[][]string{nil, {"give {player} cake"}, {"give {player} cake", "say {event}"}, nil})
}
