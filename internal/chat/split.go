package chat

import (
	"strings"
	"unicode"
)

// Split cuts a text at its line breaks. An empty text has no lines.
func (t Text) Split() (lines []Text) {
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
