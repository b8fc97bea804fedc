package movement

import (
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/timing"
)

// vehicle is what the player rides. A rider's tick is a Rot, and then a
// MoveVehicle if they steer. A MoveVehicle with no Rot before it is an echo.
type vehicle struct {
	entity int32
	riding bool

	awaited  bool // the last movement packet was a tick's Rot
	steering bool // the last whole tick had a MoveVehicle

	// corrections counts the VehicleTeleports whose echo is due, and
	// correctedTo is the latest one's target.
	corrections int
	correctedTo protocol.Position
	// mayEcho is set by an EntityTeleport, which a client echoes only if it is far.
	mayEcho bool

	// justRemoved lasts from the vehicle's removal to the player's next step.
	// Meanwhile an EntityTeleport for it moves the player, and answerDue says
	// that a PosRot will confirm that.
	justRemoved, answerDue bool
}

func (r *Reader) attachEntity(at time.Time, body []byte) error {
	rider, entity, leash, err := protocol.ReadAttachEntity(body)
	switch {
	case err != nil || leash || rider != r.self:
	case entity == -1:
		r.dismount(at)
	default:
		r.mount(at, entity)
	}
	return err
}

func (r *Reader) passengers(at time.Time, body []byte) error {
	entity, aboard, err := protocol.ReadPassengers(body, r.self)
	switch {
	case err != nil:
	case aboard:
		r.mount(at, entity)
	case r.vehicle.riding && entity == r.vehicle.entity:
		r.dismount(at)
	}
	return err
}

func (r *Reader) removeEntities(at time.Time, body []byte) error {
	return r.version.ReadRemovedEntities(body, func(entity int32) {
		delete(r.status.mounts, entity)
		if r.vehicle.riding && entity == r.vehicle.entity {
			r.dismount(at)
			r.vehicle.justRemoved = true
		}
	})
}

func (r *Reader) mount(at time.Time, entity int32) {
	if r.vehicle.riding && r.vehicle.entity == entity {
		return
	}
	r.settleCorrections(at)
	r.vehicle = vehicle{entity: entity, riding: true}
	r.status.reported &^= timing.Riding // so that a change of vehicle is reported too
	r.reportActivities(at)
}

func (r *Reader) dismount(at time.Time) {
	r.settleCorrections(at)
	r.vehicle = vehicle{entity: r.vehicle.entity}
	r.reportActivities(at)
}

// awaitVehicleMove is called on each tick that reports no position.
func (r *Reader) awaitVehicleMove(at time.Time) {
	if r.vehicle.awaited {
		r.vehicle.steering = false
		r.settleCorrections(at)
	}
	r.vehicle.awaited = true
}

func (r *Reader) moveVehicle(at time.Time, body []byte) error {
	pos, err := protocol.ReadVehiclePosition(body)
	if err != nil {
		return err
	}
	v := &r.vehicle
	switch {
	case !v.riding: // the server has put the player off, and ignores this too
	case v.awaited:
		v.awaited, v.steering = false, true
		r.pos, r.placed = pos, true
		r.emit(at, timing.Input{Kind: timing.VehicleMove, Pos: timing.Vec(pos)})
	case v.corrections > 0:
		v.corrections--
		r.arrive(at, pos)
	case v.mayEcho:
		v.mayEcho = false
		r.teleportSent(at, pos)
		r.arrive(at, pos)
	}
	return nil
}

// WantsEntityMoves reports whether the server alone says where the player is:
// they ride, and do not steer.
func (r *Reader) WantsEntityMoves() bool { return r.vehicle.riding && !r.vehicle.steering }

func (r *Reader) entityMove(at time.Time, kind protocol.Kind, body []byte) error {
	entity, pos, err := r.version.ReadEntityMove(kind, body)
	if err == nil && r.WantsEntityMoves() && entity == r.vehicle.entity {
		r.emit(at, timing.Input{Kind: timing.Carried, Pos: timing.Vec(pos), On: kind == protocol.EntityPosition || kind == protocol.MinecartPath})
	}
	return err
}

// vehicleTeleport is how a server rejects a vehicle's move.
func (r *Reader) vehicleTeleport(at time.Time, body []byte) error {
	pos, err := protocol.ReadVehiclePosition(body)
	switch v := &r.vehicle; {
	case err != nil:
		return err
	case !v.steering:
		v.mayEcho = v.riding
	case v.corrections == maxUnanswered:
		return errUnanswered
	default:
		v.corrections++
		v.correctedTo = pos
		r.teleportSent(at, pos)
	}
	return nil
}

// settleCorrections gives up on the echoes once the player no longer steers.
func (r *Reader) settleCorrections(at time.Time) {
	for ; r.vehicle.corrections > 0; r.vehicle.corrections-- {
		r.arrive(at, r.vehicle.correctedTo)
	}
}

func (r *Reader) entityTeleport(at time.Time, body []byte) error {
	v := &r.vehicle
	if !v.riding && !v.justRemoved {
		return nil
	}
	target, err := r.version.ReadTeleport(body)
	switch {
	case err != nil || target.ID != v.entity:
	case v.riding:
		v.mayEcho = true
	default:
		// No answer comes on 26.3, so none is waited for. What the client still
		// sends from the old place are a rider's ticks, which touch no zone.
		v.answerDue = r.version.Protocol < protocol.V26_3
		r.teleportSent(at, target.From(r.pos))
		r.arrive(at, target.From(r.pos))
	}
	return err
}
