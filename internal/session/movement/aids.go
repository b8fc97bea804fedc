package movement

import (
	"cmp"
	"fmt"

	"tasidecar/internal/course"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/timing"
)

// effectNames has those that change movement, by the game's own ids.
var effectNames = map[protocol.Effect]string{
	protocol.Speed: "speed", protocol.Slowness: "slowness", protocol.JumpBoost: "jump_boost", protocol.Levitation: "levitation",
	protocol.SlowFalling: "slow_falling", protocol.DolphinsGrace: "dolphins_grace", protocol.Weaving: "weaving",
}

// Aids names what moves the player just now other than their feet, like "boat" or "speed 2".
func (r *Reader) Aids() (aids []string) {
	for effect, level := range r.status.effects {
		aids = append(aids, fmt.Sprint(effectNames[effect], " ", level))
	}
	if r.status.reported&timing.Flight != 0 {
		aids = append(aids, "flight")
	}
	if r.status.reported&timing.Gliding != 0 {
		aids = append(aids, "elytra")
	}
	if r.vehicle.riding {
		aids = append(aids, cmp.Or(course.MountName(r.status.mounts[r.vehicle.entity]), "vehicle"))
	}
	return aids
}
