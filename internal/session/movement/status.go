package movement

import (
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/timing"
)

// status is what the player is doing, apart from riding, and what they could ride.
type status struct {
	// askedToFly means that flying is the client's word, which a packet from the
	// server may have crossed and undone. The ground ends it then.
	flying, askedToFly bool
	// A client glides from when it asks to. The server's word, or the ground,
	// ends the asking.
	askedToGlide, gliding bool
	effects               map[protocol.Effect]int // the levels of those that change movement

	reported timing.Activity
	mounts   map[int32]timing.Mount // the entities in sight that can be ridden
}

func (r *Reader) joinGame(at time.Time, body []byte) error {
	spawn, err := r.version.ReadJoinGame(body)
	if err != nil {
		return err
	}
	r.self, r.inPlay = spawn.Entity, true
	if r.joined {
		// The client drops its world, and what comes may be another server's.
		r.changeWorld(at, spawn)
		return nil
	}
	r.joined, r.world, r.mode = true, spawn.World, gameMode(spawn.Mode)
	r.emit(at, timing.Input{Kind: timing.Joined, Cadence: Cadence(r.version), World: r.world, Mode: r.mode})
	return nil
}

// respawn handles a death, a skin change and a move to another world. Spigot
// before 1.16 sends any of them within one dimension as a trip to another and
// straight back, and ViaVersion passes that on to newer clients. So a new world
// is a detour until a teleport or another Respawn tells.
func (r *Reader) respawn(at time.Time, body []byte) error {
	spawn, err := r.version.ReadRespawn(body)
	switch {
	case err != nil:
	case spawn.World == r.world:
		r.renew(at, timing.Input{Kind: timing.Respawned, Unsure: r.detour != ""}, spawn.Mode)
	case r.detour == "":
		r.renew(at, timing.Input{Kind: timing.Respawned}, spawn.Mode)
		r.detour, r.status.mounts = spawn.World, nil
	default:
		r.changeWorld(at, spawn)
	}
	return err
}

// stay makes a detour a change of world, since the player is being placed there.
func (r *Reader) stay(at time.Time) {
	if r.detour != "" {
		r.world, r.detour, r.status.reported = r.detour, "", 0
		r.emit(at, timing.Input{Kind: timing.WorldChanged, World: r.world})
		r.reportActivities(at)
	}
}

func (r *Reader) changeWorld(at time.Time, spawn protocol.Spawn) {
	r.world, r.status.mounts = spawn.World, nil
	r.renew(at, timing.Input{Kind: timing.WorldChanged, World: r.world}, spawn.Mode)
}

// renew follows the client, which makes its player anew. The server then sends
// again whatever still holds.
func (r *Reader) renew(at time.Time, in timing.Input, mode byte) {
	r.settleCorrections(at)
	r.placed, r.detour = false, ""
	r.emit(at, in)
	// The client may keep its glide, and the server does not mention it again.
	r.vehicle, r.status = vehicle{}, status{askedToGlide: r.status.reported&timing.Gliding != 0, mounts: r.status.mounts}
	r.reportActivities(at)
	r.setMode(at, mode)
}

func gameMode(number byte) timing.Mode {
	if mode := timing.Mode(number); mode <= timing.Spectator {
		return mode
	}
	return timing.Survival // as the client has it
}

func (r *Reader) setMode(at time.Time, number byte) {
	if mode := gameMode(number); mode != r.mode {
		r.mode = mode
		r.emit(at, timing.Input{Kind: timing.GameMode, Mode: mode})
	}
}

func (r *Reader) gameEvent(at time.Time, body []byte) error {
	mode, changed, err := protocol.ReadGameMode(body)
	if err == nil && changed {
		r.setMode(at, mode)
	}
	return err
}

func (r *Reader) tickRate(at time.Time, body []byte) error {
	rate, err := protocol.ReadTickRate(body)
	if err == nil {
		r.emit(at, timing.Input{Kind: timing.TickRate, Rate: rate})
	}
	return err
}

func (r *Reader) velocity(at time.Time, body []byte) error {
	entity, err := protocol.ReadEntity(body)
	if err == nil && (entity == r.self || r.vehicle.riding && entity == r.vehicle.entity) {
		r.emit(at, timing.Input{Kind: timing.Pushed})
	}
	return err
}

func (r *Reader) explosion(at time.Time, body []byte) error {
	pushes, err := r.version.ExplosionPushes(body)
	if err == nil && pushes {
		r.emit(at, timing.Input{Kind: timing.Pushed})
	}
	return err
}

func (r *Reader) abilities(at time.Time, fromClient bool, body []byte) error {
	flying, err := protocol.ReadFlying(body)
	if err == nil {
		r.status.flying, r.status.askedToFly = flying, flying && fromClient
		r.reportActivities(at)
	}
	return err
}

// land ends what only the client has claimed.
func (r *Reader) land(at time.Time) {
	s := &r.status
	s.flying = s.flying && !s.askedToFly
	s.askedToFly, s.askedToGlide = false, false
	r.reportActivities(at)
}

func (r *Reader) playerCommand(at time.Time, body []byte) error {
	starts, err := r.version.StartsGliding(body)
	if err == nil && starts {
		r.status.askedToGlide = true
		r.reportActivities(at)
	}
	return err
}

func (r *Reader) entityData(at time.Time, body []byte) error {
	if entity, err := protocol.ReadEntity(body); err != nil || entity != r.self {
		return err
	}
	gliding, said, err := protocol.ReadGliding(body)
	if err == nil && said {
		r.status.askedToGlide, r.status.gliding = false, gliding
		r.reportActivities(at)
	}
	return err
}

func (r *Reader) effect(at time.Time, added bool, body []byte) error {
	entity, effect, err := r.version.ReadEffect(body)
	if err != nil || entity != r.self {
		return err
	}
	if effectNames[effect] == "" {
		return nil
	}
	if delete(r.status.effects, effect); added {
		if r.status.effects == nil {
			r.status.effects = map[protocol.Effect]int{}
		}
		dose, _ := r.version.ReadDose(body) // The level is only for an admin to read.
		r.status.effects[effect] = int(dose.Amplifier) + 1
	}
	r.reportActivities(at)
	return nil
}

// reportActivities emits what has changed since it last did.
func (r *Reader) reportActivities(at time.Time) {
	var now timing.Activity
	if r.status.flying {
		now |= timing.Flight
	}
	if r.status.askedToGlide || r.status.gliding {
		now |= timing.Gliding
	}
	if r.vehicle.riding {
		now |= timing.Riding
	}
	if len(r.status.effects) > 0 {
		now |= timing.Effects
	}
	before := r.status.reported
	r.status.reported = now
	if ended := before &^ now; ended != 0 {
		r.emit(at, timing.Input{Kind: timing.ActivityChanged, Activity: ended})
	}
	if begun := now &^ before; begun != 0 {
		r.emit(at, timing.Input{Kind: timing.ActivityChanged, Activity: begun, On: true, Mount: r.status.mounts[r.vehicle.entity]})
	}
}
