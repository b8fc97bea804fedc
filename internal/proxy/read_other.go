//go:build !unix

package proxy

import "net"

// readUntilEnd waits with a small buffer of its own, and borrows a large one
// only while reads keep filling what they are given.
func readUntilEnd(socket *net.TCPConn, consume func(data []byte)) {
	small := make([]byte, 4<<10)
	for busy := false; ; {
		var n int
		var err error
		if busy {
			b := borrow()
			n, err = socket.Read(b.bytes[:readSize])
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
