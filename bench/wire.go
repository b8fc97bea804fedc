package main

import (
	"context"
	"crypto/cipher"
	"net"
	"sync"

	"tasidecar/internal/protocol"
)

// wire is one end of a connection.
type wire struct {
	conn             net.Conn
	threshold        int
	decrypt          cipher.Stream
	buffer, inflated []byte
	// unread is the part of buffer that next has not returned. Its first bytes are decrypted.
	unread    []byte
	decrypted int
	ticks     // on the server's side

	mu      sync.Mutex // guards the fields below, and is held across the write
	encrypt cipher.Stream
	frames  []byte
}

func (t *traffic) newWire(conn net.Conn, bufferSize int) *wire {
	context.AfterFunc(t.ctx, func() { conn.Close() })
	return &wire{conn: conn, threshold: protocol.NoCompression, buffer: make([]byte, bufferSize)}
}

// send leaves a failure for next to find.
func (w *wire) send(payloads ...[]byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.frames = w.frames[:0]
	for _, payload := range payloads {
		w.frames = protocol.AppendFrame(w.frames, payload, w.threshold)
	}
	if w.encrypt != nil {
		w.encrypt.XORKeyStream(w.frames, w.frames)
	}
	_, _ = w.conn.Write(w.frames)
}

// next returns the next payload, valid until the call after. It skips chunks.
func (w *wire) next() ([]byte, error) {
	const prefixSize, cipherState = 3, 16
	for {
		w.decryptTo(prefixSize)
		frame, err := protocol.NextFrame(w.unread)
		if err != nil {
			return nil, err
		}
		if frame.Whole() {
			if frame.Size >= chunkSize {
				// CFB8 needs only the last bytes of a chunk to go on after it.
				w.decrypted = max(w.decrypted, frame.Size-cipherState)
			}
			w.decryptTo(frame.Size)
			if w.unread, w.decrypted = w.unread[frame.Size:], w.decrypted-frame.Size; frame.Size < chunkSize {
				return frame.Payload(w.threshold, protocol.MaxInflated, &w.inflated)
			}
			continue
		}
		kept := copy(w.buffer, w.unread)
		n, err := w.conn.Read(w.buffer[kept:])
		if err != nil {
			return nil, err
		}
		w.unread = w.buffer[:kept+n]
	}
}

// decryptTo decrypts at least n of the unread bytes, if they have arrived.
func (w *wire) decryptTo(n int) {
	const step = 512 // a whole tick, and little of a chunk
	if w.decrypted >= n {
		return
	}
	fresh := w.unread[w.decrypted:min(max(n, w.decrypted+step), len(w.unread))]
	if w.decrypt != nil {
		w.decrypt.XORKeyStream(fresh, fresh)
	}
	w.decrypted += len(fresh)
}
