// Package keyfile changes one key of a server's settings file, and leaves every
// other byte as it is. A file whose name ends in ".properties" is Java's format.
// Any other is YAML, whose keys are paths like "settings.bungeecord".
package keyfile

import (
	"errors"
	"strings"
)

// ErrLayout says that a file cannot be read, or that the key cannot be changed
// on a line of its own. It quotes nothing, since these files hold secrets.
var ErrLayout = errors.New("the file is not laid out as expected")

// entry is a key with its value. It spans text[start:end].
type entry struct {
	start, end int
	value      string
}

type format interface {
	// find returns nil if the key is absent.
	find(text, key string) (*entry, error)
	// spell writes what an entry spans.
	spell(key, value string) string
	// add puts in a key that is absent.
	add(text, key, value string) (string, error)
}

func formatOf(name string) format {
	if strings.HasSuffix(name, ".properties") {
		return propertiesFormat{}
	}
	return yamlFormat{}
}

// Get returns a key's value. A file that cannot be read has no keys.
func Get(name, text, key string) (value string, found bool) {
	e, _ := formatOf(name).find(text, key)
	if e == nil {
		return "", false
	}
	return e.value, true
}

// Set changes a key, or adds it.
func Set(name, text, key, value string) (string, error) {
	f := formatOf(name)
	e, err := f.find(text, key)
	switch {
	case err != nil:
	case e == nil:
		text, err = f.add(text, key, value)
	default:
		text = text[:e.start] + f.spell(key, value) + text[e.end:]
	}
	if got, found := Get(name, text, key); err != nil || !found || got != value {
		return "", ErrLayout
	}
	return text, nil
}

// Revert undoes Set in a text that others may have edited since: the key becomes
// as original has it. If it no longer has the value that was set, it stays.
func Revert(name, text, original, key, value string) (string, error) {
	f := formatOf(name)
	e, err := f.find(text, key)
	if err != nil || e == nil || e.value != value {
		return text, err
	}
	before, err := f.find(original, key)
	if err != nil {
		return text, err
	}
	if before != nil {
		return text[:e.start] + original[before.start:before.end] + text[e.end:], nil
	}
	start := strings.LastIndexAny(text[:e.start], "\r\n") + 1
	if strings.Trim(text[start:e.start], " \ufeff") != "" {
		return text, ErrLayout // it shares its line with other keys
	}
	text = text[:start] + text[nextLine(text, e.end):]
	// Set may have added headings for the key, which are empty now.
	if dot := strings.LastIndex(key, "."); dot >= 0 && f == (yamlFormat{}) {
		if reverted, err := Revert(name, text, original, key[:dot], ""); err == nil {
			text = reverted
		}
	}
	return text, nil
}

// Snippet writes keys of one file as they can be pasted, each under its comment.
func Snippet(name string, settings []Setting) string {
	if formatOf(name) == (yamlFormat{}) {
		return yamlSnippet(settings, 0)
	}
	var text string
	for _, s := range settings {
		text += "  # " + s.Comment + "\n  " + propertiesFormat{}.spell(s.Key, s.Value) + "\n"
	}
	return text
}

// Setting is one entry of a Snippet.
type Setting struct{ Key, Value, Comment string }

// nextLine gives the start of the line after the one that holds offset.
func nextLine(text string, offset int) int {
	i := strings.IndexAny(text[offset:], "\r\n")
	switch {
	case i < 0:
		return len(text)
	case strings.HasPrefix(text[offset+i:], "\r\n"):
		return offset + i + 2
	}
	return offset + i + 1
}

// insertLines puts lines, which end in "\n", at the start of a line or the end of the text.
func insertLines(text string, offset int, lines string) string {
	if offset > 0 && !strings.ContainsAny(text[offset-1:offset], "\r\n") {
		lines = "\n" + lines
	}
	if strings.Contains(text, "\r\n") {
		lines = strings.ReplaceAll(lines, "\n", "\r\n")
	}
	return text[:offset] + lines + text[offset:]
}
