// Package i18n holds what people read: times, and the messages in each language.
package i18n

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"tasidecar/internal/minecraft/text"
)

// Language is the language of a message, as the config names it.
type Language string

// The languages that messages come in.
const (
	English  Language = "en"
	Japanese Language = "ja"
)

// LanguageOf picks the language for a client's locale, such as "ja_jp".
func LanguageOf(locale string) Language {
	if language, _, _ := strings.Cut(strings.ToLower(locale), "_"); language == string(Japanese) {
		return Japanese
	}
	return English
}

// Key names a message, in code and in the config.
type Key string

// Args fills a message's placeholders. Text with no style of its own takes the
// style of the place where it stands.
type Args map[string]text.Text

// Messages holds the owner's overrides. A nil value gives the built-in wording.
type Messages map[Language]map[Key]string

// maxTemplate is the longest override, in characters.
const maxTemplate = 500

var placeholder = regexp.MustCompile(`\{([^{}]*)\}`)

// Render fills in a message. An override that is empty gives no text at all.
func (m Messages) Render(language Language, key Key, args Args) text.Text {
	template, overridden := m[language][key]
	if !overridden {
		template = wording[key].in(language)
	}
	var line text.Text
	var style text.Style
	done := 0
	for _, at := range placeholder.FindAllStringSubmatchIndex(template, -1) {
		style = line.AppendCoded(template[done:at[0]], style)
		for _, span := range args[template[at[2]:at[3]]] {
			if span.Style == (text.Style{}) {
				span.Style = style
			}
			line = append(line, span)
		}
		done = at[1]
	}
	line.AppendCoded(template[done:], style)
	return line
}

// Both gives a message in English and Japanese, for a client that has not yet
// said which language it uses.
func (m Messages) Both(key Key) text.Text {
	return slices.Concat(m.Render(English, key, nil), text.Literal("\n"), m.Render(Japanese, key, nil))
}

// Keys lists every message, sorted.
func Keys() []Key {
	return slices.Sorted(maps.Keys(wording))
}

// Check says what is wrong with an override, and how to fix it.
func Check(key Key, template string) error {
	message, known := wording[key]
	if !known {
		return fmt.Errorf("there is no message named %q; docs/messages.md lists them", key)
	}
	if n := utf8.RuneCountInString(template); n > maxTemplate {
		return fmt.Errorf("the message has %d characters; shorten it to %d", n, maxTemplate)
	}
	allowed := placeholder.FindAllString(message.en, -1)
	slices.Sort(allowed)
	hint := "this message takes no placeholders"
	if len(allowed) > 0 {
		hint = "this message takes " + strings.Join(slices.Compact(allowed), ", ")
	}
	for _, used := range placeholder.FindAllString(template, -1) {
		if !slices.Contains(allowed, used) {
			return fmt.Errorf("unknown placeholder %s; %s", used, hint)
		}
	}
	if strings.ContainsAny(placeholder.ReplaceAllString(template, ""), "{}") {
		return fmt.Errorf("a brace has no partner; %s", hint)
	}
	return nil
}

// message is the built-in wording. The placeholders of the English text are
// the ones that an override may use.
type message struct{ en, ja string }

// wording is filled by the wording_*.go files, one for each subject.
var wording = map[Key]message{}

func define(key Key, english, japanese string) Key {
	if _, taken := wording[key]; taken {
		panic("two messages are named " + key)
	}
	wording[key] = message{english, japanese}
	return key
}

func (m message) in(language Language) string {
	if language == Japanese {
		return m.ja
	}
	return m.en
}
