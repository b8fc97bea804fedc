package console

import (
	"strings"
	"unicode"

	"tasidecar/scoreboard"
)

// SafeName reports whether a player's name may go into a command. It is stricter than a holder
// need be, because a template may put the name inside JSON or a selector, and plugins read signs alone,
// such as "**", as everybody.
func SafeName(name string) bool {
	return scoreboard.ValidHolder(name) && strings.Trim(name, ".-+*") != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.-+*", r)
	})
}
