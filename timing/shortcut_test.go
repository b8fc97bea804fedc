package timing_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"tasidecar/internal/sim/model"
	"tasidecar/internal/sim/property"
	"tasidecar/timing"
)

// trickster runs a maze by the fastest way, and now and then tries a command, a fall or a rejoin.
// Their teleports are chosen as the sidecar chooses them, and carried out by a console that may be slow.
type trickster struct {
	*client
	*maze
	rng   *rand.Rand
	asked []lateTeleport
	log   []string
	// saved is the furthest foothold, as the sidecar keeps it.
	saved *timing.Foothold
}

type lateTeleport struct {
	to  timing.Vec
	due time.Duration
}

func newTrickster(t *rapid.T) *trickster {
	rng := model.NewRand(rapid.Uint64().Draw(t, "seed"))
	m := newMaze(rng)
	return &trickster{client: ready(anyCadence.Draw(t, "cadence"), m.course), maze: m, rng: rng}
}

func (k *trickster) note(format string, args ...any) {
	k.log = append(k.log, fmt.Sprintf("\nat %v: ", k.state.Pos)+fmt.Sprintf(format, args...))
}

func (k *trickster) run() (timing.Progress, bool) {
	runs := k.player.AppendRuns(nil, k.time())
	if len(runs) == 0 {
		return timing.Progress{}, false
	}
	return runs[0], true
}

func (k *trickster) anywhere() timing.Vec { return k.blocks[k.rng.IntN(len(k.blocks))].vec() }

func (k *trickster) ask(why string, to timing.Vec, lag time.Duration) {
	k.note("%s, to %v, %v late", why, to, lag)
	k.send(timing.Input{Kind: timing.OwnTeleport, Course: k.course.ID, Pos: to})
	k.asked = append(k.asked, lateTeleport{to, k.made + lag})
}

func (k *trickster) anyLag() time.Duration {
	return []time.Duration{0, 0, model.Millis(k.rng, 0, 500), model.Millis(k.rng, 0, 4000)}[k.rng.IntN(4)]
}

func (k *trickster) goBack(lag time.Duration) {
	switch run, running := k.run(); {
	case !running || run.Waiting:
	case run.Reached > 0 && k.player.View().Reached(k.course.ID, k.spawns[run.Checkpoint]):
		k.ask("back to the spawn", k.spawns[run.Checkpoint], lag)
	default:
		k.ask("back", run.Back.Pos, lag)
	}
}

// rejoin leaves, perhaps while the sidecar restarts, and is put at each place in turn.
func (k *trickster) rejoin(t *rapid.T, places ...timing.Vec) {
	k.note("rejoin at %v", places)
	k.send(timing.Input{Kind: timing.Left})
	if k.rng.IntN(2) == 0 {
		k.note("the sidecar restarts")
		saved := k.player.Save(k.time())
		if k.player = timing.NewPlayer(timing.NewCourses([]timing.Course{k.course})); saved != nil {
			if lost, err := k.player.Restore(k.time(), saved); err != nil || len(lost) > 0 {
				t.Fatal(lost, err)
			}
		}
	}
	k.made += 200 * time.Millisecond
	k.join("")
	for _, place := range places {
		k.teleport(place)
	}
}

// resume goes on from the saved checkpoint, as /ta resume does, or a fall with no run.
func (k *trickster) resume(lag time.Duration) {
	if k.saved != nil {
		k.note("resume at %+v", *k.saved)
		k.send(timing.Input{Kind: timing.Resume, Course: k.course.ID, Foothold: k.saved})
		k.ask("resume", k.saved.Back.Pos, lag)
	}
}

// die respawns anywhere, and is sent back.
func (k *trickster) die() {
	k.note("die")
	k.send(timing.Input{Kind: timing.Died, Course: k.course.ID, On: true})
	k.send(timing.Input{Kind: timing.Respawned})
	k.teleport(k.anywhere())
	if run, running := k.run(); running && run.Waiting {
		k.ask("back from the dead", run.Back.Pos, k.anyLag())
	}
}

func (k *trickster) fall() {
	if !k.isOverVoid(pointAt(k.state.Pos)) {
		return
	}
	k.note("fall")
	for k.state.Ground = false; k.state.Pos.Y >= mazeFloor; {
		k.tick(timing.Vec{X: k.state.Pos.X, Y: k.state.Pos.Y - 4, Z: k.state.Pos.Z})
	}
	k.goBack(k.anyLag())
}

// step runs a tick down the distances, and reports false if there is nowhere to go and nothing to wait for.
func (k *trickster) step(distances map[point]int) bool {
	for len(k.asked) > 0 && k.asked[0].due <= k.made {
		k.teleport(k.asked[0].to)
		k.asked = k.asked[1:]
		return true
	}
	here := pointAt(k.state.Pos)
	steps := k.steps(here, 1)
	i := slices.IndexFunc(steps, func(next point) bool { return distances[next] < distances[here] })
	if i < 0 {
		k.stand(1)
		return len(k.asked) > 0
	}
	k.state.Ground = k.isGround(steps[i])
	k.tick(steps[i].vec())
	if f, ok := k.player.View().Foothold(k.course.ID); ok && (k.saved == nil || len(f.Passed) >= len(k.saved.Passed)) {
		k.saved = &f
	}
	return true
}

// goHome ends an attempt, and gives its outcomes.
func (k *trickster) goHome() []timing.Outcome {
	for k.step(nil) {
	}
	k.stand(70)
	outcomes := k.outcomes
	k.send(timing.Input{Kind: timing.GiveUp})
	k.state.Ground = true
	k.teleport(k.blocks[0].vec())
	k.stand(45)
	k.outcomes = nil
	return outcomes
}

// attempt heads for the finish. It calls deed at about two random ticks, and often just after a checkpoint.
func (k *trickster) attempt(deed func()) {
	reached, deeds := 0, 0
	for limit := k.ticks + 20*k.fastest + 1000; k.ticks < limit && k.step(k.toGo[reached]); {
		run, _ := k.run()
		if deeds < 4 && (run.Reached > reached && k.rng.IntN(2) == 0 || k.rng.IntN(k.fastest) < 2) {
			deeds++
			deed()
		}
		reached = run.Reached
	}
}

func (k *trickster) anyTrick(t *rapid.T) {
	switch k.rng.IntN(13) {
	case 0, 1, 2, 3:
		k.goBack(k.anyLag())
	case 4:
		k.fall()
	case 5:
		k.rejoin(t, k.state.Pos)
	case 6:
		k.rejoin(t, k.anywhere())
	case 7:
		k.rejoin(t, k.state.Pos, k.anywhere())
	case 8:
		k.ask("join a course", k.anywhere(), k.anyLag())
	case 9, 10:
		k.resume(k.anyLag())
	case 11:
		k.die()
	case 12:
		k.send(timing.Input{Kind: timing.GiveUp})
		k.ask("leave, or a button", k.anywhere(), k.anyLag())
	}
}

// practise leaves a teleport with the console, and is back in the start before it is carried out.
func (k *trickster) practise(t *rapid.T) {
	k.send(timing.Input{Kind: timing.Paused, On: true})
	k.ask("back in practice", k.anywhere(), model.Millis(k.rng, 500, 4000))
	if k.rng.IntN(2) == 0 {
		k.rejoin(t, k.state.Pos)
	}
	k.send(timing.Input{Kind: timing.Paused})
}

func TestNoCommandOrRejoinBeatsTheFastestWayOnFoot(t *testing.T) {
	t.Parallel()
	// Ground is kept in whole blocks, and one block is 4 ticks.
	const slack = 4
	attempts, finishes, clears := 0, 0, 0
	property.Check(t, func(t *rapid.T) {
		k := newTrickster(t)
		for range 12 {
			if k.log = nil; k.rng.IntN(6) == 0 {
				k.practise(t)
			}
			k.attempt(func() { k.anyTrick(t) })
			attempts++
			for _, o := range k.goHome() {
				if o.Kind == timing.Cleared {
					clears++
				}
				if o.Untimed && (o.Kind == timing.Finished || o.Time != 0 || o.Result != nil) {
					t.Fatalf("a resumed run has a time: %+v", o)
				}
				if o.Kind != timing.Finished {
					continue
				}
				if finishes++; o.Result.Ticks < k.fastest-slack {
					t.Fatalf("%d ticks, where feet need %d, on %+v: %s", o.Result.Ticks, k.fastest, k.course, k.log)
				}
			}
		}
	})
	if t.Logf("%d of %d attempts finished, and %d were clears", finishes, attempts, clears); finishes < attempts/3 || clears < attempts/50 {
		t.Error("so few finishes show little")
	}
}

func TestNoFallOrRejoinInPlaceCostsARunItsCheckpoint(t *testing.T) {
	t.Parallel()
	property.Check(t, func(t *rapid.T) {
		k := newTrickster(t)
		k.attempt(func() {
			run, _ := k.run()
			if run.Reached == 0 || run.Finishing {
				return
			}
			switch k.rng.IntN(3) {
			case 0:
				k.rejoin(t, k.state.Pos)
			case 1:
				k.goBack(0)
			case 2:
				k.fall()
			}
			for k.step(nil) {
			}
			// As the sidecar tells them to.
			for checkpoint := k.distances(k.course.Checkpoints[run.Checkpoint], nil); k.player.View().MustTouchAgain(k.course.ID) && k.step(checkpoint); {
			}
		})
		outcomes := k.goHome()
		lost := slices.ContainsFunc(outcomes, func(o timing.Outcome) bool { return o.Kind == timing.Voided || o.Kind == timing.Waiting })
		if lost || !slices.ContainsFunc(outcomes, func(o timing.Outcome) bool { return o.Kind == timing.Finished }) {
			t.Fatalf("got %+v on %+v: %s", outcomes, k.course, k.log)
		}
	})
}

// The player gives up at a random tick, and resumes. Their feet must then do all that is left from their last checkpoint.
func TestResumingSkipsNothingAndAlwaysEndsInAClear(t *testing.T) {
	t.Parallel()
	const slack = 4
	property.Check(t, func(t *rapid.T) {
		k := newTrickster(t)
		reached := 0
		for stop := k.ticks + k.rng.IntN(k.fastest+1); k.ticks < stop && k.step(k.toGo[reached]); {
			run, _ := k.run()
			reached = run.Reached
		}
		if k.goHome(); k.saved == nil {
			return
		}
		passed := len(k.saved.Passed)
		k.resume(0)
		k.step(nil)
		began, least := k.ticks, math.MaxInt
		for p := range k.open {
			if k.course.Checkpoints[passed-1].Touches(p.vec()) {
				least = min(least, k.toGo[passed][p])
			}
		}
		for checkpoint := k.distances(k.course.Checkpoints[passed-1], nil); k.player.View().MustTouchAgain(k.course.ID) && k.step(checkpoint); {
		}
		for reached = passed; k.step(k.toGo[reached]); {
			run, _ := k.run()
			reached = run.Reached
		}
		ticks, outcomes := k.ticks-began, k.goHome()
		cleared := slices.ContainsFunc(outcomes, func(o timing.Outcome) bool { return o.Kind == timing.Cleared })
		if timed := slices.ContainsFunc(outcomes, func(o timing.Outcome) bool { return o.Kind == timing.Finished }); timed || !cleared || ticks < least-slack {
			t.Fatalf("%d ticks of %d, and %+v on %+v: %s", ticks, least, outcomes, k.course, k.log)
		}
	})
}
