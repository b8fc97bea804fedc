package demo

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"golang.org/x/sync/errgroup"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim"
	"tasidecar/timing"
)

// The web demo has a second course, a spiral with checkpoints and a pit, and an event on both.
const spiralID = "spiral"

// spiral gives the place at a share of the way, for a runner who swings wide by so many blocks.
func spiral(share, swing float64) timing.Vec {
	angle, radius := share*3*math.Pi, 11-7*share+swing*math.Sin(share*7*math.Pi)
	return timing.Vec{X: 0.5 + 1.3*radius*math.Cos(angle), Y: 64, Z: 100.5 + radius*math.Sin(angle)}
}

func showcaseConfig(webAddress string) string {
	zone := func(share float64) string {
		at := spiral(share, 0)
		return fmt.Sprintf("{ from = [%.0f, 64, %.0f], to = [%.0f, 67, %.0f] }", math.Floor(at.X)-1, math.Floor(at.Z)-1, math.Floor(at.X)+1, math.Floor(at.Z)+1)
	}
	const minute = "2006-01-02 15:04"
	return fmt.Sprintf(`web = { listen = %q }

[[event]]
id = "cup"
name = "&6Demo Cup"
courses = [%q, %q]
from = %q
to = %q
scoring = "points"

[[course]]
id = %[3]q
name = "&dSpiral"
start = %[6]s
checkpoints = [%[7]s, %[8]s]
finish = %[9]s
fall_below = 62
medals = { gold = "9s", silver = "10s", bronze = "12s" }
`, webAddress, courseID, spiralID, time.Now().Add(-2*time.Hour).Format(minute), time.Now().Add(48*time.Hour).Format(minute),
		zone(0), zone(2.0/7), zone(4.0/7), zone(1))
}

// spiralRun is how one runner takes the spiral.
type spiralRun struct {
	name  string
	after time.Duration // slower runners set off sooner, so that the record falls
	ticks int
	swing float64
	// hurry moves time from the first half to the second, or back if negative.
	hurry   float64
	fallsAt float64 // a share of the way, or 0
}

var spiralRuns = []spiralRun{
	{"Hana", 0, 215, 0.9, 0, 0.40},
	{"Ivo", 1500 * time.Millisecond, 205, -0.5, -0.03, 0.66},
	{"Jun", 3800 * time.Millisecond, 200, 1.1, 0.05, 0},
	{"Kai", 5200 * time.Millisecond, 186, -0.4, -0.02, 0},
}

func (s *stage) runSpirals(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, run := range spiralRuns {
		group.Go(func() error {
			ctx, cancel := context.WithTimeout(ctx, 2*stepTimeout)
			defer cancel()
			if err := s.runSpiral(ctx, run); err != nil {
				return fmt.Errorf("%s could not run: %w", run.name, err)
			}
			return nil
		})
	}
	return group.Wait()
}

func (s *stage) runSpiral(ctx context.Context, run spiralRun) error {
	client, err := sim.Dial(ctx, s.sidecar.Addr().String(), run.name, protocol.V1_8)
	if err != nil {
		return err
	}
	defer client.Close()
	if err := s.server.Player(run.name).Teleport(spiral(0, 0)); err != nil {
		return err
	}
	if err := client.AwaitPosition(ctx, spiral(0, 0)); err != nil {
		return err
	}
	due := time.Now().Add(run.after)
	nextTick := func() error {
		due = due.Add(timing.Tick)
		time.Sleep(time.Until(due))
		return ctx.Err()
	}
	place := func(tick int) timing.Vec {
		share := float64(tick) / float64(run.ticks)
		return spiral(share+run.hurry*math.Sin(share*math.Pi), run.swing)
	}
	for tick := 0; tick <= run.ticks && err == nil; tick++ {
		if tick == run.ticks/3 { // the link stalls, and the ticks then arrive together
			time.Sleep(8 * timing.Tick)
		}
		err = cmp.Or(nextTick(), client.Step(place(tick)))
		if run.fallsAt > 0 && tick >= int(run.fallsAt*float64(run.ticks)) && err == nil {
			run.fallsAt = 0
			if err = fall(client, nextTick); err == nil {
				tick = nearestTick(place, tick, client.Position())
			}
		}
	}
	if err == nil {
		_, err = client.Await(ctx, "Finished")
	}
	return err
}

// fall drops into the pit, and waits to be put back.
func fall(client *sim.Client, nextTick func() error) error {
	err := cmp.Or(nextTick(), client.StepBy(0, -3, false))
	for err == nil && client.Position().Y < 64 {
		err = cmp.Or(nextTick(), client.StepBy(0, 0, false))
	}
	return err
}

func nearestTick(place func(int) timing.Vec, last int, to timing.Vec) (nearest int) {
	distance := func(tick int) float64 { return math.Hypot(place(tick).X-to.X, place(tick).Z-to.Z) }
	for tick := range last {
		if distance(tick) < distance(nearest) {
			nearest = tick
		}
	}
	return nearest
}
