package console

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"tasidecar/internal/minecraft/text"
)

// Our items are firework stars: every version has them, a click does nothing with one, and each can have its own tint.
// They carry ourTag, and their use.
const ourTag = "tasidecar:1b"

// maxItemName is in characters.
const maxItemName = 64

// Item is one of ours. Use is a word of plain letters, and Tint is RGB.
type Item struct {
	Use  string
	Name text.Text
	Tint int
}

// itemSyntax is how a range of versions writes an item.
type itemSyntax int32

const (
	itemsFrom1_8    itemSyntax = iota + 1
	itemsFrom1_12              // an array of numbers names its type
	itemsFrom1_13              // new ids, and a name is JSON
	itemsFrom1_20_5            // components replace the tag
	itemsFrom1_21_5            // a name is no longer JSON in a string
)

// errUnknownServer keeps clear from a server on which it might be a plugin's.
var errUnknownServer = errors.New("the server's own item commands could not be found")

func (c *Console) currentItemSyntax(ctx context.Context, d dialect) (itemSyntax, error) {
	if known := itemSyntax(c.itemSyntax.Load()); known != 0 {
		return known, nil
	}
	syntax, err := c.askItemSyntax(ctx, d)
	c.itemSyntax.Store(int32(syntax))
	return syntax, err
}

func (c *Console) askItemSyntax(ctx context.Context, d dialect) (itemSyntax, error) {
	if d.old {
		reply, err := c.send(ctx, ordinary, replyTimeout, d.prefix+"recipe") // It came with 1.12.
		if err != nil {
			return 0, err
		}
		if strings.Contains(reply, "recipe <") {
			return itemsFrom1_12, nil
		}
		return itemsFrom1_8, nil
	}
	// A server reads the item before it looks for the player, of whom there is none.
	for syntax := itemsFrom1_21_5; syntax >= itemsFrom1_13; syntax-- {
		filter := syntax.anyOfOurs()
		if syntax == itemsFrom1_21_5 {
			filter = `minecraft:firework_star[custom_name={text:"a"}]`
		}
		reply, err := c.send(ctx, ordinary, replyTimeout, d.prefix+"clear @a[tag=ta.nobody] "+filter+" 0")
		if err != nil {
			return 0, err
		}
		if noPlayer.MatchString(reply) {
			return syntax, nil
		}
	}
	return 0, errUnknownServer
}

// anyOfOurs is what follows the player in a clear.
func (s itemSyntax) anyOfOurs() string {
	switch {
	case s < itemsFrom1_13:
		return "minecraft:firework_charge -1 -1 {" + ourTag + "}"
	case s < itemsFrom1_20_5:
		return "minecraft:firework_star{" + ourTag + "}"
	}
	return "minecraft:firework_star[custom_data~{" + ourTag + "}]"
}

func tagsFor(use string) string { return fmt.Sprintf("%s,use:%q", ourTag, use) }

// stack is what follows the player in a give.
func (s itemSyntax) stack(item Item) string {
	letters := []rune(inert(item.Name.Plain()))
	name := text.Text{{Text: string(letters[:min(len(letters), maxItemName)]), Style: text.Style{Color: item.Name[0].Color}}}
	color, tags := cmp.Or(name[0].Color, "white"), tagsFor(item.Use)
	quotedJSON := `"{\"text\":\"` + name.Plain() + `\",\"color\":\"` + color + `\",\"italic\":false}"`
	const components = `minecraft:firework_star[custom_data={%s},custom_name=%s,firework_explosion={shape:"small_ball",colors:[I;%d]}]`
	switch s {
	case itemsFrom1_8:
		return fmt.Sprintf(`minecraft:firework_charge 1 0 {%s,display:{Name:"%s"},Explosion:{Colors:[%d]}}`, tags, name.Legacy(), item.Tint)
	case itemsFrom1_12:
		return fmt.Sprintf(`minecraft:firework_charge 1 0 {%s,display:{Name:"%s"},Explosion:{Colors:[I;%d]}}`, tags, name.Legacy(), item.Tint)
	case itemsFrom1_13:
		return fmt.Sprintf(`minecraft:firework_star{%s,display:{Name:%s},Explosion:{Colors:[I;%d]}}`, tags, quotedJSON, item.Tint)
	case itemsFrom1_20_5:
		return fmt.Sprintf(components, tags, quotedJSON, item.Tint)
	}
	return fmt.Sprintf(components, tags, `{text:"`+name.Plain()+`",color:"`+color+`",italic:false}`, item.Tint)
}

// inSlot matches an entry of a player's Inventory that has these tags, or with none any item.
func (s itemSyntax) inSlot(slot int, tags string) string {
	switch {
	case tags == "":
		return fmt.Sprintf("{Slot:%db}", slot)
	case s < itemsFrom1_20_5:
		return fmt.Sprintf("{Slot:%db,tag:{%s}}", slot, tags)
	}
	return fmt.Sprintf(`{Slot:%db,components:{"minecraft:custom_data":{%s}}}`, slot, tags)
}
