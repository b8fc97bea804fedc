package text

import (
	"slices"
	"strings"
	"unicode"
)

// Split cuts a text at its line breaks. An empty text has no lines.
func (t Text) Split() (lines []Text) {
	if len(t) > 0 && !slices.ContainsFunc(t, func(span Span) bool { return span.Text == "" || strings.Contains(span.Text, "\n") }) {
		return []Text{t} // no copy, so that a hologram's viewers share its rows
	}
	for _, span := range t {
		for i, part := range strings.Split(span.Text, "\n") {
			if i > 0 || lines == nil {
				lines = append(lines, nil)
			}
			if span.Text = part; part != "" {
				lines[len(lines)-1] = append(lines[len(lines)-1], span)
			}
		}
	}
	return lines
}

// OneLine is Literal for a name that must not begin a line of its own.
func OneLine(s string) Text {
	return Literal(strings.Join(strings.FieldsFunc(s, unicode.IsControl), " "))
}
