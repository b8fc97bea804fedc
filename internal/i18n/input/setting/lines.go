package setting

import (
	"slices"
	"strconv"

	"github.com/pelletier/go-toml/v2/unstable"
)

// lineIndex says where things are in a file, as far as its first syntax error.
type lineIndex struct {
	// lines maps the address of each key and list item to its line. See childAddress.
	lines map[string]int
	// keyCount is the number of different keys.
	keyCount int
	// lastWhole is where the last setting or heading that could be read ends.
	lastWhole int
}

func indexLines(text []byte) lineIndex {
	var breaks []int
	for i, b := range text {
		if b == '\n' {
			breaks = append(breaks, i)
		}
	}
	lineAt := func(offset uint32) int {
		before, _ := slices.BinarySearch(breaks, int(offset))
		return before + 1
	}
	lastWhole := 0
	index, names := map[string]int{}, map[string]bool{}
	note := func(address string, node *unstable.Node) {
		if node.Kind == unstable.Key {
			names[string(node.Data)] = true
		}
		if _, seen := index[address]; !seen && node.Raw.Length > 0 {
			index[address] = lineAt(node.Raw.Offset)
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
			lastWhole = lineAt(node.Raw.Offset + node.Raw.Length)
			continue
		}
		section = ""
		for keys := node.Key(); keys.Next(); {
			section = childAddress(section, string(keys.Node().Data))
			note(section, keys.Node())
			lastWhole = lineAt(keys.Node().Raw.Offset)
			if node.Kind == unstable.ArrayTable && keys.IsLast() {
				counts[section]++
			}
			if n := counts[section]; n > 0 {
				section = childAddress(section, strconv.Itoa(n-1))
				note(section, keys.Node())
			}
		}
	}
	return lineIndex{index, len(names), lastWhole}
}

// childAddress names a key, or an item by its number, inside parent.
func childAddress(parent, child string) string {
	return parent + "\x00" + child
}
