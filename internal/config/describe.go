package config

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// ReadRules reads rules that come from elsewhere than the file. The keys are
// those of [course_defaults], and the values as encoding/json decodes them.
func ReadRules(entries map[string]any) (Rules, error) {
	if len(entries) == 0 {
		return Rules{}, nil
	}
	doc := &document{}
	t, _ := value{doc: doc, name: "rules", raw: entries}.table()
	rules := readRules(t)
	if doc.reportUnknownKeys(); len(doc.problems) > 0 {
		return Rules{}, errors.New(doc.problems[0].Message)
	}
	return rules, nil
}

// Choices lists the words that a rule takes, if it takes words.
func Choices(key string) []string {
	return map[string][]string{
		"start_on": sortedKeys(startOns), "checkpoint_order": sortedKeys(anyOrders), "teleports": sortedKeys(teleports),
		"reenter": sortedKeys(reenters), "forbid": sortedKeys(activities), "mounts": sortedKeys(mounts),
	}[key]
}

func sortedKeys[T any](m map[string]T) []string { return slices.Sorted(maps.Keys(m)) }

// Describe lists the rules that are set, like "teleports allow". It leaves out
// places, and gives only the number of commands in a list.
func (r Rules) Describe() []string {
	var lines []string
	add := func(key string, words ...string) {
		if words != nil {
			lines = append(lines, key+" "+strings.Join(words, " "))
		}
	}
	add("start_on", wordFor(r.StartOn, startOns)...)
	add("checkpoint_order", wordFor(r.AnyOrder, anyOrders)...)
	add("teleports", wordFor(r.Teleports, teleports)...)
	add("reenter", wordFor(r.Reenter, reenters)...)
	add("forbid", wordsFor(r.Forbid, activities, "none")...)
	add("mounts", wordsFor(r.Mounts, mounts, "any")...)
	for key, on := range map[string]*bool{
		"strict": r.Strict, "practice": r.Practice, "joinable": r.Joinable, "ghosts": r.Ghosts, "rank_old_times": r.RankOldTimes,
	} {
		if on != nil {
			add(key, fmt.Sprint(*on))
		}
	}
	if r.FallBelow != nil && !math.IsInf(*r.FallBelow, -1) {
		add("fall_below", fmt.Sprint(*r.FallBelow))
	}
	var medals []string
	for medal := Gold; r.Medals != nil && medal > NoMedal; medal-- {
		if target := r.Medals.Time(medal); target > 0 {
			medals = append(medals, medal.String(), target.String())
		}
	}
	add("medals", medals...)
	for key, commands := range r.Commands.Lists() {
		if len(commands) > 0 {
			add(key, fmt.Sprintf("(%d)", len(commands)))
		}
	}
	slices.Sort(lines)
	return lines
}

func wordFor[T comparable](set *T, meanings map[string]T) []string {
	for word, meaning := range meanings {
		if set != nil && *set == meaning {
			return []string{word}
		}
	}
	return nil
}

func wordsFor[T ~uint8 | ~uint16](set *T, meanings map[string]T, empty string) []string {
	switch {
	case set == nil:
		return nil
	case *set == 0:
		return []string{empty}
	}
	return slices.DeleteFunc(sortedKeys(meanings), func(word string) bool { return *set&meanings[word] == 0 })
}
