package detect

import (
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// In a config that wrap wrote, the lines that end in "# auto" are wrap's to keep
// up to date. One whose key is off stays as a comment, to hold its place.
var (
	autoLine  = regexp.MustCompile(`(?m)^[ \t]*#?[ \t]*(\w+)[ \t]*=[^\r\n]*#[ \t]*auto[ \t]*(\r?)$`)
	tableLine = regexp.MustCompile(`^\s*\[+\s*([\w.]+)\s*\]`)
)

func (v tomlValues) autoLine(path string) string {
	if v[path] == "" {
		return "#" + v.line(path) + "# auto"
	}
	return v.line(path) + " # auto"
}

// tomlKeys is a parsed config. It is empty if the text is not TOML, which config.Load reports.
type tomlKeys map[string]any

func parseKeys(text string) (keys tomlKeys) {
	if toml.Unmarshal([]byte(text), &keys) != nil {
		return nil
	}
	return keys
}

// ownersKeys parses what the owner has set themselves.
func ownersKeys(text string) tomlKeys { return parseKeys(autoLine.ReplaceAllString(text, "")) }

func (k tomlKeys) get(path string) any {
	if table, key, nested := strings.Cut(path, "."); nested {
		keys, _ := k[table].(map[string]any)
		return keys[key]
	}
	return k[path]
}

func (k tomlKeys) text(path string) string {
	text, _ := k.get(path).(string)
	return text
}

// updateAutoLines writes values into the auto lines. A key that the owner has set too is turned off.
func updateAutoLines(text string, values tomlValues) string {
	owners := ownersKeys(text)
	var updated strings.Builder
	var table string
	for line := range strings.Lines(text) {
		if match := tableLine.FindStringSubmatch(line); match != nil {
			table = match[1] + "."
		}
		if match := autoLine.FindStringSubmatch(line); match != nil {
			path := table + match[1]
			if value, known := values[path]; known {
				if owners.get(path) != nil || owners.get(path+"_file") != nil {
					value = ""
				}
				line = tomlValues{path: value}.autoLine(path) + match[2] + line[len(match[0]):]
			}
		}
		updated.WriteString(line)
	}
	return updated.String()
}
