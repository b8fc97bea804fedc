package protocol

import (
	"regexp"
	"strings"

	"tasidecar/internal/minecraft/text"
)

// AppendDust appends one coloured particle, which lasts about a second and is
// drawn whatever the client's particle setting. The colour is 0xRRGGBB.
func (v *Version) AppendDust(dst []byte, pos Position, color uint32) []byte {
	dst = v.AppendID(dst, particles)
	switch {
	case v.Protocol >= V26_3:
		dst = appendDoubles(append(v.appendDustOptions(AppendVarInt(dst, v.dust), color), 1, 1), pos)
		return append(append(dst, make([]byte, 6*4)...), 1, 0) // no spread or speed; one; the usual spread
	case v.Protocol >= V1_20_5:
	case v.Protocol >= V1_19:
		dst = AppendVarInt(dst, v.dust)
	default:
		dst = AppendInt32(dst, v.dust)
	}
	dst = AppendBool(dst, true) // whatever the distance
	if v.Protocol >= V1_21_4 {
		dst = AppendBool(dst, true) // whatever the setting
	}
	if v.Protocol >= V1_15 {
		dst = appendDoubles(dst, pos)
	} else {
		dst = AppendFloat32(AppendFloat32(AppendFloat32(dst, float32(pos.X)), float32(pos.Y)), float32(pos.Z))
	}
	if v.Protocol < V1_13 {
		// With a count of 0 the spread is the colour, in which no red at all means full red.
		return AppendInt32(AppendFloat32(appendColorFloats(dst, color|0x010000), 1), 0)
	}
	dst = AppendInt32(append(dst, make([]byte, 4*4)...), 1) // no spread or speed; one
	if v.Protocol >= V1_20_5 {
		dst = AppendVarInt(dst, v.dust)
	}
	return v.appendDustOptions(dst, color)
}

func (v *Version) appendDustOptions(dst []byte, color uint32) []byte {
	const size = 1
	if v.Protocol >= V1_21_2 {
		return AppendFloat32(AppendInt32(dst, int32(color)), size)
	}
	return AppendFloat32(appendColorFloats(dst, color), size)
}

func appendColorFloats(dst []byte, color uint32) []byte {
	for _, shift := range [...]int{16, 8, 0} {
		dst = AppendFloat32(dst, float32(color>>shift&0xFF)/255)
	}
	return dst
}

// Sound is something to play.
type Sound struct {
	// Name is the game's or a resource pack's. It must pass [IsSoundName].
	Name string
	// Volume is from 0 to 1, and Pitch from 0.5 to 2.
	Volume, Pitch float32
}

var soundName = regexp.MustCompile(`^([a-z0-9_][a-z0-9_.-]{0,63}:)?[a-z0-9_./-]{1,128}$`)

// IsSoundName reports whether every client can read the name. A client stays
// silent on a sound that it lacks, but disconnects on a name that it cannot read.
func IsSoundName(name string) bool { return soundName.MatchString(name) }

// formerSounds gives the names that a few sounds had before a protocol, oldest first.
var formerSounds = map[string][]struct {
	before int32
	name   string
}{
	"block.note_block.pling":         {{V1_9, "note.pling"}, {V1_13, "block.note.pling"}},
	"entity.experience_orb.pickup":   {{V1_9, "random.orb"}},
	"entity.player.levelup":          {{V1_9, "random.levelup"}},
	"entity.firework_rocket.twinkle": {{V1_9, "fireworks.twinkle"}, {V1_13, "entity.firework.twinkle"}},
	"ui.toast.challenge_complete":    {{V1_9, "random.levelup"}, {V1_12, "entity.player.levelup"}},
}

// AppendSound appends a sound at pos.
func (v *Version) AppendSound(dst []byte, sound Sound, pos Position) []byte {
	name := strings.TrimPrefix(sound.Name, "minecraft:")
	for _, former := range formerSounds[name] {
		if v.Protocol < former.before {
			name = former.name
			break
		}
	}
	dst = v.AppendID(dst, namedSound)
	if v.Protocol >= V1_19_3 {
		dst = append(AppendString(append(dst, 0), name), 0) // by name, not number; the usual range
	} else {
		dst = AppendString(dst, name)
	}
	if v.Protocol >= V1_9 {
		dst = append(dst, 0) // under the master volume
	}
	dst = AppendFloat32(appendFixedPoint(dst, pos, 8), sound.Volume)
	if v.Protocol < V1_10 {
		return append(dst, byte(sound.Pitch*63))
	}
	dst = AppendFloat32(dst, sound.Pitch)
	if v.Protocol >= V1_19 {
		dst = AppendInt64(dst, 0) // the seed, which picks among a sound's variants
	}
	return dst
}

// AppendTitleTimes appends how many ticks the next titles take to fade in, stay and fade out.
func (v *Version) AppendTitleTimes(dst []byte, in, stay, out int32) []byte {
	action := byte(3)
	if v.Protocol < V1_11 {
		action = 2
	}
	return AppendInt32(AppendInt32(AppendInt32(v.appendTitleID(dst, setTitleTimes, action), in), stay), out)
}

// AppendSubtitle appends the small line that shows under the next title.
func (v *Version) AppendSubtitle(dst []byte, text text.Text) []byte {
	return v.appendText(v.appendTitleID(dst, setSubtitle, 1), nameTag(text))
}

// AppendTitle appends a large line for the middle of the screen. It may be empty.
func (v *Version) AppendTitle(dst []byte, text text.Text) []byte {
	return v.appendText(v.appendTitleID(dst, setTitle, 0), nameTag(text))
}

// appendTitleID adds the action by which one packet served for all before 1.17.
func (v *Version) appendTitleID(dst []byte, kind Kind, action byte) []byte {
	if dst = v.AppendID(dst, kind); v.Protocol < V1_17 {
		dst = append(dst, action)
	}
	return dst
}
