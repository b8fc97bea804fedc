package course

import (
	"math"

	"tasidecar/internal/i18n"
	"tasidecar/internal/i18n/input/setting"
	"tasidecar/timing"
)

const (
	// BoxExample is for messages.
	BoxExample = "{ from = [0, 64, 0], to = [2, 66, 2] }"

	// WorldEdge is the game's own limit, in blocks from the origin.
	WorldEdge = 30_000_000
	// Headroom is how far a marked zone reaches above the admin's feet, so that nobody jumps over it.
	Headroom = 2
	// maxBoxes bounds what one zone costs on each move.
	maxBoxes = 1000
)

// Spawn is a place that a player is sent to.
type Spawn struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
	Z float64 `json:"z"`
	// Facing is false when the player keeps the direction they look in.
	Facing bool    `json:"facing"`
	Yaw    float64 `json:"yaw"`
	Pitch  float64 `json:"pitch"`
}

// SpawnAt keeps the facing only if it is valid, since a client can send anything.
func SpawnAt(spot timing.Spot) Spawn {
	spawn := Spawn{X: spot.Pos.X, Y: spot.Pos.Y, Z: spot.Pos.Z}
	if yaw, pitch := math.Remainder(float64(spot.Yaw), 360), float64(spot.Pitch); !math.IsNaN(yaw) && math.Abs(pitch) <= 90 {
		spawn.Facing, spawn.Yaw, spawn.Pitch = true, math.Round(yaw*10)/10, math.Round(pitch*10)/10
	}
	return spawn
}

// Spot is the reverse of SpawnAt.
func (s Spawn) Spot() timing.Spot {
	return timing.Spot{Pos: timing.Vec{X: s.X, Y: s.Y, Z: s.Z}, Yaw: float32(s.Yaw), Pitch: float32(s.Pitch)}
}

// Block gives the block that the place is in.
func (s Spawn) Block() [3]int {
	return [3]int{int(math.Floor(s.X)), int(math.Floor(s.Y)), int(math.Floor(s.Z))}
}

// Around gives a box that reaches radius blocks to each side of the place, and so many above it.
func (s Spawn) Around(radius, above int) timing.Box {
	at := s.Block()
	return timing.Box{From: [3]int{at[0] - radius, at[1], at[2] - radius}, To: [3]int{at[0] + radius, at[1] + above, at[2] + radius}}
}

// Checkpoint is a zone that a run must pass.
type Checkpoint struct {
	Zone timing.Zone
	// Spawn is where a runner is put back. It may be nil.
	Spawn *Spawn
}

// ReadZone reads a box or a list of at least one.
func ReadZone(v setting.Value) timing.Zone { return readZoneWith(v, func(*setting.Table) {}) }

// readZoneWith is ReadZone, for boxes with further keys that more reads.
func readZoneWith(v setting.Value, more func(box *setting.Table)) timing.Zone {
	if v.IsSet() && len(v.Items()) == 0 {
		v.Problem("zone_no_box", BoxExample)
	}
	items := v.Items()
	if len(items) > maxBoxes {
		v.Problem("zone_many_boxes", len(items), maxBoxes)
		return nil
	}
	var zone timing.Zone
	for _, item := range items {
		if _, isTable := item.Raw.(map[string]any); !isTable {
			item.Problem("not_a_box", BoxExample)
			return nil
		}
		t, _ := item.Table()
		from, fromOK := readBlock(t.Get("from"))
		to, toOK := readBlock(t.Get("to"))
		more(t)
		for _, key := range []string{"from", "to"} {
			t.Require(key, i18n.T("box_needs_corners", BoxExample))
		}
		if fromOK && toOK {
			zone = append(zone, timing.Box{From: from, To: to})
		}
	}
	return zone
}

// ReadCheckpoint reads a zone, one of whose boxes may have a spawn.
func ReadCheckpoint(v setting.Value) Checkpoint {
	var spawn *Spawn
	zone := readZoneWith(v, func(box *setting.Table) {
		if own := box.Get("spawn"); own.IsSet() && spawn != nil {
			own.Problem("checkpoint_one_spawn")
		} else if own.IsSet() {
			spawn = ReadSpawn(own)
		}
	})
	return Checkpoint{zone, spawn}
}

func readBlock(v setting.Value) (block [3]int, ok bool) {
	numbers, ok := v.Numbers(WorldEdge)
	if !ok || len(numbers) != len(block) {
		if v.IsSet() {
			v.Problem("not_a_block", WorldEdge)
		}
		return block, false
	}
	for i, n := range numbers {
		if n != math.Floor(n) {
			v.Problem("not_a_whole_block", n, math.Floor(n))
			return block, false
		}
		block[i] = int(n)
	}
	return block, true
}

// ReadSpawn reads a position, with or without a direction. It gives nil if there is none.
func ReadSpawn(v setting.Value) *Spawn {
	if !v.IsSet() {
		return nil
	}
	numbers, ok := v.Numbers(WorldEdge)
	if !ok || len(numbers) != 3 && len(numbers) != 5 {
		v.Problem("not_a_spawn")
		return nil
	}
	// As in the game's /tp, a whole x or z means the middle of that block.
	for _, axis := range []int{0, 2} {
		if _, whole := v.Items()[axis].Raw.(int64); whole {
			numbers[axis] += 0.5
		}
	}
	spawn := &Spawn{X: numbers[0], Y: numbers[1], Z: numbers[2]}
	if len(numbers) == 5 {
		spawn.Facing, spawn.Yaw, spawn.Pitch = true, numbers[3], numbers[4]
		if math.Abs(spawn.Pitch) > 90 {
			v.Problem("bad_pitch", spawn.Pitch)
		}
	}
	return spawn
}
