package keyfile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/magiconair/properties"
)

type propertiesFormat struct{}

// logicalLine matches a comment, or a line with those that a backslash joins to it.
var logicalLine = regexp.MustCompile(`[ \t\f]*[#!][^\r\n]*|(?:\\\r\n|\\(?s:.)|[^\r\n])+`)

// keylessLine matches a line like "=======", which Java accepts and the parser does not.
var keylessLine = regexp.MustCompile(`(?m)^[ \t]*[=:].*`)

// Properties reads a file like server.properties, whose lines end in "\n".
// Its error may quote the text, which holds secrets.
func Properties(text string) (map[string]string, error) {
	loader := properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}
	loaded, err := loader.LoadBytes([]byte(keylessLine.ReplaceAllString(text, "") + "\n"))
	if err != nil {
		return nil, err
	}
	return loaded.Map(), nil
}

// find takes the last line with the key, as Java does.
func (propertiesFormat) find(text, key string) (*entry, error) {
	for _, span := range slices.Backward(logicalLine.FindAllStringIndex(text, -1)) {
		line := text[span[0]:span[1]]
		if !strings.HasPrefix(strings.TrimLeft(line, " \t\f"), key) {
			continue
		}
		parsed, err := Properties(strings.ReplaceAll(line, "\r\n", "\n"))
		if err != nil {
			return nil, ErrLayout
		}
		if value, ok := parsed[key]; ok {
			return &entry{span[0], span[1], value}, nil
		}
	}
	return nil, nil
}

// spell keeps to ASCII, since servers differ in the encoding that they read.
func (propertiesFormat) spell(key, value string) string {
	var line strings.Builder
	line.WriteString(key + "=")
	for i, unit := range utf16.Encode([]rune(value)) {
		switch {
		case unit == '\\', unit == ' ' && i == 0:
			line.WriteString(`\` + string(rune(unit)))
		case unit < ' ' || unit > '~':
			fmt.Fprintf(&line, `\u%04x`, unit)
		default:
			line.WriteRune(rune(unit))
		}
	}
	return line.String()
}

func (f propertiesFormat) add(text, key, value string) (string, error) {
	return insertLines(text, len(text), f.spell(key, value)+"\n"), nil
}
