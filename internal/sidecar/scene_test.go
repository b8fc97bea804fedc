package sidecar

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/records"
	"tasidecar/internal/sim"
	"tasidecar/internal/sim/recordstest"
	"tasidecar/internal/sim/scenetest"
	"tasidecar/timing"
)

const dashHologram = "[[hologram]]\ncourse = \"dash\"\nat = [0, 68, 5]\n"

// viewer is a runner whose screen the test can look at.
type viewer struct {
	runner
	*scenetest.Screen
}

func (w *testWorld) joinViewer(name string) viewer {
	w.t.Helper()
	screen := new(scenetest.Screen)
	client, err := sim.Dial(w.ctx, scenetest.Tap(w.t, w.sidecar.Addr().String(), nil, screen.Take), name, scenetest.Protocol)
	must(w.t, err)
	w.t.Cleanup(client.Close)
	v := viewer{runner{client, w}, screen}
	v.strides(0.5)
	return v
}

// sees waits for exactly these names, from the highest.
func (v viewer) sees(want ...string) scenetest.Seen {
	v.w.t.Helper()
	var seen scenetest.Seen
	defer func() {
		if v.w.t.Failed() {
			v.w.t.Logf("%s has %+v", v.Name, seen)
		}
	}()
	v.w.eventually(fmt.Sprintf("%s to see %q", v.Name, want), func() bool {
		seen = v.Look()
		return slices.EqualFunc(seen.Entities, want, func(e scenetest.Entity, name string) bool { return e.Name == name })
	})
	return seen
}

// seesAgain waits for the same names on new entities.
func (v viewer) seesAgain(before scenetest.Seen) scenetest.Seen {
	v.w.t.Helper()
	v.w.eventually("the scene to be sent again", func() bool { return v.Look().Spawns >= before.Spawns+len(before.Entities) })
	var names []string
	for _, e := range before.Entities {
		names = append(names, e.Name)
	}
	return v.sees(names...)
}

func (v viewer) setsOff() { v.strides(2, 3, 3.5) }

// otherProcess opens the records as a shell command or a second sidecar would.
func (w *testWorld) otherProcess() *records.Store {
	db, err := records.Open(w.ctx, records.Options{DataDir: filepath.Join(filepath.Dir(w.path), "data")})
	must(w.t, err)
	w.t.Cleanup(func() { db.Close() })
	return db
}

func (w *testWorld) finisher(name string, ticks int) runner {
	r := w.join(name, v1_8)
	r.hears(r.dash(ticks))
	return r
}

func (w *testWorld) setHidden(name string, hidden bool) {
	records := w.otherProcess()
	player, err := records.FindPlayer(w.ctx, name)
	must(w.t, err)
	_, err = records.SetHidden(w.ctx, player.ID, hidden)
	must(w.t, err)
}

func TestAGhostRunsWithTheRunnerAndLeavesNothingBehind(t *testing.T) {
	w := newWorld(t, dash)
	w.finisher("Alice", 70) // half a block a tick
	bob := w.joinViewer("Bob")
	bob.setsOff()
	bob.ask("/ta ghost", "Your ghost is off")
	if seen := bob.Look(); seen.Spawns+seen.Particles+len(seen.Cues) > 0 {
		t.Fatalf("nobody asked for %+v", seen)
	}

	bob.ask("/ta ghost ALICE", "ghost of Alice")
	bob.sees("Alice 00:03.500")
	for range 29 {
		bob.strides(3.5)
	}
	w.eventually("the ghost to be where Alice was at tick 30", func() bool { return bob.Look().Entities[0].Pos.X >= 18 })
	// It runs ahead by two ticks and a ping, which is at most ten more.
	if ghost := bob.Look().Entities[0]; ghost.Pos.X > 24 || ghost.Yaw != -90 || !ghost.Visible {
		t.Errorf("the ghost is %+v", ghost)
	}
	bob.ask("/ta cancel", "is over")
	bob.sees()

	bob.setsOff()
	bob.sees("Alice 00:03.500")
	bob.ask("/ta ghost off", "Your ghost is off")
	bob.sees()

	bob.ask("/ta ghost record", "ghost of the record")
	bob.sees("Alice 00:03.500")
	w.configure(dash + "ghosts = false\n")
	must(t, w.sidecar.Reload())
	bob.hears("Ghosts are turned off on Dash")
	if seen := bob.sees(); len(seen.Faults) > 0 {
		t.Error(seen.Faults)
	}

	w.configure(dash)
	w.stop()
	w.start()
	bob = w.joinViewer("Bob")
	bob.setsOff()
	bob.sees("Alice 00:03.500")
}

func TestHiddenStruckAndImportedTimesHaveNoGhost(t *testing.T) {
	w := newWorld(t, dash)
	w.finisher("Alice", 50)
	w.finisher("Carol", 60)
	bob := w.joinViewer("Bob")
	bob.ask("/ta ghost best", "no such time yet")
	bob.ask("/ta ghost Nobody", "No player here is named Nobody")
	bob.ask("/ta ghost record", "ghost of the record")
	bob.setsOff()
	bob.sees("Alice 00:02.500")

	w.setHidden("Alice", true)
	bob.sees("Carol 00:03.000")
	bob.ask("/ta ghost Alice", "No player here is named Alice")

	db := w.otherProcess()
	page, err := db.Board(w.ctx, records.BoardQuery{Board: records.CourseBoard("dash", records.CurrentSeason)})
	must(t, err)
	_, err = db.SetStruck(w.ctx, page.Rows[0].Best.ID, true)
	must(t, err)
	bob.sees()

	_, err = db.Import(w.ctx, recordstest.Runs(records.Finish{Name: "Dave", Course: "dash", Time: time.Second}), records.ImportOptions{})
	must(t, err)
	bob.setsOff()
	bob.hears("that time was imported")
	bob.sees()
}

func TestTheServerGetsNotOneByteMoreAndTheTimeIsTheSame(t *testing.T) {
	play := func(config string, withScene bool) (received [][]byte) {
		w := newWorld(t, config)
		w.finisher("Alice", 70)
		w.stop()
		var mu sync.Mutex
		server, err := sim.StartServer(sim.ServerOptions{OnPacket: func(_ *sim.Player, payload []byte) {
			mu.Lock()
			defer mu.Unlock()
			received = append(received, bytes.Clone(payload))
		}})
		must(t, err)
		defer server.Close()
		w.server = server
		w.configure(config)
		w.start()

		bob := w.joinViewer("Bob")
		act := func(id int32) {
			for _, kind := range []protocol.Kind{protocol.Interact, protocol.PickEntity} {
				must(t, bob.Send(append(protocol.AppendVarInt(bob.Version.AppendID(nil, kind), id), 1, 0)))
			}
		}
		if withScene {
			bob.ask("/ta ghost record", "ghost of the record")
			bob.sees("Dash", "1. Alice 00:03.500", "You have no time here yet")
		}
		bob.strides(2, 3)
		for i := 1; i < 60; i++ {
			bob.strides(3.5 + float64(i)*0.6)
		}
		if withScene {
			for _, e := range bob.sees("Dash", "1. Alice 00:03.500", "You have no time here yet", "Alice 00:03.500").Entities {
				act(e.ID)
			}
		}
		act(42) // one of the server's
		bob.strides(40.5)
		bob.hears("Finished Dash in 00:03.000")
		bob.Close()
		must(t, server.AwaitGone(w.ctx, "Bob"))
		w.stop()
		return received
	}
	plain, full := play(dash, false), play(dash+dashHologram+"[scene]\nsounds = true\ntitles = true\n", true)
	if len(plain) < 120 || !slices.EqualFunc(plain, full, bytes.Equal) {
		t.Errorf("the server got\n%x\nand with the scene\n%x", plain, full)
	}
}

func TestAHologramFollowsTheRecords(t *testing.T) {
	w := newWorld(t, dash+dashHologram+"rows = 2\n")
	bob := w.joinViewer("Bob")
	bob.sees("Dash", "No times yet")
	w.finisher("Alice", 50)
	w.finisher("Carol", 60)
	bob.hears(bob.dash(70))
	before := bob.sees("Dash", "1. Alice 00:02.500", "2. Carol 00:03.000", "Your best: 00:03.500 (rank 3)")

	_, err := w.otherProcess().Record(w.ctx, records.Finish{
		Key: [16]byte{1}, Player: [16]byte{1}, Name: "&cD§ka\n{rank}", Course: "dash", Time: 2800 * time.Millisecond, At: time.Now(),
		Revision: w.sidecar.settings.Load().Catalog.ByID("dash").Revision,
	})
	must(t, err)
	after := bob.sees("Dash", "1. Alice 00:02.500", "2. &cDka {rank} 00:02.800", "Your best: 00:03.500 (rank 4)")
	if after.Spawns != before.Spawns || after.Namings != before.Namings+2 {
		t.Errorf("two lines differ, but %+v became %+v", before, after)
	}

	w.setHidden("Alice", true)
	must(t, bob.SetLocale("ja_jp"))
	bob.sees("Dash", "1位 &cDka {rank} 00:02.800", "2位 Carol 00:03.000", "自己ベスト: 00:03.500（3位）")

	w.configure(dash + dashHologram + "rows = 1\n[messages.ja]\nhologram_course = \"{course}\\n---\"\nhologram_row = \"{time}\"\nhologram_own = \"\"\n")
	must(t, w.sidecar.Reload())
	bob.sees("Dash", "---", "00:02.800")
	w.configure(dash)
	must(t, w.sidecar.Reload())
	bob.sees()
}

func TestTheSceneComesBack(t *testing.T) {
	w := newWorld(t, dash+dashHologram)
	bob := w.joinViewer("Bob")
	player := w.server.Player("Bob")
	seen := bob.sees("Dash", "No times yet")

	must(t, player.Respawn(timing.Overworld, at(-1)))
	seen = bob.seesAgain(seen)

	must(t, player.Reconfigure())
	seen = bob.seesAgain(seen)

	bob.Forget()
	must(t, player.Send(append(bob.Version.AppendID(nil, protocol.Chunk), make([]byte, 50_000)...)))
	seen = bob.seesAgain(seen)

	must(t, player.Respawn("minecraft:the_nether", at(-2)))
	bob.sees()
	must(t, player.Respawn(timing.Overworld, at(-3)))
	seen = bob.seesAgain(seen)

	bob.teleport(-60)
	bob.sees()
	bob.teleport(-45)
	if seen = bob.seesAgain(seen); len(seen.Faults) > 0 {
		t.Error(seen.Faults)
	}
}

func TestAdminsPlaceHolograms(t *testing.T) {
	const cup = "[[event]]\nid = \"cup\"\nname = \"Winter Cup\"\ncourses = [\"dash\"]\nfrom = \"2020-01-01 00:00\"\nto = \"2999-01-01 00:00\"\n"
	w := newWorld(t, "[chat]\nadmins = [\"Ann\"]\n"+dash+cup+"[[hologram]]\ncourse = \"gone\"\nat = [-200, 66, 0]\n")
	w.finisher("Bob", 50).ask("/ta hologram dash", "Only the timer's admins")
	ann := w.joinViewer("Ann")
	ann.ask("/ta hologram remove", "Stand by the hologram")
	ann.ask("/ta hologram event nope", "no event named nope")
	ann.ask("/ta hologram event Winter Cup", "Hologram 1 is placed")
	ann.sees("Winter Cup", "1. Bob 00:02.500 (courses: 1)", "You have no time here yet")

	ann.teleport(-100)
	ann.ask("/ta hologram overall", "Hologram 2 is placed")
	ann.ask("/ta hologram list", "2: overall at -100 67 0 in overworld")
	ann.hears("gone (not shown")
	ann.teleport(-200)
	ann.ask("/ta hologram move", "in the config, at line")
	ann.ask("/ta hologram move ２", "Hologram 2 is moved")
	ann.ask("/ta hologram remove 1", "Hologram 1 is removed")

	w.stop()
	w.start()
	ann = w.joinViewer("Ann")
	ann.ask("/ta hologram remove 1", "Stand by the hologram")
	ann.teleport(-190)
	if seen := ann.sees("Overall ranking", "1. Bob 100 points", "You have no time here yet"); seen.Entities[0].Pos.X != -200 {
		t.Errorf("it is at %v", seen.Entities[0].Pos)
	}

	file := filepath.Join(filepath.Dir(w.path), "data", "marked-holograms.json")
	must(t, os.WriteFile(file, []byte("{damaged"), 0o600))
	ann.ask("/ta hologram dash", "restore it from a backup")
	if kept, _ := os.ReadFile(file); string(kept) != "{damaged" {
		t.Errorf("the damaged file became %q", kept)
	}
}

func TestEachFinishHasOneCue(t *testing.T) {
	course := dash + "checkpoints = [{ from = [20, 64, -2], to = [20, 67, 2] }]\nmedals = { gold = \"2.5s\" }\n"
	w := newWorld(t, course+"[scene]\nsounds = true\ntitles = true\n[scene.sound]\nfinish = \"pack:done\"\n")
	w.finisher("Alice", 45)
	bob := w.joinViewer("Bob")
	for i, c := range []struct {
		ticks int
		cue   string
	}{
		{70, "entity.player.levelup|Personal best! Dash |00:03.500"},
		{80, "pack:done|Dash +0.500|00:04.000"},
		{50, "entity.firework_rocket.twinkle|New medal: gold! Dash -1.000|00:02.500"},
		{40, "ui.toast.challenge_complete|Course record! Dash -0.250|00:02.000"},
	} {
		bob.teleport(0.25 * float64(i+1))
		bob.dash(c.ticks)
		w.eventually("two cues", func() bool { return len(bob.Look().Cues) == 6*(i+1) })
		if got := strings.Join(bob.Look().Cues[6*i:], "|"); !strings.HasPrefix(got, "block.note_block.pling|1/1 00:0") || !strings.HasSuffix(got, "||"+c.cue) {
			t.Errorf("after %d ticks: %s", c.ticks, got)
		}
	}
}

func TestAnOutlineIsForOneAdmin(t *testing.T) {
	w := newWorld(t, "[chat]\nadmins = [\"Ann\"]\n"+dash)
	ann, bob := w.joinViewer("Ann"), w.joinViewer("Bob")
	must(t, ann.Type("/ta course show dash"))
	w.eventually("particles", func() bool { return ann.Look().Particles > 200 })
	if bob.ask("/ta help", "Time attack"); bob.Look().Particles > 0 {
		t.Error("Bob saw the outline")
	}
}
