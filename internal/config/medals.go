package config

import (
	"strings"
	"time"

	"tasidecar/internal/i18n/input"
)

// Medal is what a time earns. A better medal is greater. Scripts read these
// numbers, so they never change.
type Medal uint8

// The medals.
const (
	NoMedal Medal = iota
	Bronze
	Silver
	Gold
)

func (m Medal) String() string { return [...]string{"none", "bronze", "silver", "gold"}[m] }

// Medals holds a course's target times. It has 0 for a medal that it does not give.
type Medals struct{ Gold, Silver, Bronze time.Duration }

// Time gives the slowest time that earns a medal, or 0.
func (m Medals) Time(medal Medal) time.Duration {
	return [...]time.Duration{0, m.Bronze, m.Silver, m.Gold}[medal]
}

// For gives the best medal that a time earns, and the next to aim for. Either
// may be NoMedal.
func (m Medals) For(t time.Duration) (earned, next Medal) {
	for medal := Gold; medal > NoMedal; medal-- {
		switch target := m.Time(medal); {
		case target == 0:
		case t <= target:
			return medal, next
		default:
			next = medal
		}
	}
	return NoMedal, next
}

func (v value) medals() *Medals {
	if !v.isSet() {
		return nil
	}
	if _, ok := as[map[string]any](v, `it like { gold = "30s", silver = "40s", bronze = "1m" }`); !ok {
		return nil
	}
	t, _ := v.table()
	medals := Medals{Gold: t.get("gold").target(), Silver: t.get("silver").target(), Bronze: t.get("bronze").target()}
	better := NoMedal
	for medal := Gold; medal > NoMedal; medal-- {
		if medals.Time(medal) == 0 {
			continue
		}
		if medals.Time(medal) <= medals.Time(better) {
			t.get(medal.String()).problem("must be slower than %s, which is %v", better, medals.Time(better))
		}
		better = medal
	}
	return &medals
}

// target reads a run's time, or gives 0.
func (v value) target() time.Duration {
	text, ok := v.word("30s")
	if !ok {
		return 0
	}
	target, ok := input.RunTime(text)
	// A plain number might be meant as ticks or milliseconds.
	if !ok || target < time.Millisecond || strings.Trim(input.Fold(text), "0123456789.,") == "" {
		v.problem(`%q is not a time; write it like "30s", "1m2.5s" or "1:02.500"`, text)
		return 0
	}
	return target
}
