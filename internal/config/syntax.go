package config

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/unicode/norm"
)

const (
	// maxSyntaxProblems bounds how often the file is parsed again.
	maxSyntaxProblems = 20
	// maxKeys is far above the keys that exist. The decoder's time grows with
	// the square of their number.
	maxKeys = 1000

	// unreadable stands in for a value with a syntax error, so that the rest of
	// the file can still be checked. The TOML is its quoted form.
	unreadable     = "\x00unreadable"
	unreadableTOML = `"\u0000unreadable"`
)

var (
	// quotedOrWide matches a string, a comment, or else one character beyond ASCII.
	quotedOrWide = regexp.MustCompile(`"""(?s:\\.|[^\\])*?"""|'''(?s:.*?)'''|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#[^\n]*|[^\x00-\x7f＂＇]`)

	assignment = regexp.MustCompile(`^\s*([\w.-]+)\s*=\s*(.*)`)
	header     = regexp.MustCompile(`^\s*\[+\s*[A-Za-z]`)
	yamlStyle  = regexp.MustCompile(`^\s*[\w-]+\s*:`)
	bareWord   = regexp.MustCompile(`^[^"'\[{]`)
)

// parse reads the TOML. After a syntax error in a line that stands alone it
// goes on; ok is false when the structure of the file is in doubt.
func (d *document) parse(text []byte) (root *table, ok bool) {
	for i, line := range bytes.Split(text, []byte("\n")) {
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			d.problem(i+1, "this line is not UTF-8 text; save the file as UTF-8 (in Notepad: Save As, Encoding)")
			return nil, false
		}
	}
	lines := strings.Split(narrow(string(text)), "\n")
	for range maxSyntaxProblems {
		text = []byte(strings.Join(lines, "\n"))
		var keyCount int
		if d.lines, keyCount = lineIndex(text); keyCount > maxKeys {
			d.problem(1, "the file has over %d different keys; check that it is tasidecar's config", maxKeys)
			break
		}
		var entries map[string]any
		err := toml.Unmarshal(text, &entries)
		if err == nil {
			root, _ = value{doc: d, line: 1, raw: entries}.table()
			return root, true
		}
		row := 1
		if decodeErr, ok := errors.AsType[*toml.DecodeError](err); ok {
			row, _ = decodeErr.Position()
		}
		if !d.mendLine(lines, min(row, len(lines)), err) {
			break
		}
	}
	return nil, false
}

// narrow turns the full-width spaces, digits and signs that a Japanese keyboard
// types into ASCII, outside strings and comments.
func narrow(text string) string {
	return quotedOrWide.ReplaceAllStringFunc(text, func(match string) string {
		if match[0] < utf8.RuneSelf {
			return match
		}
		return norm.NFKC.String(match)
	})
}

// mendLine reports the syntax error at a row. It returns true if it has put
// something in the line's place that lets parsing go on.
func (d *document) mendLine(lines []string, row int, cause error) bool {
	line := lines[row-1]
	if opened := openValueAbove(lines, row); opened > 0 {
		hint := "look for a missing comma, quote or closing bracket"
		if strings.Contains(line, `\`) {
			hint = backslashHint
		}
		d.problem(opened, "the value that starts here cannot be read at line %d; %s", row, hint)
		return false
	}
	parts := assignment.FindStringSubmatch(line)
	repeated := strings.Contains(cause.Error(), "already")
	switch {
	case parts != nil && repeated:
		d.problem(row, "%s is set twice in this section; remove one, or put back a missing [section] or [[course]] line above", parts[1])
		lines[row-1] = ""
		return true
	case parts != nil:
		d.problem(row, "%s", valueHint(parts[2]))
		lines[row-1] = parts[1] + " = " + unreadableTOML
		return startsAfresh(lines[row:])
	case header.MatchString(line) && repeated:
		d.problem(row, "this section is already in the file; merge the two (each course starts with [[course]], in double brackets)")
	case header.MatchString(line):
		d.problem(row, "this heading cannot be read; write it alone on its line, like [backend] or [[course]]")
	case yamlStyle.MatchString(line):
		d.problem(row, `this file is TOML; write key = "value", with = in place of the colon`)
	default:
		d.problem(row, `this line is not a setting; write key = "value", or start it with # to make it a comment`)
	}
	return false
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

// openValueAbove gives the line where a value starts that is still open at
// row, or 0.
func openValueAbove(lines []string, row int) int {
	var parser unstable.Parser
	above := []byte(strings.Join(lines[:row-1], "\n"))
	parser.Reset(above)
	end := 0 // of the last expression that is whole
	for parser.NextExpression() {
		node := parser.Expression()
		for keys := node.Key(); keys.Next(); {
			end = int(keys.Node().Raw.Offset)
		}
		end = max(end, int(node.Raw.Offset+node.Raw.Length))
	}
	if parser.Error() == nil {
		return 0
	}
	first := 0
	if end > 0 {
		first = bytes.Count(above[:end], []byte("\n")) + 1
	}
	for i := first; i < row-1; i++ {
		if !isBlank(lines[i]) {
			return i + 1
		}
	}
	return row
}

// startsAfresh reports whether lines begin with a new setting or section, and
// not with the rest of a value.
func startsAfresh(lines []string) bool {
	i := slices.IndexFunc(lines, func(line string) bool { return !isBlank(line) })
	return i < 0 || assignment.MatchString(lines[i]) || header.MatchString(lines[i])
}

func isBlank(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}
