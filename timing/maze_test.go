package timing_test

import (
	"math"
	"math/rand/v2"
	"slices"

	"tasidecar/timing"
)

// mazeFloor is the fall line, which lies under every corridor.
const mazeFloor = 30

// point is a position in eighths of a block, which is a tick on a ladder.
type point [3]int

func (p point) along(axis, eighths int) point {
	p[axis] += eighths
	return p
}

func (p point) vec() timing.Vec {
	return timing.Vec{X: float64(p[0])/8 + 0.5, Y: float64(p[1]) / 8, Z: float64(p[2])/8 + 0.5}
}

func pointAt(v timing.Vec) point {
	return point{int(math.Round(v.X*8 - 4)), int(math.Round(v.Y * 8)), int(math.Round(v.Z*8 - 4))}
}

// maze is a course in random corridors and ladder shafts, which branch and come to dead ends. It is small
// enough to find the fastest way by trying all, so it knows the truth without asking the timer.
type maze struct {
	course timing.Course
	blocks []point      // where the corridors are; the first is the start
	spawns []timing.Vec // one for each checkpoint, anywhere in it
	open   map[point]bool
	// toGo has the fewest ticks to the finish from each place, by the number of checkpoints reached.
	toGo []map[point]int
	// fastest is the best time that feet can make, in ticks.
	fastest int
}

func newMaze(rng *rand.Rand) *maze {
	for {
		m := &maze{open: map[point]bool{}}
		m.dig(rng)
		if m.placeZones(rng) {
			m.solve()
			return m
		}
	}
}

func (m *maze) dig(rng *rand.Rand) {
	m.blocks = []point{{0, 64 * 8, 0}}
	for corridor := range 4 + rng.IntN(5) {
		from, axis, sign, length := m.blocks[len(m.blocks)-1], rng.IntN(3), rng.IntN(2)*2-1, 6+rng.IntN(20)
		if corridor == 0 {
			axis = 0
		} else if rng.IntN(2) == 0 {
			from = m.blocks[3+rng.IntN(len(m.blocks)-3)]
		}
		if axis == 1 {
			length = 3 + rng.IntN(7)
		}
		for i := 1; i <= length; i++ {
			if block := from.along(axis, 8*sign*i); !slices.Contains(m.blocks, block) && block[1] > (mazeFloor+8)*8 {
				m.blocks = append(m.blocks, block)
			}
		}
	}
	for _, block := range m.blocks {
		m.open[block] = true
	}
	for _, block := range m.blocks {
		for axis := range 3 {
			for i := 1; i < 8 && m.open[block.along(axis, 8)]; i++ {
				m.open[block.along(axis, i)] = true
			}
		}
	}
}

func boxAround(block point, radius int) timing.Box {
	x, y, z := block[0]/8, block[1]/8, block[2]/8
	return timing.Box{From: [3]int{x - radius, y, z - radius}, To: [3]int{x + radius, y, z + radius}}
}

// placeZones reports false if the start is no place for one.
func (m *maze) placeZones(rng *rand.Rand) bool {
	floors := slices.DeleteFunc(slices.Clone(m.blocks), func(block point) bool { return !m.isGround(block) })
	c := timing.Course{
		ID: "maze", Start: timing.Zone{boxAround(m.blocks[0], 0)}, Finish: timing.Zone{boxAround(floors[rng.IntN(len(floors))], 0)},
		Teleports: timing.Teleports(rng.IntN(3)), FallBelow: new(float64(mazeFloor)),
	}
	for range rng.IntN(3) {
		var zone timing.Zone
		for range 1 + rng.IntN(2) {
			// The ends of the list are often the ends of corridors and shafts.
			zone = append(zone, boxAround(m.blocks[min(rng.IntN(len(m.blocks)*5/4), len(m.blocks)-1)], []int{0, 0, 1, 8}[rng.IntN(4)]))
		}
		inside := slices.DeleteFunc(slices.Clone(floors), func(block point) bool { return !zone.Touches(block.vec()) })
		spawn := timing.Vec{Y: 200} // as good as none
		if len(inside) > 0 && rng.IntN(3) > 0 {
			spawn = inside[rng.IntN(len(inside))].vec()
		}
		c.Checkpoints, m.spawns = append(c.Checkpoints, zone), append(m.spawns, spawn)
	}
	m.course = c
	nearStart := timing.Zone{boxAround(m.blocks[0], 2)}
	isDeadEnd := len(m.steps(m.blocks[0], 1)) == 1 // or the fastest way might lead through the start
	return isDeadEnd && !nearStart.Overlaps(c.Finish) && !slices.ContainsFunc(c.Checkpoints, nearStart.Overlaps)
}

func (m *maze) isGround(p point) bool { return p[1]%8 == 0 && !m.open[p.along(1, -1)] }

// steps lists where one tick leads: a quarter of a block along, an eighth up, or up to a half down.
// With up set to -1, it lists where one can have come from.
func (m *maze) steps(from point, up int) (to []point) {
	for _, next := range []point{from.along(0, 2), from.along(0, -2), from.along(2, 2), from.along(2, -2), from.along(1, up)} {
		if m.open[next] {
			to = append(to, next)
		}
	}
	for i := 1; i <= 4 && m.open[from.along(1, -up*i)]; i++ {
		to = append(to, from.along(1, -up*i))
	}
	return to
}

// distances gives the fewest ticks from each place to a zone, plus those that remain from there.
func (m *maze) distances(zone timing.Zone, remain map[point]int) map[point]int {
	ticks, queue := map[point]int{}, []point{}
	for p := range m.open {
		if zone.Touches(p.vec()) {
			ticks[p], queue = remain[p], append(queue, p)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, before := range m.steps(queue[0], -1) {
			if known, ok := ticks[before]; !ok || ticks[queue[0]]+1 < known {
				ticks[before], queue = ticks[queue[0]]+1, append(queue, before)
			}
		}
	}
	return ticks
}

func (m *maze) solve() {
	m.toGo = []map[point]int{m.distances(m.course.Finish, nil)}
	for _, checkpoint := range slices.Backward(m.course.Checkpoints) {
		m.toGo = slices.Insert(m.toGo, 0, m.distances(checkpoint, m.toGo[0]))
	}
	m.fastest = math.MaxInt
	for p, ticks := range m.toGo[0] {
		if m.course.Start.Touches(p.vec()) {
			m.fastest = min(m.fastest, ticks)
		}
	}
}

// isOverVoid reports whether a fall from a place passes no corridor and no zone.
func (m *maze) isOverVoid(p point) bool {
	zones := slices.Concat(append([]timing.Zone{m.course.Start, m.course.Finish}, m.course.Checkpoints...)...)
	for p = p.along(1, -1); p[1] > mazeFloor*8; p = p.along(1, -4) {
		if m.open[p] || zones.Touches(p.vec()) {
			return false
		}
	}
	return true
}
