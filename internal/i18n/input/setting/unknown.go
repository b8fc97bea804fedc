package setting

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hbollon/go-edlib"
)

// ReportUnknownKeys reports each key that nothing asked for.
func (d *Document) ReportUnknownKeys() {
	homes := map[string][]string{} // the places where each key may stand
	for _, t := range d.tables {
		for _, key := range t.known {
			if !strings.Contains(t.Name, ".") && !slices.Contains(homes[key], t.place()) {
				homes[key] = append(homes[key], t.place())
			}
		}
	}
	for _, t := range d.tables {
		for _, key := range slices.Sorted(maps.Keys(t.Entries)) {
			if !slices.Contains(t.known, key) {
				d.problem(t.child("", key, nil).Line, "unknown key %q %s; %s", key, t.place(), t.hintFor(key, homes[key]))
			}
		}
	}
}

// KnownKeys lists each key that was asked for, by the place where it may stand, like "in [rcon]".
func (d *Document) KnownKeys() map[string][]string {
	keys := map[string][]string{}
	for _, t := range d.tables {
		keys[t.place()] = append(keys[t.place()], t.known...)
	}
	return keys
}

func (t *Table) hintFor(key string, homes []string) string {
	guess := Closest(key, t.known)
	switch {
	case len(homes) > 0 && guess != "":
		return fmt.Sprintf("did you mean %q? If not, it belongs %s", guess, OrList(homes))
	case len(homes) > 0:
		return "it belongs " + OrList(homes)
	case guess != "":
		return fmt.Sprintf("did you mean %q?", guess)
	case strings.HasPrefix(t.Name, "messages."):
		return "docs/reference/messages.md lists the messages"
	}
	return "remove it, or use " + OrList(t.known)
}

func (t *Table) place() string {
	switch {
	case t.Name == "":
		return "at the top, above the first section"
	case t.isEntry:
		return "in [[" + t.Name + "]]"
	case strings.Contains(t.Name, ".") && !strings.HasPrefix(t.Name, "messages."):
		return "in " + t.Name
	}
	return "in [" + t.Name + "]"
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
