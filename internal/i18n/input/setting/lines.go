package setting

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// lineIndex says where things are in a file, as far as its first syntax error.
type lineIndex struct {
	// lines maps the address of each key and list item to its line. See childAddress.
	// It leaves out those within a value that are on the line of what holds them.
	lines map[string]int
	// keyCount is the number of different keys.
	keyCount int
	// lastWhole is where the last setting or heading that could be read ends.
	lastWhole int
	// tooDeep is the line of something nested past maxDepth, where the index ends, or 0.
	tooDeep int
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
	index, names := lineIndex{lines: map[string]int{}}, map[string]bool{}
	// enter gives the address and the line of a key or an item, inside a parent that is on the given line.
	enter := func(parent string, line int, name string, node *unstable.Node) (string, int) {
		address, own := childAddress(parent, name), line
		if node.Raw.Length > 0 {
			own = lineAt(node.Raw.Offset)
		}
		if node.Kind == unstable.Key {
			names[string(node.Data)] = true
		}
		if _, seen := index.lines[address]; !seen && own != line {
			index.lines[address] = own
		}
		if strings.Count(address, addressSeparator) > maxDepth {
			index.tooDeep = own
		}
		return address, own
	}

	var walk func(address string, line int, node *unstable.Node)
	walk = func(address string, line int, node *unstable.Node) {
		switch node.Kind {
		case unstable.KeyValue:
			own := line
			for keys := node.Key(); keys.Next() && index.tooDeep == 0; {
				address, own = enter(address, line, string(keys.Node().Data), keys.Node())
			}
			walk(address, own, node.Value())
		case unstable.InlineTable:
			for children := node.Children(); children.Next() && index.tooDeep == 0; {
				walk(address, line, children.Node())
			}
		case unstable.Array:
			for i, items := 0, node.Children(); items.Next() && index.tooDeep == 0; i++ {
				item, own := enter(address, line, strconv.Itoa(i), items.Node())
				walk(item, own, items.Node())
			}
		default:
		}
	}

	var parser unstable.Parser
	parser.Reset(text)
	section := ""
	counts := map[string]int{} // of each [[list]] so far
	for index.tooDeep == 0 && len(names) <= maxKeys && parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			walk(section, 0, node)
			index.lastWhole = lineAt(node.Raw.Offset + node.Raw.Length)
			continue
		}
		section = ""
		for keys := node.Key(); keys.Next() && index.tooDeep == 0; {
			section, index.lastWhole = enter(section, 0, string(keys.Node().Data), keys.Node())
			if node.Kind == unstable.ArrayTable && keys.IsLast() {
				counts[section]++
			}
			if n := counts[section]; n > 0 {
				section, _ = enter(section, 0, strconv.Itoa(n-1), keys.Node())
			}
		}
	}
	index.keyCount = len(names)
	return index
}

const addressSeparator = "\x00"

// childAddress names a key, or an item by its number, inside parent.
func childAddress(parent, child string) string {
	return parent + addressSeparator + child
}
