//go:build unix

package records_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/course"
	"tasidecar/internal/records"
)

func TestPlacesAgreeWithTheBoard(t *testing.T) {
	onBoth(t, func(t *testing.T, s *records.Store) {
		ctx := t.Context()
		check(t, s.SetEvents(ctx, []course.Event{{ID: "cup", Courses: []string{"dash"}, Scoring: course.ScoreByTime, From: noon, To: time.Now().Add(time.Hour)}}))
		asked := []uuid.UUID{id("nobody")}
		var runs []int64
		for i := range 12 {
			name := fmt.Sprint("p", i)
			runs = append(runs, must(s.Record(ctx, finish(name, 1000+i*i%7*900, i-2)))(t).Run)
			if i%3 != 1 {
				asked = append(asked, id(name))
			}
		}
		must(s.SetHidden(ctx, id("p3"), true))(t)
		must(s.SetStruck(ctx, runs[5], true))(t)

		for _, board := range []records.Board{records.CourseBoard("dash", records.CurrentSeason), records.OverallBoard(records.InEvent("cup")), records.OverallBoard(records.CurrentSeason)} {
			places := must(s.Places(ctx, board, asked))(t)
			for _, player := range asked {
				var want records.Place
				if own := must(s.Board(ctx, records.BoardQuery{Board: board, Player: player}))(t).Own; own != nil {
					want = own.Place
				}
				if places[player] != want || len(places) < 4 {
					t.Errorf("%+v: %+v, not %+v, among %d", board, places[player], want, len(places))
				}
			}
		}
		got := must(s.StillRanking(ctx, runs[2:6]))(t)
		if slices.Sort(got); !slices.Equal(got, []int64{runs[2], runs[4]}) {
			t.Errorf("of %v these rank: %v", runs[2:6], got)
		}
	})
}
