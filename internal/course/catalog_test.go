package course_test

import (
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	. "tasidecar/internal/course"

	"pgregory.net/rapid"

	"tasidecar/internal/config"
	"tasidecar/internal/sim/property"
	wt "tasidecar/internal/sim/worldtest"
	"tasidecar/scoreboard"
	"tasidecar/timing"
)

// site is a folder with a config, a data_dir and the worlds "world" and "parkour".
type site struct {
	*testing.T
	dir string
}

func newSite(t *testing.T) site {
	s := site{t, t.TempDir()}
	for _, name := range []string{"world", "parkour"} {
		s.build(name, []wt.Block{{Name: "stone"}})
		wt.WriteLevel(filepath.Join(s.dir, name), wt.V1_12)
	}
	return s
}

func (s site) build(world string, blocks ...[]wt.Block) {
	wt.Write(filepath.Join(s.dir, world), wt.V1_12, blocks...)
}

func (s site) config(courses string) Settings {
	s.Helper()
	path := filepath.Join(s.dir, "sidecar.toml")
	wt.WriteFile(path, []byte("auth.mode = 'offline'\nrcon.password = 'x'\npads.worlds = ['world', 'parkour']\n"+courses))
	cfg, err := config.Load(path)
	s.check(err)
	return cfg.CourseSettings()
}

func (s site) open(courses string) *Library {
	s.Helper()
	library, err := Open(s.config(courses))
	s.check(err)
	return library
}

func (s site) scan(library *Library) Report {
	s.Helper()
	report, err := library.Scan(s.Context(), nil)
	s.check(err)
	return report
}

func (s site) scanned(courses string) *Catalog {
	s.Helper()
	library := s.open(courses)
	s.scan(library)
	return library.Catalog()
}

func (s site) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s site) equal(got, want any) {
	s.Helper()
	if !reflect.DeepEqual(got, want) {
		s.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func block(x, y, z int) timing.Box { return timing.Box{From: [3]int{x, y, z}, To: [3]int{x, y, z}} }

func ids(catalog *Catalog) string { return idsOf(catalog.All()) }

func idsOf(courses []*Course) string {
	var ids []string
	for _, course := range courses {
		ids = append(ids, course.ID)
	}
	return strings.Join(ids, " ")
}

const dash = "[[course]]\nid = 'dash'\nstart = { from = [0, 64, -2], to = [2, 67, 2] }\nfinish = { from = [40, 64, -2], to = [41, 67, 2] }\n"

// The revision is spelt out because stored times carry it: it must never change.
func TestACourseFromTheConfig(t *testing.T) {
	s := newSite(t)
	got := s.open(dash).Catalog().ByID("dash")
	want := Course{
		Course: timing.Course{
			ID: "dash", Revision: "sub5orqxcz", World: timing.Overworld, Forbid: timing.DefaultForbid,
			Start:  timing.Zone{{From: [3]int{0, 64, -2}, To: [3]int{2, 67, 2}}},
			Finish: timing.Zone{{From: [3]int{40, 64, -2}, To: [3]int{41, 67, 2}}},
		},
		StrictRevision: "q2254xbyyv", Name: "dash", Short: "dash", Ghosts: true, Source: FromConfig,
	}
	s.equal(got, want.With(timing.Overworld, s.config(dash).Entries[0]))
}

func TestPadsOfOneNameMakeOneCourse(t *testing.T) {
	s := newSite(t)
	s.build("world", wt.Start(1, 5, 1, "&bSky Run"), wt.Start(2, 5, 1, "sky  run "), wt.Finish(600, 9, 1, "§cＳＫＹ　ＲＵＮ"))
	catalog := s.scanned("")
	s.equal(ids(catalog), "sky_run")
	course := catalog.Find("Sky Run")
	s.equal([]any{course.Name, course.Start, course.Finish, course.StartOn, course.Source},
		[]any{"&bSky Run", timing.Zone{block(1, 6, 1), block(2, 6, 1)}, timing.Zone{block(600, 10, 1)}, timing.StartOnEnter, FromPads})
	s.equal(len(catalog.StrayPads()), 0)
}

func TestAPadIsTouchedOnlyFromOnTop(t *testing.T) {
	s := newSite(t)
	s.build("world", wt.Start(10, 64, 10, "a"), wt.Finish(20, 64, 10, "a"))
	start := s.scanned("").ByID("a").Start
	for name, c := range map[string]struct {
		x, y, z float64
		want    bool
	}{
		"standing in the middle":  {10.5, 65, 10.5, true},
		"on the very edge":        {9.7001, 65, 10.5, true},
		"on the very corner":      {11.2999, 65, 11.2999, true},
		"on a carpet":             {10.5, 65.0625, 10.5, true},
		"about to land":           {10.5, 65.1, 10.5, true},
		"just off the edge":       {9.6999, 65, 10.5, false},
		"at the top of a jump":    {10.5, 66.25, 10.5, false},
		"on a block laid over it": {10.5, 66, 10.5, false},
		"falling down its side":   {9.7, 64.9, 10.5, false},
		"walking underneath":      {10.5, 61, 10.5, false},
	} {
		if got := start.Touches(timing.Vec{X: c.x, Y: c.y, Z: c.z}); got != c.want {
			t.Errorf("%s: touches is %t", name, got)
		}
	}
}

func TestAnEntryAndTheDefaultsRefinePads(t *testing.T) {
	s := newSite(t)
	s.build("world", wt.Start(1, 5, 1, "天空の塔"), wt.Finish(9, 5, 1, "天空の塔"), wt.Start(1, 5, 3, "b"), wt.Finish(9, 5, 3, "b"))
	catalog := s.scanned(`
		[course_defaults]
		world = "nether"
		forbid = ["flight"]
		teleports = "void"
		[[course]]
		id = "pdhgifxu"
		short = "tower"
		teleports = "allow"
		rank_old_times = true
		finish = { from = [50, 5, 1], to = [50, 5, 1] }
		` + dash)
	s.equal(ids(catalog), "pdhgifxu dash b")
	tower, b := catalog.Find("&a天空の塔"), catalog.ByID("b")
	s.equal([]any{tower.Short, tower.World, tower.Start, tower.Finish, tower.Teleports, tower.Forbid, tower.RankOldTimes, tower.Source.String()},
		[]any{"tower", timing.Overworld, timing.Zone{block(1, 6, 1)}, timing.Zone{block(50, 5, 1)}, timing.TeleportsAllow, timing.Flight, true, "config+pads"})
	s.equal([]any{b.World, b.Teleports, b.RankOldTimes}, []any{timing.Overworld, timing.TeleportsVoid, false})
	s.equal(catalog.ByID("dash").World, "minecraft:the_nether")
}

func TestWhatMakesNoCourseIsReported(t *testing.T) {
	s := newSite(t)
	s.build("world", wt.Start(1, 5, 1, "split"), wt.Finish(2, 5, 1, ""), wt.Start(3, 5, 1, "copy"), wt.Finish(4, 5, 1, "copy"),
		wt.Start(5, 5, 1, "dash"), wt.Finish(6, 5, 1, "dash"))
	s.build("parkour", wt.Finish(7, 5, 1, "split"), wt.Start(8, 5, 1, "copy"), wt.Finish(9, 5, 1, "copy"))
	catalog := s.scanned(dash + "[[course]]\nid = 'typo'")
	s.equal(ids(catalog), "dash copy")
	strays := map[int]Why{}
	for _, pad := range catalog.StrayPads() {
		strays[pad.At[0]] = pad.Why
	}
	s.equal(strays, map[int]Why{1: NoPartner, 2: BadName, 7: NoPartner, 8: Elsewhere, 9: Elsewhere})
	notes := strings.Join(catalog.Notes(), "\n")
	for _, want := range []string{`the pads named "dash" are unused`, `sidecar.toml:8: course "typo" has no start`} {
		if !strings.Contains(notes, want) {
			t.Errorf("the notes lack %q:\n%s", want, notes)
		}
	}

	s.equal(s.scanned("[[course]]\nid = 'copy'\nworld = 'parkour'").ByID("copy").Start, timing.Zone{block(8, 6, 1)})
}

func TestAMultiverseCourseKeepsItsRevisionThroughAnUpgrade(t *testing.T) {
	s := newSite(t)
	s.build("parkour", wt.Start(1, 5, 1, "a"), wt.Finish(9, 5, 1, "a"))
	old := s.scanned("").ByID("a")
	wt.WriteLevel(filepath.Join(s.dir, "parkour"), wt.V1_16)
	upgraded := s.scanned("").ByID("a")
	s.equal([]string{old.World, old.ScriptWorld(), upgraded.World}, []string{timing.Overworld, "minecraft:parkour", "minecraft:parkour"})
	s.equal(upgraded.Revision, old.Revision)
}

// Records are stored under these ids, so they must never change.
func TestIDsOfNames(t *testing.T) {
	for name, want := range map[string]string{
		"Dash": "dash", "&b&lDASH": "dash", "＆ｂＤａｓｈ": "dash", " Sky  Run 2": "sky_run_2",
		"天空の塔": "pdhgifxu", "アスレ 1": "1-o552f5n", "ｱｽﾚ　１": "1-o552f5n", "Dash!": "dash-3nl3a5c",
		"The longest and hardest course there has ever been": "the_longest_and_hard-3xf6qce",
	} {
		if got := IDFor(name); got != want {
			t.Errorf("%q has the id %q, want %q", name, got, want)
		}
	}
}

func TestAnyNameGivesAValidID(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		id := IDFor(rapid.String().Draw(t, "name"))
		if err := CheckID(id); err != nil || IDFor(id) != id {
			t.Fatalf("%q: %v", id, err)
		}
	})
}

func TestRevisionChangesOnlyWithWhatChangesATime(t *testing.T) {
	s := newSite(t)
	const a, b = "{ from = [10, 0, 0], to = [10, 0, 0] }", "{ from = [20, 0, 0], to = [20, 0, 0] }"
	ab, ba := "checkpoints = ["+a+","+b+"]\n", "checkpoints = ["+b+","+a+"]\n"
	// Each group has one revision, which no other group has.
	groups := [][]string{
		{
			dash, dash + "name = 'x'\nshort = 'x'\nspawn = [1, 2, 3]\nrank_old_times = true", dash + "world = 'world'\ncheckpoint_order = 'any'",
			dash + "strict = true", dash + "strict = false\nreenter = 'keep'\nmounts = 'boat'\nfall_below = 0\nfall_zones = " + a,
			dash + "practice = true\njoinable = true\nghosts = false\nmedals.gold = '1s'\non_first = 'say a'",
			dash + "forbid = ['riding', 'flight', 'gliding']", strings.Replace(dash, "[0, 64, -2], to = [2, 67, 2]", "[2, 64, 2], to = [0, 67, -2]", 1),
		},
		{strings.Replace(dash, "[0, 64", "[1, 64", 1)},
		{strings.Replace(dash, "[40, 64", "[39, 64", 1)},
		{dash + "world = 'end'"},
		{dash + "start_on = 'enter'"},
		{dash + "forbid = []", "course_defaults.forbid = []\n" + dash, dash + "forbid = []\nmounts = []"},
		{dash + "teleports = 'allow'", "course_defaults.teleport_to = " + a + "\n" + dash + "teleports = 'allow'"},
		{dash + "teleport_to = [" + a + "," + b + "]", dash + "teleport_to = [" + b + "," + a + "," + a + "]"},
		{dash + ab, dash + ab + "reenter = 'restart'", dash + strings.Replace(ab, " }", ", spawn = [10, 0, 0] }", 1)},
		{dash + ba}, {dash + ab + "reenter = 'keep'"},
		{dash + "forbid = []\nmounts = ['boat', 'pig']", dash + "forbid = []\nmounts = ['pig', 'boat']"},
		{dash + ab + "checkpoint_order = 'any'", dash + ba + "checkpoint_order = 'any'"},
	}
	groupOf := map[string]int{}
	for i, group := range groups {
		revision := s.open(group[0]).Catalog().ByID("dash").Revision
		if other, seen := groupOf[revision]; seen {
			t.Errorf("groups %d and %d share a revision", other, i)
		}
		groupOf[revision] = i
		for _, text := range group[1:] {
			if s.open(text).Catalog().ByID("dash").Revision != revision {
				t.Errorf("the revision changed for:\n%s", text)
			}
		}
	}
}

// The values are those of the first release.
func TestRevisionsNeverChange(t *testing.T) {
	s := newSite(t)
	const a, b = "{ from = [10, 0, 0], to = [10, 0, 0] }", "{ from = [20, 0, 0], to = [20, 0, 0] }"
	const checkpoints = "checkpoints = [" + b + "," + a + "]\n"
	for rules, want := range map[string]string{
		"world = 'nether'":                       "obfqxtwzpa",
		"start_on = 'enter'":                     "wnkxiv6oud",
		"teleports = 'void'":                     "m6lzetr7qq",
		"teleport_to = " + a:                     "gmusbprgdi",
		"forbid = ['effects', 'walking']":        "7eajc37k76",
		checkpoints:                              "oxods7lu5h",
		checkpoints + "checkpoint_order = 'any'": "cjjacpwoxf",
	} {
		if got := s.open(dash + rules).Catalog().ByID("dash").Revision; got != want {
			t.Errorf("the revision is %q, want %q, with:\n%s", got, want, rules)
		}
	}
	for rules, want := range map[string]string{
		"strict = true": "q2254xbyyv",
		checkpoints + "reenter = 'keep'\nforbid = []\nmounts = ['boat', 'other']": "xcbndo3sua",
	} {
		if got := s.open(dash + rules).Catalog().ByID("dash").StrictRevision; got != want {
			t.Errorf("a strict course had the revision %q, not %q, with:\n%s", want, got, rules)
		}
	}
}

func TestShortFormsNeverCollide(t *testing.T) {
	s := newSite(t)
	hashed := scoreboard.Short("a_long_name")
	var blocks [][]wt.Block
	for i, name := range []string{"a_long_name", hashed, "taken"} {
		blocks = append(blocks, wt.Start(i, 5, 1, name), wt.Finish(i, 5, 9, name))
	}
	s.build("world", blocks...)
	catalog := s.scanned(dash + "short = 'Taken'")
	shorts := map[string]bool{}
	for _, course := range catalog.All() {
		s.equal(scoreboard.Short(course.Short), course.Short)
		shorts[strings.ToLower(course.Short)] = true
	}
	s.equal([]any{len(shorts), catalog.ByID("dash").Short, catalog.ByID(hashed).Short, len(catalog.Notes())}, []any{4, "Taken", hashed, 2})
}

func TestFindPrefersAnIDToAName(t *testing.T) {
	s := newSite(t)
	catalog := s.open(strings.Replace(dash, "'dash'", "'first'\nname = '&bDash'", 1) + dash + "name = 'Big　Jump'").Catalog()
	s.equal(fmt.Sprint(catalog.Find("DASH").ID, catalog.Find("big jump").ID, catalog.Find("nothing") == nil), "dashdashtrue")
}

// Scripts mean the main world's nether by "nether", so the two share a ScriptWorld.
func TestPadsInAWorldNamedNetherStayOutOfTheNether(t *testing.T) {
	s := newSite(t)
	s.build("world/DIM-1", wt.Start(1, 5, 1, "a"), wt.Finish(9, 5, 1, "a"))
	s.build("nether", wt.Finish(2, 5, 1, "a"))
	wt.WriteLevel(filepath.Join(s.dir, "nether"), wt.V1_16)
	cfg := s.config("")
	cfg.Worlds = append(cfg.Worlds, filepath.Join(s.dir, "nether"))
	library, err := Open(cfg)
	s.check(err)
	s.scan(library)
	s.equal(library.Catalog().ByID("a").Finish, timing.Zone{block(9, 6, 1)})
	s.equal(len(library.Catalog().StrayPads()), 1)
}

func TestPadsOfALapThatLacksACheckpointAreNotStrays(t *testing.T) {
	s := newSite(t)
	s.build("world", wt.Start(1, 5, 1, "lap"))
	catalog := s.scanned("[[course]]\nid = 'lap'\nfinish = { from = [1, 6, 1], to = [1, 6, 1] }")
	s.equal([]any{len(catalog.StrayPads()), strings.Contains(fmt.Sprint(catalog.Notes()), "has no checkpoint")}, []any{0, true})
}

func TestAPadWhosePartnerIsInAnotherWorld(t *testing.T) {
	s := newSite(t)
	s.build("world", wt.Start(1, 5, 1, "a"))
	s.build("parkour", wt.Finish(9, 5, 1, "a"))
	s.equal(strings.Count(fmt.Sprint(s.scanned("").StrayPads()), "in the same world"), 2)
}

func TestAnEntryThatMovesPadsToAnotherWorldIsReported(t *testing.T) {
	s := newSite(t)
	s.build("parkour", wt.Start(1, 5, 1, "a"), wt.Finish(9, 5, 1, "a"))
	for world, want := range map[string]int{"parkour": 0, "overworld": 0, "nether": 1} {
		notes := s.scanned("[[course]]\nid = 'a'\nworld = '" + world + "'").Notes()
		s.equal(strings.Count(fmt.Sprint(notes), "its pads are in minecraft:parkour"), want)
	}
}
