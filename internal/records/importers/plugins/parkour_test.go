package plugins

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"tasidecar/internal/course"
	wt "tasidecar/internal/sim/worldtest"
	"tasidecar/timing"
)

// courseFile is one of version 7, with its points along x.
func courseFile(settings string, z int, xs ...int) string {
	var points []string
	for i, x := range xs {
		points = append(points, fmt.Sprintf(`"%d": {"CheckpointX": %d, "Location": {"world": "pk", "x": %[2]d.5, "y": 64.5, "z": %d.5}}`, i, x, z))
	}
	return `{` + settings + ` "Checkpoint": {` + strings.Join(points, ",") + `}}`
}

func contains(t *testing.T, got any, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(fmt.Sprint(got), want) {
			t.Errorf("%v lacks %q", got, want)
		}
	}
}

func TestAFinishIsFoundOnlyWhereItIsClear(t *testing.T) {
	blocks := func(name string, places ...[3]int) (all []wt.Block) {
		for _, at := range places {
			all = append(all, wt.Block{At: at, Name: name})
		}
		return all
	}
	for _, format := range []wt.Format{wt.V1_8, wt.V1_13, wt.V1_18} {
		dir := server(t, map[string]string{
			"plugins/Parkour/other/parkour-kits.yml": "default:\n  HUGE_MUSHROOM_2: {Action: finish}\n  STONE: {Action: death}\nrich:\n  DIAMOND_BLOCK: {Action: finish}\n",
			"plugins/Parkour/courses/a.json":         courseFile("", 0, 0, 20),
			"plugins/Parkour/courses/b.json":         courseFile("", 30, 0),
			"plugins/Parkour/courses/c.json":         courseFile("", 1000, 0),
			"plugins/Parkour/courses/d.json":         courseFile("", 2000, 0),
			"plugins/Parkour/courses/e.json":         courseFile(`"ParkourKit": "rich",`, 3000, 0),
		})
		world := filepath.Join(dir, "pk")
		wt.WriteLevel(world, format)
		wt.Write(world, format,
			blocks("red_mushroom_block", [3]int{31, 63, 0}, [3]int{32, 63, 0}, [3]int{31, 63, -1}, [3]int{32, 63, -1}), // in four chunks
			blocks("red_mushroom_block", [3]int{25, 10, 0}), blocks("stone", [3]int{25, 11, 0}),                        // buried
			blocks("red_mushroom_block", [3]int{9, 70, 9}, [3]int{10, 69, 9}), // grown
			blocks("red_mushroom_block", [3]int{20, 63, 1000}, [3]int{40, 63, 1000}, [3]int{300, 63, 2000}, [3]int{5, 63, 3000}),
			blocks("diamond_block", [3]int{20, 79, 3000}))
		s, _, _ := read(t, filepath.Join(dir, "plugins", "Parkour"))
		var finishes []timing.Zone
		for _, c := range s.Courses {
			finishes = append(finishes, c.Finish)
		}
		equal(t, finishes, []timing.Zone{{box(31, 64, -1, 32, 64, 0)}, nil, nil, nil, {box(20, 80, 3000, 20, 80, 3000)}})
		for i, note := range []string{"block at 31 64 -1", "No finish block of its own", "There are 2 places", "within 256 blocks", "block at 20 80 3000"} {
			contains(t, s.Courses[i].Notes, note)
		}
	}
}

func TestCoursesWithoutCheckpointsDoNotTakeEachOthersFinish(t *testing.T) {
	dir := server(t, map[string]string{"plugins/Parkour/courses/east.json": courseFile("", 0, 0), "plugins/Parkour/courses/west.json": courseFile("", 10, 100)})
	wt.WriteLevel(filepath.Join(dir, "pk"), wt.V1_18)
	wt.Write(filepath.Join(dir, "pk"), wt.V1_18, []wt.Block{{At: [3]int{100, 63, 0}, Name: "red_mushroom_block"}, {At: [3]int{0, 63, 10}, Name: "red_mushroom_block"}})
	s, _, _ := read(t, filepath.Join(dir, "plugins", "Parkour"))
	equal(t, []int{len(s.Courses[0].Finish), len(s.Courses[1].Finish)}, []int{0, 0})
	contains(t, s.Courses[0].Notes, "another course's")
}

func TestOnlyTheBuildersTeleportsAreAllowed(t *testing.T) {
	dir := server(t, map[string]string{"plugins/Parkour/courses/a.json": courseFile("", 0, 0, 100)})
	var blocks []wt.Block
	for i, command := range []string{
		"tp @p 50 70 -3 90 0", "/minecraft:tp @p[r=2] 50.5 70 -2.5", "execute as @a[distance=..2, tag=x] at @s run teleport @s ~10 ~2 ~",
		"tp @p 900 64 0", "say 60 64 0", "tp @p Bob",
	} {
		blocks = append(blocks, wt.Block{At: [3]int{10 + i, 62, 0}, Name: "command_block", Command: command})
	}
	blocks = append(blocks, wt.Block{At: [3]int{10, 62, 40}, Name: "command_block", Command: "tp @p 99 64 0"}) // not in the course
	wt.WriteLevel(filepath.Join(dir, "pk"), wt.V1_18)
	wt.Write(filepath.Join(dir, "pk"), wt.V1_18, blocks)
	s, _, _ := read(t, filepath.Join(dir, "plugins", "Parkour"))
	equal(t, []any{s.Courses[0].Rules["teleports"], s.Courses[0].Rules["teleport_to"]}, []any{nil, timing.Zone{box(48, 68, -5, 52, 74, -1), box(20, 62, -2, 24, 68, 2)}})
}

func TestADropperHasNoFallDistance(t *testing.T) {
	s, _, _ := read(t, server(t, map[string]string{
		"courses/a.json": courseFile(`"ParkourMode": "DROPPER",`, 0, 0), "courses/b.json": courseFile(`"MaxFallTicks": 0,`, 9, 0),
		"courses/c.json": courseFile(`"ParkourMode": "SPEEDY",`, 18, 0),
	}))
	equal(t, []any{s.Courses[0].Rules["fall_distance"], s.Courses[1].Rules["fall_distance"], s.Courses[2].Rules["fall_distance"]}, []any{nil, nil, 80.0})
	contains(t, s.Courses[2].Lost, "ParkourMode")
}

func TestParkoursSettings(t *testing.T) {
	s, _, _ := read(t, server(t, map[string]string{
		"config.yml": "OnJoin: {TreatFirstCheckpointAsStart: true, EnforceWorld: false}\nOnCourse: {DisableFly: false, Gravity: 0, Token: hunter2}\n" +
			"ParkourModes: {Speedy: {ResetSpeed: 0.20000000298}}\nMySQL: {Password: hunter2}\nCourseDefault: {Settings: {MaxFallTicks: 25, DieInVoid: true}}\n",
		"other/parkour-lobbies.yml": "default: {Location: {world: world, x: 1.5, y: 70, z: 2.5, yaw: 270}}\nside: {Location: {world: pk, x: 9.5, y: 64, z: 0.5}}\n",
		"courses/a.json":            courseFile(`"Ready": true, "DisplayName": "&a初級の森", "Views": 9, "MaxDeaths": 0, "HasFallDamage": true,`, 0, 0, 10, 20),
		"courses/b.json": courseFile(`"Ready": true, "DisplayName": "A", "MaxFallTicks": 6, "LinkedLobby": "side", "MaxDeaths": 3, "Wings": false,
			"Message": {"Join": "hi"},`, 9, 0),
	}))
	a, b := s.Courses[0], s.Courses[1]
	equal(t, []any{a.Name, a.Start, len(a.Checkpoints), a.Spawn.X, len(a.Lost)}, []any{"&a初級の森", timing.Zone{box(9, 64, -1, 11, 66, 1)}, 1, 0.5, 0})
	equal(t, a.Rules, course.Rules{
		"joinable": true, "reenter": timing.ReenterKeep, "start_on": timing.StartOnEnter, "fall_distance": 25.0,
		"lobby": &course.Lobby{Spawn: course.Spawn{X: 1.5, Y: 70, Z: 2.5, Facing: true, Yaw: -90}, World: "world"},
	})
	equal(t, []any{b.Name, b.Rules["fall_distance"], b.Rules["lobby"].(*course.Lobby).World}, []any{"b", 6.0, "pk"})
	equal(t, fmt.Sprint(b.Lost), `[the settings MaxDeaths: 3, Wings: false, Message.Join its name "A", which another course has]`)
	contains(t, s.Notes, "carried over: OnCourse.DisableFly: false, OnCourse.Gravity: 0, OnCourse.Token, CourseDefault.Settings.DieInVoid: true ")
}

func TestACourseThatWasNotOpenToAllDoesNotBecomeSo(t *testing.T) {
	for _, c := range []struct{ own, file, text, want string }{
		{`"Ready": false,`, "x", "", "not marked as ready"},
		{``, "x", "", "not marked as ready"},
		{`"Ready": true, "EconomyJoiningFee": 5.0,`, "x", "", "a fee"},
		{`"Ready": true, "EconomyOneTimeFee": 5,`, "x", "", "a fee"},
		{`"Finished": true,`, "economy.yml", "Price: {a: {JoinFee: 5}}", "a fee"},
		{`"Ready": true, "MinimumLevel": 2,`, "x", "", "a level"},
		{`"Ready": true,`, "config.yml", "OnJoin: {PerCoursePermission: true}", "a permission"},
		{`"Ready": true,`, "config.yml", "Other: {Parkour: {CommandUsePermissions: true, SignUsePermissions: true}}", "a permission"},
		{`"Ready": true,`, "config.yml", "OnJoin: {AllowViaCommand: false}", "only at a sign"},
		{`"Ready": true,`, "config.yml", "Other: {Parkour: {CommandPermissions: true}}", "only at a sign"},
		{`"Ready": true,`, "config.yml", "Other: {Parkour: {SignUsePermissions: true}}", ""},
		{`"Finished": true,`, "x", "", ""},
		{`"Ready": false,`, "config.yml", "OnJoin: {EnforceReady: false}", ""},
	} {
		s, _, _ := read(t, server(t, map[string]string{c.file: c.text, "courses/a.json": courseFile(c.own+`"Prize": {"Material": "CAKE", "Amount": 1},`, 0, 0)}))
		a, open := s.Courses[0], c.want == ""
		if contains(t, a.Notes, c.want); a.Rules["joinable"] != open || (a.Rules["on_finish"] != nil) != (open || c.want == "only at a sign") {
			t.Errorf("%s %s gives %v", c.own, c.text, a.Rules)
		}
	}
}
