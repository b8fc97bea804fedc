package course

import (
	"slices"
	"testing"

	"tasidecar/timing"
)

func TestProgressInAnyOrderCountsOnlyWhatOneRunReached(t *testing.T) {
	with := func(anyOrder bool, xs ...int) *Course {
		c := &Course{Course: timing.Course{AnyOrder: anyOrder}}
		for _, x := range xs {
			c.Checkpoints = append(c.Checkpoints, timing.Zone{{From: [3]int{x, 0, 0}, To: [3]int{x, 0, 0}}})
		}
		return c
	}
	c := with(true, 10, 20, 30, 40)
	saved := Progress{}.With(c, timing.Foothold{Passed: []int{3}}).With(c, timing.Foothold{Passed: []int{0}}).With(c, timing.Foothold{Passed: []int{0, 2}})
	saved = saved.With(c, timing.Foothold{Passed: []int{1}})
	for _, one := range []struct {
		now  *Course
		want []int
	}{
		{c, []int{0, 2}},
		{with(true, 5, 10, 20, 30), []int{1, 3}},
		{with(false, 10, 20, 30, 40), []int{0}},
		{with(true, 20, 40), nil},
	} {
		if f, _ := saved.Foothold(one.now); !slices.Equal(f.Passed, one.want) {
			t.Errorf("on %v: %v, want %v", one.now.Checkpoints, f.Passed, one.want)
		}
	}
}
