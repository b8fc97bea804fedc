package session

import (
	"slices"
	"strings"
	"time"

	"tasidecar/internal/i18n"
	"tasidecar/internal/i18n/input"
	"tasidecar/timing"
)

// AnyWords is the MaxWords of a verb that ends in free text, such as a course's name.
const AnyWords = 1 << 10

// Verb is one row of the /ta table. Help, completion and what scripts may send
// all follow from the rows.
type Verb struct {
	// Name is one or more words in lower case, such as "top" or "course start".
	// The longest name that a command begins with is the one that runs.
	Name string
	// Help follows the name in the verb's line of help: "[course]&7 - the best times".
	// A verb without it is left out of the help.
	Help i18n.Key
	// Admin keeps the verb from other players, from an admin who has yet to sign in, and from scripts.
	Admin bool
	// MaxWords is how many words may follow the name. More are refused, never ignored.
	MaxWords int
	// Complete lists what to offer after the name, each one or more words.
	Complete func(s *Session) []string
	// Run is nil for a verb that only scripts may send.
	Run func(s *Session, at time.Time, words []string)
	// Script, if set, is what a script's message does in place of Run. It has no limit on its rate.
	Script func(s *Session, at time.Time, words []string)
}

// ownVerbs are about the runs themselves, or about the table.
func ownVerbs() []Verb {
	observe := func(kind timing.InputKind) func(*Session, time.Time, []string) {
		return func(s *Session, at time.Time, _ []string) { s.Observe(at, timing.Input{Kind: kind}) }
	}
	return []Verb{
		{Name: "cancel", Help: "help_cancel", Run: (*Session).cancel, Script: observe(timing.Cancel)},
		{Name: "help", MaxWords: 1, Run: func(s *Session, _ time.Time, words []string) { s.Help(Fold(words)) }},
		{Name: loginVerb, Admin: true, MaxWords: 1, Run: (*Session).login},
		{Name: "allow-teleport", Script: observe(timing.AllowTeleport)},
		{Name: "world", MaxWords: AnyWords, Script: (*Session).nameWorld},
	}
}

// Fold joins typed words for comparing with keywords: in lower case, with
// full-width letters and digits as plain ones. A player's name keeps its other signs.
func Fold(words []string) string {
	return strings.ToLower(input.FoldName(strings.Join(words, " ")))
}

// findVerb gives the verb that a command begins with, or nil, and the words after its name.
func (r *Roster) findVerb(words []string) (found *Verb, rest []string) {
	longest := 0
	for i, verb := range r.verbs {
		if n := strings.Count(verb.Name, " ") + 1; n > longest && n <= len(words) && Fold(words[:n]) == verb.Name {
			found, longest = &r.verbs[i], n
		}
	}
	return found, words[longest:]
}

// mayType reports whether the verb is there for this player.
func (s *Session) mayType(verb Verb) bool { return verb.Run != nil && (!verb.Admin || s.IsAdmin()) }

// under lists the verbs whose name is the topic or begins with it. The empty topic has them all.
func (r *Roster) under(topic string) []Verb {
	return slices.DeleteFunc(slices.Clone(r.verbs), func(verb Verb) bool {
		return verb.Run == nil || topic != "" && !strings.HasPrefix(verb.Name+" ", topic+" ")
	})
}
