package protocol

import (
	"unicode/utf16"
	"unicode/utf8"
)

// NBT from the network is read here rather than by a library, since no length
// that it claims may be trusted.

const (
	tagEnd byte = iota
	tagByte
	tagShort
	tagInt
	tagLong
	tagFloat
	tagDouble
	tagByteArray
	tagString
	tagList
	tagCompound
	tagIntArray
	tagLongArray
)

// maxNBTDepth is the game's own limit.
const maxNBTDepth = 512

// skipNamedNBT passes over NBT as it was sent before 1.20.2, with a name at its root.
func skipNamedNBT(r *Reader) {
	if tag := r.Byte(); tag != tagEnd {
		javaBytes(r)
		skipTag(r, tag, 0)
	}
}

func skipTag(r *Reader, tag byte, depth int) {
	if depth > maxNBTDepth {
		r.Fail()
		return
	}
	switch tag {
	case tagByte:
		r.Skip(1)
	case tagShort:
		r.Skip(2)
	case tagInt, tagFloat:
		r.Skip(4)
	case tagLong, tagDouble:
		r.Skip(8)
	case tagByteArray:
		r.Skip(int32Count(r))
	case tagIntArray:
		r.Skip(4 * int32Count(r))
	case tagLongArray:
		r.Skip(8 * int32Count(r))
	case tagString:
		javaBytes(r)
	case tagList:
		item := r.Byte()
		for n := int32Count(r); n > 0 && r.Err() == nil; n-- {
			skipTag(r, item, depth+1)
		}
	case tagCompound:
		for field := r.Byte(); field != tagEnd; field = r.Byte() {
			javaBytes(r)
			skipTag(r, field, depth+1)
		}
	default:
		r.Fail()
	}
}

// readTag gives strings, lists and compounds as encoding/json would, and nil
// for the other tags, which hold no text.
func readTag(r *Reader, tag byte, depth int) any {
	if depth > maxNBTDepth {
		r.Fail()
		return nil
	}
	switch tag {
	case tagString:
		return decodeJavaString(javaBytes(r))
	case tagList:
		var items []any
		item := r.Byte()
		for n := int32Count(r); n > 0 && r.Err() == nil; n-- {
			items = append(items, readTag(r, item, depth+1))
		}
		return items
	case tagCompound:
		fields := map[string]any{}
		for field := r.Byte(); field != tagEnd; field = r.Byte() {
			name := string(javaBytes(r))
			fields[name] = readTag(r, field, depth+1)
		}
		return fields
	}
	skipTag(r, tag, depth)
	return nil
}

// int32Count is [Reader.Count] for a length of four bytes.
func int32Count(r *Reader) int {
	n := int(r.Int32())
	if n < 0 || n > r.Len() {
		r.Fail()
		return 0
	}
	return n
}

func javaBytes(r *Reader) []byte { return r.Take(int(uint16(r.Int16()))) }

// decodeJavaString undoes appendJavaString.
func decodeJavaString(b []byte) string {
	units := make([]uint16, 0, len(b))
	for len(b) > 0 {
		switch {
		case len(b) >= 2 && b[0] == 0xC0 && b[1] == 0x80:
			units, b = append(units, 0), b[2:]
		case len(b) >= 3 && b[0] == 0xED: // may be a surrogate, which utf8 refuses
			units, b = append(units, 0xD000|uint16(b[1]&0x3F)<<6|uint16(b[2]&0x3F)), b[3:]
		default:
			r, size := utf8.DecodeRune(b)
			units, b = utf16.AppendRune(units, r), b[size:]
		}
	}
	return string(utf16.Decode(units))
}
