package sidecar

import (
	"fmt"
	"testing"

	"tasidecar/internal/config"
	"tasidecar/internal/course"
	"tasidecar/timing"
)

const builders = "[chat]\nadmins = [\"Alice\", \"Bob\"]\n"

// saved reads a course or a draft from the disk, as the next start would.
func (w *testWorld) saved(name string) *course.Course {
	w.t.Helper()
	return w.shellLibrary().Catalog().FindWithDrafts(name)
}

func (w *testWorld) shellLibrary() *course.Library {
	cfg, err := config.LoadForShell(w.path)
	must(w.t, err)
	library, err := course.Open(cfg.CourseSettings())
	must(w.t, err)
	return library
}

// wantCheckpoints compares the x at which each checkpoint's spawn is.
func (w *testWorld) wantCheckpoints(name string, want ...float64) {
	w.t.Helper()
	var got []float64
	c := w.saved(name)
	for i := range c.Checkpoints {
		got = append(got, c.CheckpointSpawn(i).X)
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		w.t.Fatalf("the checkpoints are at %v, want %v", got, want)
	}
}

// edits joins afresh each time, since a test types faster than the limit on commands allows.
func (w *testWorld) edits(x float64, commandsAndAnswers ...string) {
	w.t.Helper()
	alice := w.join("Alice", v1_8)
	alice.teleport(x)
	for i := 0; i < len(commandsAndAnswers); i += 2 {
		alice.ask("/ta course "+commandsAndAnswers[i], commandsAndAnswers[i+1])
	}
	alice.quit()
}

func newTower(t *testing.T, config string) *testWorld {
	w := newWorld(t, builders+config)
	w.edits(0.6, "start Sky Tower", "Began a new course: Sky Tower")
	w.edits(30.5, "finish sky tower 0", "ready to run")
	return w
}

func TestEditingCheckpointsOneByOne(t *testing.T) {
	w := newTower(t, "")
	w.edits(10.5, "checkpoint Sky Tower", "Checkpoint 1 of 1",
		"checkpoint Sky Tower", "Checkpoint 1 is on this spot already")
	w.edits(20.5, "checkpoint Sky Tower ０", "Checkpoint 2 of 2")
	w.edits(15.5, "insert Sky Tower checkpoint 2", "Checkpoint 2 of 3", "insert Sky Tower 5", "no checkpoint 5. The course has 3")
	w.wantCheckpoints("sky_tower", 10.5, 15.5, 20.5)
	w.edits(16.5, "move Sky Tower 2", "Checkpoint 2 of 3", "move Sky Tower 3 to 1", "Checkpoint 3 is now checkpoint 1 of 3")
	w.wantCheckpoints("sky_tower", 20.5, 10.5, 16.5)
	w.edits(11.5, "remove Sky Tower checkpoint 1", "Checkpoint 1 is removed. Checkpoints left: 2",
		"spawn Sky Tower checkpoint 1", "spawn of checkpoint 1",
		"spawn Sky Tower checkpoint 2", "checkpoint 2 is outside it",
		"undo", "Undone: /ta course spawn Sky Tower checkpoint 2",
		"info Sky Tower", "Checkpoint 2: 15 64 -1 .. 17 66 1, spawn 16.5 64.0 0.5")
	w.wantCheckpoints("sky_tower", 11.5, 16.5)

	w.edits(5, "undo", "Undone", "undo", "Undone", "undo", "Undone", "undo", "Undone", "undo", "Undone", "undo", "Undone")
	w.wantCheckpoints("sky_tower", 10.5)
	w.edits(5, "undo", "Undone", "undo", "still needs a finish", "undo", "start Sky Tower", "undo", "no edit to undo", "list", "no courses")
}

func TestNoEditIgnoresExtraWords(t *testing.T) {
	w := newTower(t, "")
	w.edits(10.5, "checkpoint Sky Tower", "Checkpoint 1 of 1")
	before := fmt.Sprint(w.saved("sky_tower").Course)
	for _, command := range []string{
		"remove sky_tower now", "remove sky_tower checkpoint 1 now", "remove sky_tower spawn now", "finish sky_tower 1 now", "finish sky_tower now",
		"checkpoint sky_tower now", "insert sky_tower 1 1 now", "move sky_tower 1 to 1 now", "spawn sky_tower now", "corner now",
		`start "sky_tower" now`, "set sky_tower fall_zones 1 now", "undo now", "list now", "info sky_tower now", "show sky_tower now", "confirm now",
	} {
		alice := w.join("Alice", v1_8)
		alice.ask("/ta course "+command, "now")
		alice.ask("/ta course confirm", "no longer open")
		alice.quit()
	}
	if after := fmt.Sprint(w.saved("sky_tower").Course); after != before {
		t.Errorf("the course changed from %s to %s", before, after)
	}
}

func TestAMistypedNameBeginsNoCourseUnasked(t *testing.T) {
	w := newTower(t, "")
	w.edits(50.5, "start Sky Towre", "No course is named Sky Towre. Did you mean Sky Tower?",
		"start Sky Tower wide", "No course is named Sky Tower wide. Did you mean Sky Tower?",
		"checkpoint sky_towr 2", "Did you mean Sky Tower?",
		"spawn cave", "No course is named cave",
		"finish cave", "would begin a new course: cave",
		"list", "Courses and drafts: 1",
		"confirm", "Began a new course: cave",
		"list", "cave (cave) - draft")
}

func TestNamesWithSpacesNumbersAndJapanese(t *testing.T) {
	w := newWorld(t, builders)
	w.edits(0.6, "start　天空の塔　２", "Began a new course: 天空の塔", "start 「天空の塔 2」", "Did you mean 天空の塔?", "confirm", "Began a new course: 天空の塔 2")
	w.edits(9.5, "finish 天空の塔 2", `Use quotes: /ta course finish "天空の塔 2" or /ta course finish "天空の塔" 2`,
		`finish "天空の塔 2"`, "天空の塔 2 is ready", "name 天空の塔_2 天空の塔", "Another course has that name",
		`name 天空の塔_2 "&6Big Tower"`, "Big Tower is ready")
	if start := w.saved("天空の塔").Start[0]; start.From[0] != -2 || w.saved("big tower").Need() != course.Ready {
		t.Errorf("the start is %v", start)
	}
}

func TestAnEditThatEmptiesARankingAsksFirst(t *testing.T) {
	w := newTower(t, "")
	alice := w.join("Alice", v1_8)
	alice.strides(1, 8, 16, 24, 30.5)
	alice.hears("Finished Sky Tower in 00:00.200")
	w.awaitScore("Alice", "ta.rank."+w.saved("sky_tower").Short, 1)
	alice.quit()
	revision := w.saved("sky_tower").Revision
	wantRanked := func(answer string) {
		t.Helper()
		bob := w.join("Bob", v1_8)
		bob.ask("/ta top", answer)
		bob.quit()
	}

	w.edits(20.5, "set sky_tower practice true", "Set practice", "spawn sky_tower", "ready to run",
		"checkpoint sky_tower", "would no longer rank. Players ranked now: 1",
		"set sky_tower strict true", "would no longer rank", "keep 1", "no longer open", "keep 2", "stay in the ranking")
	if c := w.saved("sky_tower"); !c.Strict || len(c.Checkpoints) > 0 || c.Revision != revision {
		t.Fatalf("got %+v", c)
	}
	wantRanked("Alice")
	w.edits(20.5, "finish sky_tower", "would no longer rank", "confirm", "are kept, but no longer rank", "undo", "Undone",
		"remove sky_tower", "would remove all", "keep", "no times that it can keep", "confirm", "are removed", "undo", "Undone: /ta course remove")
	wantRanked("Alice")
}

func TestSettingRules(t *testing.T) {
	w := newTower(t, dash+"teleports = \"void\"\n")
	w.edits(5.5, "set sky_tower forbid = [\"flight\", \"Walking\"]", "Set forbid: flight walking",
		"set sky_tower mounts boat", "Set mounts", "set sky_tower fall_below ６０", "Set fall_below: 60",
		"set sky_tower medals gold 30s bronze 1:00", "Set medals", "set sky_tower medals silver 40s gold none", "Set medals",
		"set sky_tower reenter keep", "Set reenter", "set sky_tower reenter default", "Set reenter",
		"set sky_tower joinable true", "has no spawn to send players to",
		"info sky_tower", "Rules: fall_below 60, forbid flight walking, joinable true, medals silver 40s bronze 1m0s, mounts boat")
	w.edits(5.5, "set sky_tower", "Which rule?", "set sky_tower stirct true", "no rule named stirct",
		"set sky_tower strict true please", "It takes: true | false", "set sky_tower teleports never", "allow | visited | void",
		"set sky_tower medals gold 2m", "no value for medals", "set sky_tower fall_below nan", "no value for fall_below",
		"set sky_tower on_finish op Alice", "only in the config", "set dash teleports allow", "The config sets that")
	if c := w.saved("sky_tower"); c.Strict || c.Medals.Gold != 0 || c.Commands.OnFinish != nil {
		t.Errorf("a refused rule was set: %+v", c)
	}
}

func TestZonesByTwoCorners(t *testing.T) {
	w := newTower(t, "")
	alice := w.join("Alice", v1_8)
	alice.ask("/ta course checkpoint sky_tower corners", "two opposite corners")
	for _, corner := range []timing.Vec{{X: 7.5, Y: 65, Z: -3.5}, {X: 5.5, Y: 64, Z: 4.5}} {
		must(t, alice.Step(corner))
		alice.ask("/ta course corner", "corner is")
	}
	alice.teleport(12)
	alice.ask("/ta course checkpoint sky_tower corners", "Checkpoint 1 of 1")
	alice.ask("/ta course set sky_tower fall_zones corners", "Set fall_zones: + 5 64 -4 .. 7 65 4")
	alice.ask("/ta course set sky_tower fall_zones 0", "Set fall_zones: + 12 64 0 .. 12 64 0")
	c := w.saved("sky_tower")
	if got := fmt.Sprint(c.Checkpoints, c.CheckpointSpawn(0), len(c.FallZones)); got != "[[{[5 64 -4] [7 67 4]}]] <nil> 2" {
		t.Errorf("got %s", got)
	}
}

func TestUndoLeavesAnotherAdminsEditAlone(t *testing.T) {
	w := newTower(t, "")
	bob := w.join("Bob", v1_8)
	bob.ask("/ta course undo", "no edit to undo")
	bob.ask("/ta course set sky_tower practice true", "Set practice")
	w.edits(5, "undo", "changed by someone else")
	if c := w.saved("sky_tower"); c.Need() != course.Ready || !c.Practice {
		t.Errorf("got %+v", c)
	}
}

func TestEditsRunInTheOrderTyped(t *testing.T) {
	w := newWorld(t, builders)
	alice := w.join("Alice", v1_8)
	must(t, alice.Type("/ta course start tower"))
	for x := 5.5; x < 30; x += 5 {
		alice.strides(x)
		must(t, alice.Type("/ta course checkpoint tower"))
	}
	alice.hears("Checkpoint 5 of 5")
	w.wantCheckpoints("tower", 5.5, 10.5, 15.5, 20.5, 25.5)
}

func TestCoursesThatAShellAddsAreTakenUpAndListed(t *testing.T) {
	w := newWorld(t, builders)
	shell := w.shellLibrary()
	for i := range 20 {
		zone := func(x int) timing.Zone { return timing.Zone{{From: [3]int{x, 64, 9 * i}, To: [3]int{x, 64, 9 * i}}} }
		edit, err := shell.PlanAdd(course.Marks{Name: fmt.Sprintf("c%02d", i), Start: zone(0), Finish: zone(9)})
		must(t, err)
		must(t, shell.Apply(w.ctx, edit))
	}
	w.eventually("the courses", func() bool { return len(w.sidecar.settings.Load().Catalog.All()) == 20 })
	w.edits(5, "list", "Page 1 of 2. [Next] /ta course list 2", "list 2", "c19")
}

func TestZonesAreShownOnlyInTheirWorld(t *testing.T) {
	w := newTower(t, dash+"world = \"nether\"\n")
	w.edits(5, "show Sky Tower", "Sky Tower, within 48 blocks", "show dash", "Dash is in another world: minecraft:the_nether")
}
