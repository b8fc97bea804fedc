package timing_test

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"tasidecar/internal/sim/model"
	"tasidecar/internal/sim/property"
	"tasidecar/timing"
)

// Whatever the commands do comes down to giving up, pausing, and announced
// teleports. Here those lead anywhere at all, and arrive late.
func TestNoOwnTeleportsBeatTheGroundCovered(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("rapid's short run has too few finishes to show anything")
	}
	const step = 0.5
	below := 60.0
	courses := []timing.Course{
		{ID: "long", Start: strip(0, 2), Finish: strip(30, 31), Checkpoints: []timing.Zone{strip(12, 12)}, FallBelow: &below, Teleports: timing.TeleportsAllow},
		{ID: "kept", Start: strip(0, 2), Finish: strip(24, 25), Checkpoints: []timing.Zone{strip(6, 6)}, Reenter: timing.ReenterKeep, Teleports: timing.TeleportsVoid},
		{ID: "pad", Start: strip(9, 9), Finish: strip(28, 28), StartOn: timing.StartOnEnter},
	}
	// From edge to edge, less the checkpoint, which counts as reached whole.
	ground := map[string]float64{"long": 29.7 - 3.3 - 1.6, "kept": 23.7 - 3.3 - 1.6, "pad": 27.7 - 10.3}
	finishes := 0
	property.Check(t, func(t *rapid.T) {
		rng := model.NewRand(rapid.Uint64().Draw(t, "seed"))
		c := ready(anyCadence.Draw(t, "cadence"), courses...)
		var asked []timing.Vec
		ask := func(course string, to timing.Vec) {
			c.send(timing.Input{Kind: timing.OwnTeleport, Course: course, Pos: to})
			asked = append(asked, to)
		}
		for range rapid.IntRange(50, 400).Draw(t, "deeds") {
			course, pos := courses[rng.IntN(len(courses))].ID, c.state.Pos
			switch deed := rng.IntN(100); {
			case len(asked) > 0 && (deed < 30 || len(asked) > 3):
				c.teleport(asked[0])
				asked = asked[1:]
			case deed < 36:
				// Ground is kept in whole blocks, so a target lies at a block's near side.
				ask(course, at(float64(rng.IntN(30))))
			case deed < 40:
				if runs := c.player.AppendRuns(nil, c.time()); len(runs) > 0 {
					run := runs[rng.IntN(len(runs))]
					ask(run.Course, run.Back.Pos)
				}
			case deed < 41:
				c.send(timing.Input{Kind: timing.GiveUp, Course: course})
				ask(course, at(0.5))
			case deed < 42:
				paused := rng.IntN(4) == 0
				if c.send(timing.Input{Kind: timing.Paused, On: paused}); paused {
					c.send(timing.Input{Kind: timing.GiveUp})
				}
			case deed < 43 && pos.Y == 64:
				c.tick(timing.Vec{X: pos.X, Y: 59, Z: pos.Z})
			case pos.X > 32:
				ask(course, at(0.5))
			default:
				c.walk(pos.X+float64(rng.IntN(12)-2)*step, step)
			}
		}
		c.stand(80)
		for _, o := range c.outcomes {
			if o.Kind == timing.Voided {
				t.Fatalf("%+v", o)
			}
			if o.Kind == timing.Finished {
				if finishes++; float64(o.Result.Ticks) < ground[o.Course]/step {
					t.Fatalf("%s in %d ticks, though its ground takes %.1f", o.Course, o.Result.Ticks, ground[o.Course]/step)
				}
			}
		}
	})
	if finishes < 20 {
		t.Errorf("%d finishes show little", finishes)
	}
}

func TestTheWayBackIsNotOverTheEdge(t *testing.T) {
	c := ready(timing.EveryTick, checkpointed())
	c.walk(8.5, 0.25)
	// The floor ends here. The game still says "on the ground" for the tick that leaves it.
	c.send(timing.Input{Kind: timing.Move, Pos: at(8.75), Ground: true, Yaw: -90, Pitch: 10})
	c.send(timing.Input{Kind: timing.Move, Pos: timing.Vec{X: 9, Y: 63.92, Z: 0.5}})
	if got := c.player.AppendRuns(nil, c.time())[0].Back; got != (timing.Spot{Pos: at(8.5), Yaw: -90, Pitch: 10}) {
		t.Errorf("the way back is %+v", got)
	}
	if _, standing := c.player.View().Standing(); standing {
		t.Error("a player in the air is standing")
	}
}

func TestAStateOfFormat2Resumes(t *testing.T) {
	course, below := checkpointed(), 60.0
	course.FallBelow = &below
	saved := fixture(t, "saved-2.bin", func() []byte {
		c := ready(timing.SilentCoarse, course)
		c.walk(12, 0.25)
		c.tick(timing.Vec{X: 12, Y: 59, Z: 0.5})
		c.send(timing.Input{Kind: timing.Left})
		return c.player.Save(c.time())
	})
	player := timing.NewPlayer(timing.NewCourses([]timing.Course{course}))
	if outcomes, err := player.Restore(epoch.Add(time.Minute), saved); err != nil || len(outcomes) > 0 {
		t.Fatal(outcomes, err)
	}
	if runs := player.AppendRuns(nil, epoch.Add(time.Minute)); len(runs) != 1 || !runs[0].Fallen || runs[0].Reached != 1 || runs[0].Back.Pos != at(9.25) {
		t.Errorf("got %+v", runs)
	}
}

func TestARunOfFormat2DoesNotResumeBeforeItsCheckpoint(t *testing.T) {
	course, below := checkpointed(), 60.0
	course.FallBelow = &below
	for x, resumes := range map[float64]bool{5: false, 9.25: true} {
		c := newClient(timing.SilentCoarse, course)
		c.made = time.Minute
		if _, err := c.player.Restore(epoch.Add(c.made), fixture(t, "saved-2.bin", nil)); err != nil {
			t.Fatal(err)
		}
		c.join("")
		if c.teleport(at(x)); c.player.View().IsOn("dash") != resumes {
			t.Errorf("at %v: %+v", x, c.outcomes)
		}
	}
}

func TestAStrictRunOfFormat2GoesOnUnlessItsCourseHasMoved(t *testing.T) {
	moved := checkpointed()
	moved.Finish = moved.Checkpoints[0]
	for ended, course := range []timing.Course{checkpointed(), moved} {
		outcomes, err := timing.NewPlayer(timing.NewCourses([]timing.Course{course})).Restore(epoch.Add(time.Minute), fixture(t, "saved-2-strict.bin", nil))
		if err != nil || len(outcomes) != ended {
			t.Errorf("got %+v, %v; want %d runs ended", outcomes, err, ended)
		}
	}
}

func TestAStateOfFormat3Resumes(t *testing.T) {
	saved := fixture(t, "saved-3.bin", func() []byte {
		c := ready(timing.SilentCoarse, checkpointed())
		c.walk(4.25, 0.25)
		c.state.Ground = false
		c.walk(16, 0.25)
		c.send(timing.Input{Kind: timing.OwnTeleport, Course: "dash", Pos: at(4)})
		c.send(timing.Input{Kind: timing.Left})
		return c.player.Save(c.time())
	})
	c := newClient(timing.SilentCoarse, checkpointed())
	c.made = 10 * time.Second
	if outcomes, err := c.player.Restore(epoch.Add(c.made), saved); err != nil || len(outcomes) > 0 {
		t.Fatal(outcomes, err)
	}
	view := c.player.View()
	if !view.ExpectsTeleport() || !view.Reached("dash", at(13)) || view.Reached("dash", at(6)) {
		t.Error("the teleport, or the ground since the checkpoint, was lost")
	}
	c.join("")
	if c.teleport(at(4)); !view.MustTouchAgain("dash") || view.ExpectsTeleport() {
		t.Errorf("at the take-off: %+v", c.outcomes)
	}
	c.walk(21, 0.25)
	if c.stand(80); len(c.results()) != 1 {
		t.Errorf("got %+v", c.outcomes)
	}
}
