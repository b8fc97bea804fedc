//go:build unix

package records_test

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/course"
	"tasidecar/internal/records"
	"tasidecar/internal/records/backup"
	"tasidecar/internal/records/database"
	"tasidecar/internal/records/local"
	simmodel "tasidecar/internal/sim/model"
	"tasidecar/internal/sim/recordstest"
	"tasidecar/timing"
)

func TestAFirstFinishAndAMedalAreEarnedOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, s *records.Store) {
		ctx, medalled := t.Context(), dash
		medalled.Medals = course.Medals{Gold: 3 * time.Second, Silver: 4 * time.Second, Bronze: 5 * time.Second}
		check(t, s.SetCourses(ctx, []records.Course{medalled}))
		earns := func(name string, ms int, first bool, previous, medal course.Medal) int64 {
			t.Helper()
			p := record(t, s, finish(name, ms, 10))
			equal(t, []any{p.First, p.PreviousMedal, p.Medal}, []any{first, previous, medal})
			return p.Run
		}
		must(s.SetStruck(ctx, earns("Ann", 4000, true, 0, 2), true))(t)
		earns("Ann", 4000, false, 2, 2)
		must(s.Reset(ctx, "dash"))(t)
		earns("Ann", 5000, false, 2, 1)
		must(s.EndSeason(ctx, "old", noon))(t)
		earns("Ann", 3000, false, 2, 3)

		// Another timer has paid for a first finish. Only one of ours has paid for medals.
		exported := finish("Cat", 3500, 0)
		exported.Method = "counted"
		must(s.Import(ctx, recordstest.Runs(finish("Bob", 1000, 0), exported), records.ImportOptions{}))(t)
		earns("Bob", 3000, false, 0, 3)
		earns("Cat", 3000, false, 2, 3)
	})
}

func TestAttemptsFallsAndClaimsAreKeptAndCopied(t *testing.T) {
	onBoth(t, func(t *testing.T, s *records.Store) {
		ctx, r := t.Context(), startRecorder(s)
		r.Seen(id("Ann"), "Ann")
		r.SetPreference(id("Ann"), "ghost", "record")
		r.Submit(finish("Ann", 1000, 0), nil)
		for _, x := range []int{7, -3, 7} {
			r.Unfinished(id("Ann"), "dash")
			r.Fell("dash", "r1", [3]int{x, 64, 0})
		}
		r.Fell("dash", "r0", [3]int{1, 1, 1})
		check(t, r.Close(ctx))
		must(s.SetStruck(records.WithActor(ctx, records.Actor{Name: "Kim", Reason: "wall"}), 1, true))(t)
		equal(t, must(s.Claim(ctx, "prize", "here"))(t), "here")

		saved, copied := filepath.Join(t.TempDir(), "backup.db"), open(t, newOptions(t, "postgres"))
		must(backup.Write(ctx, s, dataDirOf(s), nil, saved))(t)
		for range 2 {
			must(backup.Merge(ctx, copied, dataDirOf(copied), saved))(t)
		}
		for _, s := range []*records.Store{s, copied} {
			equal(t, must(s.Attempts(ctx, id("Ann")))(t), map[string]int{"dash": 4})
			equal(t, must(s.FallSpots(ctx, "dash", 0))(t), []records.FallSpot{{X: 7, Y: 64, Falls: 2}, {X: -3, Y: 64, Falls: 1}})
			equal(t, must(s.Preference(ctx, id("Ann"), "ghost"))(t), "record")
			equal(t, []string{must(s.Claim(ctx, "prize", "there"))(t), must(s.Claim(ctx, "prize", "here"))(t)}, []string{"here", "here"})
			pending := must(s.ToNotify(ctx))(t)
			equal(t, []any{len(pending), pending[0].By, pending[0].Time}, []any{1, records.Actor{Name: "Kim", Reason: "wall"}, time.Second})
		}
	})
}

func TestAStrikeUndoneUnheardIsNoNews(t *testing.T) {
	onBoth(t, func(t *testing.T, s *records.Store) {
		ctx, run := t.Context(), record(t, s, finish("Ann", 1000, 0)).Run
		failsWith(t, second(s.SetStruck(records.WithActor(ctx, records.Actor{Reason: strings.Repeat("長", 201)}), run, true)), "at most 200")
		for _, struck := range []bool{true, false} {
			equal(t, must(s.SetStruck(ctx, run, struck))(t), true)
		}
		equal(t, must(s.ToNotify(ctx))(t), nil)
		_, total, err := s.Actions(ctx, id("Ann"), 0)
		check(t, err)
		equal(t, total, 2)
	})
}

func TestUnknownBoardsAndUnfitSeasons(t *testing.T) {
	onBoth(t, func(t *testing.T, s *records.Store) {
		for _, b := range []records.Board{
			records.OverallBoard(records.InSeason("no\x00")), records.OverallBoard(records.InEvent("no\x00")),
			{Kind: records.OneCourse, Course: "dash", Period: records.InEvent("no"), Filter: records.Filter{NoImports: true}},
		} {
			equal(t, errors.Is(second(s.Board(t.Context(), records.BoardQuery{Board: b})), records.ErrNotFound), true)
		}
		for _, name := range []string{"", " 2026", "..", "a\nb", "\xff", strings.Repeat("x", 65)} {
			failsWith(t, second(s.EndSeason(t.Context(), name, noon)), "name")
		}
		equal(t, must(s.Seasons(t.Context()))(t), nil)
	})
}

func TestRewardsAreDueInTurns(t *testing.T) {
	s := open(t, newOptions(t, "sqlite"))
	r := startRecorder(s)
	for _, name := range []string{"Ann", "Ann", "Ann", "Bob", "Cat"} {
		r.Submit(finish(name, 1000, 0), nil)
	}
	check(t, r.Close(t.Context()))
	check(t, journalOf(s).Bill(t.Context(), must(journalOf(s).Unbilled(t.Context(), 5))(t), func(r records.Run) local.Payment {
		return local.Payment{Player: r.Player, Name: r.Name, Commands: []local.Command{{Text: "say hello"}}}
	}))
	var names []string
	for _, reward := range must(journalOf(s).DuePayments(t.Context(), nil, nil, 4))(t) {
		names = append(names, reward.Name)
	}
	equal(t, names, []string{"Ann", "Bob", "Cat", "Ann"})
}

func TestOldRunsGetTheirBound(t *testing.T) {
	player := timing.NewPlayer(timing.NewCourses([]timing.Course{{
		ID: "dash", Start: timing.Zone{{From: [3]int{0, 64, 0}, To: [3]int{2, 67, 2}}}, Finish: timing.Zone{{From: [3]int{20, 64, 0}, To: [3]int{21, 67, 2}}},
	}}))
	player.Step(noon, timing.Input{Kind: timing.Joined, Cadence: timing.EveryTick})
	var result *timing.Result
	for tick := 1; result == nil && tick < 100; tick++ {
		move := timing.Input{Kind: timing.Move, Pos: timing.Vec{X: float64(tick) / 2, Y: 64, Z: 1}, Ground: true}
		for _, outcome := range simmodel.Step(player, noon.Add(time.Duration(tick)*timing.Tick), move) {
			result = outcome.Result
		}
	}
	onBoth(t, func(t *testing.T, s *records.Store) {
		f := finish("Ann", int(result.Time.Milliseconds()), 0)
		for _, trace := range [][]byte{nil, []byte("damaged"), result.Trace} {
			f.Trace = trace
			record(t, s, f)
		}
		f.Time -= timing.Tick
		record(t, s, f)
		newRecorder(t, s)
		eventually(t, "the bound", func() bool { return must(s.Run(t.Context(), 3))(t).AtMost == result.Time })
		for _, r := range allRuns(t, s) {
			equal(t, r.AtMost > 0, r.ID == 3)
		}
	})
}

// testdata/format2 is a data directory with a past season, an event, a strike and a finish that is still waiting. Never make it again.
func TestFormat2StillOpens(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS("testdata/format2")))
	s := open(t, records.Options{DataDir: dir})
	leader := func(b records.Board) []any {
		row := must(s.Board(ctx, records.BoardQuery{Board: b}))(t).Rows[0]
		return []any{row.Name, row.Time, row.Points, row.Gold}
	}
	equal(t, leader(records.OverallBoard(records.InSeason("2025"))), []any{"Ann", 9 * time.Second, 100, 1})
	equal(t, leader(records.OverallBoard(records.InEvent("cup"))), []any{"Ann", 9 * time.Second, 100, 1})
	equal(t, leader(records.OverallBoard(records.CurrentSeason)), []any{"Bob", 11 * time.Second, 100, 0})
	equal(t, must(s.Attempts(ctx, id("Bob")))(t), map[string]int{"dash": 3})
	equal(t, must(s.ToNotify(ctx))(t)[0].By, records.Actor{Name: "Kim", Reason: "wall"})
	equal(t, must(newRecorder(t, s).Claim(ctx, "prize"))(t), false)
	check(t, startRecorder(s).Close(ctx))
	waited := must(s.Run(ctx, 4))(t)
	equal(t, []any{waited.Name, waited.AtMost, waited.Falls, waited.Translator}, []any{"Dan", 7050 * time.Millisecond, 2, "ViaVersion"})
}

func TestPreferencesOfFormat2AreKept(t *testing.T) {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS("testdata/format2")))
	old := must(sql.Open("sqlite", filepath.Join(dir, database.RecordsFile)))(t)
	must(old.Exec(`UPDATE players SET timer_off = (name = 'Ann'), ghost = CASE name WHEN 'Bob' THEN 'record' ELSE '' END`))(t)
	check(t, old.Close())
	s := open(t, records.Options{DataDir: dir})
	var got []string
	for _, name := range []string{"Ann", "Bob"} {
		got = append(got, must(s.Preference(t.Context(), id(name), "timer"))(t), must(s.Preference(t.Context(), id(name), "ghost"))(t))
	}
	equal(t, got, []string{"off", "", "", "record"})
}

// testdata/format3 has the records of format2, and a preference.
func TestFormat3StillOpens(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS("testdata/format3")))
	s := open(t, records.Options{DataDir: dir})
	equal(t, top(t, s, records.BoardQuery{Board: records.CourseBoard("dash", records.InSeason("2025"))}), "1 Ann 9000")
	equal(t, top(t, s, records.BoardQuery{}), "1 Bob 11000")
	equal(t, must(s.Preference(ctx, id("Ann"), "ghost"))(t), "record")
	equal(t, must(s.ToNotify(ctx))(t)[0].By, records.Actor{Name: "Kim", Reason: "wall"})
}

// testdata/format4 has a layout whose times were kept, a strike, and a prize that waits for Ann. Its local.db has format 3.
func TestFormat4StillOpens(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS("testdata/format4")))
	s := open(t, records.Options{DataDir: dir})
	equal(t, top(t, s, records.BoardQuery{}), "1 Ann 9000, 2 Bob 11000")
	decisions := must(journalOf(s).Decisions(ctx))(t)
	equal(t, decisions[len(decisions)-1].Name, "Cat")
	equal(t, must(s.Recover(ctx, nil, decisions))(t), records.Recovered{})
	equal(t, must(journalOf(s).Prizes(ctx))(t)[0].Courses, []string{"dash"})
	equal(t, len(must(journalOf(s).DuePayments(ctx, nil, nil, 9))(t)), 0)
	due := must(journalOf(s).DuePayments(ctx, []uuid.UUID{id("Ann")}, nil, 9))(t)
	equal(t, due[0].Commands, []local.Command{{Text: "give {player} diamond", Waits: true}})
}
