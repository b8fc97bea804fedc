package plugins

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
)

func openParkour(ctx context.Context, dir, serverDir string) (*Source, error) {
	s, serverDir := &Source{Plugin: "Parkour"}, cmp.Or(serverDir, filepath.Join(dir, "..", ".."))
	plugin, err := readParkour(dir)
	if err != nil {
		return nil, err
	}
	courses, err := parkourCourses(dir)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(courses)) {
		s.Courses = append(s.Courses, plugin.course(name, courses[name]))
	}
	keepNamesApart(s.Courses)
	if err := cmp.Or(findFinishes(ctx, serverDir, s.Courses), findTeleports(ctx, serverDir, s.Courses)); err != nil {
		return nil, err
	}
	settings := plugin.settings
	if len(s.Courses) > 0 {
		s.Notes = append(s.Notes, i18n.T("parkour_teleports"), i18n.T("parkour_kits"))
		if names := settings.untaken(isParkourDefault); len(names) > 0 {
			s.Notes = append(s.Notes, i18n.T("parkour_settings", i18n.List(names)))
		}
	}
	if s.names, err = PlayerNames(serverDir); err != nil {
		s.Notes = append(s.Notes, i18n.T("names_missing", err))
	}

	if settings.get("MySQL", "Use").is() {
		s.Notes = append(s.Notes, i18n.T("parkour_mysql"))
	}
	if !exists(dir, "sqlite-db", "parkour.db") {
		s.Notes = append(s.Notes, i18n.T("parkour_no_times"))
		return s, nil
	}
	if s.db, err = openReadOnly(filepath.Join(dir, "sqlite-db", "parkour.db")); err != nil {
		return nil, err
	}
	if s.query, err = s.parkourQuery(ctx); err != nil {
		return nil, errors.Join(i18n.Error("parkour_db_unreadable", err), s.Close())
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
		err = i18n.Error("parkour_no_table")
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

// keepNamesApart takes back a display name by which another course would be meant.
func keepNamesApart(courses []Course) {
	taken := map[string]bool{}
	for _, c := range courses {
		taken[course.NameKey(c.Handle)] = true
	}
	for i, c := range courses {
		if key := course.NameKey(c.Name); key != course.NameKey(c.Handle) && taken[key] {
			courses[i].lose("lost_name", i18n.Excerpt(c.Name))
			courses[i].Name = c.Handle
		} else {
			taken[key] = true
		}
	}
}
