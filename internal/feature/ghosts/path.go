package ghosts

import (
	"math"
	"sort"
	"time"

	"tasidecar/internal/session/scene"
	"tasidecar/timing"
)

const (
	// lead makes up for the two ticks by which a client draws a moving entity behind its packets.
	lead = 2 * timing.Tick
	// The ghost faces the point that is so many ahead, since positions are only stored to 1/32 of a block.
	lookAhead = 3
	// leastStep keeps it from turning on the spot while it stands or climbs.
	leastStep = 0.1
)

// path is where a stored run was at each moment. It never changes, so viewers share it.
type path struct{ points []point }

type point struct {
	time  time.Duration
	pos   timing.Vec
	yaw   float32
	jumps int32 // the teleports so far
}

// newPath gives nil for a run with no positions.
func newPath(report *timing.Report) *path {
	if len(report.Path) == 0 {
		return nil
	}
	points := make([]point, 0, len(report.Path)+len(report.Teleports))
	teleports := report.Teleports
	var jumps int32
	for _, p := range report.Path {
		if p.Teleported {
			jumps++
		}
		// A client that stands still after a teleport may not report its position for a second.
		for ; len(teleports) > 0 && teleports[0].Time < p.Time; teleports = teleports[1:] {
			landed := teleports[0].Time + timing.Tick
			if p.Teleported && landed < p.Time && landed > points[len(points)-1].time {
				points = append(points, point{time: landed, pos: teleports[0].To, jumps: jumps})
			}
		}
		points = append(points, point{time: p.Time, pos: p.Pos, jumps: jumps})
	}
	faceForward(points)
	return &path{points}
}

func faceForward(points []point) {
	var yaw float32
	faced := false
	for i := range points {
		ahead := min(i+lookAhead, len(points)-1)
		for points[ahead].jumps != points[i].jumps {
			ahead--
		}
		if dx, dz := points[ahead].pos.X-points[i].pos.X, points[ahead].pos.Z-points[i].pos.Z; math.Hypot(dx, dz) >= leastStep {
			yaw = float32(math.Atan2(-dx, dz) * 180 / math.Pi) // the game's 0 is south, and 90 is west
			for before := 0; !faced && before < i; before++ {
				points[before].yaw = yaw
			}
			faced = true
		}
		points[i].yaw = yaw
	}
}

// stand gives where to put the ghost so that it is drawn where the run was at
// that time. It waits at the finish.
func (p *path) stand(now time.Duration) scene.Stand {
	points := p.points
	i := max(0, sort.Search(len(points), func(i int) bool { return points[i].time > now })-1)
	walksOn := func() bool { return i+1 < len(points) && points[i+1].jumps == points[i].jumps }
	for walksOn() && points[i+1].time <= now+lead {
		i++
	}
	from := points[i]
	stand := scene.Stand{Pos: from.pos, Yaw: from.yaw, Jumps: int(from.jumps), Body: true}
	if walksOn() && now+lead > from.time { // a long run is stored with fewer points than ticks
		to := points[i+1]
		part := float64(now+lead-from.time) / float64(to.time-from.time)
		stand.Pos.X += part * (to.pos.X - from.pos.X)
		stand.Pos.Y += part * (to.pos.Y - from.pos.Y)
		stand.Pos.Z += part * (to.pos.Z - from.pos.Z)
	}
	return stand
}
