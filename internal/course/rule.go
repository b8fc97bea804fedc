package course

import (
	"encoding/json"
	"slices"
	"strings"

	"tasidecar/internal/i18n/input/setting"
)

// Rule is a row of the table of rules.
type Rule struct {
	Key string
	Typing

	// These are the kind's, for a value of any type. A nil value is not set.
	read     func(setting.Value) any
	plain    func(value any) any
	describe func(value any) string
	typed    func(words []string, old any) any
	// apply gives the course's field the value, or else the default.
	apply func(c *Course, value any)
	// commands is the field of a list of commands, and nil for other rules.
	commands func(*Commands) *[]string

	// layout is nil for a rule that cannot change a time. It gives the rule's
	// part of a revision's text, which stands there at place.
	layout func(*Course) string
	place  int
}

// Typing says how an admin sets a rule in the game. It is zero if they cannot.
type Typing struct {
	// Takes shows the words that Rule.Parse reads.
	Takes string
	// IsZone is for a rule that gains a box where the admin stands, with so much Headroom.
	IsZone   bool
	Headroom int
}

func row[T any](key string, k kind[T], standard T, field func(*Course) *T) Rule {
	return Rule{
		Key: key, Typing: k.Typing, typed: k.typed,
		read: func(v setting.Value) any {
			if !v.IsSet() {
				return nil
			}
			return k.read(v)
		},
		plain: func(value any) any {
			if value, ok := value.(T); ok && k.plain != nil {
				return k.plain(value)
			}
			return value
		},
		describe: func(value any) string {
			if k.describe == nil {
				return ""
			}
			return k.describe(value.(T))
		},
		apply: func(c *Course, value any) {
			if *field(c) = standard; value != nil {
				*field(c) = value.(T)
			}
		},
	}
}

func commandsRow(key string, placeholders []string, list func(*Commands) *[]string) Rule {
	rule := row(key, commandList(placeholders), nil, func(c *Course) *[]string { return list(&c.Commands) })
	rule.commands = list
	return rule
}

func (r Rule) inLayout(place int, text func(*Course) string) Rule {
	r.place, r.layout = place, text
	return r
}

// RuleOf gives the rule with a key, or nil.
func RuleOf(key string) *Rule {
	if i := slices.IndexFunc(table, func(r Rule) bool { return r.Key == key }); i >= 0 {
		return &table[i]
	}
	return nil
}

// TypedRules lists the keys of the rules that can be set in the game, in order.
func TypedRules() (keys []string) {
	for _, rule := range table {
		if rule.Typing != (Typing{}) {
			keys = append(keys, rule.Key)
		}
	}
	slices.Sort(keys)
	return keys
}

// IsCommands reports whether the rule is a list of console commands.
func (r *Rule) IsCommands() bool { return r.commands != nil }

// Parse reads the words that an admin typed, for a rule that Takes some. Old is
// what the marks have so far, or nil.
func (r *Rule) Parse(words []string, old any) (value any, ok bool) {
	if r.typed == nil {
		return r.fromPlain(strings.Join(words, " "))
	}
	return r.fromPlain(r.typed(words, r.plain(old)))
}

// Accepts reports whether the config could give the rule this value.
func (r *Rule) Accepts(value any) bool {
	_, ok := r.fromPlain(r.plain(value))
	return ok
}

// fromPlain reads a value as it would come back from the marks' file.
func (r *Rule) fromPlain(plain any) (value any, ok bool) {
	var entries map[string]any
	data, err := json.Marshal(map[string]any{r.Key: plain})
	if err != nil || json.Unmarshal(data, &entries) != nil {
		return nil, false
	}
	err = setting.Read("rules", entries, func(t *setting.Table) { value = r.read(t.Get(r.Key)) })
	return value, err == nil && value != nil
}
