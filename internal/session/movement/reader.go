// Package movement turns one connection's packets into timing inputs. Its main
// job is to leave out the packets that look like ticks and are not: the answers
// to teleports and rotations, vehicle echoes, and the move before using an item.
// When it cannot tell, it counts a tick, which can only make a time slower.
package movement

import (
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/timing"
)

// Reader follows one connection. The caller locks, and steps Left and Fault itself.
type Reader struct {
	version *protocol.Version
	emit    func(at time.Time, in timing.Input)

	joined bool  // a JoinGame has passed
	inPlay bool  // and no StartConfiguration since
	self   int32 // the player's entity
	world  string
	detour string // a world that the next Respawn may lead straight back from
	mode   timing.Mode

	// pos is the last place that the client reported, if placed.
	pos    protocol.Position
	placed bool
	// yaw and pitch are the last facing that it reported.
	yaw, pitch float32
	// held is a move that is a tick unless UseItem comes next.
	held heldMove

	teleports  []teleport // not yet answered, oldest first
	rotations  []rotation // likewise
	vehicle    vehicle
	status     status
	probes     probes
	translator translator
}

type heldMove struct {
	protocol.Move
	at time.Time // zero if there is none
}

// NewReader calls emit for each input, from within FromClient and FromServer.
// An input's time can be earlier than that of the one before.
func NewReader(v *protocol.Version, emit func(at time.Time, in timing.Input)) *Reader {
	return &Reader{version: v, emit: emit}
}

// Cadence says which of its ticks a vanilla client of that version reports.
func Cadence(v *protocol.Version) timing.Cadence {
	switch {
	case v.Protocol >= protocol.V1_21_2:
		return timing.TickEnds
	case v.Protocol >= protocol.V1_18_2:
		return timing.SilentFine
	case v.Protocol >= protocol.V1_9:
		return timing.SilentCoarse
	}
	return timing.EveryTick
}

// Facing is the last that the client reported, in degrees.
func (r *Reader) Facing() (yaw, pitch float32) { return r.yaw, r.pitch }

// FromClient reads a packet in play or configuration. Drop is true for the
// answer to one of our probes, which the server must not see.
func (r *Reader) FromClient(at time.Time, kind protocol.Kind, body []byte) (drop bool, err error) {
	if kind == protocol.UseItem {
		r.held = heldMove{}
	}
	r.releaseHeld()
	if kind == protocol.PluginMessage || kind == protocol.ConfigurationPluginMessage {
		r.pluginMessage(at, body)
	}
	if !r.joined {
		return false, nil
	}
	switch kind {
	case protocol.MovePos, protocol.MovePosRot, protocol.MoveRot, protocol.MoveStatus:
		err = r.move(at, kind, body)
	case protocol.PlayerInput:
		r.translator.ends.keys()
	case protocol.TickEnd:
		if r.translator.ends.end() {
			r.noticeMadeUpTicks(at)
		}
		r.emit(at, timing.Input{Kind: timing.TickEnd})
	case protocol.MoveVehicle:
		err = r.moveVehicle(at, body)
	case protocol.AcceptTeleport:
		err = r.acceptTeleport(at, body)
		r.checkAccepted(at, body)
	case protocol.ProbeAnswer:
		return r.probeAnswer(at, body)
	case protocol.ClientAbilities:
		err = r.abilities(at, true, body)
	case protocol.PlayerCommand:
		err = r.playerCommand(at, body)
	}
	return false, err
}

// FromServer reads a packet in play or configuration.
func (r *Reader) FromServer(at time.Time, kind protocol.Kind, body []byte) error {
	if kind == protocol.JoinGame {
		first := !r.joined
		err := r.joinGame(at, body)
		if first && r.joined {
			r.probes.joinedAt = at
			r.reportTranslator(at)
		}
		return err
	}
	if !r.joined {
		return nil
	}
	switch kind {
	case protocol.StartConfiguration:
		r.inPlay = false
	case protocol.Respawn:
		return r.respawn(at, body)
	case protocol.Teleport:
		r.beginCheck(at, body)
		return r.teleport(at, body)
	case protocol.Rotate:
		return r.rotate(body)
	case protocol.VehicleTeleport:
		return r.vehicleTeleport(at, body)
	case protocol.EntityTeleport:
		return r.entityTeleport(at, body)
	case protocol.AttachEntity:
		return r.attachEntity(at, body)
	case protocol.Passengers:
		return r.passengers(at, body)
	case protocol.SpawnEntity, protocol.SpawnMob:
		return r.spawnEntity(kind, body)
	case protocol.EntityStep, protocol.EntityStepAndTurn, protocol.EntityPosition, protocol.MinecartPath:
		return r.entityMove(at, kind, body)
	case protocol.RemoveEntities:
		return r.removeEntities(at, body)
	case protocol.Velocity:
		return r.velocity(at, body)
	case protocol.Explosion:
		return r.explosion(at, body)
	case protocol.Abilities:
		return r.abilities(at, false, body)
	case protocol.EntityData:
		return r.entityData(at, body)
	case protocol.AddEffect, protocol.RemoveEffect:
		return r.effect(at, kind == protocol.AddEffect, body)
	case protocol.GameEvent:
		return r.gameEvent(at, body)
	case protocol.TickRate:
		return r.tickRate(at, body)
	case protocol.Probe:
		return r.serverProbe(at, body)
	}
	return nil
}

func (r *Reader) move(at time.Time, kind protocol.Kind, body []byte) error {
	m, err := r.version.ReadMove(kind, body)
	if err != nil {
		return err
	}
	if kind == protocol.MovePosRot || kind == protocol.MoveRot {
		r.yaw, r.pitch = m.Yaw, m.Pitch
	}
	if kind == protocol.MovePos || kind == protocol.MovePosRot {
		r.translator.idles.position(at)
	}
	if kind == protocol.MovePosRot && r.answersTeleport(at, m.Pos) || kind == protocol.MoveRot && r.answersRotation(m) {
		return nil
	}
	r.settleAccepted(at)
	r.watchTick(at, kind, m.Ground)
	switch {
	case kind == protocol.MoveStatus && r.idlesAreMadeUp():
	case kind == protocol.MoveRot || kind == protocol.MoveStatus:
		r.awaitVehicleMove(at)
		r.emit(at, timing.Input{Kind: timing.Idle, Ground: m.Ground, Yaw: r.yaw, Pitch: r.pitch})
	case kind == protocol.MovePosRot && r.mayPrecedeUseItem(m.Pos):
		r.held = heldMove{m, at}
	default:
		r.step(at, m)
	}
	return nil
}

// mayPrecedeUseItem spares real steps from being held. The move before UseItem
// repeats where the player is, which a tick does only as a reminder. Only 1.17 to 1.20.6 send one.
func (r *Reader) mayPrecedeUseItem(pos protocol.Position) bool {
	sendsOne := r.version.Protocol >= protocol.V1_17 && r.version.Protocol < protocol.V1_21
	return sendsOne && (r.vehicle.riding || r.placed && distance(pos, r.pos) <= r.unreported())
}

// unreported is how far a client can be from the last place that it reported.
func (r *Reader) unreported() float64 {
	const rounding = 1e-6
	if r.version.Protocol >= protocol.V1_18_2 {
		return 0.0002 + rounding
	}
	return 0.03 + rounding
}

func (r *Reader) releaseHeld() {
	if held := r.held; !held.at.IsZero() {
		r.held = heldMove{}
		r.step(held.at, held.Move)
	}
}

// step reports a tick that moved on foot.
func (r *Reader) step(at time.Time, m protocol.Move) {
	r.pos, r.placed = m.Pos, true
	r.vehicle.justRemoved, r.vehicle.awaited = false, false
	r.emit(at, timing.Input{Kind: timing.Move, Pos: timing.Vec(m.Pos), Ground: m.Ground, Yaw: r.yaw, Pitch: r.pitch})
	if m.Ground {
		r.land(at)
	}
}
