package worlds_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"go.uber.org/goleak"

	"tasidecar/internal/sim"
	"tasidecar/internal/sim/console"
	"tasidecar/internal/sim/playtest"
	"tasidecar/internal/sim/worldtest"
	"tasidecar/timing"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	main    = "lobby"
	v1_15   = 578
	wrong   = "is over: you left the world"
	parkour = playtest.Dash + "world = 'Parkour'\n"
)

// spigot is a server with plugins from before 1.16.
type spigot struct {
	*playtest.World
	dir string
}

func idOf(world string) uuid.UUID { return uuid.NewSHA1(uuid.Nil, []byte(world)) }

// newSpigot keeps the folders of the worlds beside the config. Without any, the sidecar knows nothing of the server's files.
func newSpigot(t *testing.T, dialect console.Dialect, config string, folders ...string) spigot {
	w := spigot{World: playtest.NewWorld(t, "")}
	w.Stop()
	w.dir = filepath.Dir(w.Path)
	playtest.Must(t, os.RemoveAll(filepath.Join(w.dir, "data")))
	w.Server.Console.SetSoftware(console.Spigot)
	w.Server.Console.SetDialect(dialect)
	for _, folder := range folders {
		w.create(folder)
	}
	w.Configure(config)
	w.Start()
	return w
}

func (w spigot) create(world string) {
	id := idOf(world)
	worldtest.WriteFile(filepath.Join(w.dir, "server.properties"), []byte("level-name="+main+"\n"))
	worldtest.WriteFile(filepath.Join(w.dir, world, "uid.dat"), id[:])
	worldtest.WriteLevel(filepath.Join(w.dir, world), worldtest.V1_12)
}

// upgrade leaves the data folder as the release that knew nothing of worlds did.
func (w spigot) upgrade() {
	w.Stop()
	playtest.Must(w.T, os.RemoveAll(filepath.Join(w.dir, "data", "course-worlds.json")))
	w.Start()
}

func (w spigot) put(name, world string) {
	w.Server.Console.SetWorld(name, console.World{ID: idOf(world), Main: world == main})
}

func (w spigot) join(name, world string, protocol int32) playtest.Runner {
	w.put(name, world)
	return w.Join(name, protocol)
}

// move is a death or a move to another overworld, which Spigot sends alike.
func (w spigot) move(r playtest.Runner, world string) {
	w.T.Helper()
	w.put(r.Name, world)
	player := w.Server.Player(r.Name)
	if r.Version.Protocol != v1_15 {
		playtest.Must(w.T, player.Send(sim.Respawn(player.Version, "minecraft:the_nether", timing.Adventure)))
	}
	playtest.Must(w.T, player.Respawn(timing.Overworld, playtest.At(1)))
	playtest.Must(w.T, player.Tell("moved"))
	r.Hears("moved")
}

func (w spigot) ranks(r playtest.Runner, ticks int) {
	w.T.Helper()
	r.Hears("Finished Dash in " + r.Dash(ticks))
}

// ranksNowhere runs 40 ticks, which no other run here does. The run that follows in the right world shows that it came to nothing.
func (w spigot) ranksNowhere(r playtest.Runner, other, right string) {
	w.T.Helper()
	w.move(r, other)
	shortcut := r.Dash(40)
	time.Sleep(700 * time.Millisecond) // time to be confirmed, if it were going to be
	w.move(r, right)
	w.ranks(r, 70)
	r.NeverHeard("Finished Dash in " + shortcut)
}

func TestARunInALookalikeWorldDoesNotRank(t *testing.T) {
	for _, c := range []struct {
		dialect  console.Dialect
		client   int32
		silent   bool
		noFolder bool
	}{
		{dialect: console.Old, client: playtest.V1_8},
		{dialect: console.Old, client: playtest.V1_8, silent: true},
		{dialect: console.Old, client: playtest.V1_8, silent: true, noFolder: true},
		{dialect: console.Old, client: playtest.V1_21}, // through ViaVersion
		{dialect: console.New, client: v1_15},
		{dialect: console.New, client: v1_15, noFolder: true},
	} {
		t.Run(fmt.Sprintf("%+v", c), func(t *testing.T) {
			folders := []string{main, "flat", "Parkour"}
			if c.noFolder {
				folders = nil
			}
			w := newSpigot(t, c.dialect, playtest.Dash, folders...)
			w.Server.Console.SetSilent(c.silent)
			alice := w.join("Alice", main, c.client)
			w.move(alice, "flat")
			alice.Dash(40)
			time.Sleep(700 * time.Millisecond)
			w.move(alice, main)
			alice.Dash(70)
			alice.Hears("Finished Dash")
			alice.Ask("/ta top dash", "1. Alice")
			if best, _ := w.Records().Bests(w.Ctx, w.PlayerID("Alice"), "dash"); len(best) != 1 || best[0].Time < 70*timing.Tick {
				t.Errorf("the best times are %+v", best)
			}
		})
	}
}

func TestACourseInAMultiverseWorldNeedsNoScript(t *testing.T) {
	for _, dialect := range []console.Dialect{console.Old, console.New} {
		w := newSpigot(t, dialect, parkour, main, "flat")
		w.create("Parkour") // while the sidecar runs
		alice := w.join("Alice", "Parkour", playtest.V1_8)
		w.Eventually("the question, which finds the new folder first", func() bool {
			return slices.ContainsFunc(w.Server.Console.Commands(), func(command string) bool { return strings.Contains(command, "WorldUUID") })
		})
		w.ranks(alice, 60)
		w.ranksNowhere(alice, "flat", "Parkour")
	}
}

func TestAnOldClientOnANewServer(t *testing.T) {
	w := newSpigot(t, console.New, parkour)
	w.Server.Console.SetWorld("Alice", console.World{Name: "minecraft:parkour"})
	w.Server.Console.SetWorld("Bob", console.World{Name: "minecraft:flat"})
	w.Server.Console.SetDelay(200 * time.Millisecond)
	bob := w.Join("Bob", playtest.V1_8)
	bob.Dash(40)
	bob.Hears(wrong)
	w.ranks(w.Join("Alice", playtest.V1_8), 60)
	bob.NeverHeard("Finished")
}

func TestAFinishWaitsForTheAnswer(t *testing.T) {
	w := newSpigot(t, console.Old, playtest.Dash, main, "flat")
	w.Server.Console.SetDelay(400 * time.Millisecond)
	bob := w.join("Bob", "flat", playtest.V1_8)
	bob.Dash(40)
	bob.Hears(wrong)
	bob.NeverHeard("Finished")

	w.move(bob, main)
	w.ranks(bob, 60)
}

func TestWhenTheServerCannotSay(t *testing.T) {
	w := newSpigot(t, console.Old, parkour, main, "Parkour")
	w.Server.Console.Stop()
	alice := w.join("Alice", "Parkour", playtest.V1_8)
	w.ranks(alice, 60)

	w.move(alice, "Parkour")
	shortcut := alice.Dash(40)
	time.Sleep(700 * time.Millisecond)
	w.move(alice, "Parkour")
	alice.Hears("the server could not say which world")
	alice.NeverHeard("Finished Dash in " + shortcut)

	// It can say again before the finish has waited too long.
	earned := alice.Dash(50)
	playtest.Must(t, w.Server.Console.Resume())
	w.Eventually("the finish", func() bool {
		alice.Strides(40.5)
		time.Sleep(timing.Tick)
		return slices.ContainsFunc(alice.Messages(), func(m string) bool { return strings.Contains(m, "Finished Dash in "+earned) })
	})
}

func TestAServerWithOneOverworldLosesNoRuns(t *testing.T) {
	t.Run("RCON is down", func(t *testing.T) {
		w := newSpigot(t, console.Old, playtest.Dash, main, main+"_nether")
		w.Server.Console.Stop()
		alice := w.join("Alice", main, playtest.V1_8)
		w.move(alice, main)
		w.ranks(alice, 60)
	})
	t.Run("a copy of the world is beside it", func(t *testing.T) {
		w := newSpigot(t, console.Old, playtest.Dash, main)
		playtest.Must(t, os.CopyFS(filepath.Join(w.dir, "backup"), os.DirFS(filepath.Join(w.dir, main))))
		alice := w.join("Alice", main, playtest.V1_8)
		w.ranks(alice, 60)
		w.Server.Console.Stop()
		w.move(alice, main)
		w.ranks(alice, 50)
	})
	t.Run("its entities lack the tags", func(t *testing.T) {
		for _, dialect := range []console.Dialect{console.Old, console.New} {
			w := newSpigot(t, dialect, playtest.Dash, main)
			w.Server.Console.SetWorld("Alice", console.World{Main: true})
			w.ranks(w.Join("Alice", playtest.V1_8), 60)
		}
	})
	t.Run("vanilla", func(t *testing.T) {
		w := spigot{World: playtest.NewWorld(t, playtest.Dash)}
		alice := w.Join("Alice", playtest.V1_8)
		w.ranks(alice, 60)
		w.Server.Console.Stop()
		w.move(alice, main)
		w.ranks(alice, 50)
	})
}

func TestAnUpgradeTiesACourseToTheWorldWhereItIsRun(t *testing.T) {
	for _, folders := range [][]string{{main, "flat", "Parkour"}, nil} {
		w := newSpigot(t, console.Old, playtest.Admins+playtest.Dash, folders...)
		w.ranks(w.join("Bob", main, playtest.V1_8), 50) // a time from before
		revision := w.Library().Catalog().ByID("dash").Revision
		w.upgrade()
		w.Stop()
		w.Start() // a restart before anybody has run it

		alice := w.join("Alice", "Parkour", playtest.V1_8)
		alice.Hears("Finished Dash in " + alice.Dash(60) + " (rank 2)")
		w.AwaitLog("now tied to the world")
		w.ranksNowhere(alice, main, "Parkour")

		w.Stop()
		w.Start()
		alice = w.join("Alice", "Parkour", playtest.V1_8)
		w.ranksNowhere(alice, main, "Parkour")
		alice.Ask("/ta course spawn dash", "Dash")
		if folders != nil {
			w.Configure(playtest.Admins + parkour) // what an owner would now write
			playtest.Must(t, w.Sidecar.Reload())
		}
		alice.Ask("/ta top dash", "1. Bob 00:02.500")
		if now := w.Library().Catalog().ByID("dash").Revision; now != revision {
			t.Errorf("the revision went from %s to %s", revision, now)
		}
	}
}

func TestAnAdminCorrectsATie(t *testing.T) {
	w := newSpigot(t, console.Old, playtest.Admins+playtest.Dash, main, "flat", "Parkour")
	w.upgrade()
	alice := w.join("Alice", "flat", playtest.V1_8)
	w.ranks(alice, 80)
	w.AwaitLog("/ta course world dash")

	w.move(alice, "Parkour")
	w.Eventually("the tie", func() bool {
		playtest.Must(t, alice.Type("/ta course world dash"))
		time.Sleep(300 * time.Millisecond)
		return slices.Contains(alice.Messages(), "Dash is now in minecraft:parkour, with its times.")
	})
	alice.Ask("/ta top dash", "1. Alice 00:04.000")
	w.ranksNowhere(alice, "flat", "Parkour")
}

func TestPadsActOnlyInTheirOwnWorld(t *testing.T) {
	w := newSpigot(t, console.Old, "", main, "Parkour")
	worldtest.Write(filepath.Join(w.dir, "Parkour"), worldtest.V1_12, worldtest.Start(3, 63, 0, "Dash"), worldtest.Finish(40, 63, 0, "Dash"))
	w.Configure("[pads]\nworlds = ['Parkour']\n")
	playtest.Must(t, w.Sidecar.Reload())
	w.AwaitLog("pads changed")
	alice := w.join("Alice", "Parkour", playtest.V1_8)
	w.ranks(alice, 60)
	w.ranksNowhere(alice, main, "Parkour")
}

func TestAHologramFromBeforeTheUpgradeStaysInSight(t *testing.T) {
	w := newSpigot(t, console.Old, playtest.Dash+playtest.DashHologram, main, "Parkour")
	w.upgrade()
	w.put("Bob", "Parkour")
	bob := w.JoinViewer("Bob")
	bob.Dash(60)
	w.AwaitLog("now tied to the world")
	w.Eventually("the hologram", func() bool {
		seen := bob.Look().Entities
		return len(seen) > 1 && strings.HasPrefix(seen[1].Name, "1. Bob")
	})
}
