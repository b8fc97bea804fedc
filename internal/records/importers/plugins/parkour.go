package plugins

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"tasidecar/internal/course"
	"tasidecar/timing"
)

func openParkour(ctx context.Context, dir string) (*Source, error) {
	s := &Source{Plugin: "Parkour", names: map[uuid.UUID]string{}}
	settings, err := readTree(dir, "config.yml")
	if err != nil {
		return nil, err
	}
	courses, err := parkourCourses(dir)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(courses)) {
		s.Courses = append(s.Courses, parkourCourse(name, courses[name], settings))
	}
	if len(s.Courses) > 0 {
		s.Notes = append(s.Notes, "Parkour notices a fall by how long it lasts, which does not carry over: give each course a fall_below with /ta course set")
	}

	// The server's cache, two folders up, has the newest names.
	users, err := readTree(dir, "..", "..", "usercache.json")
	if err != nil {
		s.Notes = append(s.Notes, fmt.Sprintf("players' names may be missing until they join: %v", err))
	}
	for _, user := range users.items() {
		if id, err := uuid.Parse(user.get("uuid").text()); err == nil {
			s.names[id] = user.get("name").text()
		}
	}

	if settings.get("MySQL", "Use").is() {
		s.Notes = append(s.Notes, "this Parkour keeps its times in MySQL; save its time table as CSV, and import that with --map")
	}
	if !exists(dir, "sqlite-db", "parkour.db") {
		s.Notes = append(s.Notes, "there is no sqlite-db/parkour.db, so no times")
		return s, nil
	}
	if s.db, err = openReadOnly(filepath.Join(dir, "sqlite-db", "parkour.db")); err != nil {
		return nil, err
	}
	if s.query, err = s.parkourQuery(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot read sqlite-db/parkour.db: %w", err), s.Close())
	}
	return s, nil
}

// parkourQuery suits every schema: a row's player is a name, an id and a name, or from version 7 an id alone.
func (s *Source) parkourQuery(ctx context.Context) (string, error) {
	var column string
	has := map[string]bool{}
	err := each(ctx, s.db, `SELECT name FROM pragma_table_info('time')`, []any{&column}, func() error {
		has[column] = true
		return nil
	})
	text := func(columns ...string) string {
		if i := slices.IndexFunc(columns, func(column string) bool { return has[column] }); i >= 0 {
			return `COALESCE(CAST(t.` + columns[i] + ` AS TEXT), '')`
		}
		return `''`
	}
	if err == nil && !has["time"] {
		err = errors.New("it has no table of times")
	}
	return `SELECT COALESCE(LOWER(c.name), ''), ` + text("playerId") + `, ` + text("playerName", "player") + `,
		COALESCE(CAST(t.time AS INTEGER), 0), ` + text("achieved") + `, MAX(0, COALESCE(CAST(t.deaths AS INTEGER), 0)), FALSE
		FROM time t LEFT JOIN course c ON c.courseId = t.courseId ORDER BY t.timeId`, err
}

// parkourFiles is what the plugin keeps of one course: its settings, and its points by number. Point 0 is the start.
type parkourFiles struct{ settings, points tree }

func parkourCourses(dir string) (map[string]parkourFiles, error) {
	courses := map[string]parkourFiles{}
	// From version 7, a file for each course.
	files, err := os.ReadDir(filepath.Join(dir, "courses"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, file := range files {
		if name, isCourse := strings.CutSuffix(file.Name(), ".json"); isCourse {
			settings, err := readTree(dir, "courses", file.Name())
			if err != nil {
				return nil, err
			}
			if points := settings.get("Checkpoint"); points.isSet() { // looking at a deleted course leaves an empty file
				courses[strings.ToLower(name)] = parkourFiles{settings, points}
			}
		}
	}
	if len(courses) > 0 {
		return courses, nil
	}

	list, err := readTree(dir, "courses.yml")
	if err != nil {
		return nil, err
	}
	checkpoints, err := readTree(dir, "checkpoints.yml")
	for _, item := range list.get("Courses").items() {
		name := strings.ToLower(item.text())
		c := parkourFiles{list.get(name), checkpoints.get(name)}
		if c.settings.get("0").isSet() { // before version 6
			c.points = c.settings
		}
		courses[name] = c
	}
	return courses, err
}

func parkourCourse(name string, files parkourFiles, settings tree) Course {
	c := Course{Key: name, Marks: course.Marks{Name: name, Rules: course.Rules{"joinable": true}}}
	c.World = cmp.Or(files.points.get("0", "Location", "world").text(), files.settings.get("World").text())
	var points []course.Spawn
	for i := 0; files.points.get(strconv.Itoa(i)).isSet(); i++ {
		point := files.points.get(strconv.Itoa(i))
		if location := point.get("Location"); location.isSet() {
			point = location
		}
		points = append(points, course.Spawn{
			X: point.get("x").number(), Y: point.get("y").number(), Z: point.get("z").number(),
			Facing: true, Yaw: math.Remainder(point.get("yaw").number(), 360), Pitch: point.get("pitch").number(),
		})
	}
	c.addParkourPoints(points, settings.get("OnCourse", "TreatLastCheckpointAsFinish").is())
	c.addParkourRewards(files.settings, settings)
	for _, key := range []string{"MaxDeaths", "MaxTime", "MinimumLevel", "ParkourMode", "Mode", "JoinItems", "LinkedCourse"} {
		if value := files.settings.get(key); value.isSet() && !slices.Contains([]string{"0", "NONE"}, value.text()) {
			c.lose("its setting %s", key)
		}
	}
	return c
}

// addParkourPoints leaves out the finish unless that is the last point: otherwise it is a kind of block, anywhere in the world.
func (c *Course) addParkourPoints(points []course.Spawn, lastIsFinish bool) {
	if len(points) == 0 {
		return
	}
	// A zone reaches a block beyond the plate, which Parkour lets a runner touch from its side.
	around := func(at course.Spawn) timing.Zone { return timing.Zone{at.Around(1, course.Headroom)} }
	c.Spawn, c.Start = &points[0], around(points[0])
	if last := len(points) - 1; lastIsFinish && last > 0 {
		c.Finish, points = around(points[last]), points[:last]
	}
	for i, point := range points[1:] {
		c.addCheckpoint(i+1, course.Checkpoint{Zone: around(point), Spawn: &point})
	}
}

func (c *Course) addCheckpoint(number int, checkpoint course.Checkpoint) {
	switch {
	case checkpoint.Zone.Overlaps(c.Start):
		c.lose("checkpoint %d, which is at the start", number)
	case len(c.Checkpoints) >= course.MaxCheckpoints:
		c.lose("checkpoint %d, which is past the limit of %d", number, course.MaxCheckpoints)
	default:
		c.Checkpoints = append(c.Checkpoints, checkpoint)
	}
}
