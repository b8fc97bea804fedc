package world

import (
	"encoding/binary"
	"errors"
	"iter"
	"unicode/utf16"
)

// The kinds of NBT tag.
const (
	kindEnd = iota
	kindByte
	kindShort
	kindInt
	kindLong
	kindFloat
	kindDouble
	kindBytes
	kindString
	kindList
	kindCompound
	kindInts
	kindLongs
)

// maxDepth is the game's own limit on nesting.
const maxDepth = 512

var (
	errNBT = errors.New("its data is cut short or garbled")

	// widths holds the size of a number, or of one element of an array.
	widths = [...]int{kindByte: 1, kindShort: 2, kindInt: 4, kindLong: 8, kindFloat: 4, kindDouble: 8, kindBytes: 1, kindInts: 4, kindLongs: 8}
)

// tag is a view of one checked NBT value. The zero value is an absent tag, and
// reading a tag as the wrong kind gives nothing.
//
// A general decoder would allocate whatever lengths a damaged chunk claims, and
// build every entity and block of a world to reach a few command blocks.
type tag struct {
	kind    byte
	payload []byte
}

// parseNBT checks a whole document and gives its root.
func parseNBT(data []byte) (tag, error) {
	if len(data) == 0 || data[0] != kindCompound {
		return tag{}, errNBT
	}
	_, root, _, ok := cutEntry(data, 0)
	if !ok {
		return tag{}, errNBT
	}
	return root, nil
}

// cutEntry takes one named tag from the front of data, which is not empty.
func cutEntry(data []byte, depth int) (name []byte, value tag, rest []byte, ok bool) {
	label, rest, ok := cut(kindString, data[1:], depth)
	if !ok {
		return nil, tag{}, nil, false
	}
	value, rest, ok = cut(data[0], rest, depth)
	return label.payload[2:], value, rest, ok
}

// cut takes one payload from the front of data.
func cut(kind byte, data []byte, depth int) (value tag, rest []byte, ok bool) {
	size := int64(-1)
	switch {
	case depth > maxDepth:
	case kind >= kindByte && kind <= kindDouble:
		size = int64(widths[kind])
	case kind == kindString && len(data) >= 2:
		size = 2 + int64(binary.BigEndian.Uint16(data))
	case (kind == kindBytes || kind == kindInts || kind == kindLongs) && len(data) >= 4:
		size = 4 + int64(binary.BigEndian.Uint32(data))*int64(widths[kind])
	case kind == kindList && len(data) >= 5:
		rest, ok = data[5:], true
		// Each item takes at least a byte, so a false count soon runs out of data.
		for n := int32(binary.BigEndian.Uint32(data[1:])); n > 0 && ok; n-- {
			_, rest, ok = cut(data[0], rest, depth+1)
		}
		if ok {
			size = int64(len(data) - len(rest))
		}
	case kind == kindCompound:
		for rest = data; len(rest) > 0 && rest[0] != kindEnd; {
			_, _, rest, _ = cutEntry(rest, depth+1)
		}
		if len(rest) > 0 {
			size = int64(len(data)-len(rest)) + 1
		}
	}
	if size < 0 || size > int64(len(data)) {
		return tag{}, nil, false
	}
	return tag{kind, data[:size]}, data[size:], true
}

func (t tag) exists() bool { return t.kind != kindEnd }

// get gives the first entry of a compound that has one of the names.
func (t tag) get(names ...string) tag {
	if t.kind != kindCompound {
		return tag{}
	}
	for rest := t.payload; rest[0] != kindEnd; {
		var name []byte
		var value tag
		name, value, rest, _ = cutEntry(rest, 0)
		for _, wanted := range names {
			if string(name) == wanted {
				return value
			}
		}
	}
	return tag{}
}

// items goes through a list.
func (t tag) items() iter.Seq[tag] {
	return func(yield func(tag) bool) {
		if t.kind != kindList {
			return
		}
		for rest := t.payload[5:]; len(rest) > 0; {
			var item tag
			item, rest, _ = cut(t.payload[0], rest, 0)
			if !yield(item) {
				return
			}
		}
	}
}

func (t tag) integer() (int, bool) {
	switch t.kind {
	case kindByte:
		return int(int8(t.payload[0])), true
	case kindShort:
		return int(int16(binary.BigEndian.Uint16(t.payload))), true
	case kindInt:
		return int(int32(binary.BigEndian.Uint32(t.payload))), true
	}
	return 0, false
}

// array gives the elements of an array of that kind, still packed.
func (t tag) array(kind byte) []byte {
	if t.kind != kind {
		return nil
	}
	return t.payload[4:]
}

// text reads a string. Java writes each half of a surrogate pair apart, so an
// emoji is not valid UTF-8 as it stands. Other tools write plain UTF-8.
func (t tag) text() string {
	if t.kind != kindString {
		return ""
	}
	var text []byte
	half := func(b []byte) rune { return 0xD000 | rune(b[1]&0x3F)<<6 | rune(b[2]&0x3F) }
	for rest := t.payload[2:]; len(rest) > 0; {
		if len(rest) >= 6 && rest[0] == 0xED && rest[1]&0xF0 == 0xA0 && rest[3] == 0xED {
			text = append(text, string(utf16.DecodeRune(half(rest), half(rest[3:])))...)
			rest = rest[6:]
		} else {
			text, rest = append(text, rest[0]), rest[1:]
		}
	}
	return string([]rune(string(text))) // what is still invalid becomes U+FFFD
}
