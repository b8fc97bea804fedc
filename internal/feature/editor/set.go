package editor

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"tasidecar/internal/config"
	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/session"
)

const (
	defaultWord = "default"
	noneWord    = "none"
)

// rule says how to type the value of one of a course's rules.
type rule struct {
	// takes is shown when the value is wrong.
	takes string
	// read gives the value as the config would have it, or nil if it cannot. Old
	// is what was set in the game before. Package config judges the result.
	read func(words []string, old any) any
}

// rules has every rule that takes words. It leaves out the reward commands, or
// an admin of the timer would have the server's console.
var rules = map[string]rule{
	"start_on":         choice("start_on"),
	"checkpoint_order": choice("checkpoint_order"),
	"teleports":        choice("teleports"),
	"reenter":          choice("reenter"),
	"forbid":           list("forbid", noneWord),
	"mounts":           list("mounts", "any"),
	"strict":           flag,
	"practice":         flag,
	"joinable":         flag,
	"ghosts":           flag,
	"rank_old_times":   flag,
	"fall_below":       {"60 | none", readHeight},
	"medals":           {"gold 30s silver 40s bronze 1:00.5 | none", readMedals},
}

// zoneRules take a size, and gain a box where the admin stands. The number is
// the box's headroom: a fall zone has none, since the course may pass just above it.
var zoneRules = map[string]int{"fall_zones": 0, "teleport_to": headroom}

func ruleNames() []string {
	return slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(rules)), maps.Keys(zoneRules))))
}

func choice(key string) rule {
	return rule{strings.Join(config.Choices(key), " | "), func(words []string, _ any) any { return strings.Join(words, " ") }}
}

func list(key, empty string) rule {
	return rule{strings.Join(config.Choices(key), " ") + " | " + empty, func(words []string, _ any) any {
		if slices.Equal(words, []string{empty}) {
			return []string{}
		}
		return words
	}}
}

var flag = rule{"true | false", func(words []string, _ any) any {
	return map[string]any{"true": true, "on": true, "yes": true, "false": false, "off": false, "no": false}[strings.Join(words, " ")]
}}

func readHeight(words []string, _ any) any {
	text := strings.Join(words, " ")
	if y, err := strconv.ParseFloat(text, 64); err == nil && numeric.MatchString(text) {
		return y
	}
	return map[string]any{noneWord: false}[text]
}

// readMedals changes only the medals that are named.
func readMedals(words []string, old any) any {
	medals := map[string]any{}
	if slices.Equal(words, []string{noneWord}) {
		return medals
	}
	if len(words)%2 != 0 {
		return nil
	}
	before, _ := old.(map[string]any)
	maps.Copy(medals, before)
	for pair := range slices.Chunk(words, 2) {
		if medals[pair[0]] = pair[1]; pair[1] == noneWord && before[pair[0]] != nil {
			delete(medals, pair[0])
		}
	}
	return medals
}

// valueWords also splits at the signs that the config would have, so that a
// value may be typed as it is written there.
func valueWords(words []string) []string {
	return strings.FieldsFunc(session.Fold(words), func(r rune) bool { return strings.ContainsRune(` ,、=[]{}"'`, r) })
}

// parseSet reads "RULE VALUE", or "RULE default".
func parseSet(r *request, c *course.Course, words []string) (action, error) {
	words = valueWords(words)
	if len(words) == 0 {
		return nil, message{"which_rule", i18n.Args{"rules": text.Literal(strings.Join(ruleNames(), ", "))}}
	}
	key, words := words[0], words[1:]
	rule, takesWords := rules[key]
	above, takesZone := zoneRules[key]
	_, isReward := config.Commands{}.Lists()[key]
	ch := change{done: message{"rule_set", i18n.Args{"rule": text.Literal(key), "value": text.Literal(strings.Join(words, " "))}}}
	set := func(value func(old any) any) {
		ch.apply = func(m *course.Marks) { m.Rules[key] = value(m.Rules[key]) }
	}
	switch {
	case (takesWords || takesZone || isReward) && slices.Equal(words, []string{defaultWord}):
		ch.apply = func(m *course.Marks) { delete(m.Rules, key) }
	case isReward:
		return nil, message{key: "rewards_in_config"}
	case takesZone && slices.Equal(words, []string{noneWord}):
		set(func(any) any { return []any{} })
	case takesZone:
		box, err := r.box(words, above)
		if err != nil {
			return nil, err
		}
		ch.placed, ch.done.args["value"] = true, text.Literal("+ "+boxText(box))
		set(func(old any) any {
			boxes, _ := old.([]any)
			return append(boxes, map[string]any{"from": box.From, "to": box.To})
		})
	case takesWords:
		wrong := message{"bad_rule_value", i18n.Args{"rule": text.Literal(key), "values": text.Literal(rule.takes + " | " + defaultWord)}}
		if len(words) == 0 || rule.read(words, nil) == nil {
			return nil, wrong
		}
		set(func(old any) any { return rule.read(words, old) })
		return func() error {
			err := r.edit(c, ch)()
			if errors.Is(err, course.ErrBadRule) {
				return wrong
			}
			return err
		}, nil
	default:
		return nil, message{"unknown_rule", i18n.Args{"rule": text.Literal(key), "rules": text.Literal(strings.Join(ruleNames(), ", "))}}
	}
	return r.edit(c, ch), nil
}
