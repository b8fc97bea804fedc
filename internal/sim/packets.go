package sim

import (
	"github.com/google/uuid"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/timing"
)

// These build the payloads that only a server or a client sends. JoinGame and
// Respawn end after the last field that the sidecar reads.

// emptyNBT is a compound with an empty name and no fields.
var emptyNBT = []byte{10, 0, 0, 0}

// LoginSuccess builds the packet that ends a login, for a player without a skin.
func LoginSuccess(number int32, id uuid.UUID, name string) []byte {
	p := []byte{protocol.LoginSuccessID}
	if number >= protocol.V1_16 {
		p = protocol.AppendUUID(p, id)
	} else {
		p = protocol.AppendString(p, id.String())
	}
	p = protocol.AppendString(p, name)
	if number >= protocol.V1_19 {
		p = protocol.AppendVarInt(p, 0) // properties
	}
	if number == protocol.V1_20_5 || number == protocol.V1_21 {
		p = protocol.AppendBool(p, true) // strict error handling
	}
	if number >= protocol.V26_2 {
		p = protocol.AppendUUID(p, uuid.Nil) // the session
	}
	return p
}

// JoinGame builds the packet that begins play.
func JoinGame(v *protocol.Version, entity int32, world string, mode timing.Mode) []byte {
	p := protocol.AppendInt32(v.AppendID(nil, protocol.JoinGame), entity)
	if v.Protocol >= protocol.V1_16_2 {
		p = protocol.AppendBool(p, false) // hardcore
	}
	switch {
	case v.Protocol >= protocol.V1_20_2:
		p = protocol.AppendString(append(p, 1), world)
		p = append(p, 20, 10, 10, 0, 1, 0) // players, two distances, three flags
		return appendSpawnInfo(p, v, world, mode)
	case v.Protocol >= protocol.V1_16:
		p = protocol.AppendString(append(p, byte(mode), 0xFF, 1), world)
		return appendWorld(append(p, emptyNBT...), v, world)
	case v.Protocol >= protocol.V1_9_1:
		return protocol.AppendInt32(append(p, byte(mode)), dimension(world))
	}
	return append(p, byte(mode), byte(dimension(world)))
}

// Respawn builds the packet for a death or a change of world.
func Respawn(v *protocol.Version, world string, mode timing.Mode) []byte {
	p := v.AppendID(nil, protocol.Respawn)
	if v.Protocol >= protocol.V1_16 {
		return appendSpawnInfo(p, v, world, mode)
	}
	p = protocol.AppendInt32(p, dimension(world))
	if v.Protocol < protocol.V1_14 {
		p = append(p, 0) // difficulty
	}
	if v.Protocol >= protocol.V1_15 {
		p = protocol.AppendInt64(p, 0) // seed
	}
	return append(p, byte(mode))
}

func appendSpawnInfo(p []byte, v *protocol.Version, world string, mode timing.Mode) []byte {
	return append(protocol.AppendInt64(appendWorld(p, v, world), 0), byte(mode))
}

func appendWorld(p []byte, v *protocol.Version, world string) []byte {
	switch {
	case v.Protocol >= protocol.V1_20_5:
		p = protocol.AppendVarInt(p, 0)
	case v.Protocol >= protocol.V1_16_2 && v.Protocol < protocol.V1_19:
		p = append(p, emptyNBT...)
	default:
		p = protocol.AppendString(p, timing.Overworld)
	}
	return protocol.AppendString(p, world)
}

func dimension(world string) int32 {
	return map[string]int32{"minecraft:the_nether": -1, "minecraft:the_end": 1}[world]
}

// GameMode builds the packet for a change of game mode.
func GameMode(v *protocol.Version, mode timing.Mode) []byte {
	return protocol.AppendFloat32(append(v.AppendID(nil, protocol.GameEvent), 3), float32(mode))
}

// Teleport builds the packet that moves the player.
func Teleport(v *protocol.Version, t protocol.Target) []byte {
	p := v.AppendID(nil, protocol.Teleport)
	if v.Protocol >= protocol.V1_21_2 {
		p = appendPosition(protocol.AppendVarInt(p, t.ID), t.Pos)
		p = appendRotation(appendPosition(p, protocol.Position{}), 0)
		return protocol.AppendInt32(p, int32(t.Relative))
	}
	p = append(appendRotation(appendPosition(p, t.Pos), 0), t.Relative)
	if v.Protocol >= protocol.V1_9 {
		p = protocol.AppendVarInt(p, t.ID)
	}
	if v.Protocol >= protocol.V1_17 && v.Protocol < protocol.V1_19_4 {
		p = protocol.AppendBool(p, false) // dismount
	}
	return p
}

// TeleportAnswer builds what a vanilla client sends once a teleport has put it at pos.
func TeleportAnswer(v *protocol.Version, id int32, pos protocol.Position) [][]byte {
	move := Move(v, protocol.MovePosRot, protocol.Move{Pos: pos})
	if v.Protocol == protocol.V1_8 {
		return [][]byte{move}
	}
	accept := protocol.AppendVarInt(v.AppendID(nil, protocol.AcceptTeleport), id)
	switch {
	case v.Protocol >= protocol.V26_3:
		return [][]byte{appendRotation(appendPosition(accept, pos), 0)}
	case v.Protocol == protocol.V1_21_2:
		return [][]byte{move, accept}
	}
	return [][]byte{accept, move}
}

// Move builds a MovePos, MovePosRot, MoveRot or MoveStatus packet.
func Move(v *protocol.Version, kind protocol.Kind, m protocol.Move) []byte {
	p := v.AppendID(nil, kind)
	if kind == protocol.MovePos || kind == protocol.MovePosRot {
		p = appendPosition(p, m.Pos)
	}
	if kind == protocol.MovePosRot || kind == protocol.MoveRot {
		p = protocol.AppendFloat32(protocol.AppendFloat32(p, m.Yaw), m.Pitch)
	}
	return protocol.AppendBool(p, m.Ground)
}

// ProbeAnswer builds a client's answer to a probe.
func ProbeAnswer(v *protocol.Version, id int32) []byte {
	p := v.AppendID(nil, protocol.ProbeAnswer)
	if v.Protocol >= protocol.V1_17 {
		return protocol.AppendInt32(p, id)
	}
	return protocol.AppendBool(protocol.AppendInt16(append(p, 0), int16(id)), true)
}

// Health builds the packet that tells a player theirs.
func Health(v *protocol.Version, health float32) []byte {
	return protocol.AppendFloat32(append(protocol.AppendFloat32(v.AppendID(nil, protocol.Health), health), 20), 5)
}

// HoldSlot builds the packet that picks a slot of the hotbar.
func HoldSlot(v *protocol.Version, slot int16) []byte {
	return protocol.AppendInt16(v.AppendID(nil, protocol.HoldSlot), slot)
}

// UseItem builds a right click with the main hand that no block takes. It ends after the hand.
func UseItem(v *protocol.Version) []byte {
	if v.Has(protocol.UseItem) {
		return append(v.AppendID(nil, protocol.UseItem), 0)
	}
	return append(protocol.AppendInt64(v.AppendID(nil, protocol.UseBlock), -1), 255)
}

// UseBlock builds a right click with the main hand on top of a block. It ends after the face and the hand.
func UseBlock(v *protocol.Version, x, y, z int64) []byte {
	const wide, narrow = 1<<26 - 1, 1<<12 - 1
	p := v.AppendID(nil, protocol.UseBlock)
	if v.Protocol >= protocol.V1_14 {
		return append(protocol.AppendInt64(append(p, 0), x<<38|z&wide<<12|y&narrow), 1)
	}
	return append(protocol.AppendInt64(p, x<<38|y&narrow<<26|z&wide), 1, 0)
}

// Command builds an unsigned command. The line has no slash.
func Command(v *protocol.Version, line string) []byte {
	p := v.AppendID(nil, protocol.Command)
	if v.Protocol < protocol.V1_19 {
		return protocol.AppendString(p, "/"+line)
	}
	const timeSaltSignatures = 8 + 8 + 1
	zeros := 0
	switch {
	case v.Protocol == protocol.V1_19:
		zeros = timeSaltSignatures + 1 // no preview
	case v.Protocol == protocol.V1_19_1:
		zeros = timeSaltSignatures + 3 // no preview, nothing seen, nothing rejected
	case v.Protocol < protocol.V1_20_5:
		zeros = timeSaltSignatures + 4 // nothing newly seen, and three bytes of flags
	}
	return append(protocol.AppendString(p, line), make([]byte, zeros)...)
}

// settings ends after the locale.
func settings(v *protocol.Version, kind protocol.Kind, locale string) []byte {
	return protocol.AppendString(v.AppendID(nil, kind), locale)
}

func appendPosition(p []byte, pos protocol.Position) []byte {
	return protocol.AppendFloat64(protocol.AppendFloat64(protocol.AppendFloat64(p, pos.X), pos.Y), pos.Z)
}

func appendRotation(p []byte, yaw float32) []byte {
	return protocol.AppendFloat32(protocol.AppendFloat32(p, yaw), 0)
}
