//go:build linux

package main

import (
	"context"
	"crypto/cipher"
	"io"
	"net"

	"tasidecar/internal/minecraft/protocol"
)

// wire is one end of a connection.
type wire struct {
	conn             io.ReadWriteCloser
	threshold        int
	decrypt          cipher.Stream
	buffer, inflated []byte
	// unread is the part of buffer that next has not returned. Its first bytes are decrypted.
	unread    []byte
	decrypted int
	ticks     // on the server's side
	encrypt   cipher.Stream
	frames    []byte
}

func (t *traffic) newWire(conn net.Conn, bufferSize int) *wire {
	context.AfterFunc(t.ctx, func() { conn.Close() })
	return &wire{conn: conn, threshold: protocol.NoCompression, buffer: make([]byte, bufferSize)}
}

// send leaves a failure for next to find.
func (w *wire) send(payloads ...[]byte) {
	w.frames = w.frames[:0]
	for _, payload := range payloads {
		w.frames = protocol.AppendFrame(w.frames, payload, w.threshold)
	}
	if w.encrypt != nil {
		w.encrypt.XORKeyStream(w.frames, w.frames)
	}
	_, _ = w.conn.Write(w.frames)
}

// next waits for the next payload, which is valid until the call after.
func (w *wire) next() ([]byte, error) {
	for {
		if payload, err := w.buffered(); payload != nil || err != nil {
			return payload, err
		}
		if err := w.fill(); err != nil {
			return nil, err
		}
	}
}

// readOnce gives handle each packet that one read completes.
func (w *wire) readOnce(handle func(id int32, body []byte) error) error {
	err := w.fill()
	for err == nil {
		var payload []byte
		if payload, err = w.buffered(); payload == nil {
			break
		}
		err = handle(protocol.SplitPayload(payload))
	}
	return err
}

func (w *wire) fill() error {
	kept := copy(w.buffer, w.unread)
	n, err := w.conn.Read(w.buffer[kept:])
	w.unread = w.buffer[:kept+n]
	return err
}

// buffered gives the next payload, or nil if it has not all been read. It skips chunks.
func (w *wire) buffered() ([]byte, error) {
	const prefixSize, cipherState = 3, 16
	for {
		w.decryptTo(prefixSize)
		frame, err := protocol.NextFrame(w.unread)
		if err != nil || !frame.Whole() {
			return nil, err
		}
		if frame.Size >= chunkSize {
			// CFB8 needs only the last bytes of a chunk to go on after it.
			w.decrypted = max(w.decrypted, frame.Size-cipherState)
		}
		w.decryptTo(frame.Size)
		if w.unread, w.decrypted = w.unread[frame.Size:], w.decrypted-frame.Size; frame.Size < chunkSize {
			return frame.Payload(w.threshold, protocol.MaxInflated, &w.inflated)
		}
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
