package protocol

// Resistance takes a fifth off damage for each level, and does not change how a player moves.
const Resistance Effect = 11

// Dose is how much of an effect an entity has.
type Dose struct {
	Amplifier uint8 // the level less one
	// Ticks is what remains, or Endless. Until 1.19.3 all over 27 minutes is sent as that.
	Ticks     int32
	Particles bool
}

// Endless is the length of an effect that does not run out.
const Endless = -1

// ReadDose decodes the rest of an AddEffect body, which ReadEffect begins.
func (v *Version) ReadDose(body []byte) (Dose, error) {
	const longestSent, particlesFlag = 32767, 2
	r := NewReader(body)
	r.VarInt() // the entity
	var d Dose
	if v.Protocol >= V1_18_2 {
		r.VarInt()
	} else {
		r.Byte()
	}
	if v.Protocol >= V1_20_5 {
		d.Amplifier = uint8(r.VarInt())
	} else {
		d.Amplifier = r.Byte()
	}
	if d.Ticks = r.VarInt(); d.Ticks < 0 || d.Ticks == longestSent {
		d.Ticks = Endless
	}
	flags := r.Byte()
	d.Particles = flags&particlesFlag != 0 || v.Protocol == V1_8 && flags != 0
	return d, r.Err()
}
