package console

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/Tnze/go-mc/nbt"
)

// ItemFormat is a range of versions that write items alike.
type ItemFormat int

// The formats, by the first version of each.
const (
	Items1_8 ItemFormat = iota + 1
	Items1_12
	Items1_13
	Items1_20_5
	Items1_21_5
)

const inventorySlots = 36

// Stack is an entry of a player's Inventory, as the game would save it.
type Stack = map[string]any

// ID is that of a stack with no tags.
func ID(id string) Stack { return Stack{"id": id} }

// inventories runs the commands that are about firework stars, or test what a player has. They outlast a player's connection.
type inventories struct {
	format ItemFormat
	online func(player string) bool
	slots  map[string]map[int]Stack
}

// Inventory gives a copy of a player's stacks by slot.
func (s *Server) Inventory(player string) map[int]Stack {
	defer s.lock()()
	return maps.Clone(s.inventories.slots[player])
}

// SetSlot puts a stack in a slot, or with nil empties that.
func (s *Server) SetSlot(player string, slot int, stack Stack) {
	defer s.lock()()
	s.inventories.set(player, slot, stack)
}

func (in *inventories) set(player string, slot int, stack Stack) {
	if in.slots[player] == nil {
		in.slots[player] = map[int]Stack{}
	}
	if delete(in.slots[player], slot); stack != nil {
		in.slots[player][slot] = maps.Clone(stack)
		in.slots[player][slot]["Slot"] = int8(slot)
	}
}

var (
	oldItemCommand = regexp.MustCompile(`^(give|clear) (\S+) minecraft:firework_charge (?:1 0|-1 -1) (\{.*\})$`)
	itemCommand    = regexp.MustCompile(`^(give|clear) (\S+) minecraft:firework_star([\[{].*[\]}])(?: 0)?$`)
	oldTest        = regexp.MustCompile(`^(?:testfor (\S+)|scoreboard players set (\S+) (\S+ \d+)) (\{Inventory:.*\})$`)
	test           = regexp.MustCompile(`^execute if entity @a\[name="(\S+)",nbt=(\{Inventory:.*\})\]$`)
	component      = regexp.MustCompile(`([\[,])(custom_data|custom_name|firework_explosion)[=~]`)
)

func parseTags(text string) (tags map[string]any, ok bool) {
	data, err := nbt.Marshal(nbt.StringifiedMessage(text))
	ok = err == nil && nbt.Unmarshal(data, &tags) == nil
	return tags, ok
}

// stackOf reads what follows the item's id, in this format alone.
func (in *inventories) stackOf(text string) (Stack, bool) {
	if in.format < Items1_20_5 {
		tags, ok := parseTags(text)
		return Stack{"id": "firework_star", "tag": tags}, ok && text[0] == '{'
	}
	inner := component.ReplaceAllString(text, `$1"minecraft:$2":`)
	components, ok := parseTags("{" + inner[1:len(inner)-1] + "}")
	_, isCompound := components["minecraft:custom_name"].(map[string]any)
	return Stack{"id": "firework_star", "components": components}, ok && text[0] == '[' && (!isCompound || in.format == Items1_21_5)
}

// matches is the game's partial match of tags.
func matches(want, have any) bool {
	switch want := want.(type) {
	case map[string]any:
		have, ok := have.(map[string]any)
		return ok && !slices.ContainsFunc(slices.Collect(maps.Keys(want)), func(key string) bool { return !matches(want[key], have[key]) })
	case []any:
		have, _ := have.([]any)
		return !slices.ContainsFunc(want, func(item any) bool {
			return !slices.ContainsFunc(have, func(other any) bool { return matches(item, other) })
		})
	}
	return reflect.DeepEqual(want, have)
}

func (in *inventories) has(player, text string) bool {
	var stacks []any
	for _, stack := range in.slots[player] {
		stacks = append(stacks, stack)
	}
	want, ok := parseTags(text)
	return ok && in.online(player) && matches(want, map[string]any{"Inventory": stacks})
}

func (in *inventories) run(b *scoreboard, words []string) (reply string, known bool) {
	line, old := strings.Join(words, " "), in.format < Items1_13
	items, tests := itemCommand, test
	if old {
		items, tests = oldItemCommand, oldTest
	}
	if line == "recipe" && in.format == Items1_12 {
		return "Usage: /recipe <give|take> [player] <name|*>", true
	}
	if m := items.FindStringSubmatch(line); m != nil {
		stack, ok := in.stackOf(m[3])
		switch {
		case !ok:
			return b.say("Data tag parsing failed", "Expected whitespace to end one argument, but found trailing data"+faultAt(words, 2)), true
		case !in.online(m[2]):
			return b.say("That player cannot be found", "No player was found"), true
		case m[1] == "give":
			return in.give(b, m[2], stack), true
		}
		maps.DeleteFunc(in.slots[m[2]], func(_ int, held Stack) bool { return matches(stack, held) })
		return b.done("Cleared the inventory of "+m[2], "Removed items from player "+m[2]), true
	}
	switch m := tests.FindStringSubmatch(line); {
	case m == nil:
		return "", false
	case !old && in.has(m[1], m[2]):
		return "Test passed, count: 1", true
	case !old:
		return "Test failed", true
	case !in.has(m[1]+m[2], m[4]) && b.silent: // as on Bukkit
		return "", true
	case !in.has(m[1]+m[2], m[4]):
		return m[1] + m[2] + " did not match the required data structure", true
	case m[1] == "":
		return b.run(words[:6]), true
	default:
		return b.done("Found "+m[1], ""), true
	}
}

func (in *inventories) give(b *scoreboard, player string, stack Stack) string {
	for slot := range inventorySlots {
		if in.slots[player][slot] == nil {
			in.set(player, slot, stack)
			break
		}
	}
	return b.done(fmt.Sprint("Given [Firework Star] * 1 to ", player), "Gave 1 [Firework Star] to "+player)
}
