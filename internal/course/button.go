package course

import (
	"slices"
	"strconv"
	"strings"

	"tasidecar/internal/i18n"
	"tasidecar/internal/i18n/input/setting"
)

// ButtonsKey is the rule that an admin sets by clicking a block.
const ButtonsKey = "buttons"

// MaxButtons is the most on one course.
const MaxButtons = 100

// Button is a block that joins a course when it is clicked.
type Button struct {
	Block [3]int
	// World is as anvil.Name gives it, or empty for the course's own.
	World string
}

// buttons is a list of blocks, or of tables with a block and a world.
var buttons = kind[[]Button]{
	Typing: Typing{Takes: None},
	read:   readButtons,
	plain: func(all []Button) any {
		plain := []any{}
		for _, b := range all {
			if b.World == "" {
				plain = append(plain, b.Block)
			} else {
				plain = append(plain, map[string]any{"at": b.Block, worldKey: b.World})
			}
		}
		return plain
	},
	describe: func(all []Button) string { return when(len(all) > 0, "("+strconv.Itoa(len(all))+")") },
	typed:    func(words []string, _ any) any { return map[string]any{None: []any{}}[strings.Join(words, " ")] },
}

func readButtons(v setting.Value) (all []Button) {
	items := v.Items()
	if _, isOne := v.Numbers(WorldEdge); isOne && len(items) > 0 {
		items = []setting.Value{v}
	}
	if len(items) > MaxButtons {
		v.Problem("many_buttons", len(items), MaxButtons)
		return nil
	}
	for _, item := range items {
		at, world := readInWorld(item, i18n.T("button_needs_at"))
		if block, ok := readBlock(at); ok {
			all = append(all, Button{block, world})
		}
	}
	return all
}

// WithButton gives the course that a block of a player's world joins, and that button's index, or nil.
func (c *Catalog) WithButton(playerWorld string, block [3]int) (*Course, int) {
	for _, course := range c.byButton[block] {
		i := slices.IndexFunc(course.Buttons, func(b Button) bool {
			return b.Block == block && (b.World == "" && c.IsIn(course, playerWorld) || b.World != "" && c.ScriptWorld(b.World) == playerWorld)
		})
		if i >= 0 {
			return course, i
		}
	}
	return nil, 0
}
