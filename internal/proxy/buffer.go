package proxy

import "sync"

const (
	readSize = 64 << 10
	// bufferSize leaves room for what rides along with one full read.
	bufferSize = readSize + 8<<10
)

// buffer is borrowed for as long as bytes are in transit, so that a quiet
// connection holds none.
type buffer struct{ bytes []byte }

var buffers = sync.Pool{New: func() any { return &buffer{bytes: make([]byte, 0, bufferSize)} }}

func borrow() *buffer { return buffers.Get().(*buffer) }

func (b *buffer) release() {
	// One that grew for a rare, huge packet is left to the collector.
	if cap(b.bytes) <= 2*bufferSize {
		b.bytes = b.bytes[:0]
		buffers.Put(b)
	}
}
