package config

import (
	"slices"
	"strconv"

	"github.com/pelletier/go-toml/v2/unstable"
)

// lineIndex maps the address of each key and list item to its line, as far as
// the first syntax error. See childAddress. It also counts the different keys.
func lineIndex(text []byte) (lines map[string]int, keyCount int) {
	var breaks []int
	for i, b := range text {
		if b == '\n' {
			breaks = append(breaks, i)
		}
	}
	index, names := map[string]int{}, map[string]bool{}
	note := func(address string, node *unstable.Node) {
		if node.Kind == unstable.Key {
			names[string(node.Data)] = true
		}
		if _, seen := index[address]; !seen && node.Raw.Length > 0 {
			before, _ := slices.BinarySearch(breaks, int(node.Raw.Offset))
			index[address] = before + 1
		}
	}

	var walk func(address string, node *unstable.Node)
	walk = func(address string, node *unstable.Node) {
		switch node.Kind {
		case unstable.KeyValue:
			for keys := node.Key(); keys.Next(); {
				address = childAddress(address, string(keys.Node().Data))
				note(address, keys.Node())
			}
			walk(address, node.Value())
		case unstable.InlineTable:
			for children := node.Children(); children.Next(); {
				walk(address, children.Node())
			}
		case unstable.Array:
			for i, items := 0, node.Children(); items.Next(); i++ {
				item := childAddress(address, strconv.Itoa(i))
				note(item, items.Node())
				walk(item, items.Node())
			}
		default:
		}
	}

	var parser unstable.Parser
	parser.Reset(text)
	section := ""
	counts := map[string]int{} // of each [[list]] so far
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			walk(section, node)
			continue
		}
		section = ""
		for keys := node.Key(); keys.Next(); {
			section = childAddress(section, string(keys.Node().Data))
			note(section, keys.Node())
			if node.Kind == unstable.ArrayTable && keys.IsLast() {
				counts[section]++
			}
			if n := counts[section]; n > 0 {
				section = childAddress(section, strconv.Itoa(n-1))
				note(section, keys.Node())
			}
		}
	}
	return index, len(names)
}

// childAddress names a key, or an item by its number, inside parent.
func childAddress(parent, child string) string {
	return parent + "\x00" + child
}
