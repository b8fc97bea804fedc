package plugins

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/records"
	"tasidecar/timing"
)

const aliceID = "0000000a000040008000000000000001"

// server writes files into a new folder. One that ends in .db is made by running its text as SQL.
func server(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if strings.HasSuffix(name, ".db") && err == nil {
			db, _ := sql.Open("sqlite", path)
			_, err = db.Exec(text)
			db.Close()
		} else if err == nil {
			err = os.WriteFile(path, []byte(text), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func read(t *testing.T, path string) (s *Source, times string, leftOut map[error]int) {
	t.Helper()
	s, err := Open(t.Context(), path, "")
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	leftOut, err = s.Times(t.Context(), func(f records.Finish) error {
		times += fmt.Sprint(f.Course, " ", f.Name, " ", f.Player.String()[:8], " ", f.Time, " ", f.At.UTC().Format(time.DateTime), " ", f.Falls, ";")
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return s, times, leftOut
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func box(x0, y0, z0, x1, y1, z1 int) timing.Box {
	return timing.Box{From: [3]int{x0, y0, z0}, To: [3]int{x1, y1, z1}}
}

func TestEveryVersionOfParkour(t *testing.T) {
	const (
		courses = `CREATE TABLE course (courseId INTEGER PRIMARY KEY, name TEXT); INSERT INTO course VALUES (1, 'tower'), (2, 'gone');`
		start   = "  '0': {X: 0.5, Y: 64.5, Z: -0.5, Yaw: 450, Pitch: 10}\n"
		plate   = "  '1': {X: 20.5, Y: 70.5, Z: 0.5, Yaw: 0, Pitch: 0}\n"
	)
	rows := func(player string) string {
		return fmt.Sprintf(`INSERT INTO time VALUES (1, 1, 61250, 2, %[1]s), (2, 1, 4500000000, 0, %[1]s), (3, 2, 5000, 0, %[1]s), (4, 9, 5000, 0, %[1]s), (5, 1, 0, 0, %[1]s);`, player)
	}
	table := func(columns string) string {
		return courses + `CREATE TABLE time (timeId INTEGER PRIMARY KEY, courseId INTEGER, time DECIMAL(13,0), deaths INT(5), ` + columns + `);`
	}
	for version, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"5": {want: "tower Alice 00000000 1m1.25s 0001-01-01 00:00:00 2;", files: map[string]string{
			"courses.yml":          "\uFEFFCourses:\r\n- Tower\r\ntower:\r\n  World: pk\r\n" + start + plate,
			"checkpoints.yml":      "tower:\n  '1': {X: 20, Y: 69, Z: 0}\n",
			"sqlite-db/parkour.db": table("player TEXT") + rows("'Alice'"),
		}},
		"6": {want: "tower Alicia 0000000a 1m1.25s 0001-01-01 00:00:00 2;", files: map[string]string{
			"courses.yml":          "Courses: [tower]\ntower:\n  World: pk\n",
			"checkpoints.yml":      "tower:\n  Checkpoints: 1\n" + start + plate,
			"sqlite-db/parkour.db": table("playerId TEXT, playerName TEXT") + rows("'"+aliceID+"', 'Alice'"),
		}},
		"7": {want: "tower Alicia 0000000a 1m1.25s 2025-09-07 08:51:29 2;", files: map[string]string{
			"courses/gone.json": "{}",
			"courses/tower.json": `{"Checkpoint": {"0": {"Location": {"world": "pk", "x": 0.5, "y": 64.5, "z": -0.5, "yaw": 450, "pitch": 10}},
				"1": {"CheckpointX": 20, "Location": {"world": "pk", "x": 20.5, "y": 70.5, "z": 0.5}}}}`,
			"sqlite-db/parkour.db": table("playerId TEXT, achieved TIMESTAMP") + rows("'"+aliceID+"', '2025-09-07 08:51:29'"),
		}},
	} {
		t.Run(version, func(t *testing.T) {
			files := map[string]string{"usercache.json": `[{"name":"Alicia","uuid":"0000000a-0000-4000-8000-000000000001"}]`}
			for name, text := range c.files {
				files["plugins/Parkour/"+name] = text
			}
			s, times, leftOut := read(t, filepath.Join(server(t, files), "plugins", "Parkour"))
			equal(t, times, c.want)
			equal(t, leftOut, map[error]int{errTooLong: 1, errCourseDeleted: 2, errTooShort: 1})
			equal(t, len(s.Courses), 1)
			tower := s.Courses[0]
			equal(t, []any{tower.Name, tower.World, tower.Spawn.Yaw, len(tower.Finish)}, []any{"tower", "pk", 90.0, 0})
			equal(t, tower.Start, timing.Zone{box(-1, 64, -2, 1, 66, 0)})
			equal(t, tower.Checkpoints[0].Zone, timing.Zone{box(19, 70, -1, 21, 72, 1)})
		})
	}
}

func TestParkoursRewards(t *testing.T) {
	s, _, _ := read(t, server(t, map[string]string{
		"config.yml": "OnCourse: {TreatLastCheckpointAsFinish: true}\nCourseDefault:\n  Prize: {Material: DIAMOND, Amount: 1}\n" +
			"  Commands: {CombinePerCourseCommands: true}\n  Command: {Finish: ['', 'say %PLAYER% took %TIME%']}\n",
		"courses/a.json": `{"Ready": true, "RewardOnce": true, "RewardParkoins": 5, "Prize": {"Material": "CAKE", "Amount": 2},
			"Command": {"Finish": ["player:spawn", "/eco give %PLAYER% 5", "say %DEATHS%"], "Join": ["say %TIME%"], "GlobalCourseRecord": ["say %COURSE%"]},
			"Checkpoint": {"0": {"Location": {"x": 0}}, "1": {"Location": {"x": 1}}, "2": {"Location": {"x": 30}}}}`,
	}))
	c := s.Courses[0]
	equal(t, c.Finish, timing.Zone{box(29, 0, -1, 31, 2, 1)})
	equal(t, c.Rules, course.Rules{
		"joinable": true, "reenter": timing.ReenterKeep, "fall_distance": 80.0,
		"on_first":  []string{"give {player} minecraft:cake 2"},
		"on_finish": []string{"eco give {player} 5", "say {player} took {time}"}, "on_record": []string{"say {name}"},
	})
	equal(t, fmt.Sprint(i18n.Join(c.Lost, "; ")), `checkpoint 1, which is at the start; the command "say %TIME%"; the command "player:spawn"; `+
		`the command "say %DEATHS%"; the settings RewardParkoins: 5`)
}

func TestTimingSystem(t *testing.T) {
	sql, err := os.ReadFile("testdata/timingsystem.sql")
	if err != nil {
		t.Fatal(err)
	}
	dir := server(t, map[string]string{"ts.db": string(sql)})
	if !Recognises(dir) || !Recognises(filepath.Join(dir, "ts.db")) || Recognises("testdata/timingsystem.sql") {
		t.Error("the folder and the database are a plugin's, and text is not")
	}
	s, times, leftOut := read(t, dir)
	equal(t, times, "1 Alice 0000000a 1m1.25s 2023-11-14 22:13:20 0;")
	equal(t, leftOut, map[error]int{errRemoved: 1, errCourseDeleted: 1})
	equal(t, len(s.Courses), 1)
	lap := s.Courses[0]
	equal(t, []any{lap.Name, lap.Finish, lap.Rules["mounts"]}, []any{"Ice Ring", timing.Zone{box(0, 64, -5, 1, 66, 5)}, timing.MountBoat})
	equal(t, lap.Checkpoints[0].Zone, timing.Zone{box(50, 64, 0, 52, 66, 0), box(50, 64, 1, 51, 66, 1), box(50, 64, 2, 50, 66, 2), box(60, 64, 0, 60, 66, 0)})
}

func TestTimingSystemsSettings(t *testing.T) {
	sql, err := os.ReadFile("testdata/timingsystem.sql")
	if err != nil {
		t.Fatal(err)
	}
	s, _, _ := read(t, server(t, map[string]string{"ts.db": string(sql) + `
		ALTER TABLE ts_tracks ADD toggleOpen; ALTER TABLE ts_tracks ADD timeTrial; ALTER TABLE ts_tracks ADD boatUtilsMode; ALTER TABLE ts_tracks ADD gravity;
		INSERT INTO ts_tracks VALUES (3, 'open', '', 'PARKOUR', 0, 1, 1, -1, NULL), (4, 'shut', '', 'PARKOUR', 0, 0, 1, 2, 5), (5, 'races', '', 'ELYTRA', 0, 1, 0, -1, NULL);
		INSERT INTO ts_regions VALUES (9, 4, 1, 'PIT', 'CUBOID', '', '', '', 0);
		CREATE TABLE ts_tracks_options (trackId, option); INSERT INTO ts_tracks_options VALUES (3, 0), (3, 2), (4, 1), (4, 4), (4, 77);`}))
	open, shut, races := s.Courses[1], s.Courses[2], s.Courses[3]
	equal(t, []any{open.Rules["joinable"], open.Rules["forbid"], len(open.Lost)}, []any{true, timing.DefaultForbid, 0})
	equal(t, []any{shut.Rules["joinable"], shut.Rules["forbid"], races.Rules["joinable"]}, []any{false, timing.DefaultForbid | timing.Effects, false})
	equal(t, fmt.Sprint(shut.Lost), `[the settings NO_SOUL_SPEED, option 77, boatUtilsMode: "2", gravity: "5" its regions of the kinds PIT]`)
}

func TestWhatIsNoPluginsSaysSo(t *testing.T) {
	dir := server(t, map[string]string{"other.db": "CREATE TABLE a (b)", "bad/courses.yml": "Courses: [a"})
	for path, want := range map[string]string{".": "not the folder of Parkour or TimingSystem", "other.db": "is not TimingSystem's database", "bad": "courses.yml"} {
		if _, err := Open(t.Context(), filepath.Join(dir, path), ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func FuzzParkourCourse(f *testing.F) {
	f.Add([]byte(`{"Prize": {"CMD": "say hi"}, "Checkpoint": {"0": {"Location": {"x": 0}}, "1": {"X": 9}}, "OnCourse": {"TreatLastCheckpointAsFinish": true}}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		file, _ := parseTree(text)
		c := parkour{file, file, file, file}.course("a", parkourFiles{file, file.get("Checkpoint")})
		for _, checkpoint := range c.Checkpoints {
			if checkpoint.Zone.Overlaps(c.Start) {
				t.Errorf("the library would refuse %+v", c)
			}
		}
	})
}
