package config

import (
	"math"

	"tasidecar/timing"
)

const (
	boxExample = "{ from = [0, 64, 0], to = [2, 66, 2] }"

	// worldEdge is the game's own limit, in blocks from the origin.
	worldEdge = 30_000_000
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

// zone reads a box or a list of at least one.
func (v value) zone() timing.Zone { return v.zoneWith(func(*table) {}) }

// zoneWith is zone, for boxes with further keys that more reads.
func (v value) zoneWith(more func(box *table)) timing.Zone {
	if v.isSet() && len(v.items()) == 0 {
		v.problem("has no box; write one, like %s", boxExample)
	}
	items := v.items()
	if len(items) > maxBoxes {
		v.problem("has %d boxes; keep to %d by using larger ones", len(items), maxBoxes)
		return nil
	}
	var zone timing.Zone
	for _, item := range items {
		if _, isTable := item.raw.(map[string]any); !isTable {
			item.problem("is not a box; write it like %s", boxExample)
			return nil
		}
		t, _ := item.table()
		from, fromOK := t.get("from").block()
		to, toOK := t.get("to").block()
		more(t)
		for _, key := range []string{"from", "to"} {
			t.require(key, "a box has two corners, like %s; for one block, give the same twice", boxExample)
		}
		if fromOK && toOK {
			zone = append(zone, timing.Box{From: from, To: to})
		}
	}
	return zone
}

// optionalZone is zone for a rule, which [] switches off. It gives nil if v is not set.
func (v value) optionalZone() *timing.Zone {
	switch {
	case !v.isSet():
		return nil
	case len(v.items()) == 0:
		return new(timing.Zone)
	}
	return new(v.zone())
}

func (v value) checkpoint() Checkpoint {
	var spawn *Spawn
	zone := v.zoneWith(func(box *table) {
		if own := box.get("spawn"); own.isSet() && spawn != nil {
			own.problem("a checkpoint has one spawn; keep it in one of its boxes")
		} else if own.isSet() {
			spawn = own.spawn()
		}
	})
	return Checkpoint{zone, spawn}
}

// height reads a y. False gives minus infinity, so that a course can switch off
// a default.
func (v value) height() *float64 {
	numbers, ok := v.numbers()
	switch {
	case !v.isSet():
		return nil
	case v.raw == false:
		return new(math.Inf(-1))
	case !ok || len(numbers) != 1:
		v.problem("is not a height; write a y, like 60, with no quotes, or false for none")
		return nil
	}
	return &numbers[0]
}

func (v value) block() (block [3]int, ok bool) {
	numbers, ok := v.numbers()
	if !ok || len(numbers) != len(block) {
		if v.isSet() {
			v.problem("is not a block's position; write x, y and z as numbers up to %d, like [0, 64, -2]", worldEdge)
		}
		return block, false
	}
	for i, n := range numbers {
		if n != math.Floor(n) {
			v.problem("%v is not a whole block; write %v, as in the \"Block\" line of the F3 screen", n, math.Floor(n))
			return block, false
		}
		block[i] = int(n)
	}
	return block, true
}

func (v value) spawn() *Spawn {
	if !v.isSet() {
		return nil
	}
	numbers, ok := v.numbers()
	if !ok || len(numbers) != 3 && len(numbers) != 5 {
		v.problem("is not a position; write [x, y, z] or [x, y, z, yaw, pitch], like [0.5, 64, 0.5, -90, 0]")
		return nil
	}
	// As in the game's /tp, a whole x or z means the middle of that block.
	for _, axis := range []int{0, 2} {
		if _, whole := v.items()[axis].raw.(int64); whole {
			numbers[axis] += 0.5
		}
	}
	spawn := &Spawn{X: numbers[0], Y: numbers[1], Z: numbers[2]}
	if len(numbers) == 5 {
		spawn.Facing, spawn.Yaw, spawn.Pitch = true, numbers[3], numbers[4]
		if math.Abs(spawn.Pitch) > 90 {
			v.problem("the pitch is %v; write yaw first, then a pitch from -90 (up) to 90 (down)", spawn.Pitch)
		}
	}
	return spawn
}

// numbers reads a list of numbers that lie within the world. It reports nothing.
func (v value) numbers() ([]float64, bool) {
	var numbers []float64
	for _, item := range v.items() {
		n, ok := item.raw.(float64)
		if whole, isWhole := item.raw.(int64); isWhole {
			n, ok = float64(whole), true
		}
		if !ok || math.IsNaN(n) || math.Abs(n) > worldEdge {
			return nil, false
		}
		numbers = append(numbers, n)
	}
	return numbers, true
}
