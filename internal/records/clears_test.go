//go:build unix

package records_test

import (
	"os"
	"testing"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/course"
	"tasidecar/internal/course/sections"
	"tasidecar/internal/records"
)

func clearOf(name string) records.Finish {
	return records.Finish{Key: uuid.New(), Player: id(name), Name: name, Course: "dash", Untimed: true, At: time.Now()}
}

var annOnDash = records.PlayerOnCourse{Player: id("Ann"), Course: "dash"}

func reach(key string) records.ProgressChange {
	return records.ProgressChange{PlayerOnCourse: annOnDash, Apply: func(p course.Progress) course.Progress {
		p.Passed = append(p.Passed, course.Passed{Key: key, Back: &course.Spawn{X: 1.5}})
		return p
	}}
}

func TestAClearIsFirstOnceAndRanksNowhere(t *testing.T) {
	onBoth(t, func(t *testing.T, s *records.Store) {
		ctx, first := t.Context(), clearOf("Ann")
		for range 2 {
			equal(t, must(s.Record(ctx, first))(t), records.Placing{First: true, Daily: true})
		}
		equal(t, must(s.Record(ctx, clearOf("Ann")))(t), records.Placing{})
		equal(t, top(t, s, records.BoardQuery{}), "")
		today := finish("Ann", 1000, 0)
		today.At = first.At
		timed := must(s.Record(ctx, today))(t)
		equal(t, []bool{timed.First, timed.Daily, timed.PersonalBest}, []bool{false, false, true})
		equal(t, must(s.CountCleared(ctx, []string{"Ann", "Bob"}))(t), map[string]int{"Ann": 1})
		equal(t, must(s.PointsOf(ctx, []string{"Ann", "Bob"}))(t), map[string]int{"Ann": 100})

		lost := records.Run{Finish: clearOf("Bob"), Then: records.Placing{Daily: true}}
		equal(t, must(s.Recover(ctx, []records.Run{{Finish: first}, lost}, nil))(t), records.Recovered{Finishes: 1})
		equal(t, must(s.RunsByKey(ctx, lost.Key))(t)[lost.Key].Then, lost.Then)
	})
}

// testdata/format5 has a clear of Bob's, and two checkpoints and a section of Ann's.
func TestFormat5StillOpensAndMerges(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS("testdata/format5")))
	source := open(t, records.Options{DataDir: dir})
	onBoth(t, func(t *testing.T, s *records.Store) {
		for range 2 {
			must(s.Merge(ctx, source))(t)
		}
		equal(t, must(s.Cleared(ctx, id("Bob")))(t), []string{"dash"})
		equal(t, must(s.ChangeProgress(ctx, []records.ProgressChange{reach("c")}))(t), 1)
		saved := must(s.SavedProgress(ctx, annOnDash))(t)
		equal(t, []any{len(saved.Passed), saved.Passed[1]}, []any{3, course.Passed{Key: "b", Back: &course.Spawn{X: 1.5}}})
		equal(t, must(s.BestSections(ctx, id("Ann"), "dash"))(t)["dash"].Bests, sections.Bests{{From: "a", To: "b"}: time.Second})
	})
}
