package timing

import (
	"encoding/binary"
	"math"
	"time"
)

// Inside the package, times are whole milliseconds, so that a trace replays
// alike on every machine.
const tickMillis = int64(Tick / time.Millisecond)

// sampleKind says what a sample records. The numbers are stored in traces.
type sampleKind uint8

const (
	sampleTick       sampleKind = iota // value: how many ticks may be hidden just before it
	sampleProbe                        // value: the round trip
	sampleTeleport                     // the player was put at pos
	sampleStart                        // value: the number of the latest tick, 0 or 1
	sampleCheckpoint                   // the latest tick reached the checkpoint numbered value
	sampleFinish                       // the latest tick reached the finish
	sampleRejected                     // the server undid that finish
	sampleSlowed                       // the client's ticks no longer keep time
	sampleOffline                      // value: how long the player was away
	sampleBestTrip                     // value: the least round trip before the run
	sampleAnswer                       // the client answered a teleport sent value ago, which bounds its ticks as a probe does
	sampleFell                         // the runner fell
	sampleTranslated                   // a translator may hide ticks from here on; value: 1 if the real client is known
	sampleDenseProbe                   // like sampleProbe, but so soon after one that only the bound has a use for it
	sampleDueAfter                     // the latest tick fell due at most value ago
	sampleRanAfter                     // it is taken to have run at most value ago
)

// sample is one line of a run's record. A time depends on samples alone.
type sample struct {
	at     int64
	pos    gridPos
	steps  int32 // the ticks that it adds to the count
	value  int32
	kind   sampleKind
	placed bool   // pos is set
	facing facing // of a tick that is placed
}

// gridPos is a position in 32nds of a block.
type gridPos [3]int32

func toGrid(v Vec) gridPos {
	return gridPos{int32(math.Round(v.X * 32)), int32(math.Round(v.Y * 32)), int32(math.Round(v.Z * 32))}
}

func (g gridPos) vec() Vec { return Vec{float64(g[0]) / 32, float64(g[1]) / 32, float64(g[2]) / 32} }

// A sample's first byte is its kind and these flags.
const (
	kindMask  = 0x0f // every value is in use
	hasPos    = 0x10
	hasSteps  = 0x20 // other than 1 for a tick, 0 for the rest
	hasValue  = 0x40 // other than 0
	hasFacing = 0x80 // other than the one before; from format 2
)

// cursor writes or reads samples in order. Each is stored as its difference
// from what the ones before suggest, so an ordinary move takes 5 bytes, or 7 with a turn.
type cursor struct {
	at            int64
	pos, velocity gridPos
	facing        facing
}

func usualSteps(kind sampleKind) int32 {
	if kind == sampleTick {
		return 1
	}
	return 0
}

func (c *cursor) write(dst []byte, s sample) []byte {
	first := len(dst)
	dst = binary.AppendUvarint(append(dst, byte(s.kind)), uint64(s.at-c.at))
	c.at = s.at
	if s.steps != usualSteps(s.kind) {
		dst[first] |= hasSteps
		dst = binary.AppendUvarint(dst, uint64(s.steps))
	}
	if s.value != 0 {
		dst[first] |= hasValue
		dst = binary.AppendUvarint(dst, uint64(s.value))
	}
	if s.placed {
		dst[first] |= hasPos
		for i, at := range s.pos {
			velocity := at - c.pos[i]
			dst = binary.AppendVarint(dst, int64(velocity-c.velocity[i]))
			c.pos[i], c.velocity[i] = at, velocity
		}
	}
	if s.placed && s.kind == sampleTick && s.facing != c.facing {
		dst[first] |= hasFacing
		dst, c.facing = append(dst, byte(s.facing[0]), byte(s.facing[1])), s.facing
	}
	return dst
}

func (c *cursor) read(r *reader) sample {
	first := r.byte()
	c.at += r.number(math.MaxInt32)
	s := sample{at: c.at, kind: sampleKind(first & kindMask), placed: first&hasPos != 0}
	s.steps = usualSteps(s.kind)
	if first&hasSteps != 0 {
		s.steps = int32(r.number(math.MaxInt32))
	}
	if first&hasValue != 0 {
		s.value = int32(r.number(math.MaxInt32))
	}
	if s.placed {
		for i := range c.pos {
			c.velocity[i] += int32(r.signed())
			c.pos[i] += c.velocity[i]
		}
		s.pos = c.pos
	}
	if first&hasFacing != 0 {
		c.facing = facing{int8(r.byte()), int8(r.byte())}
	}
	s.facing = c.facing
	return s
}

// readAll appends the samples that are left in r.
func (c cursor) readAll(dst []sample, r *reader) []sample {
	for len(r.rest) > 0 {
		dst = append(dst, c.read(r))
	}
	return dst
}

func writeAll(samples []sample) (data []byte, end cursor) {
	for _, s := range samples {
		data = end.write(data, s)
	}
	return data, end
}

// recent keeps a player's latest samples: a run needs those from before its
// start, and a held finish the moves before it.
type recent struct {
	ring [112]sample
	size int
	next int
}

func (r *recent) add(s sample) {
	r.ring[r.next] = s
	r.next = (r.next + 1) % len(r.ring)
	r.size = min(r.size+1, len(r.ring))
}

// back gives a sample by its age; 0 is the latest.
func (r *recent) back(age int) sample { return r.ring[(r.next-1-age+len(r.ring))%len(r.ring)] }

// facing is a yaw and a pitch in 256ths of a turn, as the game's entity packets have them.
type facing [2]int8

func toFacing(yaw, pitch float32) facing { return facing{toAngle(yaw), toAngle(pitch)} }

func toAngle(degrees float32) int8 {
	steps := math.Round(math.Mod(float64(degrees), 360) * 256 / 360)
	if math.IsNaN(steps) {
		return 0
	}
	return int8(int(steps))
}
