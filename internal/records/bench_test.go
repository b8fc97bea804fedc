//go:build unix

package records_test

import (
	"database/sql"
	"fmt"
	"log/slog"
	"math"
	"math/bits"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/pressly/goose/v3"

	"tasidecar/internal/course"
	"tasidecar/internal/records"
	"tasidecar/internal/records/backup"
	"tasidecar/internal/records/database"
	"tasidecar/internal/records/recorder"
	"tasidecar/internal/sim/recordstest"
)

const (
	benchFinishes = 1_000_000
	benchPlayers  = 50_000
	benchCourses  = 400
	benchSpacing  = 30 * time.Second // so the finishes cover about a year
)

// BenchmarkScale takes a few minutes:
//
//	go test ./internal/records -run '^$' -bench Scale -benchtime 100x -timeout 1h -v
func BenchmarkScale(b *testing.B) {
	for _, kind := range databases {
		b.Run(kind, func(b *testing.B) {
			ctx, options, random := b.Context(), newOptions(b, kind), rand.New(rand.NewPCG(1, 2))
			db := fillFormat1(b, options, random)
			defer must(database.Lock(options.DataDir))(b)() //nolint:errcheck // The folder is about to go.
			var s *records.Store
			once(b, "upgrading from format 1", func() {
				s = open(b, options)
				check(b, second(s.Head(ctx)))
			})
			var courses []records.Course
			var ids []string
			for i := range benchCourses {
				ids = append(ids, fmt.Sprint("c", i))
				courses = append(courses, records.Course{ID: ids[i], Revision: "r1"})
			}
			check(b, s.SetCourses(ctx, courses))
			events := []course.Event{
				{ID: "week", Courses: ids, From: time.Now().AddDate(0, 0, -7), To: time.Now().Add(time.Hour), Scoring: course.ScoreByPoints},
				{ID: "month", Courses: ids[:5], From: time.Now().AddDate(0, -1, 0), To: time.Now().Add(time.Hour), Scoring: course.ScoreByTime},
			}
			if kind == "postgres" {
				must(db.Exec("VACUUM ANALYZE"))(b) // as autovacuum would have long since
			}
			// The work comes from a second store, as the shell's does.
			shell := open(b, options)
			amongFinishes := func(what string, work func()) { measureWait(b, s, what, work) }
			amongFinishes("declaring two events", func() { check(b, shell.SetEvents(ctx, events)) })
			if kind == "postgres" {
				must(db.Exec("ANALYZE"))(b)
			}
			benchmarkOperations(b, s, random)
			amongFinishes("ending the season", func() { must(shell.EndSeason(ctx, "old", time.Now()))(b) })
			benchmarkPage(b, s, "past-season", records.OverallBoard(records.InSeason("old")))
			benchmarkPage(b, s, "past-season-course", records.CourseBoard("c0", records.InSeason("old")))
			amongFinishes("undoing that", func() { must(shell.UndoSeasonEnd(ctx, ""))(b) })
			amongFinishes("hiding the busiest player", func() { must(shell.SetHidden(ctx, id("p0"), true))(b) })
			amongFinishes("resetting the busiest course", func() { must(shell.Reset(ctx, "c0"))(b) })
			amongFinishes("undoing that", func() { must(shell.UndoReset(ctx, "c0"))(b) })
			courses[0].Medals.Gold = 30 * time.Second
			amongFinishes("giving it medals", func() { check(b, shell.SetCourses(ctx, courses)) })
			courses[0].Revision = "r2"
			slog.SetLogLoggerLevel(slog.LevelWarn) // its finishes no longer rank
			amongFinishes("beginning it anew", func() { beginAnew(b, shell, courses, events) })
			events[0].From = events[0].From.Add(time.Hour)
			amongFinishes("changing the event on every course", func() { beginAnew(b, shell, courses, events) })
			amongFinishes("a backup", func() { must(backup.Rotate(ctx, s, options.DataDir, nil, 1))(b) })
		})
	}
}

// benchFinish favours low numbers: the first of the courses gets 5% of the finishes, and the first of the players 0.4%.
func benchFinish(random *rand.Rand) records.Finish {
	skewed := func(n float64) int { return int(n * math.Pow(random.Float64(), 2)) }
	f := finish(fmt.Sprint("p", skewed(benchPlayers)), 50*int(600*math.Exp(0.25*random.NormFloat64())), 0)
	f.Course, f.At = fmt.Sprint("c", skewed(benchCourses)), time.Now()
	return f
}

// fillFormat1 loads the records in bulk, as the first release would have left them.
func fillFormat1(b *testing.B, options records.Options, random *rand.Rand) *sql.DB {
	driver, dialect := "sqlite", goose.DialectSQLite3
	address := filepath.Join(options.DataDir, database.RecordsFile) + "?_pragma=synchronous(OFF)&_pragma=journal_mode(OFF)&_pragma=cache_size(-500000)"
	if options.PostgresURL != "" {
		driver, dialect, address = "pgx", goose.DialectPostgres, options.PostgresURL+"&default_query_exec_mode=simple_protocol"
	}
	db := must(sql.Open(driver, address))(b)
	b.Cleanup(func() { db.Close() })
	must(must(goose.NewProvider(dialect, db, os.DirFS("database/schema/records"), goose.WithTableName("format_version")))(b).UpTo(b.Context(), 1))(b)
	insert := func(table string, count int, row func(int) string) {
		for i := 0; i < count; {
			var rows []string
			for ; i < count && len(rows) < 10_000; i++ {
				rows = append(rows, row(i))
			}
			must(db.Exec("INSERT INTO " + table + " VALUES (" + strings.Join(rows, "),(") + ")"))(b)
		}
	}
	insert("players", benchPlayers, func(i int) string {
		return fmt.Sprintf("'%s', 'p%d', 'p%[2]d', 'p%[2]d', 1, FALSE, FALSE", id(fmt.Sprint("p", i)), i)
	})
	insert("courses", benchCourses, func(i int) string { return fmt.Sprintf("'c%d', 'c%[1]d', 'r1', FALSE", i) })

	type standing struct{ best, run, last, at, finishes int64 }
	type pair struct{ player, course, name string }
	standings := map[pair]standing{}
	var pairs []pair
	insert("runs", benchFinishes, func(i int) string {
		f := benchFinish(random)
		key, ms, at := pair{f.Player.String(), f.Course, f.Name}, f.Time.Milliseconds(), f.At.Add(time.Duration(i-benchFinishes)*benchSpacing).UnixMilli()
		s := standings[key]
		if s.finishes == 0 {
			pairs = append(pairs, key)
		}
		if s.finishes == 0 || ms < s.best {
			s.best, s.run = ms, int64(i+1)
		}
		standings[key] = standing{s.best, s.run, ms, at, s.finishes + 1}
		return fmt.Sprintf("%d, '%08[1]x-0000-4000-8000-000000000000', '%s', '%s', 'r1', %d, %d, 0, 0, 0, 0, 'counted', 340, 1, '[]', FALSE, FALSE, 0, 0, 0, 0",
			i+1, key.player, key.course, ms, at)
	})
	slices.SortFunc(pairs, func(a, b pair) int { return strings.Compare(a.player, b.player) })
	bands := map[string]int{}
	insert("standings", len(pairs), func(i int) string {
		s := standings[pairs[i]]
		dropped := bits.Len64(uint64(s.best)) - 7
		bands[fmt.Sprintf("'%s', %d", pairs[i].course, s.best>>dropped<<dropped)]++
		return fmt.Sprintf("'%s', '%s', %d, %d, %d, %d, %d", pairs[i].player, pairs[i].course, s.best, s.run, s.last, s.at, s.finishes)
	})
	insert("changes", len(pairs), func(i int) string { return fmt.Sprintf("'%s', '%s', %d", pairs[i].name, pairs[i].course, i+1) })
	var bandRows []string
	for band, players := range bands {
		bandRows = append(bandRows, fmt.Sprint(band, ", ", players))
	}
	insert("bands", len(bandRows), func(i int) string { return bandRows[i] })
	must(db.Exec(fmt.Sprintf("UPDATE counters SET last_run = %d, last_change = %d", benchFinishes, len(pairs))))(b)
	b.Logf("%d standings", len(pairs))
	return db
}

// cpuTime is this process's, so it leaves out PostgreSQL's own work.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func once(b *testing.B, what string, operation func()) {
	began, cpu := time.Now(), cpuTime()
	operation()
	b.Logf("%s: %v, with %v of CPU", what, time.Since(began).Round(time.Millisecond), (cpuTime() - cpu).Round(time.Millisecond))
}

// measureWait sends five finishes a second during some work, a fifth of them on the busiest course, and logs the longest wait.
func measureWait(b *testing.B, s *records.Store, what string, work func()) {
	r, random, done := startRecorder(s), rand.New(rand.NewPCG(3, 4)), make(chan struct{})
	var waiting sync.WaitGroup
	var mu sync.Mutex
	var longest time.Duration
	waiting.Go(func() {
		for i, ticks := 0, time.Tick(200*time.Millisecond); ; i++ {
			f, began := benchFinish(random), time.Now()
			if i%5 == 0 {
				f.Course = "c0"
			}
			waiting.Add(1)
			r.Submit(f, func(receipt recorder.Receipt) {
				if receipt.State == recorder.Saved {
					mu.Lock()
					defer mu.Unlock()
					longest = max(longest, time.Since(began))
					waiting.Done()
				}
			})
			select {
			case <-done:
				return
			case <-ticks:
			}
		}
	})
	began := time.Now()
	work()
	took := time.Since(began)
	close(done)
	waiting.Wait()
	check(b, r.Close(b.Context()))
	fmt.Printf("%s: %s took %v, and a finish waited %v at most\n", b.Name(), what, took.Round(time.Millisecond), longest.Round(time.Millisecond))
}

// BenchmarkVeteran has a player join whose times on 400 courses were imported by name, with PostgreSQL 3 ms away.
// Run it with -benchtime 1x.
func BenchmarkVeteran(b *testing.B) {
	options := newOptions(b, "postgres")
	var imported []records.Finish
	for i := range benchCourses {
		imported = append(imported, records.Finish{Name: "p1", Course: fmt.Sprint("c", i), Revision: "r1", Time: time.Minute})
	}
	near := open(b, options)
	must(near.Import(b.Context(), recordstest.Runs(imported...), records.ImportOptions{}))(b)
	options.PostgresURL = postgres.NewLink(b, options.PostgresURL, 3*time.Millisecond).URL
	s := open(b, options)
	measureWait(b, s, "the join", func() {
		check(b, s.LeavingJobs().Seen(b.Context(), id("p1"), "p1"))
		for countBests(b, near, "p1") < benchCourses {
			time.Sleep(100 * time.Millisecond)
		}
	})
}

// measure also reports the median, which other work on the machine disturbs less than the mean.
func measure(b *testing.B, name string, operation func()) {
	b.Run(name, func(b *testing.B) {
		var times []time.Duration
		cpu := cpuTime()
		for b.Loop() {
			began := time.Now()
			operation()
			times = append(times, time.Since(began))
		}
		slices.Sort(times)
		b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
		b.ReportMetric((cpuTime()-cpu).Seconds()*1000/float64(len(times)), "cpu-ms")
	})
}

// benchmarkPage asks for the first 50 rows, and the own row of a player.
func benchmarkPage(b *testing.B, s *records.Store, name string, board records.Board) {
	last := must(s.Board(b.Context(), records.BoardQuery{Board: board, Limit: 1}))(b).Total - 1
	player := must(s.Board(b.Context(), records.BoardQuery{Board: board, Offset: last, Limit: 1}))(b).Rows[0].Player
	measure(b, name, func() {
		page := must(s.Board(b.Context(), records.BoardQuery{Board: board, Limit: 50, Player: player}))(b)
		equal(b, []int{len(page.Rows), page.Own.Position}, []int{50, last + 1})
	})
}

func benchmarkOperations(b *testing.B, s *records.Store, random *rand.Rand) {
	file := must(os.Create(filepath.Join(b.TempDir(), "peer")))(b)
	defer file.Close()
	measure(b, "peer-fsync", func() {
		must(file.Write(make([]byte, 4096)))(b)
		check(b, file.Sync())
	})

	r := startRecorder(s)
	finishAndRanks := func(f records.Finish) {
		f.Trace, f.AtMost = make([]byte, 4096), f.Time
		equal(b, await(b, submit(r, f), recorder.Saved).Rank > 0, true)
		equal(b, must(s.Board(b.Context(), records.BoardQuery{Board: records.OverallBoard(records.InEvent("week")), Limit: 1, Player: f.Player}))(b).Own.Rank > 0, true)
	}
	measure(b, "finish", func() { finishAndRanks(benchFinish(random)) })
	record := 9 * time.Second
	measure(b, "finish-that-is-a-record", func() { // which moves the points of 29 players on each of three boards
		f := benchFinish(random)
		record -= time.Millisecond
		f.Course, f.Time = "c0", record
		finishAndRanks(f)
	})
	check(b, r.Close(b.Context()))

	benchmarkPage(b, s, "course", records.CourseBoard("c0", records.CurrentSeason))
	benchmarkPage(b, s, "overall", records.OverallBoard(records.CurrentSeason))
	benchmarkPage(b, s, "event-by-points", records.OverallBoard(records.InEvent("week")))
	benchmarkPage(b, s, "event-by-time", records.OverallBoard(records.InEvent("month")))
	benchmarkPage(b, s, "filtered-average-course", records.Board{Kind: records.OneCourse, Course: "c100", Filter: records.Filter{NoImports: true}})
	once(b, "the busiest course, filtered", func() {
		must(s.Board(b.Context(), records.BoardQuery{Board: records.Board{Kind: records.OneCourse, Course: "c0", Filter: records.Filter{NoImports: true}}, Limit: 50}))(b)
	})
	once(b, "the overall ranking, filtered", func() {
		must(s.Board(b.Context(), records.BoardQuery{Board: records.Board{Kind: records.AllCourses, Filter: records.Filter{NoImports: true}}, Limit: 50}))(b)
	})

	var online []string
	for i := range 100 {
		online = append(online, fmt.Sprint("p", i))
	}
	measure(b, "ranks-of-100-online", func() {
		_, named, err := s.Ranks(b.Context(), records.CourseBoard("c0", records.CurrentSeason), 100, online)
		check(b, err)
		equal(b, len(named) > 50, true)
	})
	measure(b, "bests-of-a-player", func() {
		player := benchFinish(random).Player
		must(s.Bests(b.Context(), player, must(s.NewestBests(b.Context(), player, 10, func(string) bool { return true }))(b)...))(b)
	})
}
