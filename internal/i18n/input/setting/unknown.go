package setting

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"tasidecar/internal/i18n"

	"github.com/hbollon/go-edlib"
)

// ReportUnknownKeys reports each key that nothing asked for.
func (d *Document) ReportUnknownKeys() {
	homes := map[string][]place{} // the places where each key may stand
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
				d.problem(t.child("", key, nil).Line, i18n.T("key_unknown", i18n.Quote(key), t.place(), t.hintFor(key, homes[key])))
			}
		}
	}
}

// KnownKeys lists each key that was asked for, by the place where it may stand, like "in [rcon]".
func (d *Document) KnownKeys() map[string][]string {
	keys := map[string][]string{}
	for _, t := range d.tables {
		where := t.place().In(i18n.English)
		keys[where] = append(keys[where], t.known...)
	}
	return keys
}

func (t *Table) hintFor(key string, homes []place) i18n.Phrase {
	guess := Closest(key, t.known)
	switch {
	case len(homes) > 0 && guess != "":
		return i18n.T("key_guess_or_home", i18n.Quote(guess), i18n.OrList(homes))
	case len(homes) > 0:
		return i18n.T("key_home", i18n.OrList(homes))
	case guess != "":
		return i18n.T("key_guess", i18n.Quote(guess))
	case strings.HasPrefix(t.Name, "messages."):
		return i18n.T("key_of_messages")
	}
	return i18n.T("key_choices", i18n.OrList(t.known))
}

// place is a table's heading, or empty for the top of the file.
type place string

func (p place) In(l i18n.Language) string {
	if p == "" {
		return i18n.T("place_top").In(l)
	}
	return i18n.T("place_in", string(p)).In(l)
}

func (t *Table) place() place {
	switch {
	case t.Name == "":
		return ""
	case t.isEntry:
		return place("[[" + t.Name + "]]")
	case strings.Contains(t.Name, ".") && !strings.HasPrefix(t.Name, "messages."):
		return place(t.Name)
	}
	return place("[" + t.Name + "]")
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
