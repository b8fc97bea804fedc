// Package plugins reads the courses and times of other timers: Parkour and TimingSystem.
// It never writes to their files.
package plugins

import (
	"bytes"
	"context"
	"database/sql"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/uuid"
	_ "modernc.org/sqlite" // the driver

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/i18n/input"
	"tasidecar/internal/records"
	"tasidecar/timing"
)

// The reasons that a time is left out.
var (
	errCourseDeleted = i18n.Error("left_course_deleted")
	errRemoved       = i18n.Error("left_removed")
	errTooLong       = i18n.Error("left_too_long")
	errTooShort      = i18n.Error("left_too_short")
	errNoPlayer      = i18n.Error("left_no_player")
)

// Source is another timer's data.
type Source struct {
	// Plugin is its name.
	Plugin  string
	Courses []Course
	// Notes say what else the owner should know.
	Notes []i18n.Phrase

	db *sql.DB // nil if there are no times
	// query gives each time's course, player's UUID and name, milliseconds, date, falls, and whether it was removed.
	query string
	names map[uuid.UUID]string
}

// Course is one of a Source. Its worlds are as Bukkit names them.
type Course struct {
	course.Marks
	// Key is what Source.Times calls it, and Handle what the plugin's commands do.
	Key, Handle string
	// Lost says what does not carry over, and Notes what else the owner should know.
	Lost, Notes []i18n.Phrase

	// finishBlocks are the kinds of block that end it, and end is its last known place.
	finishBlocks []string
	end          course.Spawn
}

func (c *Course) lose(key i18n.ShellKey, values ...any) {
	c.Lost = append(c.Lost, i18n.T(key, values...))
}

func (c *Course) loseSettings(names []string) {
	if len(names) > 0 {
		c.lose("lost_settings", i18n.List(names))
	}
}

// shut keeps a course that was not open to all from /ta join.
func (c *Course) shut(reason i18n.Phrase) {
	c.Rules["joinable"] = false
	c.Notes = append(c.Notes, i18n.T("course_shut", reason))
}

// Recognises reports whether path is for Open: a folder, or a SQLite file.
func Recognises(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() { // reading a pipe would use up its text
		return err == nil && info.IsDir()
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	const magic = "SQLite format 3\x00"
	head, _ := io.ReadAll(io.LimitReader(file, int64(len(magic))))
	return bytes.Equal(head, []byte(magic))
}

// Open reads the courses in a plugin's folder, given that or its database. The server's folder
// has the worlds and the players' names. If it is empty, it is the one that the plugin lies in.
func Open(ctx context.Context, path, serverDir string) (*Source, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.IsDir() && filepath.Base(filepath.Dir(path)) == "sqlite-db":
		return openParkour(ctx, filepath.Dir(filepath.Dir(path)), serverDir)
	case !info.IsDir():
		return openTimingSystem(ctx, path)
	case exists(path, "ts.db"):
		return openTimingSystem(ctx, filepath.Join(path, "ts.db"))
	case exists(path, "sqlite-db") || exists(path, "courses") || exists(path, "courses.yml"):
		return openParkour(ctx, path, serverDir)
	}
	return nil, i18n.Error("not_a_plugin", path)
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

func openReadOnly(path string) (*sql.DB, error) {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "mode=ro&_pragma=busy_timeout(5000)"}
	return sql.Open("sqlite", address.String())
}

// each scans every row of a query into the pointers, and calls visit.
func each(ctx context.Context, db *sql.DB, query string, into []any, visit func() error) error {
	rows, err := db.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}

// Close closes the plugin's database.
func (s *Source) Close() error {
	if s.db == nil {
		return nil
	}
	return s.db.Close()
}

// Times gives take each time that can be right, with a Course.Key as its course, and counts the others by their reason.
func (s *Source) Times(ctx context.Context, take func(records.Finish) error) (leftOut map[error]int, err error) {
	leftOut = map[error]int{}
	if s.db == nil {
		return leftOut, nil
	}
	known := map[string]bool{}
	for _, c := range s.Courses {
		known[c.Key] = true
	}
	var f records.Finish
	var id, name, date string
	var ms int64
	var removed bool
	return leftOut, each(ctx, s.db, s.query, []any{&f.Course, &id, &name, &ms, &date, &f.Falls, &removed}, func() error {
		f.Player, f.Name = s.player(id, name)
		f.Time = time.Duration(ms) * time.Millisecond
		f.At, _, _ = input.Dates{Zone: time.UTC}.Parse(date) // old files have none, and the import dates them
		switch {
		case !known[f.Course]:
			leftOut[errCourseDeleted]++
		case removed:
			leftOut[errRemoved]++
		case ms > timing.LongestRun.Milliseconds(): // a plugin keeps the clock going while a player is away
			leftOut[errTooLong]++
		case ms < timing.Tick.Milliseconds():
			leftOut[errTooShort]++
		case f.Name == "":
			leftOut[errNoPlayer]++
		default:
			return take(f)
		}
		return nil
	})
}

func (s *Source) player(id, name string) (uuid.UUID, string) {
	player, err := uuid.Parse(id)
	switch {
	case err != nil && name == "" && len(id) <= 17:
		return uuid.Nil, id // a table whose upgrade left names in the column of ids
	case err != nil:
		return uuid.Nil, name
	case s.names[player] != "":
		return player, s.names[player]
	case name == "":
		return player, player.String()[:8] // until the player joins
	}
	return player, name
}

// PlayerNames reads the newest names from a server's usercache.json. It gives none if there is no such file.
func PlayerNames(serverDir string) (map[uuid.UUID]string, error) {
	names := map[uuid.UUID]string{}
	users, err := readTree(serverDir, "usercache.json")
	for _, user := range users.items() {
		if id, err := uuid.Parse(user.get("uuid").text()); err == nil {
			names[id] = user.get("name").text()
		}
	}
	return names, err
}
