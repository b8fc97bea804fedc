package editor

import (
	"slices"
	"strings"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/session"
	"tasidecar/timing"
)

const defaultWord, hereWord = "default", "here"

// valueWords also splits at the signs that the config would have, so that a
// value may be typed as it is written there.
func valueWords(words []string) []string {
	return strings.FieldsFunc(session.Fold(words), func(r rune) bool { return strings.ContainsRune(` ,、=[]{}"'`, r) })
}

// parseSet reads "RULE VALUE", or "RULE default".
func parseSet(r *request, c *course.Course, words []string) (action, error) {
	keys := text.Literal(strings.Join(course.TypedRules(), ", "))
	typed := words
	if words = valueWords(words); len(words) == 0 {
		return nil, message{"which_rule", i18n.Args{"rules": keys}}
	}
	key, words := words[0], words[1:]
	if key == course.CategoryKey && !slices.Equal(words, []string{defaultWord}) {
		words = strings.Fields(strings.Trim(strings.Join(typed[1:], " "), `="＂“”「」 `))
	}
	rule := course.RuleOf(key)
	var value any
	ch := change{
		done:  message{"rule_set", i18n.Args{"rule": text.Literal(key), "value": text.Literal(strings.Join(words, " "))}},
		apply: func(m *course.Marks) { m.Rules[key] = value },
	}
	switch {
	case rule == nil || rule.Typing == course.Typing{} && !rule.IsCommands():
		return nil, message{"unknown_rule", i18n.Args{"rule": text.Literal(key), "rules": keys}}
	case slices.Equal(words, []string{defaultWord}):
		ch.apply = func(m *course.Marks) { delete(m.Rules, key) }
	case rule.IsCommands():
		return nil, message{key: "rewards_in_config"}
	case key == course.LobbyKey && slices.Equal(words, []string{hereWord}):
		if !r.placed {
			return nil, message{key: "place_unknown"}
		}
		value = &course.Lobby{Spawn: r.spot, World: r.world}
	case rule.IsZone && slices.Equal(words, []string{course.None}):
		value = timing.Zone{}
	case rule.IsZone:
		box, err := r.box(words, rule.Headroom)
		if err != nil {
			return nil, err
		}
		boxes, _ := c.Marked(rule).(timing.Zone)
		value = slices.Concat(boxes, timing.Zone{box})
		ch.placed, ch.done.args["value"] = true, text.Literal("+ "+boxText(box))
	default:
		var ok bool
		if value, ok = rule.Parse(words, c.Marked(rule)); !ok || len(words) == 0 {
			return nil, message{"bad_rule_value", i18n.Args{"rule": text.Literal(key), "values": text.Literal(rule.Takes + " | " + defaultWord)}}
		}
	}
	return r.edit(c, ch), nil
}
