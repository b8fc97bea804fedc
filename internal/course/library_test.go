package course

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"tasidecar/internal/config"
	wt "tasidecar/internal/world/worldtest"
	"tasidecar/timing"
)

const overworld = timing.Overworld

func (s site) need(want Need) func(Marked, error) {
	return func(marked Marked, err error) {
		s.Helper()
		s.check(err)
		s.equal(marked.Need, want)
	}
}

func (s site) refused(want error) func(Marked, error) {
	return func(_ Marked, err error) {
		s.Helper()
		if !errors.Is(err, want) {
			s.Errorf("got %v, want %v", err, want)
		}
	}
}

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

	wt.WriteFile(filepath.Join(s.dir, "data", padsFile), []byte(`{"version":1,"regi`))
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
	unlisted.Pads.Worlds = nil
	s.check(reloading.SetConfig(unlisted))
	s.equal(ids(reloading.Catalog()), "")
	_, err := reloading.Scan(t.Context(), nil)
	s.equal(err, ErrNoWorlds)
}

func TestScansMarksAndReloadsAtOnceLoseNothing(t *testing.T) {
	s := newSite(t)
	s.build("world", wt.Start(1, 5, 1, "a"), wt.Finish(9, 5, 1, "a"))
	service, shell, cfg := s.open(""), s.open(""), s.config("")
	var group sync.WaitGroup
	for i := range 4 {
		group.Go(func() {
			_, startErr := service.MarkStart(fmt.Sprint("m", i), overworld, block(i, 0, 0))
			_, scanErr := []*Library{service, shell}[i%2].Scan(t.Context(), nil)
			_, finishErr := service.MarkFinish(fmt.Sprint("m", i), overworld, block(i, 0, 9))
			if err := errors.Join(startErr, scanErr, finishErr, service.SetConfig(cfg)); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	s.equal(ids(service.Catalog()), "a m0 m1 m2 m3")
	s.equal(s.open("").Catalog().All(), service.Catalog().All())
}

func TestMarkingACourse(t *testing.T) {
	s := newSite(t)
	s.need(NeedsFinish)(s.open("").MarkStart("&c天空の塔", "minecraft:the_end", block(1, 5, 1)))

	library := s.open("") // The draft outlives a restart.
	s.equal(ids(library.Catalog()), "")
	s.need(NeedsCheckpoint)(library.MarkFinish("天空の塔", "minecraft:the_end", block(1, 5, 1)))
	s.need(Ready)(library.AddCheckpoint("pdhgifxu", "minecraft:the_end", block(9, 5, 1)))
	s.need(Ready)(library.Rename("天空の塔", "&aTower"))
	s.need(Ready)(library.MarkSpawn("tower", "minecraft:the_end", Spawn{X: 1.5, Y: 5, Z: 1.5}))
	marked, err := library.AddCheckpoint("TOWER", "minecraft:the_end", block(9, 5, 9))
	s.check(err)
	s.equal(marked, Marked{ID: "pdhgifxu", Name: "&aTower", Checkpoints: 2, Need: Ready})

	course := library.Catalog().ByID("pdhgifxu")
	s.equal([]any{course.World, course.Checkpoints, course.Spawn, course.StartOn, course.Source},
		[]any{"minecraft:the_end", []timing.Zone{{block(9, 5, 1)}, {block(9, 5, 9)}}, &Spawn{X: 1.5, Y: 5, Z: 1.5}, timing.StartOnLeave, FromGame})
	s.equal(s.open("").Catalog().ByID("pdhgifxu"), course)

	id, err := library.Remove("tower")
	s.check(err)
	s.equal([]string{id, ids(library.Catalog()), ids(s.open("").Catalog())}, []string{"pdhgifxu", "", ""})
}

func TestMarksAddToPadsAndToTheConfig(t *testing.T) {
	s := newSite(t)
	s.build("world", wt.Start(1, 5, 1, "&aPads"), wt.Finish(9, 5, 1, "Pads"), wt.Start(1, 5, 9, "孤独"))
	library := s.open(dash)
	s.scan(library)
	before := library.Catalog().ByID("pads")
	s.need(Ready)(library.AddCheckpoint("PADS", overworld, block(5, 6, 1)))
	s.need(Ready)(library.MarkSpawn("dash", overworld, Spawn{X: 1}))
	after := library.Catalog().ByID("pads")
	s.equal([]any{after.Name, after.Start, len(after.Checkpoints), after.StartOn}, []any{"&aPads", before.Start, 1, timing.StartOnEnter})
	s.equal(library.Catalog().ByID("dash").Spawn, &Spawn{X: 1})

	_, err := library.Remove("pads")
	s.check(err)
	s.equal(library.Catalog().ByID("pads"), before)

	// A stray pad does not tie its name to its world.
	s.need(NeedsStart)(library.MarkFinish("孤独", "minecraft:the_end", block(0, 0, 0)))
	s.need(Ready)(library.MarkStart("孤独", "minecraft:the_end", block(9, 0, 0)))
	s.equal(library.Catalog().Find("孤独").World, "minecraft:the_end")
}

func TestRefusedMarksChangeNothing(t *testing.T) {
	s := newSite(t)
	library := s.open(dash + "name = 'Dash'")
	s.need(NeedsFinish)(library.MarkStart("new", overworld, block(0, 0, 0)))
	before := library.Catalog()
	s.refused(ErrInConfig)(library.MarkStart("dash", overworld, block(0, 0, 0)))
	s.refused(ErrInConfig)(library.Rename("dash", "x"))
	s.refused(ErrOtherWorld)(library.AddCheckpoint("dash", "minecraft:the_end", block(9, 0, 0)))
	s.refused(ErrOtherWorld)(library.MarkFinish("new", "minecraft:the_end", block(9, 0, 0)))
	s.refused(ErrOverlap)(library.AddCheckpoint("new", overworld, block(0, 0, 0)))
	s.refused(ErrBadName)(library.MarkStart("&b", overworld, block(0, 0, 0)))
	s.refused(ErrBadName)(library.Rename("new", strings.Repeat("x", config.MaxName+1)))
	_, err := library.Remove("dash")
	s.equal(err, ErrNotMarked)

	data := filepath.Join(s.dir, "data")
	s.check(os.RemoveAll(data))
	wt.WriteFile(data, []byte("a file in the folder's place"))
	if _, err := library.MarkFinish("new", overworld, block(9, 0, 0)); err == nil {
		t.Error("a mark that could not be saved was accepted")
	}
	if library.Catalog() != before {
		t.Error("the catalog changed")
	}
}

func TestFilesOfFormat1(t *testing.T) {
	s := newSite(t)
	cfg := s.config("")
	cfg.DataDir, cfg.Pads.Worlds = "testdata/v1", []string{"/srv/minecraft/world"}
	library, err := Open(cfg)
	s.check(err)
	s.equal(ids(library.Catalog()), "dash lap")
	pads, lap := library.Catalog().ByID("dash"), library.Catalog().ByID("lap")
	s.equal([]any{pads.Name, pads.Start, pads.Finish, pads.Revision}, []any{"&bDash", timing.Zone{block(8, 5, 8)}, timing.Zone{block(28, 5, 8)}, "ygihquo2f4"})
	line := timing.Zone{{From: [3]int{0, 5, 0}, To: [3]int{1, 6, 2}}}
	s.equal([]any{lap.Name, lap.World, lap.Start, lap.Finish, lap.Checkpoints, lap.Spawn},
		[]any{"&e周回", "minecraft:the_nether", line, line, []timing.Zone{{block(9, 5, 9)}}, &Spawn{X: 0.5, Y: 5, Z: 1.5, Facing: true, Yaw: -90, Pitch: 10}})
}

func TestFilesThatCannotBeUsedAreLeftAlone(t *testing.T) {
	for _, c := range []struct{ file, content, want string }{
		{markedFile, `{"version":1,"cour`, "restore it from a backup"},
		{markedFile, `{"version":1,"courses":{"@a":{"name":"x"}}}`, "is not an id"},
		{markedFile, `{"version":2,"courses":[]}`, "newer tasidecar"},
		{padsFile, `{"version":2}`, "newer tasidecar"},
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
