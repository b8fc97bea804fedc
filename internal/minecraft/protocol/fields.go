// Package protocol reads and writes Minecraft Java's frames, and the few
// packets that the sidecar needs.
//
// A payload is a packet's id and body, before compression and framing.
// Encoders append one to a slice. Decoders take a body, never trust a length
// that it claims, and return errors instead of panicking.
package protocol

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/google/uuid"

	"tasidecar/internal/minecraft/nbt"
)

// ErrMalformed means that a packet ends early or holds an impossible value.
var ErrMalformed = errors.New("malformed packet")

const maxVarIntSize = 5

// Reader takes fields from the front of a packet without allocating. After the
// first failure every field reads as zero, so callers check Err once, at the end.
type Reader struct {
	rest   []byte
	failed bool
}

// NewReader reads from body, which it does not copy.
func NewReader(body []byte) Reader { return Reader{rest: body} }

// Err is ErrMalformed if any field could not be read.
func (r *Reader) Err() error {
	if r.failed {
		return ErrMalformed
	}
	return nil
}

// Fail marks the packet as malformed.
func (r *Reader) Fail() { r.rest, r.failed = nil, true }

// Len is the number of unread bytes.
func (r *Reader) Len() int { return len(r.rest) }

// Take returns the next n bytes, or nil if there are fewer.
func (r *Reader) Take(n int) []byte {
	if n < 0 || n > len(r.rest) {
		r.Fail()
		return nil
	}
	taken := r.rest[:n:n]
	r.rest = r.rest[n:]
	return taken
}

// Skip passes over n bytes.
func (r *Reader) Skip(n int) { r.Take(n) }

// Rest takes all that is left.
func (r *Reader) Rest() []byte { return r.Take(len(r.rest)) }

var zeros [16]byte

// fixed is Take for fields of a known size, which read as zero on failure.
func (r *Reader) fixed(n int) []byte {
	if n > len(r.rest) {
		r.Fail()
		return zeros[:n]
	}
	return r.Take(n)
}

// Byte reads one byte.
func (r *Reader) Byte() byte { return r.fixed(1)[0] }

// Bool reads one byte, of which any but zero is true.
func (r *Reader) Bool() bool { return r.Byte() != 0 }

// Int16 reads a big-endian short.
func (r *Reader) Int16() int16 { return int16(binary.BigEndian.Uint16(r.fixed(2))) }

// Int32 reads a big-endian int.
func (r *Reader) Int32() int32 { return int32(binary.BigEndian.Uint32(r.fixed(4))) }

// Int64 reads a big-endian long.
func (r *Reader) Int64() int64 { return int64(binary.BigEndian.Uint64(r.fixed(8))) }

// Float32 reads a float.
func (r *Reader) Float32() float32 { return math.Float32frombits(uint32(r.Int32())) }

// Float64 reads a double.
func (r *Reader) Float64() float64 { return math.Float64frombits(uint64(r.Int64())) }

// UUID reads 16 bytes.
func (r *Reader) UUID() uuid.UUID { return uuid.UUID(r.fixed(16)) }

// VarInt reads an integer of up to five bytes, seven bits in each.
func (r *Reader) VarInt() int32 {
	value, size := varInt(r.rest)
	if size == 0 {
		r.Fail()
		return 0
	}
	r.rest = r.rest[size:]
	return value
}

// Count reads the length of a list. It fails unless every item can have at
// least a byte, so it is safe to loop or allocate by.
func (r *Reader) Count() int {
	n := int(r.VarInt())
	if n < 0 || n > len(r.rest) {
		r.Fail()
		return 0
	}
	return n
}

func readNBT(r *Reader, named bool) nbt.Tag {
	value, rest, ok := nbt.Cut(r.rest, named)
	if r.rest = rest; !ok {
		r.Fail()
	}
	return value
}

// skipNamedNBT passes over NBT as it was sent before 1.20.2, with a name at its root.
func skipNamedNBT(r *Reader) { readNBT(r, true) }

// Bytes reads a byte array or string after its length. It points into the packet.
func (r *Reader) Bytes() []byte { return r.Take(r.Count()) }

// Text reads a string. Unlike the other methods it allocates.
func (r *Reader) Text() string { return string(r.Bytes()) }

// varInt decodes the VarInt at the front of b. Size is 0 if there is no whole one.
func varInt(b []byte) (value int32, size int) {
	for i := range min(len(b), maxVarIntSize) {
		value |= int32(b[i]&0x7F) << (7 * i)
		if b[i] < 0x80 {
			return value, i + 1
		}
	}
	return 0, 0
}

// AppendVarInt appends an integer in one to five bytes.
func AppendVarInt(dst []byte, v int32) []byte { return binary.AppendUvarint(dst, uint64(uint32(v))) }

// AppendBool appends one byte.
func AppendBool(dst []byte, v bool) []byte {
	if v {
		return append(dst, 1)
	}
	return append(dst, 0)
}

// AppendInt16 appends a big-endian short.
func AppendInt16(dst []byte, v int16) []byte { return binary.BigEndian.AppendUint16(dst, uint16(v)) }

// AppendInt32 appends a big-endian int.
func AppendInt32(dst []byte, v int32) []byte { return binary.BigEndian.AppendUint32(dst, uint32(v)) }

// AppendInt64 appends a big-endian long.
func AppendInt64(dst []byte, v int64) []byte { return binary.BigEndian.AppendUint64(dst, uint64(v)) }

// AppendFloat32 appends a float.
func AppendFloat32(dst []byte, v float32) []byte { return AppendInt32(dst, int32(math.Float32bits(v))) }

// AppendFloat64 appends a double.
func AppendFloat64(dst []byte, v float64) []byte { return AppendInt64(dst, int64(math.Float64bits(v))) }

// AppendUUID appends 16 bytes.
func AppendUUID(dst []byte, id uuid.UUID) []byte { return append(dst, id[:]...) }

// AppendBytes appends a byte array after its length.
func AppendBytes(dst, b []byte) []byte { return append(AppendVarInt(dst, int32(len(b))), b...) }

// AppendString appends a string after its length in bytes.
func AppendString(dst []byte, s string) []byte { return append(AppendVarInt(dst, int32(len(s))), s...) }
