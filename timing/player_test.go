package timing_test

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"tasidecar/internal/sim/model"
	"tasidecar/timing"
)

// A bot has no move threshold, sends no tick ends, and reminds by the wall clock.
func TestABotThatDoesNotStopIsTimedExactly(t *testing.T) {
	t.Parallel()
	plan := model.Plan{Length: 40}
	for name, cadence := range cadences {
		for seed := range uint64(100) {
			rng := model.NewRand(seed)
			run := model.Play(rng, plan)
			c := newClient(cadence, plan.Course("dash"))
			c.join("")
			c.teleport(model.Spawn.Pos)
			last, lastAt, stall := model.Spawn, time.Duration(0), run.Zero-rng.IntN(15)
			for i, state := range run.Ticks {
				c.made = time.Duration(i)*timing.Tick + model.Millis(rng, 0, 8)
				if i == stall {
					c.stalled = c.made + time.Second
				}
				if i%2 == 0 && c.player.ProbeInterval(c.time()) > 0 {
					c.send(timing.Input{Kind: timing.ProbeAnswered, Sent: epoch.Add(c.made - time.Millisecond)})
				}
				if state.Pos != last.Pos || c.made-lastAt >= time.Second {
					c.send(timing.Input{Kind: timing.Move, Pos: state.Pos, Ground: state.Ground})
					last, lastAt = state, c.made
				} else if cadence == timing.EveryTick {
					c.send(timing.Input{Kind: timing.Idle, Ground: true})
				}
			}
			if got := c.results(); len(got) != 1 || got[0].Time != run.Time() || got[0].Method != timing.Counted {
				t.Fatalf("%s, seed %d: got %+v, want %v, counted", name, seed, c.outcomes, run.Time())
			}
		}
	}
}

func TestABotsSmallStepsAreNotReminders(t *testing.T) {
	c := ready(timing.SilentFine, dash())
	c.send(timing.Input{Kind: timing.Joined, Cadence: timing.SilentCoarse})
	c.teleport(at(0.5))
	c.walk(10, 0.25)
	c.walk(10.25, 1.0/64)
	c.walk(21, 0.25)
	c.stand(20)
	if got := c.results()[0].Ticks; got != 66+15 {
		t.Errorf("got %d ticks, want 81", got)
	}
}

func TestTheLiveTimerFollowsTheRunAndIsNeverAhead(t *testing.T) {
	t.Parallel()
	for name, cadence := range cadences {
		c := ready(cadence, dash())
		c.period += 5 * time.Microsecond
		c.walk(3.25, 0.25)
		zero := c.ticks
		for i := range 6000 {
			pos := c.state.Pos
			if phase := i % 100; phase < 30 {
				pos.X += 0.25
			} else if phase >= 50 && phase < 80 && i > 100 {
				pos.X -= 0.25
			}
			c.tick(pos)
			truth := time.Duration(c.ticks-zero) * timing.Tick
			if runs := c.player.AppendRuns(nil, c.time()); len(runs) != 1 || runs[0].Elapsed > truth || runs[0].Elapsed < truth-3*timing.Tick {
				t.Fatalf("%s: at %v the timer shows %+v", name, truth, runs)
			}
		}
	}
}

func TestAClockWithoutAMonotonicReadingThatGoesBackVoidsTheRun(t *testing.T) {
	c := ready(timing.EveryTick, dash())
	c.walk(10, 0.25)
	c.made, c.now, c.stalled = c.made-time.Hour, c.now-time.Hour, -time.Hour
	c.walk(0.5, 0.25)
	c.walk(21, 0.25)
	c.stand(10)
	if c.outcomes[1].Reason != timing.ReasonClockWentBack || len(c.results()) != 1 || c.results()[0].Ticks != 66 {
		t.Errorf("got %+v, want a void run and then a finish", c.outcomes)
	}
}

func TestTheOldestOfTooManyRunsEnds(t *testing.T) {
	var courses []timing.Course
	for i := range 17 {
		courses = append(courses, timing.Course{ID: fmt.Sprint(i), Start: strip(3*i, 3*i), Finish: strip(99, 99)})
	}
	c := ready(timing.EveryTick, courses...)
	c.walk(60, 0.25)
	if o := c.outcomes[16]; o.Course != "0" || o.Reason != timing.ReasonTooManyRuns || len(c.player.AppendRuns(nil, c.time())) != 16 {
		t.Errorf("got %+v", o)
	}
}

func TestAVastStartIsFound(t *testing.T) {
	course := dash()
	course.Start = timing.Zone{{From: [3]int{-30_000_000, 0, -30_000_000}, To: [3]int{2, 255, 30_000_000}}}
	c := ready(timing.EveryTick, course)
	c.walk(21, 0.25)
	c.stand(10)
	if got := c.results(); len(got) != 1 || got[0].Ticks != 66 {
		t.Errorf("got %+v", c.outcomes)
	}
}

func TestAFloodOfPacketsLosesNoFinishAndStaysBounded(t *testing.T) {
	t.Parallel()
	c := ready(timing.SilentCoarse, dash())
	c.walk(10, 0.25)
	c.period = 0
	c.stand(300_000)
	c.walk(21, 0.25)
	c.stand(20_000)
	c.period = timing.Tick // The server must have its time to reject the finish.
	c.stand(80)
	if got := c.results(); len(got) != 1 || len(got[0].Trace) > 200<<10 {
		t.Fatalf("got %d finishes", len(got))
	}
	checkReplay(t, c.results()[0])
}

func TestAnUnansweredTeleportDoesNotTurnTheTimerOffForGood(t *testing.T) {
	c := ready(timing.EveryTick, dash())
	c.send(timing.Input{Kind: timing.Teleported})
	c.stand(230)
	c.walk(21, 0.25)
	c.stand(10)
	if len(c.results()) != 1 {
		t.Errorf("got %+v", c.outcomes)
	}
}

// pace walks up and down the course without finishing.
func pace(c *client) {
	c.walk(18, 0.25)
	c.walk(5, 0.25)
}

func TestAnOrdinaryMoveAllocatesNothing(t *testing.T) {
	for name, cadence := range cadences {
		c := ready(cadence, dash())
		pace(c)
		runs := make([]timing.Progress, 0, 1)
		// Fewer than one in 104 ticks: only the trace grows. It stops short of
		// settling, whose pooled space the race detector throws away at random.
		if n := testing.AllocsPerRun(5, func() { pace(c); c.player.AppendRuns(runs, c.time()) }); n >= 1 {
			t.Errorf("%s: %v allocations", name, n)
		}
	}
}

func TestAPlayerAMinuteIntoARunIsSmall(t *testing.T) {
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	clients, before := make([]*client, 50), heap()
	for i := range clients {
		clients[i] = ready(timing.SilentCoarse, dash())
		for clients[i].made < time.Minute {
			pace(clients[i])
		}
	}
	each := (heap() - before) / len(clients)
	t.Logf("%d bytes each", each)
	if each > 20<<10 {
		t.Errorf("%d bytes each", each)
	}
	runtime.KeepAlive(clients)
}

func BenchmarkTick(b *testing.B) {
	for _, count := range []int{10, 1000} {
		b.Run(fmt.Sprint(count, " courses"), func(b *testing.B) {
			courses := []timing.Course{dash()}
			for i := 1; i < count; i++ {
				courses = append(courses, timing.Course{ID: fmt.Sprint(i), Start: strip(-60*i, -60*i), Finish: strip(-60*i-20, -60*i-20)})
			}
			c := ready(timing.SilentCoarse, courses...)
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				if i%12_000 == 0 {
					c.teleport(at(3.25))
					c.outcomes = c.outcomes[:0]
				}
				c.tick(at(3.5 + 0.25*float64(min(i%100, 100-i%100))))
			}
		})
	}
}
