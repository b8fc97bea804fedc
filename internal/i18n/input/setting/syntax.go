package setting

import (
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"

	"tasidecar/internal/i18n"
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
			d.problem(i+1, i18n.T("syntax_not_utf8"))
			return nil, false
		}
	}
	if text = narrow(text); !d.checkSize(text) {
		return nil, false
	}
	index := indexLines([]byte(text))
	if d.lines = index.lines; index.keyCount > maxKeys {
		d.problem(1, i18n.T("syntax_many_keys", maxKeys))
		return nil, false
	}
	if index.tooDeep > 0 {
		d.problem(index.tooDeep, i18n.T("syntax_deep", maxDepth))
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
			d.problem(start, i18n.T("syntax_large_section"))
			return false
		case total > maxSigns:
			d.problem(row, i18n.T("syntax_large_file"))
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
		d.problem(opened, i18n.T("syntax_value_with_hint", row, backslashHint))
	case opened < row:
		d.problem(opened, i18n.T("syntax_open_value", row))
	case parts != nil && repeated:
		d.problem(row, i18n.T("syntax_key_twice", parts[1]))
	case parts != nil:
		d.problem(row, valueHint(parts[2]))
	case header.MatchString(line) && repeated:
		d.problem(row, i18n.T("syntax_section_twice"))
	case header.MatchString(line):
		d.problem(row, i18n.T("syntax_heading"))
	case yamlStyle.MatchString(line):
		d.problem(row, i18n.T("syntax_yaml"))
	default:
		d.problem(row, i18n.T("syntax_no_setting"))
	}
}

var backslashHint = i18n.T("syntax_backslash")

// valueHint guesses at what went wrong. Neither the parser's own message nor
// any of the line is quoted, because it may be part of a secret.
func valueHint(text string) i18n.Phrase {
	switch {
	case text == "" || text[0] == '#':
		return i18n.T("syntax_no_value")
	case strings.ContainsAny(text, "“”‘’＂＇「」"):
		return i18n.T("syntax_quotes")
	case strings.Contains(text, `\`):
		return backslashHint
	case bareWord.MatchString(text):
		return i18n.T("syntax_bare_word")
	}
	return i18n.T("syntax_value")
}

func isBlank(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}
