package anvil

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/pierrec/lz4/v4"
)

// The first byte of a stored chunk.
const (
	packedGzip = 1
	packedZlib = 2
	packedNone = 3
	packedLZ4  = 4
	// packedOutside is set when the data is in a file of its own.
	packedOutside = 128
)

// maxChunk bounds a chunk, packed or not. An ordinary one is under 200 KiB.
const maxChunk = 32 << 20

var (
	errTooLarge = fmt.Errorf("it is larger than %d MiB", maxChunk>>20)
	errPacking  = errors.New("it cannot be unpacked")
)

// unpacker keeps its buffers from one chunk to the next.
type unpacker struct {
	out  bytes.Buffer
	zlib io.Reader
}

// unpack gives a chunk's NBT, which is valid until the next call.
func (u *unpacker) unpack(packing byte, data []byte) ([]byte, error) {
	u.out.Reset()
	var reader io.Reader
	var err error
	switch packing {
	case packedNone:
		return data, nil
	case packedLZ4:
		return u.unpackLZ4(data)
	case packedGzip:
		reader, err = gzipReader(bytes.NewReader(data))
	case packedZlib:
		reader, err = u.zlibReader(bytes.NewReader(data))
	default:
		return nil, fmt.Errorf("it has the unknown compression %d", packing)
	}
	if err == nil {
		_, err = u.out.ReadFrom(io.LimitReader(reader, maxChunk+1))
	}
	switch {
	case err != nil:
		return nil, errPacking
	case u.out.Len() > maxChunk:
		return nil, errTooLarge
	}
	return u.out.Bytes(), nil
}

// gzipReader ignores whatever follows the stream.
func gzipReader(packed io.Reader) (io.Reader, error) {
	reader, err := gzip.NewReader(packed)
	if err != nil {
		return nil, err
	}
	reader.Multistream(false)
	return reader, nil
}

func (u *unpacker) zlibReader(packed io.Reader) (reader io.Reader, err error) {
	if used, ok := u.zlib.(zlib.Resetter); ok {
		return u.zlib, used.Reset(packed, nil)
	}
	if reader, err = zlib.NewReader(packed); err == nil {
		u.zlib = reader
	}
	return reader, err
}

// unpackLZ4 reads lz4-java's block stream, which is not the LZ4 frame format.
// Each block has a magic word, a method, two sizes and a checksum before it.
func (u *unpacker) unpackLZ4(data []byte) ([]byte, error) {
	const magic, headerSize, methodRaw, methodLZ4 = "LZ4Block", 21, 1, 2
	for len(data) >= headerSize && string(data[:len(magic)]) == magic {
		method := data[8] >> 4
		stored, full := int64(binary.LittleEndian.Uint32(data[9:])), int64(binary.LittleEndian.Uint32(data[13:]))
		data = data[headerSize:]
		switch {
		case full == 0:
			return u.out.Bytes(), nil
		case int64(u.out.Len())+full > maxChunk:
			return nil, errTooLarge
		case stored > int64(len(data)):
			return nil, errPacking
		}
		block := data[:stored]
		if method == methodLZ4 {
			u.out.Grow(int(full))
			free := u.out.AvailableBuffer()[:full]
			n, err := lz4.UncompressBlock(block, free)
			if err != nil {
				return nil, errPacking
			}
			block = free[:n]
		}
		if int64(len(block)) != full || method != methodRaw && method != methodLZ4 {
			return nil, errPacking
		}
		u.out.Write(block)
		data = data[stored:]
	}
	return nil, errPacking
}
