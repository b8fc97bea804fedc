package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"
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
	guess := closest(key, t.known)
	switch {
	case len(homes) > 0 && guess != "":
		return fmt.Sprintf("did you mean %q? If not, it belongs %s", guess, orList(homes))
	case len(homes) > 0:
		return "it belongs " + orList(homes)
	case guess != "":
		return fmt.Sprintf("did you mean %q?", guess)
	case strings.HasPrefix(t.name, "messages."):
		return "docs/messages.md lists the messages"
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

// closest gives the candidate that word is most likely a slip for, or "".
func closest(word string, candidates []string) string {
	const longestSlip = 64
	if word == "" || len(word) > longestSlip {
		return ""
	}
	word = strings.ToLower(word)
	best, least := "", max(1, len(word)/3)+1
	for _, candidate := range candidates {
		if n := edits(word, candidate); n < least {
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

// edits counts the insertions, deletions, changes and swaps that turn a into b.
func edits(a, b string) int {
	cost := make([][]int, len(a)+1)
	for i := range cost {
		cost[i] = make([]int, len(b)+1)
		for j := range cost[i] {
			if i == 0 || j == 0 {
				cost[i][j] = i + j
				continue
			}
			change := 1
			if a[i-1] == b[j-1] {
				change = 0
			}
			cost[i][j] = min(cost[i-1][j]+1, cost[i][j-1]+1, cost[i-1][j-1]+change)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				cost[i][j] = min(cost[i][j], cost[i-2][j-2]+1)
			}
		}
	}
	return cost[len(a)][len(b)]
}
