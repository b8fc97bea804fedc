package proxy

import (
	"sync"

	"tasidecar/internal/minecraft/protocol"
)

const (
	maxOutbox = 64 << 10
	// keptOutbox is the most memory that an empty outbox keeps.
	keptOutbox = 1 << 10
)

// outbox holds our own packets until they can be put into the client's stream.
type outbox struct {
	// mu guards all fields. It is never held across I/O or a call to the Observer.
	mu       sync.Mutex
	payloads []byte // each after its length
	urgent   bool   // a write has been asked for and has not yet taken the payloads
	closed   bool
}

func (o *outbox) add(payload []byte, limit int) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.closed || len(o.payloads)+len(payload) > limit {
		return false
	}
	if len(payload) > 0 {
		o.payloads = protocol.AppendBytes(o.payloads, payload)
	}
	return true
}

// hurry reports whether the caller is the first to ask for a write.
func (o *outbox) hurry() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	first := !o.urgent && !o.closed
	o.urgent = true
	return first
}

func (o *outbox) isUrgent() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.urgent
}

// drain adds every payload to a stream's next write.
func (o *outbox) drain(to *stream) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for r := protocol.NewReader(o.payloads); r.Len() > 0; {
		to.emitPacket(r.Bytes())
	}
	o.payloads, o.urgent = o.payloads[:0], false
	if cap(o.payloads) > keptOutbox {
		o.payloads = nil
	}
}

func (o *outbox) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closed = true
}
