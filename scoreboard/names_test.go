package scoreboard

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tasidecar/internal/sim/property"
)

// Owners' scripts hold these names, so they may never change.
func TestShortFormsAreFixed(t *testing.T) {
	for id, want := range map[string]string{
		"dash":        "dash",
		"Ab_1.+-z":    "Ab_1.+-z",
		"sky-tower-2": "sky4dm0q",
		"Sky Tower":   "skynhjza",
		"天空の塔":        "pom6xfs2",
		"天空の塔2":       "2yrn2vog",
		"":            "bwgu80sk",
	} {
		if got := Short(id); got != want {
			t.Errorf("Short(%q) = %q, want %q", id, got, want)
		}
	}
}

func TestEveryIDGivesUsableObjectives(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		short := Short(rapid.String().Draw(t, "id"))
		names := For(short)
		for _, name := range []string{names.Last, names.Best, names.Rank, names.Runs} {
			if checkObjective(name) != nil {
				t.Fatalf("%q is not valid", name)
			}
		}
		if Short(short) != short {
			t.Fatalf("%q is not its own short form", short)
		}
	})
}

func TestValidHolder(t *testing.T) {
	for _, name := range []string{"Alice", ".Bedrock_1", "*Bedrock", "#marker", "a@b", "たろう", strings.Repeat("あ", 40)} {
		if !ValidHolder(name) {
			t.Errorf("%q was refused", name)
		}
	}
	for _, name := range []string{
		"", "*", "@a", "@e[type=pig]", "a b", "a\nb", "a\tb", "a\x00", "a\u3000b", "a\u2028", "§cRed", "\xff",
		strings.Repeat("a", 41), strings.Repeat("😀", 21),
	} {
		if ValidHolder(name) {
			t.Errorf("%q was accepted", name)
		}
	}
}
