//go:build !linux

package proxy

import (
	"io"
	"net"
)

func newSocketWriter(socket *net.TCPConn) io.Writer { return socket }

// readUntilEnd waits with a small buffer of its own, and borrows one of the
// given size only while reads keep filling what they are given.
func readUntilEnd(socket *net.TCPConn, size int, consume func(data []byte)) {
	small := make([]byte, smallRead)
	for busy := false; ; {
		var n int
		var err error
		if busy {
			b := borrow(size)
			n, err = socket.Read(b.bytes[:size])
			consume(b.bytes[:n])
			b.release()
		} else {
			n, err = socket.Read(small)
			consume(small[:n])
		}
		if err != nil {
			return
		}
		busy = n >= len(small)
	}
}
