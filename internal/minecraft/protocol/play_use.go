package protocol

// HotbarSlots is how many the hotbar has.
const HotbarSlots = 9

// Use is a right click with the main hand: on a block, or else of the held item.
type Use struct {
	OnBlock bool
	Block   [3]int
}

// ReadUse decodes a UseItem or UseBlock body. It reports false for the other hand, and for what it cannot read.
func (v *Version) ReadUse(kind Kind, body []byte) (Use, bool) {
	const mainHand, noFace = 0, 255
	r := NewReader(body)
	var use Use
	hand := int32(mainHand)
	switch {
	case kind == UseItem:
		hand = r.VarInt()
	case kind != UseBlock:
		return Use{}, false
	case v.Protocol >= V1_14:
		hand = r.VarInt()
		packed := r.Int64()
		use = Use{true, [3]int{int(packed >> 38), int(packed << 52 >> 52), int(packed << 26 >> 38)}}
	default:
		packed := r.Int64()
		if face := r.Byte(); face != noFace {
			use = Use{true, [3]int{int(packed >> 38), int(packed << 26 >> 52), int(packed << 38 >> 38)}}
		}
		if v.Protocol >= V1_9 {
			hand = r.VarInt()
		}
	}
	return use, hand == mainHand && r.Err() == nil
}

// ReadHeldSlot decodes a HoldSlot body. It reports false unless the slot is in the hotbar.
func ReadHeldSlot(body []byte) (int, bool) {
	r := NewReader(body)
	slot := int(r.Int16())
	return slot, r.Err() == nil && slot >= 0 && slot < HotbarSlots
}

// IsDeath reports whether a Health body says that the player is dead.
func IsDeath(body []byte) bool {
	r := NewReader(body)
	return r.Float32() <= 0 && r.Err() == nil
}
