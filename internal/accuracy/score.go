package accuracy

import (
	"context"
	"fmt"
	"hash/fnv"
	"runtime"

	"golang.org/x/sync/errgroup"

	"tasidecar/internal/sim/model"
)

// Score sums up one method's errors, in ticks. A negative error is a time
// faster than the truth.
type Score struct {
	Runs, Exact, Faster int
	Least, Most         int
}

func (s *Score) add(miss int) {
	one := Score{Runs: 1, Least: miss, Most: miss}
	if miss == 0 {
		one.Exact = 1
	} else if miss < 0 {
		one.Faster = 1
	}
	s.merge(one)
}

func (s *Score) merge(o Score) {
	*s = Score{s.Runs + o.Runs, s.Exact + o.Exact, s.Faster + o.Faster, min(s.Least, o.Least), max(s.Most, o.Most)}
}

func (s Score) percent(runs int) float64               { return 100 * float64(runs) / float64(s.Runs) }
func (s Score) atLeast(runs int, percent float64) bool { return s.percent(runs) >= percent }
func (s Score) atMost(runs int, percent float64) bool  { return s.percent(runs) <= percent }

// Scores are those of each method, on the same runs.
type Scores struct {
	Ours     Score
	Healthy  Score // a wall clock on a healthy server
	Lagging  Score // a wall clock on a server at 13 TPS
	LessPing Score // a wall clock corrected by half the ping at each end
}

// Row is a case, measured.
type Row struct {
	Case
	Links []Scores // in the order of model.Links
	All   Scores
}

// Missed reports whether the case has a target and fell short of it.
func (r Row) Missed() bool { return r.Target.met != nil && !r.Target.met(r.All.Ours) }

// Measure tries each case the given number of times on each link. The same
// seed gives the same rows.
func Measure(ctx context.Context, cases []Case, runs int, seed uint64) ([]Row, error) {
	rows := make([]Row, len(cases))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, c := range cases {
		rows[i] = Row{Case: c, Links: make([]Scores, len(model.Links))}
		for j, link := range model.Links {
			group.Go(func() error { return c.measure(ctx, link, runs, seed, &rows[i].Links[j]) })
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for i := range rows {
		all := &rows[i].All
		for _, link := range rows[i].Links {
			all.Ours.merge(link.Ours)
			all.Healthy.merge(link.Healthy)
			all.Lagging.merge(link.Lagging)
			all.LessPing.merge(link.LessPing)
		}
	}
	return rows, nil
}

func (c Case) measure(ctx context.Context, link model.Link, runs int, seed uint64, scores *Scores) error {
	for i := range max(1, runs/max(1, c.share)) {
		if err := ctx.Err(); err != nil {
			return err
		}
		r, err := c.trial(link, seed, i).measure()
		if err != nil {
			return fmt.Errorf("%s, on %s, run %d of seed %d: %w", c.Name, link.Name, i, seed, err)
		}
		scores.Ours.add(r.ours)
		scores.Healthy.add(r.healthy)
		scores.Lagging.add(r.lagging)
		scores.LessPing.add(r.lessPing)
	}
	return nil
}

// trial draws a run that depends on nothing but its arguments and the case's name.
func (c Case) trial(link model.Link, seed uint64, index int) *trial {
	sum := fnv.New64a()
	_, _ = fmt.Fprint(sum, c.Name, link.Name, seed, index)
	rng := model.NewRand(sum.Sum64())
	t := &trial{rng: rng, cadence: c.cadence, plan: c.plan, run: model.Play(rng, c.plan), frames: model.NewFrames(rng)}
	t.up = link.Draw(rng, t.startTime())
	t.down = t.up
	if c.twist != nil {
		c.twist(t)
	}
	return t
}
