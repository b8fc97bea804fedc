package accuracy

import (
	"context"
	"fmt"
	"hash/fnv"
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"tasidecar/internal/sim/model"
	"tasidecar/timing"
)

// histogram has how many runs had each error, in ticks. A negative error is a time
// faster than the truth.
type histogram map[int]int

func (s *histogram) add(miss int) { s.merge(histogram{miss: 1}) }

func (s *histogram) merge(other histogram) {
	if *s == nil {
		*s = histogram{}
	}
	for miss, runs := range other {
		(*s)[miss] += runs
	}
}

func (s histogram) count(matches func(miss int) bool) (runs int) {
	for miss, n := range s {
		if matches(miss) {
			runs += n
		}
	}
	return runs
}

func (s histogram) runs() int { return s.count(func(int) bool { return true }) }

func (s histogram) percent(matches func(miss int) bool) float64 {
	return 100 * float64(s.count(matches)) / float64(s.runs())
}

func (s histogram) exact() float64  { return s.percent(func(miss int) bool { return miss == 0 }) }
func (s histogram) faster() float64 { return s.percent(func(miss int) bool { return miss < 0 }) }
func (s histogram) slower() float64 { return s.percent(func(miss int) bool { return miss > 0 }) }

func (s histogram) least() int { return slices.Min(slices.Collect(maps.Keys(s))) }
func (s histogram) most() int  { return slices.Max(slices.Collect(maps.Keys(s))) }

func (s histogram) median() int {
	median := s.least()
	for s.percent(func(miss int) bool { return miss <= median }) <= 50 {
		median++
	}
	return median
}

// Scores are those of each method, on the same runs.
type Scores struct {
	Ours     histogram // the time on a course with no settings
	Counted  histogram // those of Ours that were called counted
	Estimate histogram // the time with strict = false
	AtMost   histogram // the bound that comes with Estimate, where there is one
	Healthy  histogram // a wall clock on a healthy server
	Lagging  histogram // a wall clock on a server at 13 TPS
	LessPing histogram // a wall clock corrected by half the ping at each end
}

func (s *Scores) merge(o Scores) {
	s.Ours.merge(o.Ours)
	s.Counted.merge(o.Counted)
	s.AtMost.merge(o.AtMost)
	s.Estimate.merge(o.Estimate)
	s.Healthy.merge(o.Healthy)
	s.Lagging.merge(o.Lagging)
	s.LessPing.merge(o.LessPing)
}

// Row is a case, measured.
type Row struct {
	Case
	Links    map[string]*Scores // by the name in model.Links
	All      Scores
	OneRoute Scores // over the links that do not change their route
}

// Missed reports whether the row fell short of its target, or of what holds for
// every case: no time by default, and no bound, is below the truth, and a counted time is the truth.
func (r Row) Missed() bool {
	wronglyCounted := r.All.Counted.runs() - r.All.Counted[0]
	return r.All.AtMost.faster() > 0 || r.All.Ours.faster() > 0 || wronglyCounted > 0 || r.Target.met != nil && !r.Target.met(r)
}

// Measure tries each case the given number of times on each link, on a
// course with no settings and on one that asks for the estimate. The same seed gives the same rows.
func Measure(ctx context.Context, cases []Case, runs int, seed uint64) ([]Row, error) {
	rows := make([]Row, len(cases))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, c := range cases {
		rows[i] = Row{Case: c, Links: map[string]*Scores{}}
		for _, link := range c.links() {
			scores := new(Scores)
			rows[i].Links[link.Name] = scores
			group.Go(func() error { return c.measure(ctx, link, runs, seed, scores) })
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for i := range rows {
		for name, scores := range rows[i].Links {
			if rows[i].All.merge(*scores); name != model.Reroute.Name {
				rows[i].OneRoute.merge(*scores)
			}
		}
	}
	return rows, nil
}

func (c Case) measure(ctx context.Context, link model.Link, runs int, seed uint64, scores *Scores) error {
	for i := range max(1, runs/max(1, c.share)) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := scores.add(c.trial(link, seed, i), c.trial(link, seed, i)); err != nil {
			return fmt.Errorf("%s, on %s, run %d of seed %d: %w", c.Name, link.Name, i, seed, err)
		}
	}
	return nil
}

func (s *Scores) add(ordinary, estimated *trial) error {
	result, miss, err := ordinary.play(timing.StrictIfProbed)
	if err != nil {
		return err
	}
	if s.Ours.add(miss); result.Method == timing.Counted {
		s.Counted.add(miss)
	}
	ordinary.scoreWallClocks(s)
	if result, miss, err = estimated.play(timing.StrictNever); err != nil {
		return err
	}
	if s.Estimate.add(miss); result.AtMost > 0 {
		s.AtMost.add(miss + int((result.AtMost-result.Time)/timing.Tick))
	}
	return nil
}

// trial draws a run that depends on nothing but its arguments and the case's name.
func (c Case) trial(link model.Link, seed uint64, index int) *trial {
	sum := fnv.New64a()
	_, _ = fmt.Fprint(sum, c.Name, link.Name, seed, index)
	rng := model.NewRand(sum.Sum64())
	t := &trial{rng: rng, via: c.via, plan: c.plan, run: model.Play(rng, c.plan), frames: model.NewFrames(rng)}
	// They have been in the world for a second, so no stall is older than they are.
	const settled = 20
	t.run = model.Run{Ticks: append(slices.Repeat([]model.State{model.Spawn}, settled), t.run.Ticks...), Zero: t.run.Zero + settled, Finish: t.run.Finish + settled}
	t.up = link.Draw(rng, t.startTime())
	t.down = t.up
	if c.twist != nil {
		c.twist(t)
	}
	return t
}
