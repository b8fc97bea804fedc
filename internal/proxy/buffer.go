package proxy

import "sync"

const (
	// A read from the server should take a whole chunk; a client sends little.
	largeRead = 64 << 10
	smallRead = 2 << 10
	// headroom is for what rides along with one full read.
	headroom = 2 << 10
)

// buffer is borrowed for as long as bytes are in transit, so that a quiet
// connection holds none.
type buffer struct{ bytes []byte }

var smallBuffers, largeBuffers = newPool(smallRead), newPool(largeRead)

func newPool(size int) *sync.Pool {
	return &sync.Pool{New: func() any { return &buffer{bytes: make([]byte, 0, size+headroom)} }}
}

// borrow gives an empty buffer that holds size bytes, up to largeRead. Appending may grow it.
func borrow(size int) *buffer {
	if size <= smallRead {
		return smallBuffers.Get().(*buffer)
	}
	return largeBuffers.Get().(*buffer)
}

// add appends, moving to a pooled large buffer instead of growing a small one.
func (b *buffer) add(data []byte) {
	if len(b.bytes)+len(data) > cap(b.bytes) && cap(b.bytes) < largeRead {
		large := borrow(largeRead)
		large.bytes, b.bytes = b.bytes, append(large.bytes, b.bytes...)
		large.release()
	}
	b.bytes = append(b.bytes, data...)
}

// release leaves a buffer that grew for a rare, huge packet to the collector.
func (b *buffer) release() {
	switch b.bytes = b.bytes[:0]; {
	case cap(b.bytes) < largeRead:
		smallBuffers.Put(b)
	case cap(b.bytes) <= 2*largeRead:
		largeBuffers.Put(b)
	}
}
