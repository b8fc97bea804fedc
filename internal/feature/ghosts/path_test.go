package ghosts

import (
	"os"
	"testing"
	"time"

	"tasidecar/timing"
)

func tick(n int) time.Duration { return time.Duration(n) * timing.Tick }

func TestTheGhostWalksWaitsAndJumps(t *testing.T) {
	report := &timing.Report{Teleports: []timing.Teleport{{Time: tick(20), To: timing.Vec{X: -50}}}}
	for n := range 11 { // east, a block a tick
		report.Path = append(report.Path, timing.Point{Time: tick(n), Pos: timing.Vec{X: float64(n)}})
	}
	report.Path = append(report.Path,
		timing.Point{Time: tick(20), Pos: timing.Vec{X: 10, Z: 5}},              // south, thinned
		timing.Point{Time: tick(35), Pos: timing.Vec{X: -50}, Teleported: true}, // silent since the teleport
		timing.Point{Time: tick(36), Pos: timing.Vec{X: -51}})
	p := newPath(report)
	for _, c := range []struct {
		tick  int
		pos   timing.Vec
		yaw   float32
		jumps int
	}{
		{0, timing.Vec{X: 2}, -90, 0},
		{4, timing.Vec{X: 6}, -90, 0},
		{12, timing.Vec{X: 10, Z: 2}, 0, 0},
		{20, timing.Vec{X: 10, Z: 5}, 0, 0},
		{21, timing.Vec{X: -50}, 90, 1},
		{900, timing.Vec{X: -51}, 90, 1},
	} {
		if got := p.stand(tick(c.tick)); got.Pos != c.pos || got.Yaw != c.yaw || got.Jumps != c.jumps {
			t.Errorf("at tick %d: %+v, not %+v", c.tick, got, c)
		}
	}
}

func TestTracesOfEveryFormatMakeGhosts(t *testing.T) {
	for _, name := range []string{"trace-1.bin", "trace-1-cut.bin", "trace-1-reroute.bin", "trace-2.bin", "trace-2-cut.bin"} {
		trace, err := os.ReadFile("../../../timing/testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		report, err := timing.Replay(trace)
		if err != nil {
			t.Fatal(err)
		}
		p, checked := newPath(report), 0
		for i, want := range report.Path[3 : len(report.Path)-1] {
			near := report.Path[i+1 : i+4]
			if near[0].Teleported || near[1].Teleported || near[2].Teleported || report.Path[i+4].Time == want.Time {
				continue
			}
			if checked++; p.stand(want.Time-lead).Pos != want.Pos {
				t.Fatalf("%s: at %v the ghost is at %v, not %v", name, want.Time, p.stand(want.Time-lead).Pos, want.Pos)
			}
		}
		if checked < 10 {
			t.Errorf("%s has only %d points", name, checked)
		}
	}
}
