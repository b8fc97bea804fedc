//go:build unix

package records_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"tasidecar/internal/course"
	"tasidecar/internal/records"
	"tasidecar/internal/records/backup"
	"tasidecar/internal/records/database"
	"tasidecar/internal/records/local"
	"tasidecar/internal/records/recorder"
	"tasidecar/internal/sim/recordstest"
)

func saved(t *testing.T, r *recorder.Recorder, name string, ms int, revision string) records.Placing {
	t.Helper()
	f := finish(name, ms, 0)
	f.At, f.Revision = time.Now(), revision
	return await(t, submit(r, f), recorder.Saved)
}

func TestWhatAdminsDidAfterABackupSurvivesItsRestore(t *testing.T) {
	t.Parallel()
	for _, kind := range databases {
		t.Run(kind, func(t *testing.T) {
			ctx, options, file := t.Context(), newOptions(t, kind), filepath.Join(t.TempDir(), "backup.db")
			s, medalled := open(t, options), dash
			medalled.Medals.Gold = time.Minute
			r := startRecorder(s, medalled)
			cheated := saved(t, r, "Ann", 50, "r1").Run
			saved(t, r, "Cheat", 100, "r1")
			saved(t, r, "Bob", 5000, "r1")
			batch := must(s.Import(ctx, recordstest.Runs(finish("Wrong", 1, 0)), records.ImportOptions{}))(t).Batch
			must(backup.Write(ctx, s, options.DataDir, nil, file))(t)

			must(s.SetStruck(ctx, cheated, true))(t)
			must(s.SetHidden(ctx, id("Cheat"), true))(t)
			must(s.UndoImport(ctx, batch))(t)
			must(s.SetStruck(ctx, saved(t, r, "Dan", 150, "r1").Run, true))(t)
			must(s.EndSeason(ctx, "old", time.Now().Add(time.Millisecond)))(t)
			saved(t, r, "Eve", 6000, "r1")
			must(s.Reset(ctx, "dash"))(t)
			saved(t, r, "Eve", 6500, "r1")
			for _, medalled.Revision = range []string{"r2", "r3"} { // the second needs no answer
				beginAnew(t, s, []records.Course{medalled}, nil)
			}
			r.SetCourses([]records.Course{medalled})
			equal(t, saved(t, r, "Fay", 7000, "r3").Medal, course.Gold)
			equal(t, must(r.Claim(ctx, "prize"))(t), true)
			describe := func() (lines []string) {
				for _, run := range allRuns(t, s) {
					lines = append(lines, fmt.Sprint(run.Name, run.Time, run.Season, run.Struck, run.Cleared, run.Ranks, run.Then.Medal))
				}
				return append(lines, top(t, s, records.BoardQuery{}), top(t, s, records.BoardQuery{Board: records.CourseBoard("dash", records.InSeason("old"))}))
			}
			want := describe()
			check(t, errors.Join(r.Close(ctx), s.Close()))

			if kind == "postgres" {
				options.PostgresURL = postgres.NewDatabase(t)
			} else {
				check(t, os.WriteFile(filepath.Join(options.DataDir, database.RecordsFile), []byte("damaged"), 0o600))
			}
			equal(t, must(backup.Restore(ctx, options, nil, file))(t).Recovered, records.Recovered{Finishes: 4, Decisions: 7})
			s = open(t, options)
			check(t, startRecorder(s, medalled).Close(ctx))
			equal(t, describe(), want)
			equal(t, want[len(want)-2:], []string{"1 Fay 7000", "1 Bob 5000"})
			equal(t, must(s.Unclaimed(ctx, "prize"))(t), nil)
			again := saved(t, newRecorder(t, s), "Fay", 6000, "r3")
			equal(t, []any{again.First, again.PreviousMedal}, []any{false, course.Gold})
		})
	}
}

func TestWhatWasPaidOnceIsNotPaidAgainAfterTheJournalHasForgottenIt(t *testing.T) {
	journal := journalOf(open(t, newOptions(t, "sqlite")))
	bill := func(at time.Time) (billed records.Placing) {
		run := records.Run{Finish: finish("Ann", 1000, 0), Then: records.Placing{First: true, Daily: true, Medal: course.Silver}}
		run.Key, run.At = uuid.New(), at
		check(t, errors.Join(journal.Add(t.Context(), []records.Finish{run.Finish}), journal.SetRecorded(t.Context(), []records.Run{run})))
		check(t, journal.Bill(t.Context(), []records.Run{run}, func(r records.Run) local.Payment {
			billed = r.Then
			return local.Payment{}
		}))
		return billed
	}
	equal(t, bill(noon), records.Placing{First: true, Daily: true, Medal: course.Silver})
	equal(t, must(journal.Delivered(t.Context(), 1))(t), nil)
	equal(t, bill(noon), records.Placing{Medal: course.Silver, PreviousMedal: course.Silver})
	equal(t, bill(noon.AddDate(0, 0, 1)), records.Placing{Daily: true, Medal: course.Silver, PreviousMedal: course.Silver})
}

func TestTwoSidecarsRecoverWhenPostgresGoesBack(t *testing.T) {
	t.Parallel()
	ctx, server := t.Context(), recordstest.StartPostgres(t)
	url := server.NewDatabase(t)
	var stores []*records.Store
	var sidecars []*recorder.Recorder
	for _, name := range []string{"east", "west"} {
		s := open(t, records.Options{DataDir: t.TempDir(), PostgresURL: url, Sidecar: name})
		r := newRecorder(t, s)
		r.SetCourses([]records.Course{dash})
		stores, sidecars = append(stores, s), append(sidecars, r)
	}
	saved(t, sidecars[0], "Ann", 3000, "r1")
	goBack := server.Remember(t)
	saved(t, sidecars[0], "Bob", 2000, "r1")
	saved(t, sidecars[1], "Cat", 4000, "r1")
	must(stores[0].SetStruck(ctx, saved(t, sidecars[1], "Cheat", 50, "r1").Run, true))(t)
	equal(t, must(sidecars[1].Own(ctx, "prize"))(t), true)
	for _, s := range stores {
		eventually(t, "a copy of the strike", func() bool { return len(must(journalOf(s).Decisions(ctx))(t)) == 1 })
	}

	goBack()
	equal(t, saved(t, sidecars[0], "Bob", 2500, "r1").First, false)
	eventually(t, "the recovery", func() bool {
		free, err := stores[0].Unclaimed(ctx, "prize")
		return err == nil && len(free) == 0
	})
	equal(t, top(t, stores[0], records.BoardQuery{}), "1 Bob 2000, 2 Ann 3000, 3 Cat 4000")
	equal(t, []any{must(stores[0].CountRuns(ctx))(t), must(sidecars[0].Own(ctx, "prize"))(t)}, []any{5, false})
}

func TestAResultWaitsForAnotherSidecarsFinish(t *testing.T) {
	t.Parallel()
	ctx, url := t.Context(), postgres.NewDatabase(t)
	link := postgres.NewLink(t, url, 0)
	s := open(t, records.Options{DataDir: t.TempDir(), PostgresURL: url, Sidecar: "east"})
	far := open(t, records.Options{DataDir: t.TempDir(), PostgresURL: link.URL, Sidecar: "west"})
	event := cup(-time.Hour, -time.Minute)
	check(t, errors.Join(s.SetCourses(ctx, []records.Course{dash}), s.SetEvents(ctx, []course.Event{event})))
	check(t, errors.Join(far.SetCourses(ctx, []records.Course{dash}), far.SetStoredThrough(ctx, event.From)))
	link.Cut.Store(true)
	east, west, last := newRecorder(t, s), newRecorder(t, far), finish("Ann", 1000, 0)
	last.At = event.To.Add(-time.Second)
	await(t, submit(west, last), recorder.Waiting)
	equal(t, must(east.IsFinal(ctx, event))(t), false)

	link.Cut.Store(false)
	eventually(t, "the result", func() bool { return must(east.IsFinal(ctx, event))(t) })
	equal(t, alone(t, s).standings("cup"), "1 Ann 1000")
}

func TestTheRecordsWorkBehindPgBouncerAtAnyDefaultIsolation(t *testing.T) {
	t.Parallel()
	direct := open(t, newOptions(t, "postgres"))
	var name string
	check(t, direct.DB().SQL().QueryRow(`SELECT current_database()`).Scan(&name))
	must(direct.DB().SQL().Exec(`ALTER DATABASE ` + name + ` SET default_transaction_isolation = serializable`))(t)
	url := postgres.BehindPgBouncer(t, postgres.URL(name))

	var sidecars errgroup.Group
	for i := range 3 {
		s := open(t, records.Options{DataDir: t.TempDir(), PostgresURL: url})
		sidecars.Go(func() (err error) {
			for n := 0; n < 20 && err == nil; n++ {
				if _, err = s.Record(t.Context(), finish(fmt.Sprint("p", i), 1000+n, 0)); err == nil {
					_, err = s.Courses(t.Context())
				}
			}
			return err
		})
	}
	check(t, sidecars.Wait())
	var locks int
	check(t, direct.DB().SQL().QueryRow(`SELECT COUNT(*) FROM pg_locks l JOIN pg_database d ON d.oid = l.database WHERE locktype = 'advisory' AND datname = $1`, name).Scan(&locks))
	s := open(t, records.Options{DataDir: t.TempDir(), PostgresURL: url})
	equal(t, []int{locks, must(backup.Write(t.Context(), s, dataDirOf(s), nil, filepath.Join(t.TempDir(), "backup.db")))(t)}, []int{0, 60})
}
