//go:build unix

package store_test

import (
	"database/sql"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"tasidecar/internal/store"
)

const benchPlayers = 50_000

// BenchmarkScale puts every finish on one course, the worst case for ranks. Filling takes minutes:
//
//	go test ./internal/store -run '^$' -bench Scale -benchtime 300x -timeout 1h
func BenchmarkScale(b *testing.B) {
	for _, database := range databases {
		b.Run(database, func(b *testing.B) {
			options, random, stored := newOptions(b, database), rand.New(rand.NewPCG(1, 2)), 0
			s := open(b, options)
			check(b, s.SetCourses(b.Context(), []store.Course{dash}))
			for _, size := range []int{100_000, 1_000_000} {
				b.Run(fmt.Sprint(size), func(b *testing.B) {
					var finishes []store.Finish
					for ; stored < size; stored++ {
						finishes = append(finishes, benchFinish(random, stored%benchPlayers, stored))
					}
					began := time.Now()
					must(s.Import(b.Context(), finishes, false))(b)
					b.Logf("imported %d in %v", len(finishes), time.Since(began).Round(time.Second))
					if database == "postgres" {
						db := must(sql.Open("pgx", options.PostgresURL))(b)
						must(db.Exec("VACUUM ANALYZE"))(b) // as autovacuum would have long since
						db.Close()
					}
					benchmarkOperations(b, s, options, random)
				})
			}
		})
	}
}

// benchFinish is in whole ticks, spread around 30 s.
func benchFinish(random *rand.Rand, player, nth int) store.Finish {
	return finish(fmt.Sprint("p", player), 50*int(600*math.Exp(0.25*random.NormFloat64())), nth-1_000_000)
}

func benchmarkOperations(b *testing.B, s *store.Store, options store.Options, random *rand.Rand) {
	b.Run("peer-fsync", func(b *testing.B) {
		file := must(os.Create(filepath.Join(b.TempDir(), "peer")))(b)
		defer file.Close()
		for b.Loop() {
			must(file.Write(make([]byte, 4096)))(b)
			check(b, file.Sync())
		}
	})
	b.Run("finish", func(b *testing.B) {
		r := newRecorder(b, s)
		for b.Loop() {
			f := benchFinish(random, random.IntN(benchPlayers), 1_000_000)
			f.Trace = make([]byte, 4096)
			equal(b, await(b, submit(r, f), store.Saved).Rank > 0, true)
		}
	})
	for _, offset := range []int{0, benchPlayers / 2, benchPlayers - 50} {
		b.Run(fmt.Sprint("page-at-", offset), func(b *testing.B) {
			for b.Loop() {
				page, total, err := s.Top(b.Context(), store.TopQuery{Course: "dash", Offset: offset, Limit: 50})
				check(b, err)
				equal(b, []int{len(page), total}, []int{50, benchPlayers})
			}
		})
	}
	b.Run("join", func(b *testing.B) {
		for b.Loop() {
			equal(b, len(must(s.Bests(b.Context(), id(fmt.Sprint("p", random.IntN(benchPlayers)))))(b)), 1)
		}
	})
	b.Run("history", func(b *testing.B) {
		for b.Loop() {
			_, _, err := s.History(b.Context(), store.HistoryQuery{Player: id("p7"), Course: "dash", Limit: 50})
			check(b, err)
		}
	})
	b.Run("ranks-of-100-online", func(b *testing.B) {
		var online []string
		for i := range 100 {
			online = append(online, fmt.Sprint("p", i))
		}
		for b.Loop() {
			_, named, err := s.Ranks(b.Context(), "dash", 100, online)
			check(b, err)
			equal(b, len(named), 100)
		}
	})
	b.Run("start-up", func(b *testing.B) {
		for b.Loop() {
			again := must(store.Open(b.Context(), options))(b)
			check(b, again.SetCourses(b.Context(), []store.Course{dash}))
			must(again.Courses(b.Context()))(b)
			check(b, again.Close())
		}
	})
}
