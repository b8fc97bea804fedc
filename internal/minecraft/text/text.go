// Package text is the game's styled text, and its colour codes. It knows nothing of packets.
package text

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Style is how some text looks. The zero value is the client's default.
type Style struct {
	// Color is one of the game's sixteen names, such as "dark_aqua".
	Color string

	Bold, Italic, Underlined, Strikethrough, Obfuscated bool
}

// Span is some text in one style.
type Span struct {
	Text string
	Style
	// Hover is shown while the pointer is over the span.
	Hover Text
	// Click is a command, with its slash, that a click on the span runs, or a link that it opens.
	Click string
}

// Text is a message: spans in a row, none of which inherits from another.
type Text []Span

const colorCodes = "0123456789abcdef"

var colorNames = [len(colorCodes)]string{
	"black", "dark_blue", "dark_green", "dark_aqua", "dark_red", "dark_purple", "gold", "gray",
	"dark_gray", "blue", "green", "aqua", "red", "light_purple", "yellow", "white",
}

// Literal is s as it stands, for names and whatever else a player typed.
// It drops the section sign, which clients read as a code even inside a span.
func Literal(s string) Text {
	return Text{{Text: strings.ReplaceAll(s, "§", "")}}
}

// Parse reads & (or §) colour codes. "&&" is an ampersand, as is a lone one
// that no code follows.
func Parse(s string) Text {
	var text Text
	text.AppendCoded(s, Style{})
	return text
}

// AppendCoded adds s, starting in style, and returns the style it ends in.
func (t *Text) AppendCoded(s string, style Style) Style {
	var pending []rune
	flush := func() {
		if len(pending) > 0 {
			*t = append(*t, Span{Text: string(pending), Style: style})
			pending = nil
		}
	}
	runes := []rune(s)
	for i := 0; i < len(runes); i++ {
		r := runes[i]
		if (r == '&' || r == '§') && i+1 < len(runes) {
			if next, ok := style.after(runes[i+1]); ok {
				flush()
				style = next
				i++
				continue
			}
			if r == '&' && runes[i+1] == '&' {
				i++
			}
		}
		if r != '§' {
			pending = append(pending, r)
		}
	}
	flush()
	return style
}

// after applies one code. As in the game, a colour also clears bold and the like.
func (s Style) after(code rune) (Style, bool) {
	code = unicode.ToLower(code)
	if i := strings.IndexRune(colorCodes, code); i >= 0 {
		return Style{Color: colorNames[i]}, true
	}
	switch code {
	case 'k':
		s.Obfuscated = true
	case 'l':
		s.Bold = true
	case 'm':
		s.Strikethrough = true
	case 'n':
		s.Underlined = true
	case 'o':
		s.Italic = true
	case 'r':
		s = Style{}
	default:
		return s, false
	}
	return s, true
}

// Plain is the text without its styles.
func (t Text) Plain() string {
	var b strings.Builder
	for _, span := range t {
		b.WriteString(span.Text)
	}
	return b.String()
}

// Legacy writes the styles as § codes, which is all that the action bar of an
// old client shows.
func (t Text) Legacy() string {
	var b strings.Builder
	for _, span := range t {
		code := byte('r')
		for i, name := range colorNames {
			if name == span.Color {
				code = colorCodes[i]
			}
		}
		b.WriteString("§" + string(code))
		for i, on := range []bool{span.Obfuscated, span.Bold, span.Strikethrough, span.Underlined, span.Italic} {
			if on {
				b.WriteString("§" + "klmno"[i:i+1])
			}
		}
		b.WriteString(span.Text)
	}
	return b.String()
}

// WithHover returns a copy of the text that shows hover under the pointer.
func (t Text) WithHover(hover Text) Text {
	hovering := make(Text, len(t))
	for i, span := range t {
		span.Hover = hover
		hovering[i] = span
	}
	return hovering
}

var link = regexp.MustCompile(`^https?://([a-zA-Z0-9][a-zA-Z0-9.-]*|\[[0-9a-fA-F:]+\])(:\d{1,5})?/([\w.~/?=&+-]|%[0-9A-F]{2})*$`)

// IsLink reports whether every client reads an address.
func IsLink(address string) bool { return link.MatchString(address) }

// WithClick returns a copy of the text that runs a command, or opens a link, when it is clicked.
func (t Text) WithClick(command string) Text {
	clickable := slices.Clone(t)
	for i := range clickable {
		clickable[i].Click = command
	}
	return clickable
}

// Number is a whole number as text.
func Number(n int) Text { return Literal(strconv.Itoa(n)) }

// Lines joins texts with line breaks, leaving out the empty ones.
func Lines(lines ...Text) Text {
	var text Text
	for _, line := range lines {
		if len(text) > 0 && len(line) > 0 {
			text = append(text, Span{Text: "\n"})
		}
		text = append(text, line...)
	}
	return text
}
