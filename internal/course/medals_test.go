package course

import (
	"testing"
	"time"
)

func TestTheMedalForATime(t *testing.T) {
	all, noSilver := Medals{30, 40, 60}, Medals{Gold: 30, Bronze: 60}
	for _, c := range []struct {
		medals       Medals
		time         time.Duration
		earned, next Medal
	}{
		{all, 30, Gold, NoMedal}, {all, 31, Silver, Gold}, {all, 60, Bronze, Silver}, {all, 61, NoMedal, Bronze},
		{noSilver, 35, Bronze, Gold}, {Medals{}, 1, NoMedal, NoMedal},
	} {
		if earned, next := c.medals.For(c.time); earned != c.earned || next != c.next {
			t.Errorf("%+v: got %v and %v", c, earned, next)
		}
	}
}
