package outline

import (
	"math"

	"tasidecar/timing"
)

const (
	// closest is the least space between two particles, in blocks.
	closest = 0.5
	// A box that is longer than wide blocks may have no edge in sight, so it
	// also gets lines across its faces where the admin is.
	wide = 16
)

type dot struct {
	pos   timing.Vec
	color uint32
}

// line runs along one axis.
type line struct {
	from   [3]float64
	axis   int
	length float64
}

// dots gives at most budget particles. Each colour has its own share, so that
// a huge fall zone does not thin out a small start.
func dots(c *timing.Course, viewer timing.Vec) (all []dot) {
	eye := [3]float64{viewer.X, viewer.Y, viewer.Z}
	var checkpoints []line
	for _, zone := range c.Checkpoints {
		checkpoints = append(checkpoints, zoneLines(zone, eye)...)
	}
	falls := zoneLines(c.FallZones, eye)
	if c.FallBelow != nil {
		far := math.Inf(1)
		falls = appendBoxLines(falls, [3]float64{-far, *c.FallBelow, -far}, [3]float64{far, *c.FallBelow, far}, eye)
	}
	all = appendDots(all, zoneLines(c.Start, eye), startColor, budget/4)
	all = appendDots(all, zoneLines(c.Finish, eye), finishColor, budget/4)
	all = appendDots(all, falls, fallColor, budget/4)
	return appendDots(all, checkpoints, checkpointColor, budget-len(all))
}

func zoneLines(zone timing.Zone, eye [3]float64) (lines []line) {
	for _, box := range zone {
		var low, high [3]float64
		for axis := range 3 {
			low[axis], high[axis] = float64(min(box.From[axis], box.To[axis])), float64(max(box.From[axis], box.To[axis])+1)
		}
		lines = appendBoxLines(lines, low, high, eye)
	}
	return lines
}

// appendBoxLines adds the parts of a box's lines that are within reach.
func appendBoxLines(lines []line, low, high, eye [3]float64) []line {
	// On each axis: the faces within reach, then the cut through the eye.
	var places [3][]float64
	var faces [3]int
	for axis := range 3 {
		if low[axis] > eye[axis]+Reach || high[axis] < eye[axis]-Reach {
			return lines
		}
		if eye[axis]-low[axis] <= Reach {
			places[axis] = append(places[axis], low[axis])
		}
		if high[axis]-eye[axis] <= Reach && high[axis] > low[axis] {
			places[axis] = append(places[axis], high[axis])
		}
		faces[axis] = len(places[axis])
		if cut := math.Round(eye[axis]); high[axis]-low[axis] > wide && cut > low[axis] && cut < high[axis] {
			places[axis] = append(places[axis], cut)
		}
	}
	for axis := range 3 {
		a, b := (axis+1)%3, (axis+2)%3
		l := line{axis: axis}
		l.from[axis] = max(low[axis], math.Round(eye[axis])-Reach)
		l.length = min(high[axis], math.Round(eye[axis])+Reach) - l.from[axis]
		for i, onA := range places[a] {
			for j, onB := range places[b] {
				if l.from[a], l.from[b] = onA, onB; l.length > 0 && (i < faces[a] || j < faces[b]) {
					lines = append(lines, l)
				}
			}
		}
	}
	return lines
}

// appendDots spaces at most that many evenly along the lines, as if they were one.
func appendDots(dots []dot, lines []line, color uint32, most int) []dot {
	var total float64
	for _, l := range lines {
		total += l.length
	}
	space := max(closest, total/float64(most))
	along := space / 2
	for _, l := range lines {
		for ; along < l.length; along += space {
			pos := l.from
			pos[l.axis] += along
			dots = append(dots, dot{timing.Vec{X: pos[0], Y: pos[1], Z: pos[2]}, color})
		}
		along -= l.length
	}
	return dots
}
