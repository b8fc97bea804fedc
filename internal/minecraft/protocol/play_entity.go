package protocol

// Target is where the server sends a player or an entity.
type Target struct {
	// ID is the teleport's number from 1.9, or for EntityTeleport the entity.
	ID  int32
	Pos Position
	// Relative has a bit (1, 2, 4) for each of X, Y and Z that is an offset.
	Relative byte
}

// From gives the absolute target for someone who is at pos.
func (t Target) From(pos Position) Position {
	target := t.Pos
	if t.Relative&1 != 0 {
		target.X += pos.X
	}
	if t.Relative&2 != 0 {
		target.Y += pos.Y
	}
	if t.Relative&4 != 0 {
		target.Z += pos.Z
	}
	return target
}

// ReadTeleport decodes a Teleport or EntityTeleport body.
func (v *Version) ReadTeleport(body []byte) (Target, error) {
	const positionBits = 7
	r := NewReader(body)
	var t Target
	if v.Protocol >= V1_21_2 {
		t.ID, t.Pos = r.VarInt(), readPosition(&r)
		r.Skip(3*8 + 2*4) // velocity and rotation
		t.Relative = byte(r.Int32()) & positionBits
		return t, r.Err()
	}
	t.Pos = readPosition(&r)
	r.Skip(2 * 4)
	t.Relative = r.Byte() & positionBits
	if v.Protocol >= V1_9 {
		t.ID = r.VarInt()
	}
	return t, r.Err()
}

// ReadRotate gives the yaw that a Rotate body turns the player to, or by.
func (v *Version) ReadRotate(body []byte) (yaw float32, relative bool, err error) {
	r := NewReader(body)
	yaw = r.Float32()
	relative = v.Protocol >= V1_21_9 && r.Bool()
	return yaw, relative, r.Err()
}

// ReadEntity gives the subject of a Velocity, EntityData, EntityTeleport,
// AddEffect or RemoveEffect body.
func ReadEntity(body []byte) (int32, error) {
	r := NewReader(body)
	entity := r.VarInt()
	return entity, r.Err()
}

// ReadGliding decodes an EntityData body about a player. Said is false if it
// leaves the flags alone. They have index 0, so servers write them first.
func ReadGliding(body []byte) (gliding, said bool, err error) {
	const glidingFlag = 0x80
	r := NewReader(body)
	r.VarInt()
	if index := r.Byte(); index != 0 {
		return false, false, r.Err()
	}
	r.VarInt() // the type: a byte
	flags := r.Byte()
	return flags&glidingFlag != 0, true, r.Err()
}

// Effect is a potion effect, numbered from 1 as it was until 1.20.1.
type Effect int32

// The effects that change how a player moves.
const (
	Speed         Effect = 1
	Slowness      Effect = 2
	JumpBoost     Effect = 8
	Levitation    Effect = 25
	SlowFalling   Effect = 28
	DolphinsGrace Effect = 30
	Weaving       Effect = 37
)

// ReadEffect decodes an AddEffect or RemoveEffect body.
func (v *Version) ReadEffect(body []byte) (entity int32, effect Effect, err error) {
	r := NewReader(body)
	entity = r.VarInt()
	switch {
	case v.Protocol >= V1_20_2:
		effect = Effect(r.VarInt() + 1)
	case v.Protocol >= V1_18_2:
		effect = Effect(r.VarInt())
	default:
		effect = Effect(r.Byte())
	}
	return entity, effect, r.Err()
}

// ReadAttachEntity decodes its body. The vehicle is -1 for getting off.
func ReadAttachEntity(body []byte) (rider, vehicle int32, leash bool, err error) {
	r := NewReader(body)
	rider, vehicle, leash = r.Int32(), r.Int32(), r.Bool()
	return rider, vehicle, leash, r.Err()
}

// ReadPassengers gives the vehicle of a Passengers body, and whether rider is on it.
func ReadPassengers(body []byte, rider int32) (vehicle int32, aboard bool, err error) {
	r := NewReader(body)
	vehicle = r.VarInt()
	for n := r.Count(); n > 0 && !aboard; n-- {
		aboard = r.VarInt() == rider
	}
	return vehicle, aboard, r.Err()
}

// ReadRemovedEntities calls removed for each entity that a RemoveEntities body names.
func (v *Version) ReadRemovedEntities(body []byte, removed func(entity int32)) error {
	r := NewReader(body)
	count := 1
	if v.Protocol != V1_17 {
		count = r.Count()
	}
	for range count {
		if entity := r.VarInt(); r.Err() == nil {
			removed(entity)
		}
	}
	return r.Err()
}

// ReadEntityType decodes the beginning of a SpawnEntity or SpawnMob body. Before
// 1.14 the two number their types differently.
func (v *Version) ReadEntityType(kind Kind, body []byte) (entity, entityType int32, err error) {
	const uuidSize = 16
	r := NewReader(body)
	entity = r.VarInt()
	if v.Protocol >= V1_9 {
		r.Skip(uuidSize)
	}
	if v.Protocol >= V1_14 || kind == SpawnMob && v.Protocol >= V1_11 {
		entityType = r.VarInt()
	} else {
		entityType = int32(r.Byte())
	}
	return entity, entityType, r.Err()
}

// ExplosionPushes reports whether an Explosion body knocks the player back.
func (v *Version) ExplosionPushes(body []byte) (bool, error) {
	r := NewReader(body)
	if v.Protocol >= V1_19_3 {
		r.Skip(3 * 8)
	} else {
		r.Skip(3 * 4)
	}
	if v.Protocol >= V1_21_2 {
		if v.Protocol >= V1_21_9 {
			r.Skip(4 + 4) // radius and number of blocks
		}
		pushes := r.Bool()
		return pushes, r.Err()
	}
	r.Skip(4) // radius
	if v.Protocol >= V1_17 {
		r.Skip(3 * r.Count())
	} else {
		r.Skip(3 * int(r.Int32()))
	}
	x, y, z := r.Float32(), r.Float32(), r.Float32()
	return x != 0 || y != 0 || z != 0, r.Err()
}
