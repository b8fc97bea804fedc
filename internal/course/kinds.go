package course

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tasidecar/internal/i18n/input/setting"
	"tasidecar/internal/minecraft/anvil"
	"tasidecar/internal/minecraft/text"
	"tasidecar/timing"
)

// None is what an admin types to empty a rule.
const None = "none"

// kind is how the rules with one type of value are read and written.
type kind[T any] struct {
	Typing
	// read takes a setting that is there, and reports what is wrong with it.
	read func(setting.Value) T
	// plain is the reverse of read. It is nil if a value is its own plain form.
	plain func(T) any
	// describe is for "/ta course info". With nil or "" the rule is left out.
	describe func(T) string
	// typed gives the plain form of an admin's words, given that of the old value.
	// It gives nil if it cannot, and is nil if the words are their own.
	typed func(words []string, old any) any
}

var flag = kind[bool]{
	Typing: Typing{Takes: "true | false"},
	read: func(v setting.Value) bool {
		on, _ := v.Boolean()
		return on
	},
	describe: strconv.FormatBool,
	typed: func(words []string, _ any) any {
		return map[string]any{"true": true, "false": false}[strings.Join(words, " ")]
	},
}

// strictness is a flag whose default differs from true, so that a course can ask for more.
var strictness = kind[timing.Strictness]{
	Typing: flag.Typing,
	read: func(v setting.Value) timing.Strictness {
		if flag.read(v) {
			return timing.StrictAlways
		}
		return timing.StrictNever
	},
	plain:    func(s timing.Strictness) any { return s == timing.StrictAlways },
	describe: func(s timing.Strictness) string { return strconv.FormatBool(s == timing.StrictAlways) },
	typed:    flag.typed,
}

func oneOf[T comparable](meanings map[string]T) kind[T] {
	words := slices.Sorted(maps.Keys(meanings))
	wordFor := func(value T) string {
		return words[slices.IndexFunc(words, func(word string) bool { return meanings[word] == value })]
	}
	return kind[T]{
		Typing:   Typing{Takes: strings.Join(words, " | ")},
		read:     func(v setting.Value) T { return meanings[setting.Choice(v, words...)] },
		plain:    func(value T) any { return wordFor(value) },
		describe: wordFor,
	}
}

// someOf is a list of words as a set of bits. Empty is the word for a set with none.
func someOf[T ~uint8 | ~uint16](meanings map[string]T, empty string) kind[T] {
	words := slices.Sorted(maps.Keys(meanings))
	wordsFor := func(set T) []string {
		return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return set&meanings[word] == 0 })
	}
	return kind[T]{
		Typing: Typing{Takes: strings.Join(words, " ") + " | " + empty},
		read: func(v setting.Value) (set T) {
			for _, item := range v.Items() {
				set |= meanings[setting.Choice(item, words...)]
			}
			return set
		},
		plain:    func(set T) any { return wordsFor(set) },
		describe: func(set T) string { return cmp.Or(strings.Join(wordsFor(set), " "), empty) },
		typed: func(typed []string, _ any) any {
			if slices.Equal(typed, []string{empty}) {
				return []string{}
			}
			return typed
		},
	}
}

func forbidden() kind[timing.Activity] {
	k := someOf(activities, None)
	read := k.read
	k.read = func(v setting.Value) timing.Activity {
		set := read(v)
		if both := timing.Riding | timing.Walking; set&both == both {
			v.Problem("forbids_all_moves")
		}
		return set
	}
	return k
}

// zone takes [] for none, so that a course can switch off a default.
func zone(headroom int) kind[timing.Zone] {
	return kind[timing.Zone]{
		Typing: Typing{IsZone: true, Headroom: headroom},
		read: func(v setting.Value) timing.Zone {
			if len(v.Items()) == 0 {
				return nil
			}
			return ReadZone(v)
		},
		plain: func(zone timing.Zone) any {
			boxes := []any{}
			for _, box := range zone {
				boxes = append(boxes, map[string]any{"from": box.From, "to": box.To})
			}
			return boxes
		},
	}
}

var plainNumber = regexp.MustCompile(`^[-+]?[\d.]+$`)

// height is a y. It takes false for none, so that a course can switch off a default.
var height = kind[*float64]{
	Typing: Typing{Takes: "60 | " + None},
	read: func(v setting.Value) *float64 {
		if numbers, ok := v.Numbers(WorldEdge); ok && len(numbers) == 1 {
			return &numbers[0]
		}
		if v.Raw != false {
			v.Problem("not_a_height")
		}
		return nil
	},
	plain: func(y *float64) any {
		if y == nil {
			return false
		}
		return *y
	},
	describe: func(y *float64) string {
		if y == nil {
			return ""
		}
		return fmt.Sprint(*y)
	},
	typed: func(words []string, _ any) any {
		text := strings.Join(words, " ")
		if y, err := strconv.ParseFloat(text, 64); err == nil && plainNumber.MatchString(text) {
			return y
		}
		return map[string]any{None: false}[text]
	},
}

// leastFall is above a jump and a step down.
const leastFall = 2

// distance is a number of blocks, or 0. Like height, it takes false for none.
var distance = kind[float64]{
	Typing: Typing{Takes: "6 | " + None},
	read: func(v setting.Value) float64 {
		if numbers, ok := v.Numbers(WorldEdge); ok && len(numbers) == 1 && numbers[0] >= leastFall {
			return numbers[0]
		}
		if v.Raw != false {
			v.Problem("not_a_distance", leastFall)
		}
		return 0
	},
	plain: func(blocks float64) any {
		if blocks == 0 {
			return false
		}
		return blocks
	},
	describe: func(blocks float64) string { return when(blocks > 0, fmt.Sprint(blocks)) },
	typed:    height.typed,
}

// CategoryKey is the rule whose words are kept as they were typed.
const CategoryKey = "category"

// label is a name with & colour codes, or empty.
var label = kind[string]{
	Typing: Typing{Takes: "Beginner | " + None},
	read: func(v setting.Value) string {
		name, _ := v.Word("Beginner")
		if err := CheckName(name); name != "" && err != nil {
			v.Problem("not_a_category", MaxName)
		}
		return name
	},
	describe: func(name string) string { return text.Parse(name).Plain() },
	typed: func(words []string, _ any) any {
		name := strings.Join(words, " ")
		return when(NameKey(name) != None, name)
	},
}

// commandList cannot be typed, or an admin of the timer would have the server's console.
func commandList(placeholders []string) kind[[]string] {
	return kind[[]string]{
		read:     func(v setting.Value) []string { return ReadCommandList(v, placeholders) },
		describe: func(commands []string) string { return when(len(commands) > 0, fmt.Sprintf("(%d)", len(commands))) },
	}
}

func readWorld(v setting.Value) string {
	text, ok := v.Word("nether")
	if ok && text == "" {
		v.Problem("world_empty")
	}
	return anvil.Name(text)
}
