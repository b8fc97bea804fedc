package protocol

import (
	"math"
	"strings"
	"unicode"

	"tasidecar/internal/minecraft/text"
)

// The packets for armour stands of our own, which only one client knows of.

const (
	// maxNameTag is how many characters of a stand's name are sent.
	maxNameTag = 150

	entityInvisible = 0x20
	entityGlowing   = 0x40 // from 1.9

	standSmall       = 0x01
	standNoGravity   = 0x02 // before 1.10; a marker has none from then on
	standArms        = 0x04
	standNoBasePlate = 0x08
	standMarker      = 0x10 // it has no size, so nothing can touch it
)

// AppendSpawnStand appends an armour stand, which [Version.AppendStandData] must follow.
func (v *Version) AppendSpawnStand(dst []byte, entity int32, pos Position, yaw float32) []byte {
	dst = AppendVarInt(v.AppendID(dst, SpawnEntity), entity)
	if v.Protocol >= V1_9 {
		// A UUID of version 8, which neither the game nor an account has.
		dst = AppendInt32(append(dst, "stand\x00\x80\x00\x80\x00\x00\x00"...), entity)
	}
	dst = v.appendEntityPosition(AppendVarInt(dst, v.armorStand), pos)
	if v.Protocol >= V1_21_9 {
		dst = append(dst, 0) // no velocity
	}
	dst = append(dst, 0, angle(yaw))
	if v.Protocol >= V1_19 {
		dst = append(dst, angle(yaw), 0) // the head's yaw, and no data
	} else {
		dst = AppendInt32(dst, 0)
	}
	if v.Protocol >= V1_9 && v.Protocol < V1_21_9 {
		dst = append(dst, 0, 0, 0, 0, 0, 0) // no velocity
	}
	return dst
}

// AppendStandData makes a stand a marker, and names it. With a body it is small,
// and glows on the clients that outline a marker; without, only the name shows, about half a block above its position.
func (v *Version) AppendStandData(dst []byte, entity int32, name text.Text, body bool) []byte {
	const flagsIndex, nameIndex, nameShownIndex = 0, 2, 3
	const byteType = 0
	flags, shape := byte(entityInvisible), byte(standMarker|standSmall|standArms|standNoBasePlate)
	switch {
	case body && v.Protocol >= V1_9:
		flags = entityGlowing
	case body:
		flags = 0
	}
	if v.Protocol < V1_10 {
		shape |= standNoGravity
	}
	name = nameTag(name)
	shown := len(name) > 0

	dst = AppendVarInt(v.AppendID(dst, setEntityData), entity)
	if v.Protocol < V1_9 { // one byte holds a field's type and index
		const stringType, end = 4 << 5, 0x7F
		dst = AppendString(append(dst, flagsIndex, flags, stringType|nameIndex), name.Legacy())
		return append(AppendBool(append(dst, nameShownIndex), shown), v.standShapeIndex(), shape, end)
	}
	const end = 0xFF
	nameType, boolType := v.dataTypes()
	dst = append(dst, flagsIndex, byteType, flags, nameIndex, nameType)
	if v.Protocol >= V1_13 {
		dst = v.appendText(AppendBool(dst, true), name)
	} else {
		dst = AppendString(dst, name.Legacy())
	}
	return append(AppendBool(append(dst, nameShownIndex, boolType), shown), v.standShapeIndex(), byteType, shape, end)
}

func (v *Version) dataTypes() (name, boolean byte) {
	switch {
	case v.Protocol >= V1_19_3:
		return 6, 8
	case v.Protocol >= V1_13:
		return 5, 7
	}
	return 3, 6
}

// standShapeIndex is the number of fields that every living entity has. A
// client disconnects on a wrong one.
func (v *Version) standShapeIndex() byte {
	switch {
	case v.Protocol >= V1_17:
		return 15
	case v.Protocol >= V1_15:
		return 14
	case v.Protocol >= V1_14:
		return 13
	case v.Protocol >= V1_10:
		return 11
	}
	return 10
}

// nameTag keeps what a name tag can show: one short line, with styles only.
func nameTag(message text.Text) (tag text.Text) {
	left := maxNameTag
	for _, span := range message {
		kept := strings.Map(func(r rune) rune {
			if left == 0 || r == '§' || unicode.IsControl(r) {
				return -1
			}
			left--
			return r
		}, span.Text)
		if kept != "" {
			tag = append(tag, text.Span{Text: kept, Style: span.Style})
		}
	}
	return tag
}

// AppendMoveEntity appends a move to pos, which clients spread over three ticks.
func (v *Version) AppendMoveEntity(dst []byte, entity int32, pos Position, yaw float32) []byte {
	dst = v.appendEntityPosition(AppendVarInt(v.AppendID(dst, moveEntity), entity), pos)
	if v.Protocol < V1_21_2 {
		return append(dst, angle(yaw), 0, 0) // no pitch, and not on the ground
	}
	dst = AppendFloat32(append(dst, make([]byte, 3*8)...), yaw) // after the velocity
	return append(dst, make([]byte, 4+4+1)...)                  // no pitch, nothing relative, not on the ground
}

// AppendRemoveEntity appends a removal. Clients ignore one for an entity that they lack.
func (v *Version) AppendRemoveEntity(dst []byte, entity int32) []byte {
	dst = v.AppendID(dst, RemoveEntities)
	if v.Protocol != V1_17 {
		dst = append(dst, 1)
	}
	return AppendVarInt(dst, entity)
}

func (v *Version) appendEntityPosition(dst []byte, pos Position) []byte {
	if v.Protocol < V1_9 {
		return appendFixedPoint(dst, pos, 32)
	}
	return appendDoubles(dst, pos)
}

func appendDoubles(dst []byte, pos Position) []byte {
	return AppendFloat64(AppendFloat64(AppendFloat64(dst, pos.X), pos.Y), pos.Z)
}

func appendFixedPoint(dst []byte, pos Position, perBlock float64) []byte {
	for _, n := range [...]float64{pos.X, pos.Y, pos.Z} {
		dst = AppendInt32(dst, int32(math.Floor(n*perBlock)))
	}
	return dst
}

// angle is a turn in 256 steps.
func angle(degrees float32) byte { return byte(int32(math.Round(float64(degrees) * 256 / 360))) }

// NamedEntity gives the entity that a client's packet acts on, if it is of such a kind.
// From 26.2 the id in a SpectateEntity is one too high.
func NamedEntity(kind Kind, body []byte) (entity int32, ok bool) {
	r := NewReader(body)
	switch kind {
	case Interact, Attack, PickEntity, SpectateEntity:
	case QueryEntity:
		r.VarInt() // the question's number
	default:
		return 0, false
	}
	entity = r.VarInt()
	return entity, r.Err() == nil
}

// headSize is how much of a body [Frame.Head] gives: enough for the list that begins a ChunkBulk of the usual ten chunks.
const headSize = 2 + 10*10

// MayHoldChunk reports whether a Chunk or ChunkBulk body that begins with head
// has the chunk at x, z. It is true if head is too short to tell.
func MayHoldChunk(kind Kind, head []byte, x, z int32) bool {
	r := NewReader(head)
	count := int32(1)
	if kind == ChunkBulk {
		r.Bool() // sky light
		count = r.VarInt()
	}
	for ; count > 0 && r.Err() == nil; count-- {
		if atX, atZ := r.Int32(), r.Int32(); atX == x && atZ == z {
			return true
		}
		if kind == ChunkBulk {
			r.Int16() // its sections
		}
	}
	return r.Err() != nil
}
