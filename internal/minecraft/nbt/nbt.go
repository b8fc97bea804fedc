// Package nbt reads the game's binary format, from region files and from
// packets. It trusts no length that the data claims, and copies nothing.
package nbt

import (
	"encoding/binary"
	"errors"
	"iter"
	"unicode/utf16"
)

// The kinds of NBT tag.
const (
	End = iota
	Byte
	Short
	Int
	Long
	Float
	Double
	Bytes
	String
	List
	Compound
	Ints
	Longs
)

// maxDepth is the game's own limit on nesting.
const maxDepth = 512

var (
	// ErrMalformed means that the data ends early or holds an impossible value.
	ErrMalformed = errors.New("its data is cut short or garbled")

	// widths holds the size of a number, or of one element of an array.
	widths = [...]int{Byte: 1, Short: 2, Int: 4, Long: 8, Float: 4, Double: 8, Bytes: 1, Ints: 4, Longs: 8}
)

// Tag is a view of one checked NBT value. The zero value is an absent tag, and
// reading a tag as the wrong kind gives nothing.
//
// A general decoder would allocate whatever lengths a damaged chunk claims, and
// build every entity and block of a world to reach a few command blocks.
type Tag struct {
	kind    byte
	payload []byte
}

// Parse checks a whole document and gives its root.
func Parse(data []byte) (Tag, error) {
	root, _, ok := Cut(data, true)
	if !ok || root.kind != Compound {
		return Tag{}, ErrMalformed
	}
	return root, nil
}

// Cut checks the value at the front of a packet's data, and gives what follows
// it. The value has a name before 1.20.2, and none from then on.
func Cut(data []byte, named bool) (value Tag, rest []byte, ok bool) {
	switch {
	case len(data) == 0:
	case data[0] == End:
		rest, ok = data[1:], true
	case named:
		_, value, rest, ok = cutEntry(data, 0)
	default:
		value, rest, ok = cut(data[0], data[1:], 0)
	}
	return value, rest, ok
}

// cutEntry takes one named tag from the front of data, which is not empty.
func cutEntry(data []byte, depth int) (name []byte, value Tag, rest []byte, ok bool) {
	label, rest, ok := cut(String, data[1:], depth)
	if !ok {
		return nil, Tag{}, nil, false
	}
	value, rest, ok = cut(data[0], rest, depth)
	return label.payload[2:], value, rest, ok
}

// cut takes one payload from the front of data.
func cut(kind byte, data []byte, depth int) (value Tag, rest []byte, ok bool) {
	size := int64(-1)
	switch {
	case depth > maxDepth:
	case kind >= Byte && kind <= Double:
		size = int64(widths[kind])
	case kind == String && len(data) >= 2:
		size = 2 + int64(binary.BigEndian.Uint16(data))
	case (kind == Bytes || kind == Ints || kind == Longs) && len(data) >= 4:
		size = 4 + int64(binary.BigEndian.Uint32(data))*int64(widths[kind])
	case kind == List && len(data) >= 5:
		rest, ok = data[5:], true
		// Each item takes at least a byte, so a false count soon runs out of data.
		for n := int32(binary.BigEndian.Uint32(data[1:])); n > 0 && ok; n-- {
			_, rest, ok = cut(data[0], rest, depth+1)
		}
		if ok {
			size = int64(len(data) - len(rest))
		}
	case kind == Compound:
		for rest = data; len(rest) > 0 && rest[0] != End; {
			_, _, rest, _ = cutEntry(rest, depth+1)
		}
		if len(rest) > 0 {
			size = int64(len(data)-len(rest)) + 1
		}
	}
	if size < 0 || size > int64(len(data)) {
		return Tag{}, nil, false
	}
	return Tag{kind, data[:size]}, data[size:], true
}

// Kind is End for an absent tag.
func (t Tag) Kind() byte { return t.kind }

// Exists reports whether the tag is there.
func (t Tag) Exists() bool { return t.kind != End }

// Get gives the first entry of a compound that has one of the names.
func (t Tag) Get(names ...string) Tag {
	if t.kind != Compound {
		return Tag{}
	}
	for rest := t.payload; rest[0] != End; {
		var name []byte
		var value Tag
		name, value, rest, _ = cutEntry(rest, 0)
		for _, wanted := range names {
			if string(name) == wanted {
				return value
			}
		}
	}
	return Tag{}
}

// Items goes through a list.
func (t Tag) Items() iter.Seq[Tag] {
	return func(yield func(Tag) bool) {
		if t.kind != List {
			return
		}
		for rest := t.payload[5:]; len(rest) > 0; {
			var item Tag
			item, rest, _ = cut(t.payload[0], rest, 0)
			if !yield(item) {
				return
			}
		}
	}
}

// Integer reads a byte, a short or an int.
func (t Tag) Integer() (int, bool) {
	switch t.kind {
	case Byte:
		return int(int8(t.payload[0])), true
	case Short:
		return int(int16(binary.BigEndian.Uint16(t.payload))), true
	case Int:
		return int(int32(binary.BigEndian.Uint32(t.payload))), true
	}
	return 0, false
}

// Array gives the elements of an array of that kind, still packed.
func (t Tag) Array(kind byte) []byte {
	if t.kind != kind {
		return nil
	}
	return t.payload[4:]
}

// Text reads a string. Java writes each half of a surrogate pair apart, so an
// emoji is not valid UTF-8 as it stands, nor is a zero. Other tools write plain UTF-8.
func (t Tag) Text() string {
	if t.kind != String {
		return ""
	}
	var text []byte
	half := func(b []byte) rune { return 0xD000 | rune(b[1]&0x3F)<<6 | rune(b[2]&0x3F) }
	for rest := t.payload[2:]; len(rest) > 0; {
		if len(rest) >= 6 && rest[0] == 0xED && rest[1]&0xF0 == 0xA0 && rest[3] == 0xED {
			text = append(text, string(utf16.DecodeRune(half(rest), half(rest[3:])))...)
			rest = rest[6:]
		} else if len(rest) >= 2 && rest[0] == 0xC0 && rest[1] == 0x80 {
			text, rest = append(text, 0), rest[2:]
		} else {
			text, rest = append(text, rest[0]), rest[1:]
		}
	}
	return string([]rune(string(text))) // what is still invalid becomes U+FFFD
}
