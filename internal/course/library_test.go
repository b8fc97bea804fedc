package course_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "tasidecar/internal/course"

	wt "tasidecar/internal/sim/worldtest"
	"tasidecar/timing"
)

func TestOpenWritesNothing(t *testing.T) {
	s := newSite(t)
	s.open(dash)
	if _, err := os.Stat(filepath.Join(s.dir, "data")); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("data_dir: got %v, want it absent", err)
	}
}

func TestAScanReportsWhatChanged(t *testing.T) {
	s := newSite(t)
	library := s.open("")
	s.build("world", wt.Start(1, 5, 1, "a"), wt.Finish(9, 5, 1, "a"), wt.Start(1, 5, 2, "b"), wt.Finish(9, 5, 2, "b"))
	s.equal(s.scan(library), Report{Regions: 2, Read: 2, Pads: 4, Courses: 2, Added: []string{"a", "b"}})
	s.equal(s.scan(s.open("")), Report{Regions: 2, Pads: 4, Courses: 2})
	s.build("world", wt.Start(1, 5, 1, "a"), wt.Finish(10, 5, 1, "a"), wt.Start(1, 5, 2, "b"))
	s.equal(s.scan(library), Report{Regions: 2, Read: 1, Pads: 3, Courses: 1, Changed: []string{"a"}, Removed: []string{"b"}})
}

func TestAScanThatFindsTheSamePadsKeepsTheCatalog(t *testing.T) {
	s := newSite(t)
	library := s.open("")
	s.build("world", wt.Start(1, 5, 1, "a"), wt.Finish(9, 5, 1, "a"))
	s.scan(library)
	before := library.Catalog()
	s.build("world", wt.Start(1, 5, 1, "a"), wt.Finish(9, 5, 1, "a")) // as an autosave does
	s.scan(library)
	s.equal(library.Catalog() == before, true)

	s.build("world", wt.Start(1, 5, 1, "a"), wt.Finish(9, 5, 1, "a"), wt.Start(1, 5, 2, "alone"))
	s.scan(library)
	s.equal(len(library.Catalog().StrayPads()), 1)
}

func TestDamageRemovesNoCourse(t *testing.T) {
	s := newSite(t)
	s.build("world", wt.Start(1, 5, 1, "a"), wt.Finish(9, 5, 1, "a"))
	want := s.scanned("").All()
	wt.WriteStored(filepath.Join(s.dir, "world"), map[[2]int][]byte{{0, 0}: {2, 0x78, 0x9c}})

	restarted := s.open("")
	s.equal(len(s.scan(restarted).Damaged), 1)
	s.equal(restarted.Catalog().All(), want)

	wt.WriteFile(filepath.Join(s.dir, "data", PadsFile), []byte(`{"version":1,"regi`))
	s.check(restarted.SetConfig(s.config("")))
	s.scan(restarted)
	s.equal(s.open("").Catalog().All(), want)
}

func TestTheServiceTakesUpAScanFromTheShell(t *testing.T) {
	s := newSite(t)
	reloading, scanning := s.open(""), s.open("")
	s.build("world", wt.Start(1, 5, 1, "a"), wt.Finish(9, 5, 1, "a"))
	s.scanned("")
	s.check(reloading.SetConfig(s.config("")))
	s.equal(ids(reloading.Catalog()), "a")
	s.equal(s.scan(scanning), Report{Regions: 2, Pads: 2, Courses: 1, Added: []string{"a"}})

	unlisted := s.config("")
	unlisted.Worlds = nil
	s.check(reloading.SetConfig(unlisted))
	s.equal(ids(reloading.Catalog()), "")
	_, err := reloading.Scan(t.Context(), nil)
	s.equal(err, ErrNoWorlds)
}

func TestFilesOfFormat1(t *testing.T) {
	s := newSite(t)
	cfg := s.config("")
	cfg.DataDir, cfg.Worlds = "testdata/v1", []string{"/srv/minecraft/world"}
	library, err := Open(cfg)
	s.check(err)
	s.equal(ids(library.Catalog()), "dash lap")
	pads, lap := library.Catalog().ByID("dash"), library.Catalog().ByID("lap")
	s.equal([]any{pads.Name, pads.Start, pads.Finish, pads.Revision}, []any{"&bDash", timing.Zone{block(8, 5, 8)}, timing.Zone{block(28, 5, 8)}, "ygihquo2f4"})
	line := timing.Zone{{From: [3]int{0, 5, 0}, To: [3]int{1, 6, 2}}}
	s.equal([]any{lap.Name, lap.World, lap.Start, lap.Finish, lap.Checkpoints, lap.Spawn},
		[]any{"&e周回", "minecraft:the_nether", line, line, []timing.Zone{{block(9, 5, 9)}}, &Spawn{X: 0.5, Y: 5, Z: 1.5, Facing: true, Yaw: -90, Pitch: 10}})
}

func TestMarksOfFormat2(t *testing.T) {
	s := newSite(t)
	cfg := s.config("")
	cfg.DataDir = "testdata/v2"
	library, err := Open(cfg)
	s.check(err)
	tower := library.Catalog().ByID("pdhgifxu")
	s.equal([]any{tower.Name, tower.StrictRevision, tower.CheckpointSpawn(0), tower.CheckpointSpawn(1), tower.FallZones, tower.Rules()},
		[]any{"天空の塔", "earlier", (*Spawn)(nil), &Spawn{X: 6.5, Y: 5, Z: 0.5, Facing: true, Yaw: -90}, timing.Zone{block(3, 0, 0)},
			[]string{"fall_below 1.5", "forbid none", "medals gold 30s", "on_first (1)", "strict true"}})
}

func TestMarksOfFormat3(t *testing.T) {
	s := newSite(t)
	cfg := s.config("")
	cfg.DataDir = "testdata/v3"
	library, err := Open(cfg)
	s.check(err)
	tower := library.Catalog().ByID("tower")
	s.equal([]any{tower.Name, tower.FallDistance, tower.Lobby}, []any{"&aTower", 80.0, &Lobby{Spawn: Spawn{X: 0.5, Y: 64, Z: 0.5, Facing: true, Yaw: 90}, World: timing.Overworld}})
}

func TestFilesThatCannotBeUsedAreLeftAlone(t *testing.T) {
	for _, c := range []struct{ file, content, want string }{
		{MarksFile, `{"version":1,"cour`, "restore it from a backup"},
		{MarksFile, `{"version":1,"courses":{"@a":{"name":"x"}}}`, "is not an id"},
		{MarksFile, `{"version":4,"courses":[]}`, "newer tasidecar"},
		{MarksFile, `{"version":2,"courses":{"a":{"rules":{"strict":1}}}}`, "rules.strict: is a number"},
		{PadsFile, `{"version":2}`, "newer tasidecar"},
	} {
		s := newSite(t)
		wt.WriteFile(filepath.Join(s.dir, "data", c.file), []byte(c.content))
		if _, err := Open(s.config("")); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %v, want %q", c.content, err, c.want)
		}
	}
}

// A shell may reach the config through a link that the service does not use.
func TestAScanByAnotherPathToTheSameWorlds(t *testing.T) {
	s := newSite(t)
	s.build("world", wt.Start(1, 5, 1, "a"), wt.Finish(9, 5, 1, "a"))
	s.build("world_nether/DIM-1", wt.Start(1, 5, 1, "b"), wt.Finish(9, 5, 1, "b"))
	service := s.open("")
	s.scan(service)
	linked := site{t, filepath.Join(t.TempDir(), "link")}
	if err := os.Symlink(s.dir, linked.dir); err != nil {
		t.Skip("links cannot be made here:", err)
	}

	shell := linked.open("")
	s.equal(ids(shell.Catalog()), "a b")
	wt.WriteStored(filepath.Join(s.dir, "world_nether", "DIM-1"), map[[2]int][]byte{{0, 0}: {2, 0x78, 0x9c}})
	report := s.scan(shell)
	s.equal([]any{report.Read, len(report.Damaged), ids(shell.Catalog())}, []any{1, 1, "a b"})
	s.check(service.SetConfig(s.config("")))
	s.equal(ids(service.Catalog()), "a b")
}

func TestAHugeFileOfMarksIsRefused(t *testing.T) {
	checkpoints := func(n int) string {
		return `{"version":2,"courses":{"a":{"checkpoints":[` + strings.Repeat("[],", n) + `[]]}}}`
	}
	values := func(list string, n int) string {
		return `{"version":2,"courses":{"a":{` + strings.Replace(list, "...", strings.Repeat("null,", n)+"null", 1) + `}}}`
	}
	for content, want := range map[string]string{
		values(`"start":[...]`, 1_800_000):          "1700000 values",
		values(`"start":[...]`, 100_000):            "over 256 KiB",
		values(`"rules":{"forbid":[...]}`, 100_000): "over 256 KiB",
		checkpoints(MaxCheckpoints):                 "the limits are",
		checkpoints(600_000):                        "lists and objects",
		strings.Repeat(" ", 17<<20) + "{}":          "over 16 MiB",
	} {
		s := newSite(t)
		cfg := s.config("")
		cfg.DataDir = s.dir
		s.check(os.WriteFile(filepath.Join(s.dir, MarksFile), []byte(content), 0o600))
		if _, err := Open(cfg); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %.200v, want %q", err, want)
		}
	}
}
