// Package setting reads typed values out of TOML, or out of anything that decodes
// as it does, and words what is wrong with them.
package setting

import (
	"cmp"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"tasidecar/internal/i18n"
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

func (d *Document) problem(line int, message i18n.Phrase) {
	if len(d.Problems) < maxProblems {
		d.Problems = append(d.Problems, Problem{d.File, line, message})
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
func (v Value) Problem(key i18n.ShellKey, values ...any) {
	v.doc.problem(v.Line, i18n.T("error_at", v.Name, i18n.T(key, values...)))
}

// Warn is Problem for a setting that works, at a price.
func (v Value) Warn(key i18n.ShellKey, values ...any) {
	v.doc.Warnings = append(v.doc.Warnings, Problem{v.doc.File, v.Line, i18n.T("error_at", v.Name, i18n.T(key, values...))})
}

func (v Value) child(name, key string, raw any) Value {
	address := childAddress(v.address, key)
	return Value{doc: v.doc, Name: name, address: address, Line: cmp.Or(v.doc.lines[address], v.Line), Raw: raw}
}

// As reads v as a T. want describes a right value.
func As[T any](v Value, want i18n.Phrase) (T, bool) {
	typed, ok := v.Raw.(T)
	if !ok && v.IsSet() {
		v.Problem("wrong_kind", kindOf(v.Raw), want)
	}
	return typed, ok
}

func kindOf(raw any) i18n.Phrase {
	switch raw.(type) {
	case string:
		return i18n.T("kind_text")
	case int64:
		return i18n.T("kind_number")
	case float64:
		return i18n.T("kind_decimal")
	case bool:
		return i18n.T("kind_boolean")
	case []any:
		return i18n.T("kind_list")
	case map[string]any:
		return i18n.T("kind_table")
	}
	return i18n.T("kind_date")
}

// Text reads a string exactly as it stands.
func (v Value) Text() (string, bool) {
	return As[string](v, i18n.T("want_text"))
}

// Word reads a string in which spaces at the ends mean nothing.
func (v Value) Word(example string) (string, bool) {
	text, ok := As[string](v, i18n.T("want_word", i18n.Quote(example)))
	return strings.TrimSpace(text), ok
}

func (v Value) Boolean() (bool, bool) {
	return As[bool](v, i18n.T("want_boolean"))
}

func (v Value) Integer(low, high int) (int, bool) {
	n, ok := As[int64](v, i18n.T("want_integer"))
	if ok && (n < int64(low) || n > int64(high)) {
		v.Problem("out_of_range", n, low, high)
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
	hint := i18n.T("write_choice", i18n.OrList(quoted))
	if guess := Closest(text, words); guess != "" {
		hint = i18n.T("guess_choice", i18n.Quote(guess), i18n.OrList(quoted))
	}
	v.Problem("not_a_choice", i18n.Quote(text), hint)
	return ""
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
		v.Problem("path_empty")
	case strings.ContainsFunc(text, unicode.IsControl):
		v.Problem("path_control", backslashHint)
	case filepath.Separator != '\\' && (driveLetter.MatchString(text) || strings.Contains(text, `\`)):
		v.Problem("path_windows")
	case strings.HasPrefix(text, "~/"):
		v.Problem("path_tilde")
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
