package protocol

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zlib"
)

const (
	// MaxFrame is the most that the game allows after a frame's length prefix.
	MaxFrame = 1<<21 - 1
	// MaxInflated is the most that the game allows a payload to inflate to.
	MaxInflated = 8 << 20
	// NoCompression is the threshold before Set Compression. Any negative one means the same.
	NoCompression = -1

	maxPrefixSize  = 3
	zlibHeaderSize = 2
	// peekSize is enough deflated data to hold the first Huffman tables and a
	// head. Given more, the inflater would produce 32 KiB before it returned any.
	peekSize = 256
)

// ErrTooLarge means that a frame, or what it inflates to, is past a limit.
var ErrTooLarge = errors.New("packet too large")

// Frame is one length-prefixed packet, which may have arrived only in part.
type Frame struct {
	// Size is the length of the whole frame with its prefix, or 0 if even the
	// prefix is incomplete.
	Size int
	// Bytes is what has arrived of it.
	Bytes []byte

	prefixSize int
}

// NextFrame finds the frame at the front of a stream's bytes.
func NextFrame(stream []byte) (Frame, error) {
	length, prefixSize := varInt(stream[:min(len(stream), maxPrefixSize)])
	if prefixSize == 0 {
		if len(stream) >= maxPrefixSize {
			return Frame{}, fmt.Errorf("%w: a frame is over %d bytes", ErrTooLarge, MaxFrame)
		}
		return Frame{Bytes: stream}, nil
	}
	size := prefixSize + int(length)
	return Frame{Size: size, Bytes: stream[:min(size, len(stream))], prefixSize: prefixSize}, nil
}

// SmallFrame is a quick NextFrame and Head for the commonest frame: whole, not
// compressed, and with one byte each for its length and its id. For any other, size is 0.
func SmallFrame(stream []byte, threshold int) (size int, id int32, head []byte) {
	idAt := 1
	if threshold >= 0 {
		idAt++
	}
	if len(stream) <= idAt || (stream[0]|stream[idAt]) >= 0x80 || threshold >= 0 && stream[1] != 0 {
		return 0, 0, nil
	}
	if size = 1 + int(stream[0]); size <= idAt || size > len(stream) {
		return 0, 0, nil
	}
	return size, int32(stream[idAt]), stream[idAt+1 : min(size, idAt+1+headSize)]
}

// Whole reports whether all of the frame has arrived.
func (f Frame) Whole() bool { return f.Size > 0 && len(f.Bytes) == f.Size }

// content is the payload, or its deflated form if inflatedSize is not 0.
func (f Frame) content(threshold int) (content []byte, inflatedSize int, err error) {
	content = f.Bytes[f.prefixSize:]
	if threshold < 0 {
		return content, 0, nil
	}
	claimed, n := varInt(content)
	switch {
	case n == 0:
		return nil, 0, ErrMalformed
	case claimed == 0:
		return content[n:], 0, nil
	case claimed < 0 || claimed > MaxInflated:
		return nil, 0, fmt.Errorf("%w: it inflates to over %d bytes", ErrTooLarge, MaxInflated)
	case len(content) < n+zlibHeaderSize:
		return nil, 0, ErrMalformed
	}
	// The zlib header and checksum are left for the packet's receiver to judge.
	return content[n+zlibHeaderSize:], int(claimed), nil
}

// HeadSpace is where Head inflates to.
type HeadSpace [maxVarIntSize + headSize]byte

// Head reads the packet's id and the first bytes of its body, inflating little
// more than that. On a frame that is not whole, ErrMalformed may only mean that
// too little has arrived.
func (f Frame) Head(threshold int, space *HeadSpace) (id int32, head []byte, err error) {
	if f.Size == 0 {
		return 0, nil, ErrMalformed
	}
	content, inflatedSize, err := f.content(threshold)
	if err != nil {
		return 0, nil, err
	}
	if inflatedSize > 0 {
		z, dst := inflaters.Get().(*inflater), space[:min(len(space), inflatedSize)]
		n := z.inflate(dst, content[:min(len(content), peekSize)])
		if n < min(len(dst), maxVarIntSize) && len(content) > peekSize {
			n = z.inflate(dst, content)
		}
		inflaters.Put(z)
		content = dst[:n]
	}
	id, size := varInt(content)
	if size == 0 {
		return 0, nil, ErrMalformed
	}
	return id, content[size:min(len(content), size+headSize)], nil
}

// Payload unpacks a whole frame. A plain payload points into the frame; a
// compressed one, of at most limit bytes, is inflated into *scratch.
func (f Frame) Payload(threshold, limit int, scratch *[]byte) ([]byte, error) {
	content, inflatedSize, err := f.content(threshold)
	if err != nil || inflatedSize == 0 {
		return content, err
	}
	if inflatedSize > limit {
		return nil, fmt.Errorf("%w: it inflates to over %d bytes", ErrTooLarge, limit)
	}
	*scratch = slices.Grow((*scratch)[:0], inflatedSize)[:inflatedSize]
	z := inflaters.Get().(*inflater)
	defer inflaters.Put(z)
	if z.inflate(*scratch, content) < inflatedSize {
		return nil, ErrMalformed
	}
	return *scratch, nil
}

type inflater struct {
	source bytes.Reader
	flate  io.Reader
}

var inflaters = sync.Pool{New: func() any {
	z := new(inflater)
	z.flate = flate.NewReader(&z.source)
	return z
}}

// inflate fills as much of dst as deflated yields, and returns how much.
func (z *inflater) inflate(dst, deflated []byte) int {
	z.source.Reset(deflated)
	_ = z.flate.(flate.Resetter).Reset(&z.source, nil) // never fails
	n, _ := io.ReadFull(z.flate, dst)
	z.source.Reset(nil)
	return n
}

type deflater struct {
	output bytes.Buffer
	zlib   *zlib.Writer
}

var deflaters = sync.Pool{New: func() any {
	z := new(deflater)
	z.zlib, _ = zlib.NewWriterLevel(&z.output, zlib.BestSpeed) // the level is valid
	return z
}}

// AppendFrame appends a payload as one frame. It compresses exactly when the
// game would, because some receivers insist on that.
func AppendFrame(dst, payload []byte, threshold int) []byte {
	if threshold < 0 {
		return AppendBytes(dst, payload)
	}
	if len(payload) < threshold || len(payload) == 0 {
		return append(append(AppendVarInt(dst, int32(len(payload)+1)), 0), payload...)
	}
	z := deflaters.Get().(*deflater)
	defer deflaters.Put(z)
	z.output.Reset()
	z.output.Write(AppendVarInt(z.output.AvailableBuffer(), int32(len(payload))))
	z.zlib.Reset(&z.output)
	_, _ = z.zlib.Write(payload) // writing to memory cannot fail
	_ = z.zlib.Close()
	return AppendBytes(dst, z.output.Bytes())
}

// ReadPayload reads exactly one frame from r and unpacks it. Neither the frame
// nor the payload may be over limit bytes. It allocates, so it suits logins
// and tests, not the relay.
func ReadPayload(r io.Reader, threshold, limit int) ([]byte, error) {
	var frame Frame
	for frame.Size == 0 {
		var next [1]byte
		_, err := io.ReadFull(r, next[:])
		if err != nil {
			return nil, err
		}
		if frame, err = NextFrame(append(frame.Bytes, next[0])); err != nil {
			return nil, err
		}
	}
	if frame.Size-frame.prefixSize > limit {
		return nil, fmt.Errorf("%w: a frame is over %d bytes", ErrTooLarge, limit)
	}
	frame.Bytes = slices.Grow(frame.Bytes, frame.Size)[:frame.Size]
	if _, err := io.ReadFull(r, frame.Bytes[frame.prefixSize:]); err != nil {
		return nil, err
	}
	return frame.Payload(threshold, limit, new([]byte))
}

// SplitPayload separates a packet's id from its body. The id is -1 if there is none.
func SplitPayload(payload []byte) (id int32, body []byte) {
	id, size := varInt(payload)
	if size == 0 {
		return -1, nil
	}
	return id, payload[size:]
}
