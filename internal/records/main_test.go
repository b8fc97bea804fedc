//go:build unix

package records_test

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/course"
	"tasidecar/internal/records"
	"tasidecar/internal/records/local"
	"tasidecar/internal/sim/recordstest"
)

// postgres is shared by the tests that do not kill it.
var postgres *recordstest.Postgres

func TestMain(m *testing.M) {
	var err error
	if postgres, err = recordstest.NewPostgres(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer postgres.Close()
	m.Run()
}

var databases = []string{"sqlite", "postgres"}

func newOptions(t testing.TB, database string) records.Options {
	options := records.Options{DataDir: t.TempDir()}
	if database == "postgres" {
		options.PostgresURL = postgres.NewDatabase(t)
	}
	return options
}

// opened has the data directory and the local file of each store that a test has open.
var opened sync.Map

type besideStore struct {
	dataDir string
	journal *local.File
}

func open(t testing.TB, options records.Options) *records.Store {
	s, journal := must(records.Open(t.Context(), options))(t), must(local.Open(options.DataDir))(t)
	opened.Store(s, besideStore{options.DataDir, journal})
	t.Cleanup(func() {
		s.Close()
		journal.Close()
	})
	return s
}

func beside(s *records.Store) besideStore {
	found, _ := opened.Load(s)
	return found.(besideStore)
}

func journalOf(s *records.Store) *local.File { return beside(s).journal }
func dataDirOf(s *records.Store) string      { return beside(s).dataDir }

// onBoth runs a test on each database, with the course "dash" declared.
func onBoth(t *testing.T, test func(*testing.T, *records.Store)) {
	t.Parallel()
	for _, database := range databases {
		t.Run(database, func(t *testing.T) {
			s := open(t, newOptions(t, database))
			check(t, s.SetCourses(t.Context(), []records.Course{dash}))
			test(t, s)
		})
	}
}

var (
	dash = records.Course{ID: "dash", Name: "&bダッシュ", Revision: "r1"}
	noon = time.Date(2026, 1, 10, 12, 0, 0, 0, time.UTC)
)

func id(name string) uuid.UUID { return uuid.NewMD5(uuid.Nil, []byte(name)) }

func finish(name string, ms int, minutesPastNoon int) records.Finish {
	return records.Finish{
		Player: id(name), Name: name, Course: "dash", Revision: "r1",
		Time: time.Duration(ms) * time.Millisecond, At: noon.Add(time.Duration(minutesPastNoon) * time.Minute),
	}
}

func record(t testing.TB, s *records.Store, f records.Finish) records.Placing {
	t.Helper()
	return must(s.Record(t.Context(), f))(t)
}

// beginAnew declares courses and events, as an admin who agrees to everything would.
func beginAnew(t testing.TB, s *records.Store, courses []records.Course, events []course.Event) {
	t.Helper()
	check(t, s.Answer(t.Context(), false, must(s.ReviewOf(t.Context(), courses, events))(t).Questions...))
	check(t, s.SetCourses(t.Context(), courses))
	check(t, s.SetEvents(t.Context(), events))
}

func top(t testing.TB, s *records.Store, q records.BoardQuery) string {
	t.Helper()
	if q.Kind == 0 {
		q.Board = records.CourseBoard("dash", records.CurrentSeason)
	}
	var rows []string
	for _, b := range must(s.Board(t.Context(), q))(t).Rows {
		rows = append(rows, fmt.Sprint(b.Rank, " ", b.Name, " ", b.Time.Milliseconds()))
	}
	return strings.Join(rows, ", ")
}

func countBests(t testing.TB, s *records.Store, name string) int {
	_, total, err := s.BestsIn(t.Context(), records.CurrentSeason, id(name), 0, 1)
	check(t, err)
	return total
}

func allRuns(t testing.TB, s *records.Store) (runs []records.Run) {
	t.Helper()
	check(t, s.Export(t.Context(), "", func(r records.Run) error {
		runs = append(runs, r)
		return nil
	}))
	return runs
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("\n got %+v\nwant %+v", got, want)
	}
}

func failsWith(t testing.TB, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got error %v, want one with %q", err, text)
	}
}
