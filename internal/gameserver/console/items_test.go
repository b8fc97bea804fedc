package console_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/minecraft/text"
	sim "tasidecar/internal/sim/console"
	"tasidecar/rcon"
)

func withItems(t *testing.T, options sim.Options) (*console.Console, *sim.Server) {
	options.Password = "pw"
	server, err := sim.Start(options)
	if err != nil {
		t.Fatal(err)
	}
	client := rcon.New(server.Addr(), "pw")
	t.Cleanup(func() { client.Close(); server.Close() })
	return console.New(client), server
}

var stars = []console.Item{{Use: "back", Name: text.Parse(`&a"戻る"\`), Tint: 255}, {Use: "leave", Name: text.Parse("Leave")}}

func TestItemsInEveryFormat(t *testing.T) {
	const tags, json = `tasidecar:1b,use:"back"`, `"{\"text\":\"”戻る”＼\",\"color\":\"green\",\"italic\":false}"`
	const explosion = `,firework_explosion={shape:"small_ball",colors:[I;255]}]`
	for _, c := range []struct {
		dialect sim.Dialect
		format  sim.ItemFormat
		silent  bool
		give    string
	}{
		{sim.Old, sim.Items1_8, true, `charge 1 0 {` + tags + `,display:{Name:"§a”戻る”＼"},Explosion:{Colors:[255]}}`},
		{sim.Old, sim.Items1_12, false, `charge 1 0 {` + tags + `,display:{Name:"§a”戻る”＼"},Explosion:{Colors:[I;255]}}`},
		{sim.New, sim.Items1_13, false, `star{` + tags + `,display:{Name:` + json + `},Explosion:{Colors:[I;255]}}`},
		{sim.Newest, sim.Items1_20_5, false, `star[custom_data={` + tags + `},custom_name=` + json + explosion},
		{sim.Newest, sim.Items1_21_5, false, `star[custom_data={` + tags + `},custom_name={text:"”戻る”＼",color:"green",italic:false}` + explosion},
	} {
		t.Run(fmt.Sprint(c.format), func(t *testing.T) {
			server, game := withItems(t, sim.Options{Dialect: c.dialect, Items: c.format, Software: sim.Spigot, Taken: []string{"give", "clear"}})
			game.SetSilent(c.silent)
			game.SetSlot("Ann", 0, sim.ID("firework_star"))
			dealt, err := server.DealItems(t.Context(), "Ann", stars)
			if dealt != (console.Hotbar{1: "back", 2: "leave"}) || !slices.Contains(game.Commands(), "minecraft:give Ann minecraft:firework_"+c.give) {
				t.Fatalf("dealt %q, %v, by\n%s", dealt, err, strings.Join(game.Commands(), "\n"))
			}
			game.SetSlot("Ann", 7, game.Inventory("Ann")[1])
			game.SetSlot("Ann", 1, nil)
			if found, err := server.FindItems(t.Context(), "Ann", []string{"back", "leave"}, dealt); found != (console.Hotbar{2: "leave", 7: "back"}) {
				t.Errorf("found %q, %v", found, err)
			}
			for slot, want := range map[int]bool{0: false, 1: false, 2: false, 7: true} {
				if holds, err := server.HoldsItem(t.Context(), "Ann", slot, "back"); holds != want || err != nil {
					t.Errorf("slot %d: %t, %v", slot, holds, err)
				}
			}
			if _, err := server.DealItems(t.Context(), "Ann", nil); err != nil || len(game.Inventory("Ann")) != 1 || game.Inventory("Ann")[0] == nil {
				t.Errorf("left %v, %v", game.Inventory("Ann"), err)
			}
		})
	}
}

// withoutScoreboard is a server that cannot be told apart from one whose plain clear is a plugin's.
type withoutScoreboard struct{ sent []string }

func (s *withoutScoreboard) Execute(_ context.Context, command string) (string, error) {
	s.sent = append(s.sent, command)
	return "Unknown command", nil
}

func TestClearIsNeverSentToAnUnknownServer(t *testing.T) {
	server := new(withoutScoreboard)
	if _, err := console.New(server).DealItems(t.Context(), "Ann", stars); err == nil || strings.Contains(strings.Join(server.sent, " "), "clear") {
		t.Errorf("sent %q, %v", server.sent, err)
	}
}

// glowstone has the replies of Glowstone for 1.11.2, which knows no tags.
type glowstone struct{ gave bool }

func (g *glowstone) Execute(_ context.Context, command string) (string, error) {
	g.gave = g.gave || strings.HasPrefix(command, "give")
	return map[string]string{
		"scoreboard": "Usage: /scoreboard players <set|add|remove|reset|list>", "clear": "There's no item called minecraft:firework_charge",
		"testfor": "/testfor is only usable by commandblocks with analog output.",
	}[strings.Fields(command)[0]], nil
}

func TestAServerThatKnowsNoTagsGetsNoItems(t *testing.T) {
	server := new(glowstone)
	if _, err := console.New(server).DealItems(t.Context(), "Ann", stars); !errors.Is(err, console.ErrRefused) || server.gave {
		t.Errorf("gave: %t, %v", server.gave, err)
	}
}
