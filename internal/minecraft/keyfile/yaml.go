package keyfile

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// yamlFormat takes only positions from the parser, whose writer would lose the layout.
type yamlFormat struct{}

var (
	plainValue = regexp.MustCompile(`^[\w.]+$`)

	quotedValue = regexp.MustCompile(`^(?:"(?:\\.|[^"\\])*"|'(?:''|[^'])*')`)
)

// descend follows a path as far as the text has it. It returns the last key that
// it found (nil for none), that key's value or else the root, and the path's rest.
func descend(text string, path []string) (key, value *yaml.Node, rest []string, err error) {
	var document yaml.Node
	if yaml.Unmarshal([]byte(text), &document) != nil {
		return nil, nil, nil, ErrLayout
	}
	if len(document.Content) == 0 {
		return nil, &yaml.Node{}, path, nil
	}
	value = document.Content[0]
next:
	for len(path) > 0 && value.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(value.Content, 2) {
			if pair[0].Value == path[0] {
				key, value, path = pair[0], pair[1], path[1:]
				continue next
			}
		}
		break
	}
	return key, value, path, nil
}

func (yamlFormat) find(text, path string) (*entry, error) {
	key, value, rest, err := descend(text, strings.Split(path, "."))
	if err != nil || len(rest) > 0 {
		return nil, err
	}
	start, from := offsetOf(text, key), offsetOf(text, value)
	written := value.Value
	if value.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		written = quotedValue.FindString(text[from:])
	}
	if value.Kind != yaml.ScalarNode || value.Anchor != "" || from < start || !strings.HasPrefix(text[from:], written) {
		return nil, ErrLayout
	}
	return &entry{start, from + len(written), value.Value}, nil
}

func (yamlFormat) spell(path, value string) string {
	if !plainValue.MatchString(value) {
		value = strconv.Quote(value)
	}
	return path[strings.LastIndex(path, ".")+1:] + ": " + value
}

func (f yamlFormat) add(text, path, value string) (string, error) {
	key, parent, rest, err := descend(text, strings.Split(path, "."))
	if err != nil || parent.Style&yaml.FlowStyle != 0 {
		return "", ErrLayout
	}
	offset, indent := len(text), 0
	if key != nil {
		offset, indent = nextLine(text, offsetOf(text, key)), key.Column+1
	}
	if len(parent.Content) > 0 {
		indent = parent.Content[0].Column - 1
	}
	var lines string
	for _, heading := range rest[:len(rest)-1] {
		lines += strings.Repeat(" ", indent) + heading + ":\n"
		indent += 2
	}
	return insertLines(text, offset, lines+strings.Repeat(" ", indent)+f.spell(path, value)+"\n"), nil
}

// offsetOf turns a node's line and column, which count characters from 1, into bytes.
func offsetOf(text string, node *yaml.Node) int {
	offset := len(text) - len(strings.TrimPrefix(text, "\ufeff"))
	for range node.Line - 1 {
		offset = nextLine(text, offset)
	}
	for range node.Column - 1 {
		_, size := utf8.DecodeRuneInString(text[offset:])
		offset += size
	}
	return offset
}

// yamlSnippet writes each heading once, with all that belongs under it.
func yamlSnippet(settings []Setting, indent int) (text string) {
	margin := strings.Repeat(" ", indent)
	var headings []string
	under := map[string][]Setting{}
	for _, s := range settings {
		heading, rest, nested := strings.Cut(s.Key, ".")
		if !nested {
			text += margin + "# " + s.Comment + "\n" + margin + yamlFormat{}.spell(s.Key, s.Value) + "\n"
			continue
		}
		if under[heading] == nil {
			headings = append(headings, heading)
		}
		under[heading] = append(under[heading], Setting{rest, s.Value, s.Comment})
	}
	for _, heading := range headings {
		text += margin + heading + ":\n" + yamlSnippet(under[heading], indent+2)
	}
	return text
}
