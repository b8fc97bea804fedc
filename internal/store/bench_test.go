//go:build unix

package store_test

import (
	"database/sql"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/store"
)

const benchPlayers = 50_000

// BenchmarkScale puts every finish on one course, the worst case for ranks. Filling takes minutes:
//
//	go test ./internal/store -run '^$' -bench Scale -benchtime 300x -timeout 1h
func BenchmarkScale(b *testing.B) {
	for _, database := range databases {
		b.Run(database, func(b *testing.B) {
			options, random := newOptions(b, database), rand.New(rand.NewPCG(1, 2))
			s := open(b, options)
			check(b, s.SetCourses(b.Context(), []store.Course{dash}))
			for _, size := range []int{100_000, 1_000_000} {
				b.Run(fmt.Sprint(size), func(b *testing.B) {
					grow(b, s, options, random, size)
					benchmarkOperations(b, s, options, random)
				})
			}
		})
	}
}

// grow loads players and runs in bulk, and has the store derive all the rest by ranking the course again.
func grow(b *testing.B, s *store.Store, options store.Options, random *rand.Rand, size int) {
	driver, address := "sqlite", filepath.Join(options.DataDir, store.RecordsFile)
	if options.PostgresURL != "" {
		driver, address = "pgx", options.PostgresURL
	}
	db := must(sql.Open(driver, address))(b)
	defer db.Close()
	var stored int
	check(b, db.QueryRow("SELECT last_run FROM counters").Scan(&stored))
	for stored < size {
		var players, runs []string
		for end := min(stored+20_000, size); stored < end; stored++ {
			f := benchFinish(random, stored%benchPlayers, stored)
			if stored < benchPlayers {
				players = append(players, fmt.Sprintf("('%s', '%s', '%[2]s', '%[2]s', 0, FALSE, FALSE)", f.Player, f.Name))
			}
			runs = append(runs, fmt.Sprintf("(%d, '%s', '%s', 'dash', 'r1', %d, %d, 0, 0, 0, 0, 'counted', 340, 1, '[]', FALSE, FALSE, 0, 0, 0, 0)",
				stored+1, uuid.New(), f.Player, f.Time.Milliseconds(), f.At.UnixMilli()))
		}
		if len(players) > 0 {
			must(db.Exec("INSERT INTO players VALUES " + strings.Join(players, ",")))(b)
		}
		must(db.Exec("INSERT INTO runs VALUES " + strings.Join(runs, ",")))(b)
	}
	must(db.Exec("UPDATE counters SET last_run = $1", size))(b)

	course := must(s.Course(b.Context(), "dash"))(b).Course
	course.RankOldTimes = !course.RankOldTimes
	began := time.Now()
	check(b, s.SetCourses(b.Context(), []store.Course{course}))
	b.Logf("ranking the course again took %v", time.Since(began).Round(time.Second))
	if driver == "pgx" {
		must(db.Exec("VACUUM ANALYZE"))(b) // as autovacuum would have long since
	}
}

// measure also reports the median, which other work on the machine disturbs less than the mean.
func measure(b *testing.B, operation func()) {
	var times []time.Duration
	for b.Loop() {
		began := time.Now()
		operation()
		times = append(times, time.Since(began))
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
}

// benchFinish is in whole ticks, spread around 30 s.
func benchFinish(random *rand.Rand, player, nth int) store.Finish {
	return finish(fmt.Sprint("p", player), 50*int(600*math.Exp(0.25*random.NormFloat64())), nth-1_000_000)
}

func benchmarkOperations(b *testing.B, s *store.Store, options store.Options, random *rand.Rand) {
	b.Run("peer-fsync", func(b *testing.B) {
		file := must(os.Create(filepath.Join(b.TempDir(), "peer")))(b)
		defer file.Close()
		measure(b, func() {
			must(file.Write(make([]byte, 4096)))(b)
			check(b, file.Sync())
		})
	})
	b.Run("finish", func(b *testing.B) {
		r := newRecorder(b, s)
		measure(b, func() {
			f := benchFinish(random, random.IntN(benchPlayers), 1_000_000)
			f.Trace = make([]byte, 4096)
			equal(b, await(b, submit(r, f), store.Saved).Rank > 0, true)
		})
	})
	for _, offset := range []int{0, benchPlayers / 2, benchPlayers - 50} {
		b.Run(fmt.Sprint("page-at-", offset), func(b *testing.B) {
			measure(b, func() {
				page, total, err := s.Top(b.Context(), store.TopQuery{Course: "dash", Offset: offset, Limit: 50})
				check(b, err)
				equal(b, []int{len(page), total}, []int{50, benchPlayers})
			})
		})
	}
	b.Run("join", func(b *testing.B) {
		measure(b, func() {
			equal(b, len(must(s.Bests(b.Context(), id(fmt.Sprint("p", random.IntN(benchPlayers)))))(b)), 1)
		})
	})
	b.Run("history", func(b *testing.B) {
		measure(b, func() {
			_, _, err := s.History(b.Context(), store.HistoryQuery{Player: id("p7"), Course: "dash", Limit: 50})
			check(b, err)
		})
	})
	b.Run("ranks-of-100-online", func(b *testing.B) {
		var online []string
		for i := range 100 {
			online = append(online, fmt.Sprint("p", i))
		}
		measure(b, func() {
			_, named, err := s.Ranks(b.Context(), "dash", 100, online)
			check(b, err)
			equal(b, len(named), 100)
		})
	})
	b.Run("start-up", func(b *testing.B) {
		measure(b, func() {
			again := must(store.Open(b.Context(), options))(b)
			check(b, again.SetCourses(b.Context(), []store.Course{dash}))
			must(again.Courses(b.Context()))(b)
			check(b, again.Close())
		})
	})
}
