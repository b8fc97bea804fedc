package protocol

import (
	"slices"
	"strconv"
)

// Spawn is where a JoinGame or Respawn packet puts the player.
type Spawn struct {
	// Entity is the player's own id. Only JoinGame has it.
	Entity int32
	// World is the server's name for the world from 1.16, and before that
	// the usual name of its dimension.
	World string
	Mode  byte
}

const (
	hardcoreBit = 8
	// maxWorldNameSize is far above any folder's name.
	maxWorldNameSize = 1024
)

// ReadJoinGame decodes as much of its body as Spawn holds.
func (v *Version) ReadJoinGame(body []byte) (Spawn, error) {
	r := NewReader(body)
	s := v.readJoinGame(&r)
	return s, r.Err()
}

// JoinGameOnline returns a JoinGame's payload with the flag set that says, from
// 26.2, that the server is in online mode. It returns nil if there is nothing to
// change, or if the body is not laid out as expected.
func (v *Version) JoinGameOnline(body []byte) []byte {
	if v.Protocol < V26_2 {
		return nil
	}
	r := NewReader(body)
	v.readJoinGame(&r)
	r.Skip(3)     // the previous mode, debug, flat
	if r.Bool() { // the place of the last death
		r.Bytes()
		r.Int64()
	}
	r.VarInt() // portal cooldown
	r.VarInt() // sea level
	online := r.Bool()
	r.Bool() // secure chat
	if online || r.Err() != nil || r.Len() > 0 {
		return nil
	}
	payload := append(v.AppendID(nil, JoinGame), body...)
	payload[len(payload)-2] = 1
	return payload
}

func (v *Version) readJoinGame(r *Reader) Spawn {
	entity := r.Int32()
	if v.Protocol >= V1_16_2 {
		r.Bool() // hardcore
	}
	var s Spawn
	switch {
	case v.Protocol >= V1_20_2:
		skipStrings(r) // all the worlds
		for range 3 {  // players, view distance, simulation distance
			r.VarInt()
		}
		r.Skip(3) // debug info, death screen, limited crafting
		s = v.readSpawnInfo(r)
	case v.Protocol >= V1_16:
		s.Mode = r.Byte() &^ hardcoreBit
		r.Byte() // the previous mode
		skipStrings(r)
		skipNamedNBT(r) // the registries
		s.World = v.readWorld(r)
	case v.Protocol >= V1_9_1:
		s.Mode = r.Byte() &^ hardcoreBit
		s.World = dimensionName(r.Int32())
	default:
		s.Mode = r.Byte() &^ hardcoreBit
		s.World = dimensionName(int32(int8(r.Byte())))
	}
	s.Entity = entity
	return s
}

// ReadRespawn decodes as much of its body as Spawn holds.
func (v *Version) ReadRespawn(body []byte) (Spawn, error) {
	r := NewReader(body)
	if v.Protocol >= V1_16 {
		s := v.readSpawnInfo(&r)
		return s, r.Err()
	}
	s := Spawn{World: dimensionName(r.Int32())}
	if v.Protocol < V1_14 {
		r.Byte() // difficulty
	}
	if v.Protocol >= V1_15 {
		r.Int64() // seed
	}
	s.Mode = r.Byte()
	return s, r.Err()
}

func (v *Version) readSpawnInfo(r *Reader) Spawn {
	world := v.readWorld(r)
	r.Int64() // seed
	// From 26.3 the mode is a VarInt, which for the four modes is the same byte.
	return Spawn{World: world, Mode: r.Byte()}
}

// readWorld passes over the dimension's type and reads the name after it.
func (v *Version) readWorld(r *Reader) string {
	switch {
	case v.Protocol >= V1_20_5:
		r.VarInt()
	case v.Protocol >= V1_16_2 && v.Protocol < V1_19:
		skipNamedNBT(r)
	default:
		r.Bytes()
	}
	name := r.Bytes()
	if len(name) > maxWorldNameSize {
		r.Fail()
		return ""
	}
	if !slices.Contains(name, ':') { // the game's default namespace
		return "minecraft:" + string(name)
	}
	return string(name)
}

func dimensionName(dimension int32) string {
	switch dimension {
	case -1:
		return "minecraft:the_nether"
	case 0:
		return "minecraft:overworld"
	case 1:
		return "minecraft:the_end"
	}
	return "dimension:" + strconv.Itoa(int(dimension)) // a mod's
}

func skipStrings(r *Reader) {
	for range r.Count() {
		r.Bytes()
	}
}

// ReadGameMode decodes a GameEvent body. For its other events changed is false.
func ReadGameMode(body []byte) (mode byte, changed bool, err error) {
	const changeGameMode, lastMode = 3, 3
	r := NewReader(body)
	event, value := r.Byte(), r.Float32()
	if value >= 0 && value <= lastMode { // the client takes any other for survival
		mode = byte(value + 0.5)
	}
	return mode, event == changeGameMode, r.Err()
}

// ReadTickRate gives the ticks a second from a TickRate body.
func ReadTickRate(body []byte) (float64, error) {
	r := NewReader(body)
	rate := r.Float32()
	return float64(rate), r.Err()
}
