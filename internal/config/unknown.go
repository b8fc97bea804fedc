package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hbollon/go-edlib"
)

// reportUnknownKeys reports each key that nothing asked for.
func (d *document) reportUnknownKeys() {
	homes := map[string][]string{} // the places where each key may stand
	for _, t := range d.tables {
		for _, key := range t.known {
			if !strings.Contains(t.name, ".") && !slices.Contains(homes[key], t.place()) {
				homes[key] = append(homes[key], t.place())
			}
		}
	}
	for _, t := range d.tables {
		for _, key := range slices.Sorted(maps.Keys(t.entries)) {
			if !slices.Contains(t.known, key) {
				d.problem(t.child("", key, nil).line, "unknown key %q %s; %s", key, t.place(), t.hintFor(key, homes[key]))
			}
		}
	}
}

func (t *table) hintFor(key string, homes []string) string {
	guess := Closest(key, t.known)
	switch {
	case len(homes) > 0 && guess != "":
		return fmt.Sprintf("did you mean %q? If not, it belongs %s", guess, orList(homes))
	case len(homes) > 0:
		return "it belongs " + orList(homes)
	case guess != "":
		return fmt.Sprintf("did you mean %q?", guess)
	case strings.HasPrefix(t.name, "messages."):
		return "docs/reference/messages.md lists the messages"
	}
	return "remove it, or use " + orList(t.known)
}

func (t *table) place() string {
	switch {
	case t.name == "":
		return "at the top, above the first section"
	case t.isEntry:
		return "in [[" + t.name + "]]"
	case strings.Contains(t.name, ".") && !strings.HasPrefix(t.name, "messages."):
		return "in " + t.name
	}
	return "in [" + t.name + "]"
}

// Closest gives the candidate that word is most likely a slip for, or "".
func Closest(word string, candidates []string) string {
	const longestSlip = 64
	if word == "" || len(word) > longestSlip {
		return ""
	}
	word = strings.ToLower(word)
	best, least := "", max(1, utf8.RuneCountInString(word)/3)+1
	for _, candidate := range candidates {
		if n := edlib.OSADamerauLevenshteinDistance(word, candidate); n < least {
			best, least = candidate, n
		}
	}
	if best != "" || len(word) < 3 {
		return best
	}
	for _, candidate := range candidates {
		if strings.Contains(candidate, word) {
			return candidate
		}
	}
	return ""
}
