package editor_test

import (
	"fmt"
	"testing"

	"go.uber.org/goleak"

	"tasidecar/internal/course"
	"tasidecar/internal/sim/playtest"
	"tasidecar/timing"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestAMarkedCourseWorksAtOnceAndLasts(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Admins)
	w.Join("Bob", playtest.V1_8).Ask("/ta course start tower", "Only the timer's admins")
	alice := w.Join("Alice", playtest.V1_8)
	alice.Ask("/ta top", "no courses yet")
	alice.Ask("/ta course start tower 99", "from 0 to 32")
	alice.Ask("/ta course start tower", "still needs a finish")
	alice.Teleport(20.5)
	alice.Ask("/ta course finish tower ０", "ready to run")
	alice.Ask("/ta course name tower &6大きな 塔", "大きな 塔 is ready")
	for range 2 {
		alice.Teleport(0.5)
		alice.Strides(1, 8, 16, 20.5)
		alice.Hears("Finished 大きな 塔 in 00:00.150")
		w.Stop()
		w.Start()
		alice = w.Join("Alice", playtest.V1_8)
		alice.Teleport(30)
	}
	w.AwaitScore("Alice", "ta.runs.tower", 2)
	alice.Ask("/ta course finish tower", "no longer rank")
}

const builders = "[chat]\nadmins = [\"Alice\", \"Bob\"]\n"

// saved reads a course or a draft from the disk, as the next start would.
func saved(w *playtest.World, name string) *course.Course {
	w.T.Helper()
	return w.Library().Catalog().FindWithDrafts(name)
}

// wantCheckpoints compares the x at which each checkpoint's spawn is.
func wantCheckpoints(w *playtest.World, name string, want ...float64) {
	w.T.Helper()
	var got []float64
	c := saved(w, name)
	for i := range c.Checkpoints {
		got = append(got, c.CheckpointSpawn(i).X)
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		w.T.Fatalf("the checkpoints are at %v, want %v", got, want)
	}
}

// edits joins afresh each time, since a test types faster than the limit on commands allows.
func edits(w *playtest.World, x float64, commandsAndAnswers ...string) {
	w.T.Helper()
	alice := w.Join("Alice", playtest.V1_8)
	alice.Teleport(x)
	for i := 0; i < len(commandsAndAnswers); i += 2 {
		alice.Ask("/ta course "+commandsAndAnswers[i], commandsAndAnswers[i+1])
	}
	alice.Quit()
}

func newTower(t *testing.T, config string) *playtest.World {
	w := playtest.NewWorld(t, builders+config)
	edits(w, 0.6, "start Sky Tower", "Began a new course: Sky Tower")
	edits(w, 30.5, "finish sky tower 0", "ready to run")
	return w
}

func TestEditingCheckpointsOneByOne(t *testing.T) {
	w := newTower(t, "")
	edits(w, 10.5, "checkpoint Sky Tower", "Checkpoint 1 of 1",
		"checkpoint Sky Tower", "Checkpoint 1 is on this spot already")
	edits(w, 20.5, "checkpoint Sky Tower ０", "Checkpoint 2 of 2")
	edits(w, 15.5, "insert Sky Tower checkpoint 2", "Checkpoint 2 of 3", "insert Sky Tower 5", "no checkpoint 5. The course has 3")
	wantCheckpoints(w, "sky_tower", 10.5, 15.5, 20.5)
	edits(w, 16.5, "move Sky Tower 2", "Checkpoint 2 of 3", "move Sky Tower 3 to 1", "Checkpoint 3 is now checkpoint 1 of 3")
	wantCheckpoints(w, "sky_tower", 20.5, 10.5, 16.5)
	edits(w, 11.5, "remove Sky Tower checkpoint 1", "Checkpoint 1 is removed. Checkpoints left: 2",
		"spawn Sky Tower checkpoint 1", "spawn of checkpoint 1",
		"spawn Sky Tower checkpoint 2", "checkpoint 2 is outside it",
		"undo", "Undone: /ta course spawn Sky Tower checkpoint 2",
		"info Sky Tower", "Checkpoint 2: 15 64 -1 .. 17 66 1, spawn 16.5 64.0 0.5")
	wantCheckpoints(w, "sky_tower", 11.5, 16.5)

	edits(w, 5, "undo", "Undone", "undo", "Undone", "undo", "Undone", "undo", "Undone", "undo", "Undone", "undo", "Undone")
	wantCheckpoints(w, "sky_tower", 10.5)
	edits(w, 5, "undo", "Undone", "undo", "still needs a finish", "undo", "start Sky Tower", "undo", "no edit to undo", "list", "no courses")
}

func TestNoEditIgnoresExtraWords(t *testing.T) {
	w := newTower(t, "")
	edits(w, 10.5, "checkpoint Sky Tower", "Checkpoint 1 of 1")
	before := fmt.Sprint(saved(w, "sky_tower").Course)
	for _, command := range []string{
		"remove sky_tower now", "remove sky_tower checkpoint 1 now", "remove sky_tower spawn now", "finish sky_tower 1 now", "finish sky_tower now",
		"checkpoint sky_tower now", "insert sky_tower 1 1 now", "move sky_tower 1 to 1 now", "spawn sky_tower now", "corner now",
		`start "sky_tower" now`, "set sky_tower fall_zones 1 now", "undo now", "list now", "info sky_tower now", "show sky_tower now", "confirm now",
	} {
		alice := w.Join("Alice", playtest.V1_8)
		alice.Ask("/ta course "+command, "now")
		alice.Ask("/ta course confirm", "no longer open")
		alice.Quit()
	}
	if after := fmt.Sprint(saved(w, "sky_tower").Course); after != before {
		t.Errorf("the course changed from %s to %s", before, after)
	}
}

func TestAMistypedNameBeginsNoCourseUnasked(t *testing.T) {
	w := newTower(t, "")
	edits(w, 50.5, "start Sky Towre", "No course is named Sky Towre. Did you mean Sky Tower?",
		"start Sky Tower wide", "No course is named Sky Tower wide. Did you mean Sky Tower?",
		"checkpoint sky_towr 2", "Did you mean Sky Tower?",
		"spawn cave", "No course is named cave",
		"finish cave", "would begin a new course: cave",
		"list", "Courses and drafts: 1",
		"confirm", "Began a new course: cave",
		"list", "cave (cave) - draft")
}

func TestNamesWithSpacesNumbersAndJapanese(t *testing.T) {
	w := playtest.NewWorld(t, builders)
	edits(w, 0.6, "start　天空の塔　２", "Began a new course: 天空の塔", "start 「天空の塔 2」", "Did you mean 天空の塔?", "confirm", "Began a new course: 天空の塔 2")
	edits(w, 9.5, "finish 天空の塔 2", `Use quotes: /ta course finish "天空の塔 2" or /ta course finish "天空の塔" 2`,
		`finish "天空の塔 2"`, "天空の塔 2 is ready", "name 天空の塔_2 天空の塔", "Another course has that name",
		`name 天空の塔_2 "&6Big Tower"`, "Big Tower is ready")
	if start := saved(w, "天空の塔").Start[0]; start.From[0] != -2 || saved(w, "big tower").Need() != course.Ready {
		t.Errorf("the start is %v", start)
	}
}

func TestAnEditThatEmptiesARankingAsksFirst(t *testing.T) {
	w := newTower(t, "")
	alice := w.Join("Alice", playtest.V1_8)
	alice.Strides(1, 8, 16, 24, 30.5)
	alice.Hears("Finished Sky Tower in 00:00.200")
	w.AwaitScore("Alice", "ta.rank."+saved(w, "sky_tower").Short, 1)
	alice.Quit()
	revision := saved(w, "sky_tower").Revision
	wantRanked := func(answer string) {
		t.Helper()
		bob := w.Join("Bob", playtest.V1_8)
		bob.Ask("/ta top", answer)
		bob.Quit()
	}

	edits(w, 20.5, "set sky_tower strict false", "Set strict", "spawn sky_tower", "ready to run",
		"checkpoint sky_tower", "would no longer rank. Players ranked now: 1",
		"set sky_tower teleports void", "would no longer rank", "keep 1", "no longer open", "keep 2", "stay in the ranking")
	if c := saved(w, "sky_tower"); c.Teleports != timing.TeleportsVoid || len(c.Checkpoints) > 0 || c.Revision == revision {
		t.Fatalf("got %+v", c)
	}
	wantRanked("Alice")
	edits(w, 20.5, "finish sky_tower", "would no longer rank", "confirm", "are kept, but no longer rank", "undo", "Undone",
		"remove sky_tower", "would remove all", "keep", "no times that it can keep", "confirm", "are removed", "undo", "Undone: /ta course remove")
	wantRanked("Alice")
}

func TestSettingRules(t *testing.T) {
	w := newTower(t, playtest.Dash+"teleports = \"void\"\n")
	edits(w, 5.5, "set sky_tower forbid = [\"flight\", \"Walking\"]", "Set forbid: flight walking",
		"set sky_tower mounts boat", "Set mounts", "set sky_tower fall_below ６０", "Set fall_below: 60",
		"set sky_tower medals gold 30s bronze 1:00", "Set medals", "set sky_tower medals silver 40s gold none", "Set medals",
		"set sky_tower reenter keep", "Set reenter", "set sky_tower reenter default", "Set reenter",
		"set sky_tower joinable true", "has no spawn to send players to",
		"info sky_tower", "Rules: fall_below 60, forbid flight walking, joinable true, medals silver 40s bronze 1m0s, mounts boat")
	edits(w, 5.5, "set sky_tower", "Which rule?", "set sky_tower stirct true", "no rule named stirct",
		"set sky_tower strict true please", "It takes: true | false", "set sky_tower teleports never", "allow | visited | void",
		"set sky_tower medals gold 2m", "no value for medals", "set sky_tower fall_below nan", "no value for fall_below",
		"set sky_tower on_finish op Alice", "only in the config", "set dash teleports allow", "The config sets that")
	if c := saved(w, "sky_tower"); c.Strictness != timing.StrictIfProbed || c.Medals.Gold != 0 || c.Commands.OnFinish != nil {
		t.Errorf("a refused rule was set: %+v", c)
	}
}

func TestZonesByTwoCorners(t *testing.T) {
	w := newTower(t, "")
	alice := w.Join("Alice", playtest.V1_8)
	alice.Ask("/ta course checkpoint sky_tower corners", "two opposite corners")
	for _, corner := range []timing.Vec{{X: 7.5, Y: 65, Z: -3.5}, {X: 5.5, Y: 64, Z: 4.5}} {
		playtest.Must(t, alice.Step(corner))
		alice.Ask("/ta course corner", "corner is")
	}
	alice.Teleport(12)
	alice.Ask("/ta course checkpoint sky_tower corners", "Checkpoint 1 of 1")
	alice.Ask("/ta course set sky_tower fall_zones corners", "Set fall_zones: + 5 64 -4 .. 7 65 4")
	alice.Ask("/ta course set sky_tower fall_zones 0", "Set fall_zones: + 12 64 0 .. 12 64 0")
	c := saved(w, "sky_tower")
	if got := fmt.Sprint(c.Checkpoints, c.CheckpointSpawn(0), len(c.FallZones)); got != "[[{[5 64 -4] [7 67 4]}]] <nil> 2" {
		t.Errorf("got %s", got)
	}
}

func TestUndoLeavesAnotherAdminsEditAlone(t *testing.T) {
	w := newTower(t, "")
	bob := w.Join("Bob", playtest.V1_8)
	bob.Ask("/ta course undo", "no edit to undo")
	bob.Ask("/ta course set sky_tower practice true", "Set practice")
	edits(w, 5, "undo", "changed by someone else")
	if c := saved(w, "sky_tower"); c.Need() != course.Ready || !c.Practice {
		t.Errorf("got %+v", c)
	}
}

func TestEditsRunInTheOrderTyped(t *testing.T) {
	w := playtest.NewWorld(t, builders)
	alice := w.Join("Alice", playtest.V1_8)
	playtest.Must(t, alice.Type("/ta course start tower"))
	for x := 5.5; x < 30; x += 5 {
		alice.Strides(x)
		playtest.Must(t, alice.Type("/ta course checkpoint tower"))
	}
	alice.Hears("Checkpoint 5 of 5")
	wantCheckpoints(w, "tower", 5.5, 10.5, 15.5, 20.5, 25.5)
}

func TestCoursesThatAShellAddsAreTakenUpAndListed(t *testing.T) {
	w := playtest.NewWorld(t, builders)
	shell := w.Library()
	for i := range 20 {
		zone := func(x int) timing.Zone { return timing.Zone{{From: [3]int{x, 64, 9 * i}, To: [3]int{x, 64, 9 * i}}} }
		edit, err := shell.PlanAdd(fmt.Sprintf("c%02d", i), course.Marks{Start: zone(0), Finish: zone(9)})
		playtest.Must(t, err)
		playtest.Must(t, shell.Apply(w.Ctx, edit))
	}
	w.Eventually("the courses", func() bool {
		courses, err := w.Records().Courses(w.Ctx)
		return err == nil && len(courses) == 20
	})
	edits(w, 5, "list", "Page 1 of 2. [Next] /ta course list 2", "list 2", "c19")
}

func TestZonesAreShownOnlyInTheirWorld(t *testing.T) {
	w := newTower(t, playtest.Dash+"world = \"nether\"\n")
	edits(w, 5, "show Sky Tower", "Sky Tower, within 48 blocks", "show dash", "Dash is in another world: minecraft:the_nether")
}

func TestAnOutlineIsForOneAdmin(t *testing.T) {
	w := playtest.NewWorld(t, "[chat]\nadmins = [\"Ann\"]\n"+playtest.Dash)
	ann, bob := w.JoinViewer("Ann"), w.JoinViewer("Bob")
	playtest.Must(t, ann.Type("/ta course show dash"))
	w.Eventually("particles", func() bool { return ann.Look().Particles > 200 })
	if bob.Ask("/ta help", "Time attack"); bob.Look().Particles > 0 {
		t.Error("Bob saw the outline")
	}
}
