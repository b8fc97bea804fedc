package course

import (
	"maps"
	"slices"
	"strings"
	"time"

	"tasidecar/internal/i18n"
	"tasidecar/internal/i18n/input"
	"tasidecar/internal/i18n/input/setting"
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

var medals = kind[Medals]{
	Typing:   Typing{Takes: "gold 30s silver 40s bronze 1:00.5 | " + None},
	read:     readMedals,
	plain:    func(m Medals) any { return typedMedals(m.words(), nil) },
	describe: func(m Medals) string { return strings.Join(m.words(), " ") },
	typed:    typedMedals,
}

// words lists each medal with its target, as an admin would type them.
func (m Medals) words() (words []string) {
	for medal := Gold; medal > NoMedal; medal-- {
		if target := m.Time(medal); target > 0 {
			words = append(words, medal.String(), target.String())
		}
	}
	return words
}

// typedMedals changes only the medals that are named.
func typedMedals(words []string, old any) any {
	targets := map[string]any{}
	if slices.Equal(words, []string{None}) {
		return targets
	}
	if len(words)%2 != 0 {
		return nil
	}
	before, _ := old.(map[string]any)
	maps.Copy(targets, before)
	for pair := range slices.Chunk(words, 2) {
		if targets[pair[0]] = pair[1]; pair[1] == None && before[pair[0]] != nil {
			delete(targets, pair[0])
		}
	}
	return targets
}

func readMedals(v setting.Value) Medals {
	if _, ok := setting.As[map[string]any](v, i18n.T("want_like", `{ gold = "30s", silver = "40s", bronze = "1m" }`)); !ok {
		return Medals{}
	}
	t, _ := v.Table()
	medals := Medals{Gold: readTarget(t.Get("gold")), Silver: readTarget(t.Get("silver")), Bronze: readTarget(t.Get("bronze"))}
	better := NoMedal
	for medal := Gold; medal > NoMedal; medal-- {
		if medals.Time(medal) == 0 {
			continue
		}
		if medals.Time(medal) <= medals.Time(better) {
			t.Get(medal.String()).Problem("medal_order", better, medals.Time(better))
		}
		better = medal
	}
	return medals
}

// readTarget reads a run's time, or gives 0.
func readTarget(v setting.Value) time.Duration {
	text, ok := v.Word("30s")
	if !ok {
		return 0
	}
	target, ok := input.RunTime(text)
	// A plain number might be meant as ticks or milliseconds.
	if !ok || target < time.Millisecond || strings.Trim(input.Fold(text), "0123456789.,") == "" {
		v.Problem("not_a_target", i18n.Quote(text))
		return 0
	}
	return target
}

// Any reports whether any medal can be earned.
func (m Medals) Any() bool { return m != Medals{} }
