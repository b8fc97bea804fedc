package setting

import (
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"

	"tasidecar/internal/i18n/input"

	"github.com/pelletier/go-toml/v2"
)

// These are checked before the file is decoded, whose time and memory they bound.
const (
	// maxKeys is far above the keys that exist. The decoder's time grows with the square of their number.
	maxKeys = 1000
	// These count the signs that can begin a value, of which a box has 11. The parser holds all of one setting at a time.
	maxSigns, maxSectionSigns = 1_000_000, 200_000
	maxDepth                  = 20
)

var (
	// quotedOrWide matches a string, a comment, or else one character beyond ASCII.
	quotedOrWide = regexp.MustCompile(`"""(?s:\\.|[^\\])*?"""|'''(?s:.*?)'''|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#[^\n]*|[^\x00-\x7f＂＇]`)

	assignment = regexp.MustCompile(`^\s*([\w.-]+)\s*=\s*(.*)`)
	header     = regexp.MustCompile(`^\s*\[+\s*[A-Za-z]`)
	yamlStyle  = regexp.MustCompile(`^\s*[\w-]+\s*:`)
	bareWord   = regexp.MustCompile(`^[^"'\[{]`)
)

// Parse reads the TOML, or reports the first syntax error.
func (d *Document) Parse(text string) (root *Table, ok bool) {
	for i, line := range strings.Split(text, "\n") {
		if !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			d.problem(i+1, "this line is not UTF-8 text; save the file as UTF-8 (in Notepad: Save As, Encoding)")
			return nil, false
		}
	}
	if text = narrow(text); !d.checkSize(text) {
		return nil, false
	}
	index := indexLines([]byte(text))
	if d.lines = index.lines; index.keyCount > maxKeys {
		d.problem(1, "the file has over %d different keys; check that it is tasidecar's config", maxKeys)
		return nil, false
	}
	if index.tooDeep > 0 {
		d.problem(index.tooDeep, "this is nested over %d deep; check that the file is tasidecar's config", maxDepth)
		return nil, false
	}
	var entries map[string]any
	if err := toml.Unmarshal([]byte(text), &entries); err != nil {
		d.reportSyntax(strings.Split(text, "\n"), index.lastWhole, err)
		return nil, false
	}
	root, _ = Value{doc: d, Line: 1, Raw: entries}.Table()
	return root, true
}

func (d *Document) checkSize(text string) bool {
	var total, inSection, row int
	start := 1
	for line := range strings.Lines(text) {
		if row++; header.MatchString(line) {
			inSection, start = 0, row
		}
		for _, sign := range []string{",", ".", "=", "[", "{"} {
			n := strings.Count(line, sign)
			total, inSection = total+n, inSection+n
		}
		switch {
		case inSection > maxSectionSigns:
			d.problem(start, "the section that starts here has too many values, over some 18,000 boxes; use fewer checkpoints and boxes, or split the course")
			return false
		case total > maxSigns:
			d.problem(row, "by this line the file has too many values, over some 90,000 boxes; remove courses, or use fewer checkpoints and boxes")
			return false
		}
	}
	return true
}

// narrow turns the full-width spaces, digits and signs that a Japanese keyboard
// types into ASCII, outside strings and comments.
func narrow(text string) string {
	return quotedOrWide.ReplaceAllStringFunc(text, func(match string) string {
		if match[0] < utf8.RuneSelf {
			return match
		}
		return input.Fold(match)
	})
}

// reportSyntax words the parser's error. The lines up to lastWhole are sound.
func (d *Document) reportSyntax(lines []string, lastWhole int, cause error) {
	row := 1
	if decodeErr, ok := errors.AsType[*toml.DecodeError](cause); ok {
		row, _ = decodeErr.Position()
		row = min(row, len(lines))
	}
	line := lines[row-1]
	opened := lastWhole + 1
	for opened < row && isBlank(lines[opened-1]) {
		opened++
	}
	parts := assignment.FindStringSubmatch(line)
	repeated := strings.Contains(cause.Error(), "already")
	switch {
	case opened < row && strings.Contains(line, `\`):
		d.problem(opened, "the value that starts here cannot be read at line %d; %s", row, backslashHint)
	case opened < row:
		d.problem(opened, "the value that starts here cannot be read at line %d; look for a missing comma, quote or closing bracket", row)
	case parts != nil && repeated:
		d.problem(row, "%s is set twice in this section; remove one, or put back a missing [section] or [[course]] line above", parts[1])
	case parts != nil:
		d.problem(row, "%s", valueHint(parts[2]))
	case header.MatchString(line) && repeated:
		d.problem(row, "this section is already in the file; merge the two (each course starts with [[course]], in double brackets)")
	case header.MatchString(line):
		d.problem(row, "this heading cannot be read; write it alone on its line, like [backend] or [[course]]")
	case yamlStyle.MatchString(line):
		d.problem(row, `this file is TOML; write key = "value", with = in place of the colon`)
	default:
		d.problem(row, `this line is not a setting; write key = "value", or start it with # to make it a comment`)
	}
}

const backslashHint = `between "double quotes" a backslash starts an escape; write such text between single quotes, like 'C:\server\world'`

// valueHint guesses at what went wrong. Neither the parser's own message nor
// any of the line is quoted, because it may be part of a secret.
func valueHint(text string) string {
	switch {
	case text == "" || text[0] == '#':
		return "the value is missing; write it after the ="
	case strings.ContainsAny(text, "“”‘’＂＇「」"):
		return `these quotes are not the plain kind; type " with the keyboard in half-width mode`
	case strings.Contains(text, `\`):
		return backslashHint
	case bareWord.MatchString(text):
		return `the value cannot be read; text needs "quotes", a number is digits alone, and true and false are in lower case`
	}
	return `the value cannot be read; look for a missing comma, quote or bracket, text with no "quotes", or a note with no # before it`
}

func isBlank(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}
