package config

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// document is one file being read, and all that is wrong with it so far.
type document struct {
	file, dir  string
	allSecrets bool
	lines      map[string]int
	// tables holds each table that was read, for reportUnknownKeys.
	tables []*table

	problems, warnings []Problem
}

func (d *document) problem(line int, format string, args ...any) {
	d.problems = append(d.problems, Problem{d.file, line, fmt.Sprintf(format, args...)})
}

// value is a setting that may be absent. Each method that reads it as some type
// reports a wrong one, so callers only go on with what they get.
type value struct {
	doc *document
	// name is for people, such as "backend.address"; address is for lineIndex.
	name, address string
	line          int
	// raw is as go-toml decodes it, or nil if absent.
	raw any
}

func (v value) isSet() bool { return v.raw != nil }

func (v value) problem(format string, args ...any) {
	v.doc.problem(v.line, "%s: %s", v.name, fmt.Sprintf(format, args...))
}

func (v value) warn(format string, args ...any) {
	v.doc.warnings = append(v.doc.warnings, Problem{v.doc.file, v.line, v.name + ": " + fmt.Sprintf(format, args...)})
}

func (v value) child(name, key string, raw any) value {
	address := childAddress(v.address, key)
	return value{doc: v.doc, name: name, address: address, line: cmp.Or(v.doc.lines[address], v.line), raw: raw}
}

// as reads v as a T. want describes a right value.
func as[T any](v value, want string) (T, bool) {
	typed, ok := v.raw.(T)
	if !ok && v.isSet() {
		v.problem("is %s; write %s", kindOf(v.raw), want)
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

// text reads a string exactly as it stands.
func (v value) text() (string, bool) {
	return as[string](v, `it as text, between "quotes"`)
}

// word reads a string in which spaces at the ends mean nothing.
func (v value) word(example string) (string, bool) {
	text, ok := as[string](v, fmt.Sprintf("it between quotes, like %q", example))
	return strings.TrimSpace(text), ok
}

func (v value) boolean() (bool, bool) {
	return as[bool](v, "true or false, with no quotes")
}

func (v value) integer(low, high int) (int, bool) {
	n, ok := as[int64](v, "a whole number, with no quotes")
	if ok && (n < int64(low) || n > int64(high)) {
		v.problem("%d is out of range; write a number from %d to %d", n, low, high)
		return 0, false
	}
	return int(n), ok
}

// choice reads one of a few words, in any case. It gives "" for any other.
func choice[T ~string](v value, choices ...T) T {
	text, ok := v.word(string(choices[0]))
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
	hint := "write " + orList(quoted)
	if guess := Closest(text, words); guess != "" {
		hint = fmt.Sprintf("did you mean %q? The choices are %s", guess, orList(quoted))
	}
	v.problem("%q is not a choice; %s", text, hint)
	return ""
}

// lookUp reads one of the keys of meanings. It gives nil for any other.
func lookUp[T any](v value, meanings map[string]T) *T {
	if meaning, ok := meanings[choice(v, slices.Sorted(maps.Keys(meanings))...)]; ok {
		return &meaning
	}
	return nil
}

func orList(words []string) string {
	if len(words) == 1 {
		return words[0]
	}
	return strings.Join(words[:len(words)-1], ", ") + " or " + words[len(words)-1]
}

// items reads a list. A lone value counts as a list of one.
func (v value) items() []value {
	list, isList := v.raw.([]any)
	if !isList && v.isSet() {
		return []value{v}
	}
	items := make([]value, len(list))
	for i, raw := range list {
		items[i] = v.child(v.name, strconv.Itoa(i), raw)
	}
	return items
}

var driveLetter = regexp.MustCompile(`^[A-Za-z]:[\\/]`)

// path reads the name of a file or folder and makes it absolute, or gives "".
func (v value) path() string {
	text, ok := v.text()
	text = strings.Trim(text, " \u3000")
	switch {
	case !ok:
	case text == "":
		v.problem("is empty; write a path, or remove the line")
	case strings.ContainsFunc(text, unicode.IsControl):
		v.problem("holds a control character: %s", backslashHint)
	case filepath.Separator != '\\' && (driveLetter.MatchString(text) || strings.Contains(text, `\`)):
		v.problem("is a Windows path, but this is not Windows; write it with / and no drive letter")
	case strings.HasPrefix(text, "~/"):
		v.problem("starts with ~, which only a shell understands; write the full path")
	case filepath.IsAbs(text):
		return filepath.Clean(text)
	default:
		return filepath.Join(v.doc.dir, text)
	}
	return ""
}

// table is a section or an inline table. The keys that are asked for are the
// ones that it knows.
type table struct {
	value
	entries map[string]any
	known   []string
	// isEntry is true for one of a [[list]].
	isEntry bool
}

// table reads v as a table. One that is absent or wrong reads as empty.
func (v value) table() (*table, bool) {
	entries, ok := as[map[string]any](v, fmt.Sprintf("it as a section, under a line [%s]", v.name))
	t := &table{value: v, entries: entries}
	v.doc.tables = append(v.doc.tables, t)
	return t, ok
}

func (t *table) section(key string) *table {
	section, _ := t.get(key).table()
	return section
}

func (t *table) get(key string) value {
	if !slices.Contains(t.known, key) {
		t.known = append(t.known, key)
	}
	return t.child(strings.TrimPrefix(t.name+"."+key, "."), key, t.entries[key])
}

// list gives the entries of a [[key]] list. It first shows read an empty entry,
// so that a key that has strayed from one is recognised in a file that has none.
func (t *table) list(key string, read func(*table)) []*table {
	empty, _ := t.child(key, "", nil).table()
	empty.isEntry = true
	read(empty)

	list := t.get(key)
	if _, isList := list.raw.([]any); list.isSet() && !isList {
		list.problem("start each %s with a line [[%[1]s]], in double brackets", key)
		return nil
	}
	var entries []*table
	for _, item := range list.items() {
		if entry, ok := item.table(); ok {
			entry.isEntry = true
			entries = append(entries, entry)
		}
	}
	return entries
}

// require reports key if the table does not have it.
func (t *table) require(key, format string, args ...any) {
	if !t.get(key).isSet() {
		t.missing(key, format, args...)
	}
}

// missing reports a key that must be there, unless the file has it misspelt,
// which is reported anyway.
func (t *table) missing(key, format string, args ...any) {
	if t.isSet() && t.entries == nil {
		return // the table itself is wrong
	}
	for written := range t.entries {
		if !slices.Contains(t.known, written) && Closest(written, []string{key}) != "" {
			return
		}
	}
	t.doc.problem(t.line, "%s is missing; %s", t.get(key).name, fmt.Sprintf(format, args...))
}
