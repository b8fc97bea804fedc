package timing

import "encoding/binary"

// reader takes fields from stored bytes. After a bad field it is empty and
// gives zeros, so callers check bad once, at the end.
type reader struct {
	rest []byte
	bad  bool
}

func (r *reader) fail() { r.rest, r.bad = nil, true }

func (r *reader) take(n int) []byte {
	if n > len(r.rest) {
		r.fail()
		return nil
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) byte() byte {
	if b := r.take(1); b != nil {
		return b[0]
	}
	return 0
}

func (r *reader) bits() uint64 {
	if b := r.take(8); b != nil {
		return binary.LittleEndian.Uint64(b)
	}
	return 0
}

// number reads a number from 0 to most.
func (r *reader) number(most int64) int64 {
	value, size := binary.Uvarint(r.rest)
	if size <= 0 || value > uint64(most) {
		r.fail()
		return 0
	}
	r.rest = r.rest[size:]
	return int64(value)
}

// count reads how many items follow, each of a byte or more.
func (r *reader) count() int { return int(r.number(int64(len(r.rest)))) }

func (r *reader) signed() int64 {
	value, size := binary.Varint(r.rest)
	if size <= 0 {
		r.fail()
		return 0
	}
	r.rest = r.rest[size:]
	return value
}

func (r *reader) block() []byte { return r.take(r.count()) }

func appendBlock[T string | []byte](dst []byte, block T) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(block))), block...)
}
