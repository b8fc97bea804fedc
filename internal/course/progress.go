package course

import (
	"slices"

	"tasidecar/timing"
)

// Progress is how far a player has come on a course. It names checkpoints by
// [Course.CheckpointKeys], so it outlasts edits. The records store it as JSON.
type Progress struct {
	// Passed ends with the furthest. Ahead has the other checkpoints that the course then had.
	Passed []Passed `json:"passed"`
	Ahead  []string `json:"ahead,omitempty"`
}

// Passed is a checkpoint that a player has reached. Back is nil if it is not known where they stood. See [timing.Foothold].
type Passed struct {
	Key     string `json:"key"`
	Back    *Spawn `json:"back,omitempty"`
	TakeOff *Spawn `json:"take_off,omitempty"`
	Before  bool   `json:"before,omitempty"`
	InAir   bool   `json:"in_air,omitempty"`
}

func (p Progress) find(key string) (Passed, bool) {
	if i := slices.IndexFunc(p.Passed, func(passed Passed) bool { return passed.Key == key }); i >= 0 {
		return p.Passed[i], true
	}
	return Passed{Key: key}, false
}

// With adds what a run has reached, unless an earlier one came further.
func (p Progress) With(c *Course, f timing.Foothold) Progress {
	keys := c.CheckpointKeys()
	latest := Passed{keys[f.Passed[len(f.Passed)-1]], spawnOf(f.Back), spawnOf(f.TakeOff), f.Before, f.InAir}
	if saved, ok := p.Foothold(c); ok && len(saved.Passed) > len(f.Passed) {
		return p
	}
	var next Progress
	for i, key := range keys {
		if !slices.Contains(f.Passed, i) {
			next.Ahead = append(next.Ahead, key)
		} else if earlier, _ := p.find(key); key != latest.Key {
			next.Passed = append(next.Passed, earlier)
		}
	}
	next.Passed = append(next.Passed, latest)
	return next
}

// Foothold gives the furthest place to go on from, on the course as it is now. A checkpoint that has since
// been put in before that place counts as passed, but none that the player had yet to reach.
func (p Progress) Foothold(c *Course) (f timing.Foothold, found bool) {
	keys := c.CheckpointKeys()
	firstAhead := slices.IndexFunc(keys, func(key string) bool { return slices.Contains(p.Ahead, key) })
	for _, latest := range slices.Backward(p.Passed) {
		index := slices.Index(keys, latest.Key)
		if index < 0 || latest.Back == nil || latest.TakeOff == nil || !c.AnyOrder && firstAhead >= 0 && firstAhead < index {
			continue
		}
		f = timing.Foothold{Back: latest.Back.Spot(), TakeOff: latest.TakeOff.Spot(), Before: latest.Before, InAir: latest.InAir}
		if spawn := c.CheckpointSpawn(index); spawn != nil && inSameBox(c.Checkpoints[index], spawn.Spot().Pos, f.Back.Pos) {
			f = timing.Foothold{Back: spawn.Spot(), TakeOff: spawn.Spot()}
		}
		if c.Start.Touches(f.Back.Pos) || c.IsFall(f.Back.Pos, f.Back.Pos) {
			continue
		}
		for i, key := range keys {
			if _, passed := p.find(key); i != index && (c.AnyOrder && passed || !c.AnyOrder && i < index) {
				f.Passed = append(f.Passed, i)
			}
		}
		f.Passed = append(f.Passed, index)
		return f, true
	}
	return timing.Foothold{}, false
}

func spawnOf(spot timing.Spot) *Spawn { return new(SpawnAt(spot)) }

// inSameBox keeps a player from a spawn in another of a checkpoint's boxes, which may be on a branch that they never ran.
func inSameBox(zone timing.Zone, spawn, stood timing.Vec) bool {
	return slices.ContainsFunc(zone, func(box timing.Box) bool {
		return timing.Zone{box}.Touches(spawn) && (len(zone) == 1 || timing.Zone{box}.Touches(stood))
	})
}
