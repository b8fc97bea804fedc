package plugins

import (
	"cmp"
	"errors"
	"io/fs"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"tasidecar/internal/i18n"
	"tasidecar/internal/i18n/input"

	"go.yaml.in/yaml/v3"
)

const maxFileBytes = 16 << 20

// tree is a value in a plugin's YAML or JSON, whose layout differs from version to version. The zero value is not set.
type tree struct {
	node *yaml.Node
	// taken has the values of the file that have been read, so that the rest can be named.
	taken map[*yaml.Node]bool
}

// readTree gives a tree that is not set if there is no such file.
func readTree(path ...string) (tree, error) {
	name := filepath.Join(path...)
	text, err := input.ReadFile(name, maxFileBytes)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return tree{}, nil
	case errors.Is(err, input.ErrTooLarge):
		return tree{}, i18n.Error("plugin_file_large", name)
	case err != nil:
		return tree{}, err
	}
	t, err := parseTree([]byte(text))
	if err != nil {
		return tree{}, i18n.Error("plugin_file_unreadable", name, err)
	}
	return t, nil
}

func parseTree(text []byte) (tree, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil || len(document.Content) == 0 {
		return tree{}, err
	}
	return tree{document.Content[0], map[*yaml.Node]bool{}}, nil
}

func (t tree) isSet() bool { return t.node != nil }

func (t tree) or(other tree) tree {
	if t.isSet() {
		return t
	}
	return other
}

// get follows keys, in any letter case.
func (t tree) get(keys ...string) tree {
	if len(keys) == 0 || !t.isSet() {
		return t
	}
	for key, value := range t.entries {
		if strings.EqualFold(key, keys[0]) && value.node.Tag != "!!null" {
			value.node = cmp.Or(value.node.Alias, value.node) // Bukkit writes a list that it holds twice as a reference
			return value.get(keys[1:]...)
		}
	}
	return tree{}
}

// entries goes through the keys of a mapping.
func (t tree) entries(yield func(key string, value tree) bool) {
	for i := 0; t.isSet() && t.node.Kind == yaml.MappingNode && i+1 < len(t.node.Content); i += 2 {
		if !yield(t.node.Content[i].Value, tree{t.node.Content[i+1], t.taken}) {
			return
		}
	}
}

// isOnByDefault reads a setting that is on unless it is switched off.
func (t tree) isOnByDefault() bool { return !t.isSet() || t.is() }

// items takes a single value for a list of one.
func (t tree) items() (items []tree) {
	if t.isSet() && t.node.Kind != yaml.SequenceNode {
		return []tree{t}
	}
	for i := 0; t.isSet() && i < len(t.node.Content); i++ {
		items = append(items, tree{t.node.Content[i], t.taken})
	}
	return items
}

func (t tree) text() string {
	if !t.isSet() {
		return ""
	}
	t.taken[t.node] = true
	return t.node.Value
}

func (t tree) is() bool { return strings.EqualFold(t.text(), "true") }

func (t tree) number() float64 { return finite(t.text()) }

// finite is 0 for anything but a number.
func finite(text string) float64 {
	n, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsInf(n, 0) || math.IsNaN(n) {
		return 0
	}
	return n
}
