// Package plugins reads the courses and times of other timers: Parkour and TimingSystem.
// It never writes to their files.
package plugins

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/uuid"
	_ "modernc.org/sqlite" // the driver

	"tasidecar/internal/course"
	"tasidecar/internal/i18n/input"
	"tasidecar/internal/records"
	"tasidecar/timing"
)

// longestRun is the timer's own limit. Plugins keep the clock going while a player is away for weeks.
const longestRun = 24 * time.Hour

// The reasons that a time is left out.
var (
	errCourseDeleted = errors.New("the course was deleted")
	errRemoved       = errors.New("it was removed there")
	errTooLong       = errors.New("it is longer than 24 hours")
	errTooShort      = errors.New("it is shorter than a tick")
	errNoPlayer      = errors.New("it names no player")
)

// Source is another timer's data.
type Source struct {
	// Plugin is its name.
	Plugin  string
	Courses []Course
	// Notes say what else the owner should know.
	Notes []string

	db *sql.DB // nil if there are no times
	// query gives each time's course, player's UUID and name, milliseconds, date, falls, and whether it was removed.
	query string
	names map[uuid.UUID]string
}

// Course is one of a Source. Its World is as Bukkit names it.
type Course struct {
	course.Marks
	// Key is what Source.Times calls it.
	Key string
	// Lost says what does not carry over.
	Lost []string
}

func (c *Course) lose(format string, args ...any) {
	c.Lost = append(c.Lost, fmt.Sprintf(format, args...))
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

// Open reads the courses in a plugin's folder, given that or its database.
func Open(ctx context.Context, path string) (*Source, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.IsDir() && filepath.Base(filepath.Dir(path)) == "sqlite-db":
		return openParkour(ctx, filepath.Dir(filepath.Dir(path)))
	case !info.IsDir():
		return openTimingSystem(ctx, path)
	case exists(path, "ts.db"):
		return openTimingSystem(ctx, filepath.Join(path, "ts.db"))
	case exists(path, "sqlite-db") || exists(path, "courses") || exists(path, "courses.yml"):
		return openParkour(ctx, path)
	}
	return nil, fmt.Errorf("%s is not the folder of Parkour or TimingSystem; name it, such as plugins/Parkour, or a CSV file", path)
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
		case ms > longestRun.Milliseconds():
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
