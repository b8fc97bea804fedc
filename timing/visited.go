package timing

import "math"

const (
	visitedReach = 2       // blocks from the middle of a visited block
	maxBricks    = 1 << 17 // some 500 km of new ground, in a few MiB
)

// visited is the set of blocks that a run has reached. Each brick of 4 × 4 × 4
// blocks is one bit for each block.
type visited map[[3]int32]uint64

func blockOf(p Vec) (x, y, z int32) {
	return int32(math.Floor(p.X)), int32(math.Floor(p.Y)), int32(math.Floor(p.Z))
}

func brickOf(x, y, z int32) (brick [3]int32, bit uint64) {
	return [3]int32{x >> 2, y >> 2, z >> 2}, 1 << (x&3<<4 | y&3<<2 | z&3)
}

func (v visited) add(p Vec) {
	brick, bit := brickOf(blockOf(p))
	v[brick] |= bit
}

// addLine adds the blocks after from, up to to.
func (v visited) addLine(from, to Vec) {
	step := to.minus(from)
	parts := math.Ceil(step.length())
	for i := 1.0; i < parts; i++ {
		v.add(Vec{from.X + step.X*i/parts, from.Y + step.Y*i/parts, from.Z + step.Z*i/parts})
	}
	v.add(to)
}

func (v visited) has(p Vec) bool {
	brick, bit := brickOf(blockOf(p))
	return v[brick]&bit != 0
}

// near reports whether a place is within about 2 blocks of the run's path, or of a checkpoint that it passed.
func (r *run) near(pos Vec) bool {
	return r.visited.near(pos) || r.passedAny(func(z Zone) bool { return z.distance(pos) <= visitedReach-0.5 })
}

// hasReached is near without its leeway, except for a block up or down: the
// runner may have jumped over the place.
func (r *run) hasReached(pos Vec) bool {
	for _, up := range [3]float64{0, 1, -1} {
		at := Vec{pos.X, pos.Y + up, pos.Z}
		if up >= 0 && r.visited.has(at) || r.passedAny(func(z Zone) bool { return z.Touches(at) }) {
			return true
		}
	}
	return false
}

func (r *run) passedAny(test func(checkpoint Zone) bool) bool {
	for i, checkpoint := range r.course.Checkpoints {
		if r.timeline.splits[i] != notReached && test(checkpoint) {
			return true
		}
	}
	return false
}

func (v visited) near(p Vec) bool {
	px, py, pz := blockOf(p)
	for x := px - visitedReach; x <= px+visitedReach; x++ {
		for y := py - visitedReach; y <= py+visitedReach; y++ {
			for z := pz - visitedReach; z <= pz+visitedReach; z++ {
				// Feet are mostly on a block's floor, so that is where its middle is taken.
				middle := Vec{float64(x) + 0.5, float64(y), float64(z) + 0.5}
				if brick, bit := brickOf(x, y, z); v[brick]&bit != 0 && p.minus(middle).length() <= visitedReach {
					return true
				}
			}
		}
	}
	return false
}
