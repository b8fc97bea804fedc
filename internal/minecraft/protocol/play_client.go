package protocol

import "strings"

// Position is a place in blocks. It converts to timing.Vec.
type Position struct{ X, Y, Z float64 }

func readPosition(r *Reader) Position { return Position{r.Float64(), r.Float64(), r.Float64()} }

// Move is one of the four packets in which a client reports on itself.
type Move struct {
	Pos    Position // zero for MoveRot and MoveStatus
	Yaw    float32  // zero for MovePos and MoveStatus
	Pitch  float32  // likewise
	Ground bool
}

// ReadMove decodes a MovePos, MovePosRot, MoveRot or MoveStatus body.
func (v *Version) ReadMove(kind Kind, body []byte) (Move, error) {
	r := NewReader(body)
	var m Move
	if kind == MovePos || kind == MovePosRot {
		m.Pos = readPosition(&r)
	}
	if kind == MovePosRot || kind == MoveRot {
		m.Yaw, m.Pitch = r.Float32(), r.Float32()
	}
	if v.Protocol >= V1_21_2 {
		m.Ground = r.Byte()&1 != 0
	} else {
		m.Ground = r.Bool()
	}
	return m, r.Err()
}

// ReadVehiclePosition decodes a MoveVehicle or VehicleTeleport body.
func ReadVehiclePosition(body []byte) (Position, error) {
	r := NewReader(body)
	pos := readPosition(&r)
	return pos, r.Err()
}

// ReadAcceptTeleport decodes its body, which holds a position from 26.3.
func (v *Version) ReadAcceptTeleport(body []byte) (id int32, pos Position, err error) {
	r := NewReader(body)
	id = r.VarInt()
	if v.Protocol >= V26_3 {
		pos = readPosition(&r)
	}
	return id, pos, r.Err()
}

// StartsGliding reports whether a PlayerCommand body opens the elytra.
func (v *Version) StartsGliding(body []byte) (bool, error) {
	r := NewReader(body)
	r.VarInt() // the player's entity
	action := r.VarInt()
	if v.Protocol >= V1_21_6 { // sneaking left the list
		return action == 6, r.Err()
	}
	return action == 8 && v.Protocol >= V1_9, r.Err()
}

// ReadFlying decodes an Abilities or ClientAbilities body.
func ReadFlying(body []byte) (bool, error) {
	const flying = 2
	r := NewReader(body)
	flags := r.Byte()
	return flags&flying != 0, r.Err()
}

// ReadLocale gives the client's language in lower case, such as "ja_jp", from a
// Settings or ConfigurationSettings body.
func ReadLocale(body []byte) (string, error) {
	const maxLocaleSize = 64 // the game allows 16 characters
	r := NewReader(body)
	locale := r.Bytes()
	if r.Err() != nil || len(locale) > maxLocaleSize {
		return "", ErrMalformed
	}
	return strings.ToLower(string(locale)), nil
}

// ReadPluginMessage decodes a plugin message from either side, or its
// beginning. Both results point into it.
func ReadPluginMessage(body []byte) (channel, data []byte, err error) {
	r := NewReader(body)
	channel, data = r.Bytes(), r.Rest()
	return channel, data, r.Err()
}

// AppendProbe appends a packet that the client answers at once, in order with
// its ticks. Before 1.17 the id must fit 16 bits.
func (v *Version) AppendProbe(dst []byte, id int32) []byte {
	dst = v.AppendID(dst, Probe)
	if v.Protocol >= V1_17 {
		return AppendInt32(dst, id)
	}
	const inventoryWindow, accepted = 0, false // only a refusal is answered
	return AppendBool(AppendInt16(append(dst, inventoryWindow), int16(id)), accepted)
}

// ReadProbe decodes a Probe or ProbeAnswer body. For a transaction that cannot
// be taken for one of our probes or its answer, isProbe is false.
func (v *Version) ReadProbe(kind Kind, body []byte) (id int32, isProbe bool, err error) {
	r := NewReader(body)
	if v.Protocol >= V1_17 {
		id = r.Int32()
		return id, true, r.Err()
	}
	window, action, accepted := r.Byte(), r.Int16(), r.Bool()
	return int32(action), window == 0 && (kind == ProbeAnswer || !accepted), r.Err()
}
