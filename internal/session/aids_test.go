package session

import (
	"testing"
	"time"
)

func TestAidsAreThoseOfTheRunAlone(t *testing.T) {
	at := func(second int) time.Time { return time.Unix(int64(second), 0) }
	var log aidLog
	log.note(at(1), []string{"speed 2"})
	log.note(at(5), []string{"speed 2", "boat"})
	log.note(at(8), nil)
	for run, want := range map[[2]int]string{{2, 4}: "speed 2", {2, 9}: "boat, speed 2", {9, 12}: "none"} {
		if got := log.during(at(run[0]), at(run[1])); got != want {
			t.Errorf("%v has %q", run, got)
		}
	}
	for i := range maxSpells {
		log.note(at(20+i), []string{[]string{"boat", "horse"}[i%2]})
	}
	if got := log.during(at(2), at(4)); got != "" || len(log.spells) > maxSpells {
		t.Errorf("%d spells, and a forgotten run has %q", len(log.spells), got)
	}
}
