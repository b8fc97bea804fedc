package plugins

import (
	"math"
	"slices"

	"tasidecar/timing"
)

// maxPolygon is the longest side of a polygon that becomes boxes, and the most corners and boxes.
const maxPolygon = 200

// fillPolygon covers the blocks inside a polygon of x and z, and those that its edges
// pass, with a box for each stretch of a row. It gives nil for one that is too large.
func fillPolygon(corners [][2]int, floor, ceiling int) (zone timing.Zone) {
	if len(corners) == 0 || len(corners) > maxPolygon {
		return nil
	}
	low, high := corners[0], corners[0]
	for _, c := range corners {
		low, high = [2]int{min(low[0], c[0]), min(low[1], c[1])}, [2]int{max(high[0], c[0]), max(high[1], c[1])}
	}
	if uint(high[0]-low[0]) > maxPolygon || uint(high[1]-low[1]) > maxPolygon {
		return nil
	}
	for z := range high[1] - low[1] + 1 {
		z += low[1]
		for x := range high[0] - low[0] + 1 {
			x += low[0]
			if !covers(corners, float64(x), float64(z)) {
				continue
			}
			if last := len(zone) - 1; last >= 0 && zone[last].To == [3]int{x - 1, ceiling, z} {
				zone[last].To[0] = x
			} else {
				zone = append(zone, timing.Box{From: [3]int{x, floor, z}, To: [3]int{x, ceiling, z}})
			}
		}
	}
	if len(zone) > maxPolygon {
		return nil
	}
	return slices.Clip(zone)
}

// covers takes in what is within half a block of an edge, so that a thin diagonal line has no gaps.
func covers(corners [][2]int, x, z float64) (inside bool) {
	for i, corner := range corners {
		next := corners[(i+1)%len(corners)]
		x0, z0 := float64(corner[0]), float64(corner[1])
		dx, dz := float64(next[0])-x0, float64(next[1])-z0
		along := min(1, max(0, ((x-x0)*dx+(z-z0)*dz)/max(1, dx*dx+dz*dz)))
		if math.Hypot(x0+along*dx-x, z0+along*dz-z) <= 0.5 {
			return true
		}
		if z0 > z != (z0+dz > z) && x < x0+dx*(z-z0)/dz {
			inside = !inside
		}
	}
	return inside
}
