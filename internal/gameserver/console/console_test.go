package console_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"tasidecar/internal/course"
	"tasidecar/internal/gameserver/console"
	sim "tasidecar/internal/sim/console"
	"tasidecar/rcon"
)

func connect(t *testing.T, options sim.Options) (*console.Console, *sim.Server) {
	options.Password = "pw"
	server, err := sim.Start(options)
	if err != nil {
		t.Fatal(err)
	}
	client := rcon.New(server.Addr(), "pw")
	t.Cleanup(func() {
		client.Close()
		server.Close()
	})
	return console.New(client), server
}

var ledge = course.Spawn{X: 5, Y: 64.0625, Z: -3.5, Facing: true, Yaw: -90}

const tp = "tp Alice 5.0 64.0625 -3.5 -90.0 0.0"

func TestTheGamesOwnCommandsAreReachedPastPlugins(t *testing.T) {
	for name, c := range map[string]struct {
		server      sim.Options
		world, want string
	}{
		"vanilla 1.12":  {sim.Options{Dialect: sim.Old}, "", tp},
		"Spigot 1.12":   {sim.Options{Dialect: sim.Old, Software: sim.Spigot}, "", tp},
		"vanilla":       {sim.Options{Dialect: sim.Newest}, "", "execute at Alice run " + tp},
		"Spigot":        {sim.Options{Software: sim.Spigot}, "", "execute at Alice run " + tp},
		"Paper":         {sim.Options{Dialect: sim.Newest, Software: sim.Paper}, "", "execute at Alice run " + tp},
		"another world": {sim.Options{Software: sim.Paper}, "minecraft:parkour", "execute in minecraft:parkour run " + tp},
	} {
		t.Run(name, func(t *testing.T) {
			ran := make(chan string, 10)
			c.server.Taken = []string{"tp", "execute", "scoreboard", "save-all"}
			c.server.Other = func(command string) (string, bool) {
				ran <- command
				return "Teleported Alice to 5.0, 64.0625, -3.5", command != "save-all flush"
			}
			con, server := connect(t, c.server)
			err := errors.Join(con.Teleport(t.Context(), "Alice", c.world, ledge, nil), con.SaveWorld(t.Context()),
				con.Scores().Set(t.Context(), "Alice", "ta.best.dash", 7))
			if score, _ := server.Score("Alice", "ta.best.dash"); err != nil || score != 7 || len(ran) != 2 {
				t.Fatalf("error %v and score %d after %q", err, score, server.Commands())
			}
			if got := <-ran; got != c.want {
				t.Errorf("the game ran %q, want %q", got, c.want)
			}
		})
	}
}

func TestATeleportThatDidNotHappenIsAnError(t *testing.T) {
	for name, c := range map[string]struct {
		dialect      sim.Dialect
		world, reply string
		want         error
	}{
		"nobody there":      {sim.New, "", "No entity was found", console.ErrRefused},
		"silent execute":    {sim.New, "", "", console.ErrRefused},
		"old and silent":    {sim.Old, "", "", nil},
		"old, nobody there": {sim.Old, "", "That player cannot be found", console.ErrRefused},
		"old, other world":  {sim.Old, "minecraft:the_end", "Teleported Alice", console.ErrOtherWorld},
		"unknown world":     {sim.New, "minecraft:gone", "Unknown dimension 'minecraft:gone'", console.ErrOtherWorld},
		"world with spaces": {sim.New, "a:b run op Eve", "Teleported Alice", console.ErrOtherWorld},
	} {
		con, _ := connect(t, sim.Options{Dialect: c.dialect, Other: func(string) (string, bool) { return c.reply, true }})
		if err := con.Teleport(t.Context(), "Alice", c.world, ledge, nil); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
	con, server := connect(t, sim.Options{})
	if err := con.Teleport(t.Context(), "@a", "", ledge, nil); err == nil || len(server.Commands()) > 0 {
		t.Errorf("a selector gave %v and sent %q", err, server.Commands())
	}
}

func TestATeleportGoesWithoutFacingWhereTheServerTakesNone(t *testing.T) {
	con, server := connect(t, sim.Options{Dialect: sim.Old, Other: func(command string) (string, bool) {
		if len(strings.Fields(command)) > 5 {
			return "§cUsage: /tp [player] <target> and/or <x> <y> <z>", true
		}
		return "Teleported Alice to 5.00, 64.06, -3.50", true
	}})
	if err := con.Teleport(t.Context(), "Alice", "", ledge, nil); err != nil || !slices.Contains(server.Commands(), "tp Alice 5.0 64.0625 -3.5") {
		t.Errorf("got %v after %q", err, server.Commands())
	}
}

// replies is a server that knows only these commands, and says nothing to other scoreboard ones.
type replies map[string]string

func (r replies) Execute(_ context.Context, command string) (string, error) {
	if reply, ok := r[command]; ok || strings.HasPrefix(command, "scoreboard ") {
		return reply, nil
	}
	name, _, _ := strings.Cut(command, " ")
	return `§7Unknown command "` + name + `", try "help"` + "\n", nil
}

func TestAServerThatIgnoresPlayersGetIsStillKnownAsOld(t *testing.T) {
	// As Glowstone 2017.4 answers.
	glowstone := replies{
		"scoreboard players":        "§c/scoreboard players <set|add|remove|reset|list>\n",
		tp:                          "§cUsage: /tp [player] <target> and/or <x> <y> <z>\n",
		"tp Alice 5.0 64.0625 -3.5": "Teleported Alice to 5.00, 64.06, -3.50\n",
	}
	if err := console.New(glowstone).Teleport(t.Context(), "Alice", "", ledge, nil); err != nil {
		t.Error(err)
	}
	// Silence alone proves nothing: on vanilla, another RCON client can blank a reply.
	blanked := replies{"execute at Alice run " + tp: "Teleported Alice to 5.0, 64.0625, -3.5"}
	if err := console.New(blanked).Teleport(t.Context(), "Alice", "", ledge, nil); err != nil {
		t.Error(err)
	}
}

func TestTheDialectIsAskedOnceAndAgainAfterAnOutage(t *testing.T) {
	con, server := connect(t, sim.Options{Dialect: sim.Old, Other: func(string) (string, bool) { return "Teleported Alice", true }})
	teleport := func() []string {
		_ = con.Teleport(t.Context(), "Alice", "", ledge, nil)
		return server.TakeCommands()
	}
	teleport()
	if got := teleport(); !slices.Equal(got, []string{tp}) {
		t.Errorf("sent %q", got)
	}
	server.Stop()
	if teleport(); con.Connected() {
		t.Error("connected to a stopped server")
	}
	server.SetDialect(sim.New)
	if err := server.Resume(); err != nil {
		t.Fatal(err)
	}
	if got := teleport(); !slices.Contains(got, "execute at Alice run "+tp) {
		t.Errorf("sent %q", got)
	}
}

func TestAnOwnersMistypedCommandIsRefused(t *testing.T) {
	for _, dialect := range sim.Dialects {
		con, _ := connect(t, sim.Options{Dialect: dialect})
		if _, err := con.Execute(t.Context(), "gvie Alice cake"); !errors.Is(err, console.ErrRefused) || !con.Connected() {
			t.Errorf("%v: got %v", dialect, err)
		}
	}
}

func TestACushionGoesBeforeTheTeleportOrElseRightAfterIt(t *testing.T) {
	const give, stop = "effect Alice 11 6 4 true", "stop"
	for name, c := range map[string]struct {
		answers  []string
		noEffect bool
		want     []string
	}{
		"falling":                 {[]string{"yes"}, false, []string{give, tp}},
		"standing":                {[]string{"no", "no"}, false, []string{tp}},
		"falling by the reply":    {[]string{"no", "yes"}, false, []string{tp, give}},
		"called off":              {[]string{stop}, false, nil},
		"a server with no effect": {[]string{"yes"}, true, []string{give, tp}},
	} {
		var ran []string
		con, _ := connect(t, sim.Options{Dialect: sim.Old, Software: sim.Spigot, Taken: []string{"effect"}, Other: func(command string) (string, bool) {
			ran = append(ran, command)
			return "", command != give || !c.noEffect
		}})
		answers := c.answers
		err := con.Teleport(t.Context(), "Alice", "", ledge, func() (bool, error) {
			answer := answers[0]
			if answers = answers[1:]; answer == stop {
				return false, errors.New(stop)
			}
			return answer == "yes", nil
		})
		if !slices.Equal(ran, c.want) || (err != nil) != (c.want == nil) {
			t.Errorf("%s: ran %q, and got %v", name, ran, err)
		}
	}
}
