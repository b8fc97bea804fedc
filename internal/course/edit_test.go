package course_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	. "tasidecar/internal/course"

	wt "tasidecar/internal/sim/worldtest"
	"tasidecar/timing"
)

const overworld, end = timing.Overworld, "minecraft:the_end"

func start(x int) func(*Marks)        { return func(m *Marks) { m.Start = timing.Zone{block(x, 5, 1)} } }
func finish(x int) func(*Marks)       { return func(m *Marks) { m.Finish = timing.Zone{block(x, 5, 1)} } }
func rename(name string) func(*Marks) { return func(m *Marks) { m.Name = name } }

func set(key string, value any) func(*Marks) { return func(m *Marks) { m.Rules[key] = value } }

func checkpoint(x int) func(*Marks) {
	return func(m *Marks) {
		m.Checkpoints = append(m.Checkpoints, Checkpoint{Zone: timing.Zone{block(x, 5, 1)}})
	}
}

func plan(l *Library, name, world string, change func(*Marks)) (*Edit, error) {
	c := l.Catalog().FindWithDrafts(name)
	if c == nil {
		c = &Course{Course: timing.Course{ID: IDFor(name)}, Name: name}
	}
	return l.Plan(c, world, change)
}

func (s site) try(l *Library, name, world string, change func(*Marks)) (*Edit, error) {
	edit, err := plan(l, name, world, change)
	if err != nil {
		return nil, err
	}
	return edit, l.Apply(s.Context(), edit)
}

func (s site) edit(l *Library, name, world string, change func(*Marks)) *Edit {
	s.Helper()
	edit, err := s.try(l, name, world, change)
	s.check(err)
	return edit
}

func (s site) refused(want error) func(*Edit, error) {
	return func(_ *Edit, err error) {
		s.Helper()
		if !errors.Is(err, want) {
			s.Errorf("got %v, want %v", err, want)
		}
	}
}

func (s site) apply(l *Library) func(*Edit, error) {
	return func(edit *Edit, err error) {
		s.Helper()
		s.check(err)
		s.check(l.Apply(s.Context(), edit))
	}
}

// add gives the course of that name, whether or not it could add it.
func (s site) add(l *Library, m Marks) (*Course, error) {
	edit, err := l.PlanAdd(m.Name, m)
	if err == nil {
		err = l.Apply(s.Context(), edit)
	}
	return l.Catalog().FindWithDrafts(m.Name), err
}

func whole(name string) Marks {
	return Marks{Name: name, World: overworld, Start: timing.Zone{block(0, 5, 0)}, Finish: timing.Zone{block(9, 5, 0)}}
}

func TestMarkingACourse(t *testing.T) {
	s := newSite(t)
	s.equal(s.edit(s.open(""), "&c天空の塔", end, start(1)).After.Need(), NeedsFinish)

	library := s.open("") // The draft outlives a restart.
	s.equal(ids(library.Catalog()), "")
	s.equal(s.edit(library, "天空の塔", end, finish(1)).After.Need(), NeedsCheckpoint)
	s.equal(s.edit(library, "pdhgifxu", end, checkpoint(9)).After.Need(), Ready)
	s.equal(library.Catalog().ByID("pdhgifxu").Typed(), "天空の塔")
	s.edit(library, "天空の塔", "", rename("&aTower"))
	s.edit(library, "TOWER", "", set("forbid", timing.Effects))

	course := library.Catalog().ByID("pdhgifxu")
	s.equal([]any{course.Name, course.World, course.Checkpoints, course.Forbid, course.StartOn, course.Source},
		[]any{"&aTower", end, []timing.Zone{{block(9, 5, 1)}}, timing.Effects, timing.StartOnLeave, FromGame})
	s.equal(s.open("").Catalog().ByID("pdhgifxu"), course)
	s.equal(s.open("[[course]]\nid = 'Tower'\nstrict = true").Catalog().ByID("pdhgifxu").Strictness, timing.StrictAlways)

	s.apply(library)(library.PlanRemoval("pdhgifxu"))
	s.equal([]string{ids(library.Catalog()), ids(s.open("").Catalog())}, []string{"", ""})
}

func TestMarksAddToPadsAndToTheConfig(t *testing.T) {
	s := newSite(t)
	s.build("world", wt.Start(1, 5, 1, "&aPads"), wt.Finish(9, 5, 1, "Pads"), wt.Start(1, 5, 9, "孤独"))
	library := s.open("course_defaults.practice = true\n" + dash)
	s.scan(library)
	before := library.Catalog().ByID("pads")
	after := s.edit(library, "PADS", overworld, checkpoint(5)).After
	s.equal([]any{after.Name, after.Start, len(after.Checkpoints), after.StartOn}, []any{"&aPads", before.Start, 1, timing.StartOnEnter})
	s.equal(s.edit(library, "dash", overworld, func(m *Marks) { m.Spawn = &Spawn{X: 1} }).After.Spawn, &Spawn{X: 1})
	s.equal(s.edit(library, "dash", "", set("practice", false)).After.Practice, false)

	s.apply(library)(library.PlanRemoval("pads"))
	s.equal(library.Catalog().ByID("pads"), before)

	// A stray pad does not tie its name to its world.
	s.equal(s.edit(library, "孤独", end, finish(0)).After.Need(), NeedsStart)
	s.edit(library, "孤独", end, start(9))
	s.equal(library.Catalog().Find("孤独").World, end)
}

func TestRefusedEditsChangeNothing(t *testing.T) {
	s := newSite(t)
	library := s.open(dash + "name = 'Fast'\nstrict = true\nspawn = [0, 0, 0]")
	s.edit(library, "new", overworld, start(0))
	before := library.Catalog()
	s.refused(ErrInConfig)(s.try(library, "dash", overworld, start(0)))
	s.refused(ErrInConfig)(s.try(library, "dash", "", rename("x")))
	s.refused(ErrInConfig)(s.try(library, "dash", "", set("strict", timing.StrictNever)))
	s.refused(ErrInConfig)(s.try(library, "dash", overworld, func(m *Marks) { m.Spawn = &Spawn{} }))
	s.refused(ErrOtherWorld)(s.try(library, "dash", end, checkpoint(9)))
	s.refused(ErrOtherWorld)(s.try(library, "new", end, finish(9)))
	s.refused(ErrOverlap)(s.try(library, "new", overworld, checkpoint(0)))
	s.refused(ErrBadName)(s.try(library, "&b", overworld, start(0)))
	s.refused(ErrBadName)(s.try(library, "new", "", rename(strings.Repeat("x", MaxName+1))))
	s.refused(ErrNameTaken)(s.try(library, "new", "", rename("&aFAST")))
	s.refused(ErrBadRule)(s.try(library, "new", "", set("teleports", "sometimes")))
	s.refused(ErrNotMarked)(library.PlanRemoval("dash"))

	data := filepath.Join(s.dir, "data")
	s.check(os.RemoveAll(data))
	wt.WriteFile(data, []byte("a file in the folder's place"))
	if _, err := s.try(library, "new", overworld, finish(9)); err == nil {
		t.Error("an edit that could not be saved was accepted")
	}
	if library.Catalog() != before {
		t.Error("the catalog changed")
	}
}

func TestARevisionThatFormat2KeptLastsUntilTheNextChange(t *testing.T) {
	s := newSite(t)
	first, err := s.add(s.open(""), whole("a"))
	s.check(err)
	path := filepath.Join(s.dir, "data", MarksFile)
	saved, err := os.ReadFile(path)
	s.check(err)
	wt.WriteFile(path, []byte(strings.Replace(string(saved), `"name":`, `"kept_revisions":{"`+first.Revision+`":"earlier"},"name":`, 1)))
	library := s.open("")
	s.equal(library.Catalog().ByID("a").Revision, "earlier")

	later := s.edit(library, "a", overworld, finish(30))
	s.equal(later.After.Revision == "earlier", false)
	s.apply(library)(library.PlanUndo(later))
	s.equal(s.open("").Catalog().ByID("a").Revision, "earlier")
}

func TestAddingAWholeCourseOrADraft(t *testing.T) {
	s := newSite(t)
	library := s.open(dash)
	m := whole("&bSky Run")
	m.Checkpoints = []Checkpoint{{Zone: timing.Zone{block(5, 5, 0)}, Spawn: &Spawn{X: 5.5, Y: 5, Z: 0.5}}}
	m.Rules = Rules{"fall_below": new(3.0), "on_finish": []string{"/give {player} cake"}}
	added, err := s.add(library, m)
	s.check(err)
	s.equal([]any{added.ID, added.Need(), added.CheckpointSpawn(0), *added.FallBelow, added.Commands.OnFinish},
		[]any{"sky_run", Ready, m.Checkpoints[0].Spawn, 3.0, []string{"give {player} cake"}})
	s.equal(s.open(dash).Catalog().ByID("sky_run"), added)

	draft, err := s.add(library, Marks{Name: "塔", Start: m.Start})
	s.equal([]any{draft.Need(), err}, []any{NeedsFinish, nil})
	for _, name := range []string{"sky run", "DASH", "塔"} {
		existing, err := s.add(library, whole(name))
		s.equal([]any{existing, err}, []any{library.Catalog().FindWithDrafts(name), ErrNameTaken})
	}
	m.Name, m.Rules["on_finish"] = "other", []string{"say {what}"}
	s.refused(ErrBadRule)(library.PlanAdd(m.Name, m))
}

func TestTheServiceTakesUpAndKeepsWhatAShellHasSaved(t *testing.T) {
	s := newSite(t)
	service, shell := s.open(""), s.open("")
	s.edit(service, "mine", overworld, start(0))
	stale, err := plan(service, "both", overworld, start(0))
	s.check(err)
	for _, name := range []string{"a", "both"} {
		_, err = s.add(shell, whole(name))
		s.check(err)
	}
	s.equal(service.Apply(t.Context(), stale), ErrChanged)
	s.edit(service, "mine", overworld, finish(9))
	s.equal(ids(s.open("").Catalog()), "a both mine")

	_, err = s.add(shell, whole("b"))
	s.check(err)
	s.check(service.Refresh())
	taken := service.Catalog()
	s.check(service.Refresh())
	s.equal([]any{ids(taken), service.Catalog() == taken}, []any{"a b both mine", true})

	path, damaged := filepath.Join(s.dir, "data", MarksFile), []byte(`{"version":2,"cour`)
	wt.WriteFile(path, damaged)
	_, err = s.try(service, "mine", overworld, finish(8))
	s.equal([]bool{errors.Is(err, ErrDamaged), errors.Is(service.Refresh(), ErrDamaged), service.Refresh() == nil}, []bool{true, true, true})
	left, err := os.ReadFile(path)
	s.equal([]any{left, err, service.Catalog() == taken}, []any{damaged, nil, true})
}

func TestScansEditsAndReloadsAtOnceLoseNothing(t *testing.T) {
	s := newSite(t)
	s.build("world", wt.Start(1, 5, 1, "a"), wt.Finish(9, 5, 1, "a"))
	service, shell, cfg := s.open(""), s.open(""), s.config("")
	var group sync.WaitGroup
	for i := range 4 {
		group.Go(func() {
			library := []*Library{service, shell}[i%2]
			_, startErr := s.try(library, fmt.Sprint("m", i), overworld, start(0))
			_, scanErr := library.Scan(t.Context(), nil)
			_, finishErr := s.try(library, fmt.Sprint("m", i), overworld, finish(9))
			if err := errors.Join(startErr, scanErr, finishErr, service.SetConfig(cfg)); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	s.equal(ids(service.Catalog()), "a m0 m1 m2 m3")
	s.equal(s.open("").Catalog().All(), service.Catalog().All())
}

func FuzzMarks(f *testing.F) {
	for _, version := range []string{"v1", "v2"} {
		seed, err := os.ReadFile(filepath.Join("testdata", version, MarksFile))
		if err != nil {
			f.Fatal(err)
		}
		f.Add(seed)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte) {
		wt.WriteFile(filepath.Join(dir, MarksFile), data)
		library, err := Open(Settings{Path: filepath.Join(dir, "sidecar.toml"), DataDir: dir})
		if err != nil {
			return
		}
		for _, c := range library.Catalog().All() {
			if library.Catalog().Find(c.ID) != c {
				t.Errorf("%q is not found by its id", c.ID)
			}
		}
	})
}
