package holograms_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"go.uber.org/goleak"

	"tasidecar/internal/records"
	"tasidecar/internal/sim/playtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestAHologramFollowsTheRecords(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash+playtest.DashHologram+"rows = 2\n")
	bob := w.JoinViewer("Bob")
	bob.Sees("Dash", "No times yet")
	w.Finisher("Alice", 50)
	w.Finisher("Carol", 60)
	bob.Hears(bob.Dash(70))
	before := bob.Sees("Dash", "1. Alice 00:02.500", "2. Carol 00:03.000", "Your best: 00:03.500 (rank 3)")

	_, err := w.Records().Record(w.Ctx, records.Finish{
		Key: [16]byte{1}, Player: [16]byte{1}, Name: "&cD§ka\n{rank}", Course: "dash", Time: 2800 * time.Millisecond, At: time.Now(),
		Revision: w.Library().Catalog().ByID("dash").Revision,
	})
	playtest.Must(t, err)
	after := bob.Sees("Dash", "1. Alice 00:02.500", "2. &cDka {rank} 00:02.800", "Your best: 00:03.500 (rank 4)")
	if after.Spawns != before.Spawns || after.Namings != before.Namings+2 {
		t.Errorf("two lines differ, but %+v became %+v", before, after)
	}

	w.SetHidden("Alice", true)
	playtest.Must(t, bob.SetLocale("ja_jp"))
	bob.Sees("Dash", "1位 &cDka {rank} 00:02.800", "2位 Carol 00:03.000", "自己ベスト: 00:03.500（3位）")

	w.Configure(playtest.Dash + playtest.DashHologram + "rows = 1\n[messages.ja]\nhologram_course = \"{course}\\n---\"\nhologram_row = \"{time}\"\nhologram_own = \"\"\n")
	playtest.Must(t, w.Sidecar.Reload())
	bob.Sees("Dash", "---", "00:02.800")
	w.Configure(playtest.Dash)
	playtest.Must(t, w.Sidecar.Reload())
	bob.Sees()
}

func TestAdminsPlaceHolograms(t *testing.T) {
	const cup = "[[event]]\nid = \"cup\"\nname = \"Winter Cup\"\ncourses = [\"dash\"]\nfrom = \"2020-01-01 00:00\"\nto = \"2999-01-01 00:00\"\n"
	w := playtest.NewWorld(t, "[chat]\nadmins = [\"Ann\"]\n"+playtest.Dash+cup+"[[hologram]]\ncourse = \"gone\"\nat = [-200, 66, 0]\n")
	w.Finisher("Bob", 50).Ask("/ta hologram dash", "Only the timer's admins")
	ann := w.JoinViewer("Ann")
	ann.Ask("/ta hologram remove", "Stand by the hologram")
	ann.Ask("/ta hologram event nope", "no event named nope")
	ann.Ask("/ta hologram event Winter Cup", "Hologram 1 is placed")
	ann.Sees("Winter Cup", "1. Bob 00:02.500 (courses: 1)", "You have no time here yet")

	ann.Teleport(-100)
	ann.Ask("/ta hologram overall", "Hologram 2 is placed")
	ann.Ask("/ta hologram list", "2: overall at -100 67 0 in overworld")
	ann.Hears("gone (not shown")
	ann.Teleport(-200)
	ann.Ask("/ta hologram move", "in the config, at line")
	ann.Ask("/ta hologram move ２", "Hologram 2 is moved")
	ann.Ask("/ta hologram remove 1", "Hologram 1 is removed")

	w.Stop()
	w.Start()
	ann = w.JoinViewer("Ann")
	ann.Ask("/ta hologram remove 1", "Stand by the hologram")
	ann.Teleport(-190)
	if seen := ann.Sees("Overall ranking", "1. Bob 100 points", "You have no time here yet"); seen.Entities[0].Pos.X != -200 {
		t.Errorf("it is at %v", seen.Entities[0].Pos)
	}

	file := filepath.Join(filepath.Dir(w.Path), "data", "marked-holograms.json")
	playtest.Must(t, os.WriteFile(file, []byte("{damaged"), 0o600))
	ann.Ask("/ta hologram dash", "restore it from a backup")
	if kept, _ := os.ReadFile(file); string(kept) != "{damaged" {
		t.Errorf("the damaged file became %q", kept)
	}
}
