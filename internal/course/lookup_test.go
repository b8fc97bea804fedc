package course_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	. "tasidecar/internal/course"

	wt "tasidecar/internal/sim/worldtest"
	"tasidecar/timing"
)

// entry is the course dash under another id.
func entry(id, more string) string {
	return strings.Replace(dash, "'dash'", "'"+id+"'", 1) + more + "\n"
}

func TestMatchByTheBeginningOfAnIDOrAName(t *testing.T) {
	s := newSite(t)
	catalog := s.open(entry("sky", "name = '&bBig Jump'") + entry("sky2", "") + entry("天空の塔", "") + entry("park", "")).Catalog()
	for typed, want := range map[string]string{
		"sky": "sky", "sk": "sky sky2", "ｂｉｇ　Ｊ": "sky", "天空": "pdhgifxu", "pdh": "pdhgifxu", "p": "park", "jump": "", "": "", "&b": "",
	} {
		if got := idsOf(catalog.Match(typed)); got != want {
			t.Errorf("%q matches %q, want %q", typed, got, want)
		}
	}
}

func TestTheConfigTakesANameWhereverItTakesAnID(t *testing.T) {
	s := newSite(t)
	s.build("world", wt.Start(1, 5, 1, "&c天空の塔"), wt.Finish(9, 5, 1, "天空の塔"))
	catalog := s.scanned(entry("Sky Run", "") + entry("dash", "name = '速い'") + `
		[[course]]
		id = "天空の塔"
		strict = true
		[[event]]
		id = "冬の大会"
		courses = ["天空の塔", "sky run", "速い", "dash", "無い"]
		from = "2027-01-09 20:00"
		to = "2027-01-10 20:00"
		[[hologram]]
		course = "天空の塔"
		at = [0, 0, 0]
		[[hologram]]
		event = "夏の大会"
		at = [0, 0, 0]`)
	tower := catalog.ByID("pdhgifxu")
	s.equal([]any{tower.Name, tower.Strictness, catalog.ByID("sky_run").Name}, []any{"&c天空の塔", timing.StrictAlways, "Sky Run"})
	s.equal(catalog.Event("冬の大会").Courses, []string{"pdhgifxu", "sky_run", "dash", IDFor("無い")})
	notes := fmt.Sprint(catalog.Notes())
	s.equal([]int{len(catalog.Notes()), strings.Count(notes, `lists "無い", but`), strings.Count(notes, `shows "夏の大会", but`)}, []int{2, 1, 1})
}

func TestACourseRunsTheCommonCommandsAndThenItsOwn(t *testing.T) {
	s := newSite(t)
	catalog := s.open(`commands.on_finish = "all"
		course_defaults = { on_finish = "default", fall_below = 0 }
		` + entry("a", "") + entry("b", "on_finish = 'own'") + entry("c", "on_finish = []\nfall_below = false")).Catalog()
	for id, want := range map[string][]string{"a": {"all", "default"}, "b": {"all", "own"}, "c": {"all"}} {
		s.equal(catalog.ByID(id).Commands.OnFinish, want)
	}
	s.equal([]*float64{catalog.ByID("a").FallBelow, catalog.ByID("c").FallBelow}, []*float64{new(0.0), nil})
}

func TestFlaws(t *testing.T) {
	s := newSite(t)
	const checkpoint = "checkpoints = { from = [9, 64, 0], to = [9, 66, 0], spawn = [%d, 64, 0] }"
	for rules, want := range map[string][]Flaw{
		"joinable = true":                     {{Kind: JoinableWithoutSpawn}},
		"mounts = 'boat'":                     {{Kind: MountsWithoutRiding}},
		"fall_below = 68":                     {{Kind: PlaceInFall}},
		"fall_below = 64\nspawn = [0, 64, 0]": nil,
		"fall_below = 64\nspawn = [0, 63, 0]": {{Kind: PlaceInFall}},
		fmt.Sprintf(checkpoint, 9):            nil,
		fmt.Sprintf(checkpoint, 10):           {{Kind: SpawnOutsideCheckpoint, Checkpoint: 1}},
	} {
		catalog := s.open(dash + rules).Catalog()
		s.equal([]any{catalog.ByID("dash").Flaws(), len(catalog.Notes())}, []any{want, len(want)})
	}
}

func TestAScriptNamesTheMainWorldByItsLevelName(t *testing.T) {
	s := newSite(t)
	wt.WriteFile(filepath.Join(s.dir, "server.properties"), []byte("level-name=Parkour\n"))
	s.build("parkour", wt.Start(1, 5, 1, "pads"), wt.Finish(9, 5, 1, "pads"))
	catalog := s.scanned(dash)
	s.equal([]string{catalog.ScriptWorld("Parkour"), catalog.ScriptWorld("Parkour_nether"), catalog.ScriptWorld("other")},
		[]string{timing.Overworld, "minecraft:the_nether", "minecraft:other"})
	// The revision is what it was when scripts and pads alone used that name.
	s.equal(catalog.ByID("pads").ScriptWorld(), "minecraft:parkour")
}
