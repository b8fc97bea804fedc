package i18n

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"tasidecar/internal/minecraft/text"
)

// Key names a message for players, in the catalogs and in the config.
type Key string

// Args fills a message's placeholders. Text with no style of its own takes the
// style of the place where it stands.
type Args map[string]text.Text

// Messages holds the owner's overrides. A nil value gives the built-in wording.
type Messages map[Language]map[Key]string

// maxTemplate is the longest override, in characters.
const maxTemplate = 500

// Render fills in a message. An override that is empty gives no text at all.
func (m Messages) Render(language Language, key Key, args Args) text.Text {
	template, overridden := m[language][key]
	if !overridden {
		template = catalogs[language].Game[key]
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

// InEveryLanguage is for a client that has not yet said which language it uses.
func (m Messages) InEveryLanguage(key Key) (all text.Text) {
	for _, language := range Languages() {
		all = text.Lines(all, m.Render(language, key, nil))
	}
	return all
}

// Keys lists every message, sorted.
func Keys() []Key {
	return slices.Sorted(maps.Keys(catalogs[English].Game))
}

// Check says what is wrong with an override, and how to fix it.
func Check(key Key, template string) error {
	english, known := catalogs[English].Game[key]
	if !known {
		return Error("message_unknown", Quote(key))
	}
	if n := utf8.RuneCountInString(template); n > maxTemplate {
		return Error("message_long", n, maxTemplate)
	}
	allowed := slices.Sorted(slices.Values(placeholders(english)))
	hint := T("message_takes_none")
	if len(allowed) > 0 {
		hint = T("message_takes", List(allowed))
	}
	for _, used := range placeholder.FindAllString(template, -1) {
		if !slices.Contains(allowed, used) {
			return Error("message_placeholder", used, hint)
		}
	}
	if strings.ContainsAny(placeholder.ReplaceAllString(template, ""), "{}") {
		return Error("message_brace", hint)
	}
	return nil
}
