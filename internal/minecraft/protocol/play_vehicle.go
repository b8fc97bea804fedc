package protocol

// ReadEntityMove decodes a packet that [Version.EntityMove] names. Pos is a
// step for EntityStep and EntityStepAndTurn, and a place for the others. Of a
// path of places it is the first, which is a few ticks old at most.
func (v *Version) ReadEntityMove(kind Kind, body []byte) (entity int32, pos Position, err error) {
	r := NewReader(body)
	entity = r.VarInt()
	switch {
	case kind == EntityStep || kind == EntityStepAndTurn:
		pos = v.readStep(&r)
	case v.Protocol == V1_8:
		pos = Position{float64(r.Int32()) / 32, float64(r.Int32()) / 32, float64(r.Int32()) / 32}
	default:
		const steppedPath = 1
		if kind == MinecartPath || v.Protocol >= V26_3 && r.VarInt() == steppedPath {
			r.Count()
		}
		pos = readPosition(&r)
	}
	return entity, pos, r.Err()
}

func (v *Version) readStep(r *Reader) (step Position) {
	if v.Protocol == V1_8 {
		return Position{float64(int8(r.Byte())) / 32, float64(int8(r.Byte())) / 32, float64(int8(r.Byte())) / 32}
	}
	var parts int32
	if v.Protocol >= V26_3 {
		parts = r.VarInt() >> 1 // The low bit is the ground flag.
	}
	for i := int32(0); i < max(parts, 1) && r.Err() == nil; i++ {
		if parts > 0 {
			r.VarInt() // the part's ticks
		}
		step.X += float64(r.Int16()) / 4096
		step.Y += float64(r.Int16()) / 4096
		step.Z += float64(r.Int16()) / 4096
	}
	return step
}
