//go:build unix

package records_test

import (
	"context"
	"database/sql"
	"errors"
	"math"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"tasidecar/internal/records"
	"tasidecar/internal/records/database"
	"tasidecar/internal/records/local"
	"tasidecar/internal/sim/recordstest"
)

func TestAFinishComesBackWhole(t *testing.T) {
	onBoth(t, func(t *testing.T, s *records.Store) {
		f := finish("ありす'; --", 62350, 0)
		f.Key, f.WallClock, f.Ping, f.Ticks, f.Counted = uuid.New(), 62411*time.Millisecond, 38*time.Millisecond, 1247, 1200
		f.Method, f.Protocol, f.Rules = "estimated", 340, 1
		f.AtMost, f.Falls, f.ClientProtocol, f.Translator = 62450*time.Millisecond, 3, 47, "ViaVersion"
		f.Splits, f.Trace = []time.Duration{time.Second, 30050 * time.Millisecond}, []byte("12\x00\xff")
		placing := record(t, s, f)
		equal(t, must(s.Run(t.Context(), placing.Run))(t).Finish, f)
		equal(t, must(s.Bests(t.Context(), f.Player, "dash"))(t)[0].Splits, f.Splits)
		equal(t, must(s.Courses(t.Context()))(t), []records.CourseSummary{{Course: dash, Players: 1, Record: f.Time, RecordHolder: f.Name}})

		record(t, s, finish("Bob", 1000, 1))
		equal(t, record(t, s, f), placing)
		equal(t, len(allRuns(t, s)), 2)
	})
}

func TestPlacings(t *testing.T) {
	onBoth(t, func(t *testing.T, s *records.Store) {
		const sec = time.Second
		for i, step := range []struct {
			name string
			ms   int
			want records.Placing
		}{
			{"Ann", 9000, records.Placing{Rank: 1, PersonalBest: true, Record: true, First: true, Finishes: 1}},
			{"Bob", 9000, records.Placing{Rank: 1, PersonalBest: true, PreviousRecord: 9 * sec, First: true, Finishes: 1}},
			{"Ann", 9000, records.Placing{Rank: 1, PreviousBest: 9 * sec, PreviousRecord: 9 * sec, Finishes: 2}},
			{"Cat", 10000, records.Placing{Rank: 3, PersonalBest: true, PreviousRecord: 9 * sec, First: true, Finishes: 1}},
			{"Cat", 8000, records.Placing{Rank: 1, PersonalBest: true, Record: true, PreviousBest: 10 * sec, PreviousRecord: 9 * sec, Finishes: 2}},
			{"Bob", 20000, records.Placing{Rank: 2, PreviousBest: 9 * sec, PreviousRecord: 8 * sec, Finishes: 2}},
		} {
			step.want.Run, step.want.Daily = int64(i+1), step.want.First
			equal(t, record(t, s, finish(step.name, step.ms, i)), step.want)
		}
		equal(t, top(t, s, records.BoardQuery{}), "1 Cat 8000, 2 Ann 9000, 2 Bob 9000")
		equal(t, top(t, s, records.BoardQuery{Offset: 2}), "2 Bob 9000")
		equal(t, top(t, s, records.BoardQuery{Offset: math.MaxInt64 - 1, Limit: 5}), "")
		equal(t, top(t, s, records.BoardQuery{Board: records.Board{Kind: records.OneCourse, Course: "dash", Filter: records.Filter{From: noon.Add(time.Minute), To: noon.Add(4 * time.Minute)}}}), "1 Bob 9000, 1 Ann 9000, 3 Cat 10000")
	})
}

func TestWhatIsMissingOrUnfit(t *testing.T) {
	onBoth(t, func(t *testing.T, s *records.Store) {
		ctx := t.Context()
		for i, err := range []error{
			second(s.Run(ctx, 1)), second(s.Run(ctx, math.MaxInt64)), second(s.SetStruck(ctx, -1, true)),
			second(s.FindPlayer(ctx, "no\x00\xffbody")), second(s.FindPlayer(ctx, uuid.NewString())), second(s.SetHidden(ctx, uuid.New(), true)),
			second(s.Course(ctx, "no\x00")), second(s.Reset(ctx, "no")), second(s.UndoReset(ctx, "no")),
		} {
			if !errors.Is(err, records.ErrNotFound) {
				t.Errorf("case %d: %v", i, err)
			}
		}
		failsWith(t, second(s.Record(ctx, finish("Ann", 0, 0))), "between 1 ms and 24 days")
		failsWith(t, second(s.Record(ctx, finish("Ann", math.MaxInt32+1, 0))), "between 1 ms and 24 days")
		failsWith(t, second(s.Record(ctx, finish(strings.Repeat("x", 257), 50, 0))), "at most 256")
		record(t, s, finish("a\x00\xff", math.MaxInt32, 0))
		equal(t, top(t, s, records.BoardQuery{}), "1 a\uFFFD\uFFFD 2147483647")
	})
}

func second[T any](_ T, err error) error { return err }

func TestHistory(t *testing.T) {
	onBoth(t, func(t *testing.T, s *records.Store) {
		for i := range 4 {
			record(t, s, finish("Ann", 1000+i, i))
		}
		other := finish("Ann", 5000, -1)
		other.Course = "other"
		record(t, s, other)
		equal(t, must(s.SetStruck(t.Context(), 3, true))(t), true)
		equal(t, must(s.SetStruck(t.Context(), 3, true))(t), false)
		history := func(q records.HistoryQuery) (idsThenTotal []int) {
			q.Player = id("Ann")
			runs, total, err := s.History(t.Context(), q)
			check(t, err)
			for _, r := range runs {
				idsThenTotal = append(idsThenTotal, int(r.ID))
			}
			return append(idsThenTotal, total)
		}
		equal(t, history(records.HistoryQuery{}), []int{4, 3, 2, 1, 5, 5})
		equal(t, history(records.HistoryQuery{Course: "dash", Public: true, Offset: 1, Limit: 1}), []int{2, 3})
		must(s.SetHidden(t.Context(), id("Ann"), true))(t)
		equal(t, history(records.HistoryQuery{Public: true}), []int{0})
		equal(t, must(s.HiddenPlayers(t.Context()))(t), []records.Player{{ID: id("Ann"), Name: "Ann", Hidden: true}})
	})
}

func TestNames(t *testing.T) {
	onBoth(t, func(t *testing.T, s *records.Store) {
		ctx := t.Context()
		bestUnder := func(holder string) int64 { return must(s.Scores(ctx, "dash", holder))(t).Best.Milliseconds() }
		record(t, s, finish("Ann", 1000, 0))
		record(t, s, finish("Bob", 2000, 0))
		check(t, s.SetPreference(ctx, id("Ann"), "timer", "off"))
		check(t, s.Seen(ctx, id("Ann"), "Bob"))
		equal(t, []int64{bestUnder("Ann"), bestUnder("Bob")}, []int64{0, 1000})
		equal(t, must(s.FindPlayer(ctx, "BOB"))(t), records.Player{ID: id("Ann"), Name: "Bob"})
		equal(t, must(s.Preference(ctx, id("Ann"), "timer"))(t), "off")

		// Finishes that waited for the database carry the old names.
		record(t, s, finish("Ann", 900, 1))
		record(t, s, finish("Bob", 1900, 1))
		equal(t, []int64{bestUnder("Ann"), bestUnder("Bob")}, []int64{0, 900})
		check(t, s.Seen(ctx, id("Bob"), "Ann"))
		equal(t, []int64{bestUnder("Ann"), bestUnder("Bob")}, []int64{1900, 900})
	})
}

func TestTracesOfBestsOutliveTheWeek(t *testing.T) {
	onBoth(t, func(t *testing.T, s *records.Store) {
		const week = 7 * 24 * 60
		for _, f := range []records.Finish{
			finish("Ann", 2000, 0), finish("Ann", 1000, 1), finish("Ann", 3000, 2), finish("Ann", 3000, week),
			finish("Bob", 1000, 0), finish("Bob", 2000, 1),
		} {
			f.Trace = []byte{1}
			record(t, s, f)
		}
		must(s.SetStruck(t.Context(), 5, true))(t)
		equal(t, must(s.PruneTraces(t.Context(), noon.Add(week*time.Minute)))(t), 0)
		equal(t, must(s.PruneTraces(t.Context(), noon.Add((week+10)*time.Minute)))(t), 1)
		for _, r := range allRuns(t, s) {
			equal(t, r.HasTrace, r.ID != 3)
		}
	})
}

func TestImport(t *testing.T) {
	onBoth(t, func(t *testing.T, s *records.Store) {
		ctx := t.Context()
		record(t, s, finish("Ann", 5000, 0))
		rows := []records.Finish{
			{Name: "ann", Course: "dash", Time: 5 * time.Second, At: noon.Add(-20 * time.Second)},
			{Name: "ANN", Course: "dash", Time: 4 * time.Second},
			{Name: "bob", Course: "dash", Time: 3 * time.Second, At: noon},
			{Name: "Bob", Course: "dash", Time: 3 * time.Second, At: noon},
			{Name: "Bob", Course: "dash", Time: 3 * time.Second, At: noon.Add(10 * time.Second)},
			{Name: "OldAnn", Player: id("Ann"), Course: "later", Time: time.Second},
		}
		want := records.ImportReport{Added: 4, Duplicates: 2}
		equal(t, must(s.Import(ctx, recordstest.Runs(rows...), records.ImportOptions{DryRun: true}))(t), want)
		failsWith(t, second(s.Import(ctx, recordstest.Runs(append(rows[:6:6], records.Finish{Name: "Cat", Course: "dash"})...), records.ImportOptions{})), "finish 7")
		equal(t, len(allRuns(t, s)), 1)

		want.Batch = 1
		equal(t, must(s.Import(ctx, recordstest.Runs(rows...), records.ImportOptions{}))(t), want)
		equal(t, top(t, s, records.BoardQuery{}), "1 bob 3000, 2 Ann 4000")
		imported := must(s.Run(ctx, 2))(t)
		equal(t, []any{imported.Imported, imported.Method}, []any{true, records.MethodImported})

		equal(t, record(t, s, finish("Bob", 3500, 5)).PreviousBest, 3*time.Second)
		equal(t, top(t, s, records.BoardQuery{}), "1 Bob 3000, 2 Ann 4000")
		equal(t, must(s.Scores(ctx, "dash", "bob"))(t).Finishes, 0)
		check(t, s.Seen(ctx, id("Bob"), "Rob"))
		equal(t, must(s.Import(ctx, recordstest.Runs(rows...), records.ImportOptions{}))(t), records.ImportReport{Duplicates: 6})
		failsWith(t, second(s.FindPlayer(ctx, "Bob")), "not found")

		// One file can know a player by name in one row and by UUID in the next.
		must(s.Import(ctx, recordstest.Runs(records.Finish{Name: "cat", Course: "dash", Time: time.Second}, finish("Cat", 2000, 0)), records.ImportOptions{}))(t)
		equal(t, top(t, s, records.BoardQuery{}), "1 Cat 1000, 2 Rob 3000, 3 Ann 4000")

		check(t, s.SetCourses(ctx, []records.Course{{ID: "later", Revision: "first"}}))
		equal(t, top(t, s, records.BoardQuery{Board: records.CourseBoard("later", records.CurrentSeason)}), "1 Ann 1000")
	})
}

func TestAnImportIsLoggedInTheOrderOfItsRows(t *testing.T) {
	onBoth(t, func(t *testing.T, s *records.Store) {
		names := strings.Split("QWERTYUIOPASDFGHJKLZ", "")
		var rows []records.Finish
		for _, name := range names {
			rows = append(rows, finish(name, 1000, 0))
		}
		must(s.Import(t.Context(), recordstest.Runs(rows...), records.ImportOptions{}))(t)
		var logged []string
		for _, change := range must(s.Changes(t.Context(), 0, math.MaxInt64, 100))(t) {
			logged = append(logged, change.Holder)
		}
		equal(t, logged, names)
	})
}

func TestManyProcessesOpenAndWriteAtOnce(t *testing.T) {
	t.Parallel()
	for _, database := range databases {
		t.Run(database, func(t *testing.T) {
			options := newOptions(t, database)
			var group errgroup.Group
			for _, name := range []string{"Ann", "Bob", "Cat"} {
				group.Go(func() error {
					s, err := records.Open(t.Context(), options)
					if err != nil {
						return err
					}
					defer s.Close()
					for i := 0; i < 20 && err == nil; i++ {
						_, err = s.Record(t.Context(), finish(name, 2000-50*i, i))
					}
					return err
				})
			}
			check(t, group.Wait())
			s := open(t, options)
			equal(t, len(allRuns(t, s)), 60)
			equal(t, must(s.Course(t.Context(), "dash"))(t).Players, 3)
		})
	}
}

func TestSuspendedRunsComeBackOnce(t *testing.T) {
	options := records.Options{DataDir: filepath.Join(t.TempDir(), "データ ?#%20")}
	saved := []local.Suspended{{Player: id("Ann"), State: []byte{1, 2}}}
	check(t, journalOf(open(t, options)).SaveSuspended(t.Context(), saved))
	s := open(t, options)
	equal(t, must(journalOf(s).TakeSuspended(t.Context()))(t), saved)
	equal(t, must(journalOf(s).TakeSuspended(t.Context()))(t), nil)
	equal(t, len(must(filepath.Glob(filepath.Join(filepath.Dir(options.DataDir), "*", "*.db")))(t)), 2)
}

func TestASecondSidecarIsRefused(t *testing.T) {
	dir := t.TempDir()
	unlock := must(database.Lock(dir))(t)
	failsWith(t, second(database.Lock(dir)), "another sidecar is already running on "+dir)
	check(t, unlock())
	check(t, must(database.Lock(dir))(t)())
}

func TestANewerFormatIsRefused(t *testing.T) {
	options := newOptions(t, "sqlite")
	open(t, options)
	db := must(sql.Open("sqlite", filepath.Join(options.DataDir, database.RecordsFile)))(t)
	defer db.Close()
	must(db.Exec(`INSERT INTO format_version (version_id, is_applied) VALUES (999, 1)`))(t)
	failsWith(t, second(records.Open(t.Context(), options)), "upgrade tasidecar")
}

func TestThePasswordIsNeverShown(t *testing.T) {
	for _, url := range []string{
		"postgres://u:hunter2@127.0.0.1:port/db", "postgres://u:hunter2%zz@127.0.0.1/db",
		strings.Replace(postgres.NewDatabase(t), "tester:sesame-4-tests", "stranger:hunter2", 1),
	} {
		s, err := records.Open(t.Context(), records.Options{DataDir: t.TempDir(), PostgresURL: url})
		if err == nil {
			err = second(s.Head(t.Context()))
			s.Close()
		}
		if err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", url, err)
		}
	}
}

func TestCancellingGivesTheContextsError(t *testing.T) {
	onBoth(t, func(t *testing.T, s *records.Store) {
		record(t, s, finish("Ann", 1000, 0))
		ctx, cancel := context.WithCancel(t.Context())
		equal(t, s.Export(ctx, "", func(records.Run) error { cancel(); return sql.ErrTxDone }), context.Canceled)
	})
}

func TestAClockThatStepsBackChangesNoOrder(t *testing.T) {
	onBoth(t, func(t *testing.T, s *records.Store) {
		record(t, s, finish("Ann", 1000, 60))
		record(t, s, finish("Bob", 1000, 30))
		record(t, s, finish("Ann", 1000, 20))
		record(t, s, finish("Ann", 2000, 10))
		equal(t, must(s.Scores(t.Context(), "dash", "Ann"))(t).Last, 2*time.Second)
		must(s.Import(t.Context(), recordstest.Runs(finish("Ann", 3000, 0)), records.ImportOptions{}))(t)
		for range 2 {
			equal(t, must(s.Scores(t.Context(), "dash", "Ann"))(t).Last, 2*time.Second)
			equal(t, top(t, s, records.BoardQuery{}), "1 Ann 1000, 1 Bob 1000")
			must(s.Reset(t.Context(), "dash"))(t)
			must(s.UndoReset(t.Context(), "dash"))(t)
		}
	})
}

func TestPlayersAreFoundByAnyPartOfTheirName(t *testing.T) {
	onBoth(t, func(t *testing.T, s *records.Store) {
		for _, name := range []string{"a_Steve", "Steven", "Steve", "xX_Steve_Xx", "Bob"} {
			record(t, s, finish(name, 1000, 0))
		}
		found := func(text string, limit int) (names []string) {
			for _, p := range must(s.PublicPlayers(t.Context(), text, false, limit))(t) {
				names = append(names, p.Name)
			}
			return names
		}
		equal(t, found("STEVE", 9), []string{"Steve", "Steven", "a_Steve", "xX_Steve_Xx"})
		equal(t, found("steve", 2), []string{"Steve", "Steven"})
		equal(t, found("e_", 9), []string{"xX_Steve_Xx"})
	})
}
