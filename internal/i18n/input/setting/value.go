// Package setting reads typed values out of TOML, or out of anything that decodes
// as it does, and words what is wrong with them.
package setting

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Document is one file being read, and all that is wrong with it so far.
type Document struct {
	// File is what problems name, and Dir is where paths start.
	File, Dir string
	lines     map[string]int
	// tables holds each table that was read, for ReportUnknownKeys.
	tables []*Table

	Problems, Warnings []Problem
}

func (d *Document) problem(line int, format string, args ...any) {
	if len(d.Problems) < maxProblems {
		d.Problems = append(d.Problems, Problem{d.File, line, fmt.Sprintf(format, args...)})
	}
}

// Value is a setting that may be absent. Each method that reads it as some type
// reports a wrong one, so callers only go on with what they get.
type Value struct {
	doc *Document
	// Name is for people, such as "backend.address"; address is for lineIndex.
	Name, address string
	Line          int
	// Raw is as go-toml decodes it, or nil if absent.
	Raw any
}

// IsSet reports whether the setting is there.
func (v Value) IsSet() bool { return v.Raw != nil }

// Problem reports what is wrong, after the setting's name.
func (v Value) Problem(format string, args ...any) {
	v.doc.problem(v.Line, "%s: %s", v.Name, fmt.Sprintf(format, args...))
}

// Warn is Problem for a setting that works, at a price.
func (v Value) Warn(format string, args ...any) {
	v.doc.Warnings = append(v.doc.Warnings, Problem{v.doc.File, v.Line, v.Name + ": " + fmt.Sprintf(format, args...)})
}

func (v Value) child(name, key string, raw any) Value {
	address := childAddress(v.address, key)
	return Value{doc: v.doc, Name: name, address: address, Line: cmp.Or(v.doc.lines[address], v.Line), Raw: raw}
}

// As reads v as a T. want describes a right value.
func As[T any](v Value, want string) (T, bool) {
	typed, ok := v.Raw.(T)
	if !ok && v.IsSet() {
		v.Problem("is %s; write %s", kindOf(v.Raw), want)
	}
	return typed, ok
}

func kindOf(raw any) string {
	switch raw.(type) {
	case string:
		return "text"
	case int64:
		return "a number"
	case float64:
		return "a number with a decimal point"
	case bool:
		return "true or false"
	case []any:
		return "a list"
	case map[string]any:
		return "a table"
	}
	return "a date or a time of day"
}

// Text reads a string exactly as it stands.
func (v Value) Text() (string, bool) {
	return As[string](v, `it as text, between "quotes"`)
}

// Word reads a string in which spaces at the ends mean nothing.
func (v Value) Word(example string) (string, bool) {
	text, ok := As[string](v, fmt.Sprintf("it between quotes, like %q", example))
	return strings.TrimSpace(text), ok
}

func (v Value) Boolean() (bool, bool) {
	return As[bool](v, "true or false, with no quotes")
}

func (v Value) Integer(low, high int) (int, bool) {
	n, ok := As[int64](v, "a whole number, with no quotes")
	if ok && (n < int64(low) || n > int64(high)) {
		v.Problem("%d is out of range; write a number from %d to %d", n, low, high)
		return 0, false
	}
	return int(n), ok
}

// Choice reads one of a few words, in any case. It gives "" for any other.
func Choice[T ~string](v Value, choices ...T) T {
	text, ok := v.Word(string(choices[0]))
	if !ok {
		return ""
	}
	if lower := T(strings.ToLower(text)); slices.Contains(choices, lower) {
		return lower
	}
	words := make([]string, len(choices))
	quoted := make([]string, len(choices))
	for i, c := range choices {
		words[i], quoted[i] = string(c), strconv.Quote(string(c))
	}
	hint := "write " + OrList(quoted)
	if guess := Closest(text, words); guess != "" {
		hint = fmt.Sprintf("did you mean %q? The choices are %s", guess, OrList(quoted))
	}
	v.Problem("%q is not a choice; %s", text, hint)
	return ""
}

// OrList writes "a, b or c".
func OrList(words []string) string {
	if len(words) == 1 {
		return words[0]
	}
	return strings.Join(words[:len(words)-1], ", ") + " or " + words[len(words)-1]
}

// Len is the number of Items, which it does not make.
func (v Value) Len() int {
	if list, isList := v.Raw.([]any); isList || !v.IsSet() {
		return len(list)
	}
	return 1
}

// Items reads a list. A lone value counts as a list of one.
func (v Value) Items() []Value {
	list, isList := v.Raw.([]any)
	if !isList && v.IsSet() {
		return []Value{v}
	}
	items := make([]Value, len(list))
	for i, raw := range list {
		items[i] = v.child(v.Name, strconv.Itoa(i), raw)
	}
	return items
}

var driveLetter = regexp.MustCompile(`^[A-Za-z]:[\\/]`)

// Path reads the name of a file or folder and makes it absolute, or gives "".
func (v Value) Path() string {
	text, ok := v.Text()
	text = strings.Trim(text, " \u3000")
	switch {
	case !ok:
	case text == "":
		v.Problem("is empty; write a path, or remove the line")
	case strings.ContainsFunc(text, unicode.IsControl):
		v.Problem("holds a control character: %s", backslashHint)
	case filepath.Separator != '\\' && (driveLetter.MatchString(text) || strings.Contains(text, `\`)):
		v.Problem("is a Windows path, but this is not Windows; write it with / and no drive letter")
	case strings.HasPrefix(text, "~/"):
		v.Problem("starts with ~, which only a shell understands; write the full path")
	case filepath.IsAbs(text):
		return filepath.Clean(text)
	default:
		return filepath.Join(v.doc.Dir, text)
	}
	return ""
}

// Numbers reads a list of numbers no larger than limit, with either sign. It reports nothing.
func (v Value) Numbers(limit float64) ([]float64, bool) {
	var numbers []float64
	for _, item := range v.Items() {
		n, ok := item.Raw.(float64)
		if whole, isWhole := item.Raw.(int64); isWhole {
			n, ok = float64(whole), true
		}
		if !ok || math.IsNaN(n) || math.Abs(n) > limit {
			return nil, false
		}
		numbers = append(numbers, n)
	}
	return numbers, true
}
